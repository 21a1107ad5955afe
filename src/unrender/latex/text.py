"""Parse the text inside `\\text`, `\\mbox` and their kin into the maths symbols with the same glyphs."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from string import ascii_letters, digits

from unrender.errors import LatexError
from unrender.latex.fonts import Font, styled_symbol
from unrender.latex.languages import FULL_WIDTH, letter
from unrender.latex.stream import END, Stream
from unrender.latex.tree import Group, Node, Row, Space, Style, Styled, Symbol

_ROMAN = r"\text"
ALPHABET_OF = {
    _ROMAN: r"\mathrm",
    r"\textbf": r"\mathbf",
    r"\textit": r"\mathit",
    r"\textsf": r"\mathsf",
    r"\texttt": r"\mathtt",
}
FACES = (*ALPHABET_OF, r"\textsc")
# Each command's face; None keeps the face around it.
TEXT_COMMANDS: dict[str, str | None] = {
    **{face: face for face in FACES},
    **dict.fromkeys((r"\text", r"\mbox", r"\hbox", r"\textup", r"\textmd")),
    **dict.fromkeys((r"\textrm", r"\textnormal"), _ROMAN),
    r"\emph": r"\textit",
}
_SWITCHES = {
    **dict.fromkeys((r"\rm", r"\normalfont", r"\upshape", r"\rmfamily"), _ROMAN),
    **dict.fromkeys((r"\bf", r"\bfseries"), r"\textbf"),
    **dict.fromkeys((r"\it", r"\em", r"\itshape"), r"\textit"),
    **dict.fromkeys((r"\sf", r"\sffamily"), r"\textsf"),
    **dict.fromkeys((r"\tt", r"\ttfamily"), r"\texttt"),
    **dict.fromkeys((r"\sc", r"\scshape"), r"\textsc"),
}
_SIZES = {r"\tiny": Style.SCRIPTSCRIPT, r"\scriptsize": Style.SCRIPT, r"\normalsize": Style.TEXT}
_SAME_IN_MATHS = frozenset([*"()[]+=:;!?.,/@", r"\%", r"\#", r"\&", r"\_", r"\$", r"\{", r"\}", r"\S"])
_TEXT_ONLY = frozenset([*"-'`\"*", r"\AA"])


@dataclass(frozen=True, slots=True)
class TextFont:
    face: str = _ROMAN
    bold_maths: bool = False


class TextParser:
    def __init__(self, stream: Stream, maths: Callable[[Font, str], Row]) -> None:
        """`maths` parses up to a closing token."""
        self.stream, self.maths = stream, maths

    def argument(self, command: str, font: TextFont) -> Row:
        """Parse the argument of a text command."""
        self.stream.open_argument()
        return self.row(replace(font, face=TEXT_COMMANDS[command] or font.face))

    def row(self, font: TextFont) -> Row:
        with self.stream.nested():
            return self._nodes(font)

    def _nodes(self, font: TextFont) -> Row:
        nodes: list[Node] = []
        while (token := self.stream.next_raw()) != "}":
            if token == END:
                raise LatexError("missing }")
            if token == "{":
                nodes += self.row(font)
            elif token in ("$", r"\("):
                nodes.append(Group(self.maths(Font(bold=font.bold_maths), "$" if token == "$" else r"\)")))
            elif token in TEXT_COMMANDS:
                nodes += self.argument(token, font)
            elif token in _SWITCHES:
                font = replace(font, face=_SWITCHES[token])
            elif token in (r"\boldmath", r"\unboldmath"):
                font = replace(font, bold_maths=token == r"\boldmath")
            elif token in _SIZES:
                return (*nodes, Styled(_SIZES[token], self.row(font)))
            else:
                nodes.append(self.atom(token, font.face))
        return tuple(nodes)

    def atom(self, token: str, face: str) -> Node:
        return Space(mu=6) if token == " " else self.stream.space(token) or _character(token, face)


def _character(token: str, face: str) -> Node:
    token = FULL_WIDTH.get(token, token)
    if symbol := letter(token, face):
        return symbol
    if token in ascii_letters or token in digits:
        return styled_symbol(token, Font(ALPHABET_OF[face])) if face in ALPHABET_OF else Symbol(token, face)
    if token in (r"\ldots", r"\dots"):
        return Group((Symbol(r"\ldots"),))
    if face == _ROMAN and token in _SAME_IN_MATHS:
        return Group((Symbol(token),))
    if token in _SAME_IN_MATHS or token in _TEXT_ONLY:
        return Symbol(token, face)
    raise LatexError(f"unsupported in text: {token}")
