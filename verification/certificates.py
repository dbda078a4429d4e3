"""Re-checks the certificates in the JSON output of `gaps --sharp` or `plan`.

    python verification/certificates.py FILE

Each certificate must prove its claim, and the claim must be the figure that its row shows. FILE may also
hold a single certificate. The exit status is 0 if all pass, 1 if one fails, and 2 if there is none to read.
"""

import argparse
import json
import sys
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import cache, partial
from itertools import accumulate
from math import comb
from pathlib import Path
from typing import Any

import lower_certificates
import upper_certificates
import upper_claim

Record = Mapping[str, Any]


@cache
def _harmonic_numbers(last: int) -> list[Fraction]:
    return list(accumulate((Fraction(1, term) for term in range(1, last + 1)), initial=Fraction(0)))


_MOST_COUNTED = 10**5
_ALPHAS = ("sharp_upper", "plain_upper", "sharp_lower")
_PLACES: dict[str, Callable[[int, int], Fraction]] = {
    "linear": lambda j, m: Fraction(m - j, m - 1),
    "linear-positive": lambda j, m: Fraction(m - j + 1, m),
    "dowdall": lambda j, _: Fraction(1, j),
    "hyperbolic": lambda j, m: Fraction(m - j, m + j - 2),
    "quadratic": lambda j, m: Fraction(m * m - j * j, m * m - 1),
    "savage": lambda j, m: _harmonic_numbers(m)[m - j] / _harmonic_numbers(m)[m - 1],
    "plurality": lambda j, _: Fraction(j == 1),
}


def recheck(certificate: Record) -> None:
    is_upper = certificate.get("bound") == "upper"
    (upper_certificates if is_upper else lower_certificates).recheck(dict(certificate))


def _scores(label: str, m: int) -> list[Fraction]:
    if label in _PLACES:
        return [_PLACES[label](place, m) for place in range(1, m + 1)]
    if label.startswith("top-"):
        return [Fraction(place < int(label.removeprefix("top-"))) for place in range(m)]
    return [Fraction(score) for score in label.split(",")]


def _quantities(record: Record) -> dict[str, Fraction]:
    """The numbers that a row and a certificate can both name."""
    named = {"tolerance": 0, **record}
    if "r" in record:
        named["rounds"] = record["r"]
    if "claim" in record:
        size = "rounds" if "r" in record else "rankings"
        named[size if record["claim"] == "size" else record["claim"]] = record["value"]
    names = ("n", "m", "k", "p", "tolerance", "gap", "error", "alpha", "rounds", "rankings")
    return {name: Fraction(named[name]) for name in names if named.get(name) is not None}


def check_blind(row: Record, key: str) -> None:
    """A size of 0 needs no certificate: a pick at random must meet the error."""
    n, k, tolerance = (int(row[name]) for name in ("n", "k", "tolerance"))
    if not key.startswith(("rankings", "rounds")) or row[key] != 0:
        raise ValueError("only a size of 0 comes from a pick at random")
    if min(k, n - k) > _MOST_COUNTED:
        raise ValueError("the picks are too many to count")
    ways, near = 1, 0
    for missed in range(tolerance + 1):
        near, ways = near + ways, ways * (k - missed) * (n - k - missed) // (missed + 1) ** 2
    if 1 - Fraction(near, comb(n, k)) > Fraction(row["error"]):
        raise ValueError("a pick at random does not meet the error")


def check_figure(row: Record, key: str) -> None:
    """The row's figure under `key` is what its certificate proves, for the row's setting."""
    certificate = row["certificates"].get(key)
    if certificate is None and row.get("methods", {}).get(key) == "blind":
        return check_blind(row, key)
    if certificate is None:
        raise ValueError("the figure has no certificate")
    is_lower = key.endswith(("_lower", "_necessary"))
    if certificate.get("bound") != (None if is_lower else "upper"):
        raise ValueError("the certificate is for another kind of bound")
    if not is_lower:
        middle = (1 + _scores(row["beta"], row["m"])[-1]) / 2
        named = 0 if "plain" in key else Fraction(row.get("centre", middle))
        if named != upper_claim.Claim(certificate).centre:
            raise ValueError("the certificate is for another count")
    if row.get("proofs", {}).get(key) != certificate.get("proof"):
        raise ValueError("the row and its certificate differ in the kind of proof")
    figure = "alpha" if key in _ALPHAS else key.partition("_")[0]
    shown, proved = _quantities({**row, figure: row[key]}), _quantities(certificate)
    for name in (figure, *proved):
        if name not in proved or shown.get(name) != proved[name]:
            raise ValueError(f"the row and its certificate differ in {name}")
    if _scores(row["beta"], row["m"]) != [Fraction(score) for score in certificate["beta"]]:
        raise ValueError("the row and its certificate differ in beta")
    return recheck(certificate)


def check_ratio(row: Record) -> None:
    if Fraction(row["sharp_ratio"]) * Fraction(row["sharp_lower"]) < Fraction(row["sharp_upper"]):
        raise ValueError("it is below sharp_upper/sharp_lower")


def _certified_keys(row: Record) -> list[str]:
    solved = [key.removesuffix("_plain") for key in row if key.endswith("_plain")]
    keys = [*_ALPHAS, *(name + suffix for name in solved for suffix in ("", "_plain", "_necessary"))]
    return list(dict.fromkeys([*(key for key in keys if row.get(key) is not None), *row["certificates"]]))


def checks(document: Record) -> Iterator[tuple[str, Callable[[], None]]]:
    if "method" in document:
        yield "the certificate", partial(recheck, document)
    for number, row in enumerate(document.get("rows", ()), start=1):
        if "certificates" in row:
            for key in _certified_keys(row):
                yield f"row {number}, {key}", partial(check_figure, row, key)
        if row.get("sharp_ratio") is not None:
            yield f"row {number}, sharp_ratio", partial(check_ratio, row)


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", type=Path)
    path = parser.parse_args(arguments).file
    try:
        found = list(checks(json.loads(path.read_bytes())))
    except (OSError, ValueError, TypeError, AttributeError) as error:
        parser.error(f"cannot read {path} as the JSON output of gaps --sharp or plan: {error}")
    if not found:
        parser.error(f"{path} holds no certificate")
    failed = 0
    for label, check in found:
        try:
            check()
            print(f"{label}: holds", flush=True)
        except (ValueError, KeyError, TypeError, AttributeError, ArithmeticError) as error:
            failed += 1
            print(f"{label}: FAILS: {error}", flush=True)
    print(f"{len(found) - failed} of {len(found)} figures hold.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.set_int_max_str_digits(0)
    sys.exit(main())
