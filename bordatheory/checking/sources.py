"""Where the proofs are: beside the package in a clone, and inside it once installed."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]

ROOT = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent
COQ = ROOT / "verification" / "coq"
