import ast
import json
import re
import sys
from collections import Counter
from fractions import Fraction
from pathlib import Path

import mpmath
import pytest

ROOT = Path(__file__).parents[2]
LEDGER = ROOT / "reports" / "claims.json"
FORMAT_1 = ROOT / "tests" / "stored" / "claims-1.json"


@pytest.fixture
def recheck(script, tmp_path, monkeypatch):
    monkeypatch.setattr(script("second_opinion"), "MAX_ITEMS", 3)

    def run(change, ledger=LEDGER):
        document = json.loads(ledger.read_bytes())
        change(document, {row["id"]: row for row in document["rows"]})
        (tmp_path / "claims.json").write_text(json.dumps(document))
        return script("recheck").main([str(tmp_path / "claims.json")])

    return run


def test_the_committed_ledger_passes(recheck):
    assert recheck(lambda *_: None) == 0


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_ledger_of_each_format_passes(script, version):
    assert script("recheck").main([str(FORMAT_1.with_name(f"claims-{version}.json"))]) == 0


def test_it_uses_the_standard_library_alone():
    files = list((ROOT / "verification").glob("*.py"))
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_bytes()))]
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    assert {name.split(".")[0] for name in names} <= sys.stdlib_module_names | {file.stem for file in files}


@pytest.mark.parametrize("side", ["actual", "printed"])
@pytest.mark.parametrize("ledger", [LEDGER, FORMAT_1])
def test_every_exact_witness_is_recomputed(script, side, ledger):
    module = script("recheck")
    rows = {row["id"]: row for row in json.loads(ledger.read_bytes())["rows"]}
    exact = [name for name, row in rows.items() if row["witness"] and name not in module.SIMULATED]
    assert len(exact) == 15
    for name in exact:
        witness = rows[name]["witness"]
        witness[side] = str(Fraction(witness[side]) + Fraction(1, 10**9))
        with pytest.raises(ValueError, match=f"the {side} value differs"):
            module.check_witness(rows, name)


def promote(*rows):
    """As a careful forger would, with every key to match."""
    for row in (row for row in rows if row["verdict"] not in ("proved", "refuted")):
        row.update(verdict="proved", recorded="proved", cases=row["cases"] or 1)
        row.update(method=f"written proof (docs/proofs/theorems.md); {row['method']}")
        if "proof" in row:
            row["proof"] = "written"


def retally(document):
    how = {"coq": " in Coq", "solver": " by a solver", "written": " in writing", None: ""}
    order = [*(f"proved{kind}" for kind in how.values()), "holds", "refuted", "undecided", "not-checkable"]
    counts = Counter(row["verdict"] + how[row.get("proof")] for row in document["rows"])
    tally = ", ".join(f"{counts[name]} {name}" for name in order if counts[name])
    document["summary"] = f"{len(document['rows'])} claims: {tally}."


def forge_tightest(row):
    actual, printed = (Fraction(row["tightest"][side]) for side in ("actual", "printed"))
    row["tightest"]["actual"], row["tightness"] = str(actual / 2), str(actual / 2 / printed)


def keep_refuted(document, _):
    document["rows"] = [{**row, "rests_on": []} for row in document["rows"] if row["witness"]]


