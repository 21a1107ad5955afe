"""Tell whether what was to be read as one formula is prose, at no cost to an ordinary formula."""

import re
from collections.abc import Callable

from PIL import Image

from unrender.errors import LatexError, UnrenderError
from unrender.inputs.image import is_written
from unrender.latex.languages import is_cjk
from unrender.latex.parser import parse
from unrender.latex.symbols import BINARIES, RELATIONS
from unrender.latex.tree import Group, Node, Space, Styled, Symbol, Table
from unrender.pipeline.confidence import LOW

_WORD = re.compile(r"(?<![\\A-Za-z])(?<!\\begin\{)(?<!\\end\{)[A-Za-z]{3,}")
_WORDY = 3
# A fraction of words may have 50 letters that look like prose, but it is read well. Beside a hopeless answer, or
# one with a sentence among its rows, few do.
_HOPELESS, _FEW_LETTERS = 0.2, 12
# In a row's `_outline`: it opens and closes with words that are no operands, and has maths between them.
_SENTENCE = re.compile(r"[ .]*(?:ww? )?w{3,}+(?!(?:\([^)]*\))? *=).*[=?].*(?<![w=])(?<!= )w{3,}[ .]*")


def is_prose(latex: str | None, confidence: float | None, image: Callable[[], Image.Image | None]) -> bool:
    """The image is opened and looked at only if there is no answer, a doubtful one, or one with words."""
    has_sentence = _has_sentence(latex or "")
    if latex and (confidence or 0) >= LOW and len(_WORD.findall(latex)) < _WORDY and not has_sentence:
        return False
    try:
        if (opened := image()) is None or is_written(opened):
            return False
        from unrender.document.ink.prose import holds_prose

        are_few_enough = has_sentence or (confidence or 0) < _HOPELESS
        return holds_prose(opened, _FEW_LETTERS) if are_few_enough else holds_prose(opened)
    except UnrenderError:
        return False


def _has_sentence(latex: str) -> bool:
    """The network reads a short passage well, as rows. But a formula's words label its maths, and do not enclose it."""
    if not latex.startswith((r"\begin{aligned}", r"\begin{gathered}")):
        return False
    try:
        rows = [row for node in parse(latex, own_commands=True) if isinstance(node, Table) for row in node.rows]
    except LatexError:
        return False
    return any(_SENTENCE.fullmatch("".join(_outline(node) for cell in row for node in cell)) for row in rows)


def _outline(node: Node) -> str:
    """`w` for a letter, `.` for punctuation, `=` for an operator, and `?` for other maths. Chinese counts double."""
    if isinstance(node, Group | Styled):
        return "".join(map(_outline, node.body))
    if not isinstance(node, Symbol):
        return " " if isinstance(node, Space) else "?"
    if len(node.name) == 1 and node.name.isalpha():
        return "ww" if is_cjk(node.name) else "w"
    if node.name in (".", ",", ":", ";"):
        return "."
    if node.name in RELATIONS or node.name in BINARIES or node.name == "/":
        return "="
    return node.name if node.name in ("(", ")") else "?"
