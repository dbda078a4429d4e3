from fractions import Fraction

import pytest

from bordatheory.checking.cases import case, examine
from bordatheory.checking.claim import Claim, Correction, Verdict
from bordatheory.claims.ledger import claim, verify
from bordatheory.errors import InputError
from bordatheory.numerics.enclosure import Enclosure
from bordatheory.numerics.logsum import LogSum


def test_no_cases_and_undecided_cases_never_pass():
    overlapping = case(Enclosure(Fraction(0), Fraction(2)), "<=", 1)
    assert examine([], "").verdict is Verdict.UNDECIDED
    assert examine([case(1, "<", 2), overlapping], "").verdict is Verdict.UNDECIDED
    assert examine([overlapping, case(2, "<", 2)], "").verdict is Verdict.REFUTED


def test_the_tightest_case_is_reported():
    finding = examine([case(1, "<=", 4), case(4, ">=", 3, n=2), case(LogSum.log(2), "<", 1)], "")
    assert (finding.cases, finding.tightness, finding.tightest.inputs) == (3, Fraction(3, 4), {"n": 2})


def test_a_verdict_has_no_truth_value():
    with pytest.raises(TypeError, match="no truth value"):
        bool(Verdict.REFUTED)


def test_a_failing_correction_is_not_as_recorded():
    def false(_):
        return examine([case(1, "==", 2)], "")

    correction = Correction(statement="", check=false, downstream="")
    assert not verify(
        Claim(id="x", statement="", check=false, expected=Verdict.REFUTED, correction=correction)
    ).as_recorded


def test_a_users_own_claim_is_checked_and_its_text_stays_text():
    @claim("$<b>$ squares beat powers of two")
    def squares():
        for n in range(2, 9):
            yield case(n * n, ">=", 2**n, n=n)

    table = verify(squares)
    assert table[0].witness.inputs == {"n": 5}
    assert "$&lt;b&gt;$" in table.render("html")


def test_a_case_reads_floats_as_written_and_refuses_what_is_no_comparison():
    assert examine([case(0, "<=", 0.5), case(Fraction(1, 5), "==", 0.2)], "test").verdict is Verdict.HOLDS
    for arguments in [(0, "=<", 1), (0, "<", None), (float("nan"), "<", 1)]:
        with pytest.raises(InputError):
            case(*arguments)