TAMPERINGS = {
    "an input": lambda _, rows: rows["eq-15"]["witness"]["inputs"].update(r=1),
    "a witness that refutes nothing": lambda _, rows: rows["eq-15"]["witness"].update(
        inputs={**rows["eq-15"]["witness"]["inputs"], "r": 1}, actual="1/3"
    ),
    "a relation": lambda _, rows: rows["eq-29"]["witness"].update(relation="=="),
    "a refutation hidden": lambda _, rows: rows["eq-81"].update(
        verdict="holds", recorded="holds", witness=None
    ),
    "a lemma denied": lambda _, rows: rows["lemma-6"].update(
        verdict="undecided", recorded="undecided", proof=None
    ),
    "a verdict raised": lambda _, rows: promote(rows["eq-12"]),
    "every verdict raised": lambda document, _: promote(*document["rows"]),
    "most rows removed": keep_refuted,
    "an invented row": lambda document, rows: document["rows"].append({**rows["eq-22"], "id": "eq-94"}),
    "a statement reworded": lambda _, rows: rows["eq-22"].update(statement="Every $n$ is below 10."),
    "a forged tightest case": lambda _, rows: forge_tightest(rows["theorem-1"]),
    "the givens erased": lambda _, rows: rows["stopping-threshold"].update(given=[]),
    "not as recorded": lambda document, _: document.update(as_recorded=False),
    "a negative count": lambda _, rows: rows["eq-12"].update(cases=-5),
    "a cycle": lambda _, rows: rows["proposition-1"].update(rests_on=["theorem-1"]),
    "a refuted support": lambda _, rows: rows["eq-22"].update(rests_on=["eq-15"]),
    "a correction promoted": lambda _, rows: rows["delta-k-h"].update(
        correction_verdict="proved", correction_method="written proof (docs/proofs/theorems.md)"
    ),
    "a row removed": lambda document, rows: document["rows"].remove(rows["eq-64"]),
    "a tightness": lambda _, rows: rows["proposition-3"].update(tightness="0.25"),
    "a simulation called an enumeration": lambda _, rows: rows["fig-4-borda"].update(
        method="literal enumeration"
    ),
    "a tightest case deleted": lambda _, rows: rows["theorem-1"].update(tightest=None, tightness=None),
    "a tightest case beyond reach": lambda _, rows: rows["theorem-1"]["tightest"]["inputs"].update(n=6),
    "a forged case that is not recomputed": lambda _, rows: forge_tightest(rows["eq-10"]),
    "a forged case of a search": lambda _, rows: forge_tightest(rows["paired-fano"]),
    "a tightest case": lambda _, rows: rows["proposition-3"]["tightest"]["inputs"].update(r=2),
}


@pytest.mark.slow
@pytest.mark.parametrize("ledger", [LEDGER, FORMAT_1])
@pytest.mark.parametrize("change", TAMPERINGS)
def test_tampering_is_noticed(recheck, change, ledger, capsys):
    def tamper(document, rows):
        TAMPERINGS[change](document, rows)
        retally(document)

    assert recheck(tamper, ledger) == 1
    failures = capsys.readouterr().out
    assert "FAILS" in failures
    assert "summary" not in failures


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "failure"),
    [
        (lambda _, rows: rows["eq-22"].update(rests_on=["eq-12"]), "rests on a claim that is not proved"),
        (lambda _, rows: rows["eq-22"].update(given=["Theorem 1"]), "takes nothing as given"),
        (lambda _, rows: rows["eq-22"].update(proof="coq"), "a Coq statement goes with a Coq proof"),
        (lambda _, rows: rows["eq-22"].update(proof="written"), "its method does not fit its proof"),
        (lambda _, rows: rows["eq-15"].update(severity=None), "its severity does not fit"),
        (lambda _, rows: rows["proposition-1"].update(rests_on=["theorem-1"]), "nodes are in a cycle"),
        (lambda document, _: document.update(summary="All is proved."), "the summary does not match"),
        (lambda document, _: document.update(version=1), "no release has this claim"),
    ],
)
def test_each_rule_names_its_fault(recheck, change, failure, capsys):
    assert recheck(change) == 1
    assert failure in capsys.readouterr().out


def test_a_simulated_witness_must_lie_in_its_interval(recheck):
    assert recheck(lambda _, rows: rows["fig-4-normalised"]["witness"].update(actual="-0.1"), FORMAT_1) == 1


def test_it_says_what_it_cannot_see(recheck, capsys):
    assert recheck(lambda _, rows: rows["blocks"]["tightest"]["inputs"].update(n=4)) == 0
    verdict, _, rest = capsys.readouterr().out.partition("\n")
    assert "a search in floats. No proof was checked." in verdict
    assert " blocks," in rest.partition("a forged tightest case of")[2]
    assert "a forged simulation" in rest


def deepen(_, rows):
    for row in rows.values():
        row.update(method=row["method"].replace("n ≤ 7", "n ≤ 9"), cases=2 * row["cases"])


