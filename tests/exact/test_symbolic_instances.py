from fractions import Fraction

import pytest
import sympy

import bordatheory as bt
from bordatheory.symbols import delta, p, theta

THIRD = Fraction(1, 3)


def at(expression, **values):
    return float(sympy.S(expression).subs({x: values[x.name] for x in sympy.S(expression).free_symbols}))


@pytest.mark.parametrize("engine", ["literal", "symmetric"])
@pytest.mark.parametrize(("n", "m", "k"), [(2, 2, 1), (6, 3, 2), (5, 4, 4), (6, 5, 3)])
def test_the_hard_instance_in_a_symbol_has_the_values_and_the_shape(n, m, k, engine):
    symbolic, numeric = (
        bt.hard_instance(n, m, k, given, "1/2", 3, "dowdall", engine)[0] for given in (None, THIRD)
    )
    for key in ("score_top", "score_rest", "gap", "kl", "kl_bound", "fano", "fano_exact"):
        assert at(symbolic[key], delta=THIRD) == pytest.approx(float(numeric[key]))
    assert symbolic.kl == bt.formula("kl_exact").subs(n=n, m=m, k=k, p="1/2", r=3)


def test_the_commands_give_sympy_text(cli):
    (row,) = cli("instance hard --n 6 --m 3 --k 2 --format json").rows
    assert (row["gap"], row["kl"]) == ("3*delta/10", "7*delta*log((1 + delta)/(1 - delta))/2")
    assert cli("instance pl --weights w,1 --m 2 --format json").rows[0]["score"] == "w/(1 + w)"
    symbolic, numeric = (
        cli(f"instance tilted --n 5 --m 3 --k 2 {given} --format json").rows[0]
        for given in ("", "--theta 1/3")
    )
    for key in ("gap", "kl", "fano_exact"):
        assert at(symbolic[key], theta=THIRD) == pytest.approx(float(sympy.S(numeric[key])))


@pytest.mark.parametrize("engine", ["literal", "symmetric"])
def test_symbolic_weights_give_the_scores_of_any_numbers(engine):
    symbolic = bt.plackett_luce_instance("a,a*b,2,1", 3, "dowdall", engine)
    numeric = bt.plackett_luce_instance("3,15,2,1", 3, "dowdall")
    assert [at(row.score, a=3, b=5) for row in symbolic] == pytest.approx(
        [float(row.score) for row in numeric]
    )


@pytest.mark.parametrize(
    "make",
    [
        lambda x, a: bt.PlackettLuce([1 + x * int(i == a) for i in (1, 2, 3)], 2),
        lambda x, a: bt.TiltedInstance(3, 3, {a}, x),
    ],
)
def test_a_family_in_a_symbol_agrees_with_numbers_and_lies_below_the_bayes_error(make):
    tops = [{1}, {2}, {3}]
    (symbolic,) = bt.family_instance([make(theta, a) for a in (1, 2, 3)], tops, p=p)
    models = [make(THIRD, a) for a in (1, 2, 3)]
    (numeric,) = bt.family_instance(models, tops, p="1/2")
    for key in ("gap", "kl", "fano_exact"):
        assert at(symbolic[key], theta=THIRD, p=0.5) == pytest.approx(float(numeric[key]))
    assert 0 < numeric.fano_exact < bt.bayes_error(models, tops, p="1/2")


def test_a_symbolic_model_is_checked_and_kept_from_what_needs_numbers():
    with pytest.raises(bt.InputError, match="sum to 2"):
        bt.ProbabilityTable({(1, 2): 1 + delta, (2, 1): 1 - delta})
    with pytest.raises(bt.InputError, match="negative"):
        bt.ProbabilityTable({(1, 2): 1 + p, (2, 1): -p})
    for model in (bt.HardInstance(2, 2, {1}, delta), bt.PlackettLuce([p, 1], 2)):
        for use in (
            lambda x: bt.simulate(x, 1),
            lambda x: bt.bayes_error([x], [{1}]),
            lambda x: bt.error_probability(x, bt.Setting(2, 2, 1)),
        ):
            with pytest.raises(bt.InputError, match="rational numbers"):
                use(model)
    with pytest.raises(bt.InputError, match="different top set"):
        bt.family_instance([model, model], [{1}, {1}])
