"""Parse text into symbols whose names are the text itself."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby

from unrender.errors import LatexError
from unrender.latex.fonts import Font
from unrender.latex.katex.colours import HUE, ColourSwitch, colour_of, coloured
from unrender.latex.katex.macros import LITERAL
from unrender.latex.stream import END, Stream
from unrender.latex.synonyms import TEXT_SWITCHES
from unrender.latex.text import TextFont, TextParser
from unrender.latex.tree import Group, Node, Row, Space, Style, Symbol, Table

_ESCAPED = {"\\" + sign: sign for sign in "%#&_${} "} | {"~": "\u00a0", r"\ldots": "…", r"\dots": "…"}
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "‘", "'": "’", '"': "”"}
_LIGATURE = re.compile("|".join(_LIGATURES))
_AROUND_TEXT = frozenset(
    r"\underline \overline \sout \cancel \bcancel \xcancel \textcircled \textcolor \smash \phantom \hphantom".split()
)


@dataclass(frozen=True, slots=True)
class _LineBreak(Space):
    pass


class KatexTextParser(TextParser):
    def __init__(self, stream: Stream, maths: Callable[[Font, str], Row], field: Callable[[Font], Row]) -> None:
        """`field` parses one command of maths with its arguments."""
        super().__init__(stream, maths)
        self.field = field

    def row(self, font: TextFont) -> Row:
        runs = groupby(super().row(font), lambda node: isinstance(node, _LineBreak))
        lines = [coloured(tuple(nodes)) for is_break, nodes in runs if not is_break]
        return (Table("gathered", tuple((line,) for line in lines)),) if len(lines) > 1 else sum(lines, ())

    def atom(self, token: str, face: str) -> Node:
        stream = self.stream
        if _is_character(token):
            pieces = [token]
            while _is_character(stream.peek_raw()):
                pieces.append(stream.next_raw())
            text = "".join(_ESCAPED.get(piece, piece.removeprefix(LITERAL)) for piece in pieces)
            return Symbol(text if face == r"\texttt" else _LIGATURE.sub(lambda found: _LIGATURES[found[0]], text), face)
        if token == r"\\":
            return _LineBreak()
        if token == r"\color":
            return ColourSwitch(colour=colour_of(stream.word()))
        if token in TEXT_SWITCHES or token in (style.command for style in Style):
            return Space()
        if token == r"\cal":
            letters = self.maths(Font(r"\mathcal"), "}")
            stream.push(["}"])
            return Group(letters)
        if not token.startswith("\\"):
            raise LatexError(f"unsupported in text: {token}")
        if token in _AROUND_TEXT or HUE.fullmatch(token):
            colour = ["{", *stream.argument(), "}"] if token == r"\textcolor" else []
            stream.push([*colour, "{", face, "{", *stream.argument(), "}", "}"])
        stream.push([token])
        return Group(self.field(Font()))


def _is_character(token: str) -> bool:
    return token in _ESCAPED or (token not in (END, *"{}$^_&") and token[0] != "\\" and token != LITERAL)
