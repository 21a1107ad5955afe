"""The arrows of `CD`, the environment in which amscd and KaTeX set rectangular commutative diagrams.

In a tree, a diagram is a table of one column. Its rows hold, in turn, objects with level arrows between them, and
upright arrows. An arrow is a symbol, whose superscript is the label over or before it, and its subscript the other.
"""

from collections.abc import Callable

from unrender.errors import LatexError
from unrender.latex.stream import Stream
from unrender.latex.symbols import ARROW_OF_SIGN

OTHER_DIAGRAM = "it is a diagram with arrows that CD cannot write, such as slanted, bent, hooked or dashed ones"
Spell = Callable[[str, list[str], list[str]], list[str]]  # an arrow's sign, and its two labels in braces → tokens


def respelt_body(stream: Stream, spell: Spell) -> list[str]:
    """Take the rest of a `CD` environment with its `\\end`, and spell each arrow anew."""
    tokens: list[str] = []
    depth = 0
    while (token := stream.next_raw()) != r"\end" or depth:
        if not token:
            raise LatexError(r"missing \end")
        depth += (token in ("{", r"\begin")) - (token in ("}", r"\end"))
        tokens += _arrow(stream, spell) if token == "@" and not depth else [token]
    return [*tokens, token]


def _arrow(stream: Stream, spell: Spell) -> list[str]:
    if (sign := stream.next()) not in ARROW_OF_SIGN:
        raise LatexError(f"unsupported arrow: @{sign}")
    first, second = (["{", *(stream.until(sign) if takes_labels(ARROW_OF_SIGN[sign]) else ()), "}"] for _ in range(2))
    return spell(sign, first, second)


def as_symbol(sign: str, first: list[str], second: list[str]) -> list[str]:
    return [ARROW_OF_SIGN[sign], "^", *first, "_", *second]


def takes_labels(arrow: str) -> bool:
    return len(arrow) > 2
