"""How an instance is computed."""

import math
from enum import StrEnum

from bordatheory.numerics.reading import read_choice

# Up to this many rankings, `auto` enumerates: it is instant, and closest to the definitions.
_INSTANT_RANKINGS = 1000


class Engine(StrEnum):
    """How a hard instance is computed: by visiting every ranking, or by counting those that look alike."""

    LITERAL = "literal"
    SYMMETRIC = "symmetric"


def choose_engine(engine: str, n: int, m: int) -> Engine:
    """The engine of this name or, for `auto`, the one that suits the size."""
    if read_choice(engine, ["auto", *Engine], "engine") == "auto":
        return Engine.LITERAL if m < 7 and math.perm(n, m) <= _INSTANT_RANKINGS else Engine.SYMMETRIC
    return Engine(engine.strip().lower())
