"""`python -m benchmarks [NAME…]` runs the named benchmarks, or all of them."""

import importlib
import pkgutil
import sys

import benchmarks
from bordatheory.output.table import Table


def main(asked: list[str]) -> None:
    modules = (module.name for module in pkgutil.iter_modules(benchmarks.__path__))
    helpers = ("__main__", "harness", "inequalities", "known_forms", "live_peers", "live_settings")
    known = [name for name in modules if name not in helpers]
    if unknown := set(asked) - set(known):
        sys.exit(f"unknown benchmark {', '.join(sorted(unknown))}; choose from {', '.join(known)}")
    rows = []
    for name in asked or known:
        print(f"measuring {name}", file=sys.stderr)
        rows += importlib.import_module(f"benchmarks.{name}").measure()
    missed = [row.name for row in rows if not row.met]
    summary = f"Missed: {'; '.join(missed)}." if missed else "Every target is met."
    print(Table([row._asdict() for row in rows], "Benchmarks", summary=summary))


if __name__ == "__main__":
    main(sys.argv[1:])
