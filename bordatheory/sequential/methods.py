"""The ranking methods, by name."""

from collections.abc import Iterable
from functools import partial

from bordatheory.numerics.reading import read_choices
from bordatheory.sequential.baselines import mallows_mpr, plpac_ampr
from bordatheory.sequential.chain import chain
from bordatheory.sequential.pairs import Sorter
from bordatheory.sequential.sorters import backtracking, binary_insertion
from bordatheory.sequential.verification import algorithm_2

DEFAULT_METHOD = "chain"

METHODS: dict[str, Sorter] = {
    "chain": chain,
    "algorithm-2": algorithm_2,
    "algorithm-2-backtracking": partial(algorithm_2, sorter=backtracking),
    "insertion": binary_insertion,
    "mallows-mpr": mallows_mpr,
    "plpac-ampr": plpac_ampr,
    "fpru": backtracking,
}
_CONDITIONS = {
    "chain": "the preferences have no cycle",
    "plpac-ampr": "the chances follow a Bradley-Terry model",
}


def condition_of(method: str | Sorter) -> str:
    """What the method's guarantee needs, beside independent comparisons."""
    return _CONDITIONS.get(str(method), "the preferences have no cycle and no tie")


def read_methods(names: str | Iterable[str]) -> list[str]:
    """The names of the methods. Raises InputError for an unknown one."""
    return read_choices(names, METHODS, "method")
