"""Compiles a Coq development in a scratch folder, and audits what it rests on."""

import hashlib
import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from graphlib import TopologicalSorter
from pathlib import Path

from bordatheory.errors import InputError, ProofError
from bordatheory.work.progress import track

# Those of the standard library's reals.
STANDARD_AXIOMS = (
    "ClassicalDedekindReals.sig_forall_dec",
    "ClassicalDedekindReals.sig_not_dec",
    "Classical_Prop.classic",
    "FunctionalExtensionality.functional_extensionality_dep",
)
HOW_TO_GET_COQ = (
    "On Debian 12, run `apt-get install coq libcoq-mathcomp-zify`. Elsewhere, with opam, run "
    "`opam repo add coq-released https://coq.inria.fr/opam/released` and "
    "`opam install coq.8.16.1 coq-mathcomp-ssreflect.1.15.0 coq-mathcomp-zify`. No other command needs Coq."
)

# Names a folder that keeps compiled files between runs.
CACHE_VARIABLE = "BORDATHEORY_COQ_CACHE"

_ROOT = "Borda"
_LOAD_PATH = ("-Q", ".", _ROOT)
_COMPILE = ("coqc", "-q", "-noglob", "-w", "-notation-overridden,-ambiguous-paths", *_LOAD_PATH)
_UNSAFE = ("relying on type-in-type", "relying on unsafe (co)fixpoints", "whose positivity is assumed")


def _run(folder: Path, failure: str, *command: str) -> str:
    """The program's output. coqchk writes its summary to standard error."""
    done = subprocess.run(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", check=False
    )
    if done.returncode:
        raise ProofError(f"{failure}{_enclosing(folder, done.stdout)}:\n{done.stdout.strip()}")
    return done.stdout


def _enclosing(folder: Path, message: str) -> str:
    """Names the theorem that a message points into, since a generated file is gone afterwards."""
    place = re.search(r'File "(.+?\.v)", line (\d+)', message)
    if not (place and (folder / place[1]).is_file()):
        return ""
    lines = (folder / place[1]).read_text(encoding="utf-8").splitlines()[: int(place[2])]
    names = re.findall(r"^(?:Theorem|Lemma|Example|Definition) (\w+)", "\n".join(lines), re.MULTILINE)
    return f", at {names[-1]}" if names else ""


def coq_version(folder: Path) -> str:
    """Refuses, with advice, where Coq or a library of it is missing."""
    if not all(map(shutil.which, ("coqc", "coqdep", "coqchk"))):
        raise InputError(f"Coq is not installed. {HOW_TO_GET_COQ}")
    (folder / "Libraries.v").write_text("From mathcomp Require zify.\n", encoding="utf-8")
    try:
        _run(folder, "", *_COMPILE, "Libraries.v")
    except ProofError:
        raise InputError(f"Coq's libraries ssreflect and zify are not installed. {HOW_TO_GET_COQ}") from None
    return _run(folder, "coqc does not run", "coqc", "--print-version").split()[0]


def _compile(folder: Path, name: str, needs: Sequence[str]) -> None:
    """With a cache, a file is compiled once for each text of its own and of the compiled files that it needs."""
    kept, target = None, (folder / name).with_suffix(".vo")
    if cache := os.environ.get(CACHE_VARIABLE):
        inputs = [
            folder / name,
            *((folder / need).with_suffix(".vo") for need in sorted(needs) if need != name),
        ]
        parts = [name.encode(), _run(folder, "coqc does not run", "coqc", "--print-version").encode()]
        digests = (hashlib.sha256(part).digest() for part in (*parts, *map(Path.read_bytes, inputs)))
        kept = Path(cache) / f"{hashlib.sha256(b''.join(digests)).hexdigest()}.vo"
        if kept.is_file():
            shutil.copyfile(kept, target)
            return
    _run(folder, f"{name} does not compile", *_COMPILE, name)
    if kept:
        kept.parent.mkdir(parents=True, exist_ok=True)
        # Under another name first, since another process may be reading.
        shutil.copyfile(target, partial := kept.with_suffix(f".{os.getpid()}"))
        partial.replace(kept)


def _compiled(folder: Path, names: Sequence[str], workers: int) -> Iterator[str]:
    """Each file's name once it is compiled. A file starts as soon as those that it needs are done."""
    rules = _run(folder, "coqdep failed", "coqdep", *_LOAD_PATH, *names)
    needs = {
        f"{target}.v": [f"{Path(name).as_posix()}.v" for name in re.findall(r"(\S+)\.vo\b", rest)]
        for target, rest in re.findall(r"^(\S+)\.vo .*?:(.*)", rules, re.MULTILINE)
    }
    order = TopologicalSorter({name: set(needs.get(name, ())) & set(names) for name in names})
    order.prepare()
    running: dict[Future[None], str] = {}
    with ThreadPoolExecutor(workers) as pool:
        while order.is_active():
            for name in order.get_ready():
                running[pool.submit(_compile, folder, name, needs.get(name, ()))] = name
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                if future.exception():
                    pool.shutdown(cancel_futures=True)
                future.result()
                order.done(running[future])
                yield running.pop(future)


def compile_all(folder: Path, files: Mapping[str, str], workers: int) -> None:
    """Writes the files into `folder` and compiles them. Others that are compiled there already may be used."""
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    for _ in track(_compiled(folder, sorted(files), workers), "compiling", len(files)):
        pass


def _module(name: str) -> str:
    return ".".join([_ROOT, *name.removesuffix(".v").split("/")])


def check_kernel(folder: Path, names: Sequence[str], workers: int) -> None:
    """Runs coqchk, and refuses any admitted proof, axiom or switched-off check in these files, used or not.

    It refuses those in the development's files that they require too, but does not check their proofs again.
    """

    def check(share: Sequence[str]) -> str:
        modules = (word for name in share for word in ("-norec", _module(name)))
        return _run(folder, "coqchk refuses the proofs", "coqchk", "-silent", "-o", *_LOAD_PATH, *modules)

    with ThreadPoolExecutor(workers) as pool:
        summaries = list(
            pool.map(check, [names[start::workers] for start in range(min(workers, len(names)))])
        )
    for summary in summaries:
        if ours := sorted(set(re.findall(rf"\b{_ROOT}\.[\w.']+", summary))):
            raise ProofError(f"these are admitted, assumed or unchecked: {', '.join(ours)}")
        if not all(f"{flag}: <none>" in summary for flag in _UNSAFE):
            raise ProofError(f"coqchk reports a check that was switched off:\n{summary.strip()}")


def axioms_of(folder: Path, proofs: Mapping[str, str]) -> list[str]:
    """Checks that each named proof has its named type, and refuses an axiom beyond the standard reals."""
    modules = sorted({name.rpartition(".")[0] for name in (*proofs, *proofs.values())})
    typed = ", ".join(f"({_ROOT}.{proof} : {_ROOT}.{goal})" for proof, goal in proofs.items())
    audit = f"From {_ROOT} Require {' '.join(modules)}.\nDefinition audit := ({typed}).\nPrint Assumptions audit.\n"
    (folder / "Audit.v").write_text(audit, encoding="utf-8")
    printed = _run(folder, "a statement has no proof", *_COMPILE, "Audit.v")
    lines = set(printed.splitlines()) - {"Axioms:", "Closed under the global context"}
    axioms = sorted(line.split()[0] for line in lines if line[:1].strip())
    if strays := [axiom for axiom in axioms if axiom not in STANDARD_AXIOMS]:
        raise ProofError(f"the proofs use axioms beyond the standard reals: {', '.join(strays)}")
    return axioms