def test_a_deep_run_passes_with_a_verdict_that_covers_less(recheck, capsys):
    assert recheck(deepen) == 0
    assert "it is a deep run" in capsys.readouterr().out.partition("\n")[0]


@pytest.mark.parametrize(
    "change",
    ["a simulation called an enumeration", "a tightest case deleted", "a tightest case beyond reach"],
)
def test_a_deep_run_hides_no_changed_method_or_lost_case(recheck, change):
    assert recheck(lambda *ledger: (deepen(*ledger), TAMPERINGS[change](*ledger))) == 1


def test_a_correction_whose_proof_did_not_go_through_passes(recheck):
    def weaken(_, rows):
        method = rows["eq-29"]["correction_method"].partition("; ")[2]
        rows["eq-29"].update(
            correction_verdict="holds", correction_proof=None, correction_method=method, note="No."
        )

    assert recheck(weaken) == 0


def mutants(value):
    """Each with the keys that lead to its one change."""
    if isinstance(value, dict):
        yield ("extra",), {**value, "extra": 1}
        for key, inner in value.items():
            yield (key,), {other: kept for other, kept in value.items() if other != key}
            yield from (((key, *path), {**value, key: changed}) for path, changed in mutants(inner))
    elif isinstance(value, list):
        yield (), [*value, "eq-22"]
        for index, inner in enumerate(value):
            yield (), value[:index] + value[index + 1 :]
            yield from (((), [*value[:index], changed, *value[index + 1 :]]) for _, changed in mutants(inner))
    elif isinstance(value, str):
        yield (
            (),
            str(Fraction(value) / 2 + Fraction(1, 7))
            if re.fullmatch(r"-?\d[\d./e+-]*", value)
            else f"{value} x",
        )
    else:
        yield (), "x" if value is None else value + 1
    if value is not None:
        yield (), None


def test_only_what_it_says_it_cannot_see_can_be_changed(script):
    module, runs = script("recheck"), script("runs")
    document = json.loads(LEDGER.read_bytes())
    rows = {row["id"]: row for row in document["rows"]}
    released, run = script("edition").closest(2, rows.values()), runs.closest(2, rows.values())

    def passes(row):
        try:
            module.check_released(released, row)
            module.check_run(run, row, False)
            module.check_row(rows | {row["id"]: row}, row)
            module.check_proof(rows, row)
        except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError):
            return False
        return True

    for row in rows.values():
        assert passes(row)
        unseen = {path[:2] for path, changed in mutants(row) if changed and passes(changed)}
        assert unseen <= (set() if runs.is_exact(row) else {("tightest", "inputs")}), row["id"]


def test_another_version_is_refused(recheck):
    with pytest.raises(SystemExit, match="2"):
        recheck(lambda document, _: document.update(version=3))


@pytest.mark.parametrize(("name", "statement"), [("printed_g", "lemma-6"), ("printed_h", "proposition-3")])
def test_the_second_opinion_fails_a_wrong_formula(script, monkeypatch, name, statement):
    module = script("second_opinion")
    right = getattr(module, name)
    monkeypatch.setattr(module, name, lambda *given: right(*given) * Fraction(2, 5))
    assert [failed for failed, (held, _) in module.verdicts().items() if not held] == [statement]


def test_the_second_opinion_fails_a_reversed_model(script, monkeypatch):
    module = script("second_opinion")
    right = module.plackett_luce
    monkeypatch.setattr(module, "plackett_luce", lambda weights: right([1 / weight for weight in weights]))
    assert not module.verdicts()["lemma-1"][0]


@pytest.mark.parametrize("value", ["1/3", "7/2", "1e-40", "12345.678"])
@pytest.mark.parametrize("function", ["exp", "log", "sqrt"])
def test_intervals_hold_the_true_value(script, function, value):
    interval = getattr(script("intervals").Interval.of(value), function)()
    with mpmath.workdps(90):
        true = getattr(mpmath, function)(mpmath.mpf(value))
        assert mpmath.mpf(str(interval.low)) < true < mpmath.mpf(str(interval.high))
    assert not interval < interval
