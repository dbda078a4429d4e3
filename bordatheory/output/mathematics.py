"""Prose with $LaTeX$ in it, for a terminal, a git host or a browser."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

_ATOM = re.compile(r"[\w.]+!?|\([^()]*\)")


def typeset(text: str, prose: Callable[[str], str], mathematics: Callable[[str], str]) -> str:
    """The text with `mathematics` applied between dollar signs, and `prose` elsewhere."""
    parts = text.split("$")
    return "".join(
        mathematics(part.strip()) if index % 2 else prose(part) for index, part in enumerate(parts)
    )


def math_as_markdown(latex: str) -> str:
    """LaTeX as inline mathematics that is safe in a Markdown table."""
    # The backticks keep Markdown's own escapes out of the formula, and a bare bar would end a table's cell.
    return "$`" + latex.replace(r"\|", r"\Vert ").replace("|", r"\vert ") + "`$"


def math_as_mathml(latex: str) -> str:
    """LaTeX as MathML."""
    from latex2mathml.converter import convert

    # A browser sets no space around a function's name.
    return convert(re.sub(r"\\log (?=\w|\\)", r"\\,\\log\\,", latex))


def math_as_text(latex: str) -> str:
    """LaTeX as plain text."""
    text = " ".join(_text_converter()(re.sub(r"(\\[a-zA-Z]+) ", r"\1{} ", latex)).split())
    return re.sub(r"(?<=[({\[]) | (?=[)}\],])", "", text)


def _bracketed(text: str) -> str:
    return text if _ATOM.fullmatch(text) else f"({text})"


def _two_arguments(join: Callable[[str, str], str]) -> Callable[..., str]:
    def convert(node: Any, l2tobj: Any) -> str:
        first, second = (l2tobj.node_arg_to_text(node, index).strip() for index in (0, 1))
        return join(first, second)

    return convert


@cache
def _text_converter() -> Callable[[str], str]:
    """pylatexenc's own rules would print a fraction of sums without brackets, and drop operator names."""
    from pylatexenc import latex2text, latexwalker, macrospec

    fraction = _two_arguments(lambda top, bottom: f" {_bracketed(top)}/{_bracketed(bottom)} ")
    binomial = _two_arguments(lambda top, bottom: f" C({top}, {bottom}) ")
    pairs = {"frac": fraction, "tfrac": fraction, "dfrac": fraction, "binom": binomial, "tbinom": binomial}
    names = {
        "Pr": "Pr",
        "lVert": "‖",
        "rVert": "‖",
        "|": "‖",
        "ne": "≠",
        "iff": "⇔",
        "implies": "⇒",
        "ldots": "…",
    }
    parsing = latexwalker.get_default_latex_context_db()
    parsing.add_context_category(
        "pairs", prepend=True, macros=[macrospec.MacroSpec(name, "{{") for name in pairs]
    )
    writing = latex2text.get_default_latex_context_db()
    rules = [latex2text.MacroTextSpec(name, rule) for name, rule in {**pairs, **names}.items()]
    writing.add_context_category("readable", prepend=True, macros=rules)
    converter = latex2text.LatexNodes2Text(writing, keep_braced_groups=True)
    return lambda latex: converter.latex_to_text(latex, latex_context=parsing)
