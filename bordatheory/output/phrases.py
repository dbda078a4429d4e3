"""Counts and lists, for use in a sentence."""

from collections.abc import Sequence

_NAMES_LISTED = 5


def counted(count: int, noun: str) -> str:
    """Such as `1 row` or `2,000 rows`."""
    return f"{count:,} {noun}" + ("s" if count != 1 else "")


def listed(names: Sequence[str]) -> str:
    """`A, B and C`; a long list is cut short."""
    if len(names) > _NAMES_LISTED + 1:
        names = [*names[:_NAMES_LISTED], f"{len(names) - _NAMES_LISTED:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
