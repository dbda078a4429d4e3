import json
from fractions import Fraction
from pathlib import Path

import pytest

STORED = json.loads((Path(__file__).parents[1] / "stored" / "certificates-1.json").read_bytes())
LOWER_2 = json.loads((Path(__file__).parents[1] / "stored" / "lower-certificates-2.json").read_bytes())
LOWER_2 |= json.loads(
    (Path(__file__).parents[1] / "stored" / "lower-certificates-2-middle.json").read_bytes()
)
UPPER_2 = {
    name: certificate
    for path in sorted((Path(__file__).parents[1] / "stored").glob("upper-certificates-2*.json"))
    for name, certificate in json.loads(path.read_bytes()).items()
}


@pytest.mark.parametrize("name", UPPER_2)
def test_an_upper_certificate_of_format_2_passes_but_not_for_a_smaller_study(script, name):
    certificate = UPPER_2[name]
    script("certificates").recheck(certificate)
    with pytest.raises(ValueError, match="above the error"):
        script("certificates").recheck({**certificate, "rankings": certificate["rankings"] * 99 // 100})


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("budgeted-pairs, written", {"proof": "coq"}, "Coq has not proved"),
        ("chernoff-pairs, written", {"proof": "coq"}, "above the error"),
        ("chernoff-pairs, coq", {"centre": "1/2"}, "another count"),
    ],
)
def test_a_certificate_cannot_claim_another_proof_or_centre(script, name, change, cause):
    with pytest.raises(ValueError, match=cause):
        script("certificates").recheck(UPPER_2[name] | change)


def test_a_lower_method_with_a_written_proof_cannot_claim_coq(script):
    with pytest.raises(ValueError, match="Coq"):
        script("certificates").recheck(LOWER_2["blocks"] | {"proof": "coq"})


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"centre": "1/3"}, "another count"), ({"proofs": {"rankings": "written"}}, "kind of proof")],
)
def test_a_row_must_name_the_centre_and_proof_of_its_certificate(script, cli, tmp_path, change, cause):
    cli("plan --n 9 --m 3 --k 3 --gap 0.1 --error 0.05 --format json --output", tmp_path / "out.json")
    row = json.loads((tmp_path / "out.json").read_bytes())["rows"][0]
    with pytest.raises(ValueError, match=cause):
        script("certificates").check_figure(row | change, "rankings")


@pytest.mark.parametrize("method", STORED)
def test_a_certificate_of_format_1_passes(script, method, tmp_path):
    (tmp_path / "c.json").write_text(json.dumps(STORED[method]))
    assert script("certificates").main([str(tmp_path / "c.json")]) == 0


def test_every_method_has_a_stored_certificate(script):
    assert {*STORED, *LOWER_2, *(stored["method"] for stored in UPPER_2.values())} == {
        *script("upper_certificates").METHODS,
        *script("lower_certificates").METHODS,
    }


@pytest.mark.parametrize("method", STORED)
def test_a_claim_that_is_2_percent_bolder_fails(script, method):
    certificate = dict(STORED[method])
    if certificate.get("bound") == "upper":
        certificate["alpha"] = str(float(certificate["alpha"]) * 0.98)
    else:
        certificate["value"] = str(float(certificate["value"]) * 1.02)
    with pytest.raises(ValueError, match=r"\w"):
        script("certificates").recheck(certificate)


@pytest.mark.parametrize("method", [method for method in STORED if method.startswith("paired")])
def test_a_lower_bound_fails_for_a_larger_study(script, method):
    with pytest.raises(ValueError, match="error"):
        script("certificates").recheck({**STORED[method], "r": 2 * STORED[method]["r"]})


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "key"),
    [
        ("gaps --n 12 --m 3 --k 2 --p 0.5 --r 9 --error 0.05 --sharp", "sharp_upper"),
        ("plan --n 9 --m 3 --k 3 --gap 0.1 --error 0.05 --p 0.5 --tolerance 1", "rounds"),
        ("plan --n 9 --m 3 --k 3 --rankings 4000 --error 0.05", "gap_necessary"),
        ("plan --n 5 --m 5 --k 3 --p 1e-9 --r 1 --error 1/7", "gap_necessary"),
    ],
)
def test_fresh_output_passes_until_a_figure_is_changed(script, cli, tmp_path, command, key):
    path = tmp_path / "out.json"
    cli(f"{command} --format json --output", path)
    assert script("certificates").main([str(path)]) == 0
    document = json.loads(path.read_bytes())
    document["rows"][0][key] = str(Fraction(document["rows"][0][key]) * Fraction(99, 100))
    path.write_text(json.dumps(document))
    assert script("certificates").main([str(path)]) == 1


def test_a_size_of_0_passes_only_where_a_pick_at_random_meets_the_error(script, cli):
    (row,) = cli("plan --n 6 --m 6 --k 3 --tolerance 2 --gap 0.02 --error 0.05 --format json").rows
    script("certificates").check_figure(row, "rankings")
    with pytest.raises(ValueError, match="does not meet"):
        script("certificates").check_figure(row | {"error": "0.049"}, "rankings")
