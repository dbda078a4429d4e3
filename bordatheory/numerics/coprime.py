"""Whole numbers split over pairwise coprime factors, which takes no factoring."""

from flint import fmpz


class CoprimeBase:
    """Pairwise coprime numbers, of which every number added so far is a product of powers."""

    def __init__(self) -> None:
        self._factors: list[fmpz] = []
        self.was_split = False
        """Whether a factor has been replaced by smaller ones, so that earlier exponents are out of date."""

    def add(self, number: fmpz) -> None:
        """Refines the base until this positive number is a product of its powers."""
        pending = [number]
        while pending:
            if (rest := pending.pop()) == 1:
                continue
            if (other := next((factor for factor in self._factors if factor.gcd(rest) > 1), None)) is None:
                self._factors.append(_least_root(rest))
            elif rest % other == 0:
                pending.append(_divided(rest, other)[0])
            else:
                self._factors.remove(other)
                self.was_split, common = True, other.gcd(rest)
                pending += [rest // common, other // common, common]

    def exponents(self, number: fmpz) -> dict[fmpz, int]:
        """The power of each factor in a number that has been added."""
        return {factor: _divided(number, factor)[1] for factor in self._factors}


def _divided(number: fmpz, base: fmpz) -> tuple[fmpz, int]:
    """What is left when `base` is taken out, and how often that is."""
    if number % base:
        return number, 0
    rest, times = _divided(number // base, base * base)
    return (rest, 2 * times + 1) if rest % base else (rest // base, 2 * times + 2)


def _least_root(number: fmpz) -> fmpz:
    degree = next((d for d in (2, 3, 5, 7) if number.root(d) ** d == number), None)
    return _least_root(number.root(degree)) if degree else number
