"""Sets the project up from its lock file, and runs it. Needs only Python 3.11 or later.

python3 run.py report      the main job; any other bordatheory command works too
python3 run.py test        the quick tests, or with `-m slow` the rest; further arguments go to pytest
python3 run.py exec …      any program of the development environment, such as ruff
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
UV_REQUIREMENT = "uv>=0.14,<0.15"
# A later -m replaces this one.
QUICK_TESTS = ("pytest", "--numprocesses=auto", "--dist=worksteal", "-m", "not slow")


def install_uv() -> Path:
    home = ROOT / ".uv"
    programs = home / ("Scripts" if os.name == "nt" else "bin")
    uv = programs / ("uv.exe" if os.name == "nt" else "uv")
    if not uv.exists():
        print("Setting up, which happens once.", file=sys.stderr)
        venv.create(home, with_pip=True, clear=True)
        subprocess.run([programs / "python", "-m", "pip", "install", "--quiet", UV_REQUIREMENT], check=True)
    return uv


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this script runs before anything is installed
        sys.exit("bordatheory needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        command = ["--directory", str(ROOT), *QUICK_TESTS, *arguments[1:]]
    elif arguments[:1] == ["exec"]:
        command = arguments[1:]
    else:
        command = ["--no-dev", "bordatheory", *arguments]
    uv_run = [str(install_uv()), "run", "--frozen", "--project", str(ROOT), "--python", sys.executable]
    return subprocess.call([*uv_run, *command])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
