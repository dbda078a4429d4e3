"""Results behave as a Python user expects."""

import pickle

import pytest

import bordatheory as bt


def test_a_table_of_one_row_has_its_keys_as_attributes():
    table = bt.bounds(n=10, m=2, k=3, alpha=3)
    assert (table.n, table.upper) == (10, table[0].upper)
    assert "upper" in dir(table)
    assert pickle.loads(pickle.dumps(table)).n == 10


def test_a_longer_table_has_not_and_a_fact_comes_first():
    with pytest.raises(AttributeError, match=r"table\[0\]"):
        _ = bt.bounds(n="10,20", m=2, k=3, alpha=3).n
    assert bt.Table([{"seed": 1}], "One", facts={"seed": 2}).seed == 2


@pytest.mark.parametrize(("statement", "passed"), [("k < n", True), ("k < 3", False)])
def test_a_check_is_true_only_if_it_passed(statement, passed):
    result = bt.check(statement)
    assert (bool(result), bool(result[0]), result.verdict.passed) == (passed,) * 3


def test_so_is_a_table_of_claims():
    assert (bool(bt.verify("eq-30")), bool(bt.verify("eq-30", "eq-29"))) == (True, False)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("former", "name"), [("coins-theorem", "coins"), ("chernoff-pairs-theorem", "pair-tails")]
)
def test_a_former_id_names_the_one_entry(former, name):
    found = bt.verify(former)
    assert (found.id, found.proof) == (name, "coq")
