"""The commands that KaTeX has beyond the normal form, and that no macro can stand for."""

import re
import unicodedata
from typing import ClassVar

from unrender.errors import LatexError
from unrender.latex import symbols
from unrender.latex.characters import character, spellings
from unrender.latex.diagrams import respelt_body
from unrender.latex.fonts import Font
from unrender.latex.katex import tables
from unrender.latex.katex.colours import HUE, ColourSwitch, colour_of, coloured
from unrender.latex.katex.macros import LITERAL
from unrender.latex.katex.text import KatexTextParser
from unrender.latex.lexer import lex
from unrender.latex.parser import MAX_LENGTH, Parser, column_letters
from unrender.latex.spacing import QUAD
from unrender.latex.stream import Stream, length
from unrender.latex.synonyms import DELIMITER_SYNONYMS
from unrender.latex.tree import HLINE, Command, Fenced, Group, Node, Row, Space, Style, Styled, Symbol, Table

MAX_CELLS = MAX_LENGTH  # in all tables together, with the empty ones that fill up short rows
_FENCED_INFIX = {r"\brace": (r"\{", r"\}"), r"\brack": ("[", "]")}
_WRAPPERS = frozenset([*symbols.MARKS, *symbols.ENCLOSURES]) - set(symbols.ARITY)
_COMMAND = re.compile(r"\\[a-zA-Z]+")
_SKIP = re.compile(r"\\(vspace|kern|jot|[a-z]{1,12}skip)")
_INKED_SEPARATOR = re.compile(r"@\{(?!(\\[,:;!> ]|~|\\q?quad|\\(hspace|extracolsep)\{[^{}]*\})*\})")


class KatexParser(Parser):
    INFIX: ClassVar = Parser.INFIX | {name: name for name in _FENCED_INFIX}

    def __init__(self, stream: Stream) -> None:
        super().__init__(stream)
        self.text = KatexTextParser(stream, self.closed_row, self.field)
        self.tag: list[Node] = []
        self.cells_left = MAX_CELLS

    def take_tag(self) -> Row:
        """The equation's number, if a `\\tag` has given one, after some space."""
        tag, self.tag = tuple(self.tag), []
        return tag

    def peek(self) -> str:
        stream = self.stream
        token = super().peek()
        if token == r"\above":
            stream.next()
            stream.push([r"\atop" if stream.dimension() == Space() else r"\over"])
        elif sign := _script_sign(token):
            script = []
            while _script_sign(stream.peek_raw()) == sign:
                script.append(unicodedata.normalize("NFKC", stream.next_raw()))
            stream.push([sign, "{", *script, "}"])
        elif not token.isascii() and token in spellings():
            stream.push(lex(spellings()[stream.next()]))
        return stream.peek()

    def closed_row(self, font: Font, closer: str = "}") -> Row:
        lines = [self.row(font)]
        while self.line_break():
            lines.append(self.row(font))
        self.stream.expect(closer)
        return lines[0] if len(lines) == 1 else (Table("gathered", tuple((line,) for line in lines)),)

    def line_break(self) -> bool:
        if not self.stream.accept(r"\\"):
            return False
        if self.stream.peek_raw() == "[" and not _SKIP.search(option := self.stream.option().replace(" ", "")):
            length(option)  # anything else in these brackets would be lost
        return True

    def folded(self, nodes: list[Node], switches: list[tuple[int, Style]]) -> Row:
        return coloured(super().folded(nodes, switches))

    def fraction(self, name: str, above: Row, below: Row) -> Node:
        if name not in _FENCED_INFIX:
            return super().fraction(name, above, below)
        left, right = _FENCED_INFIX[name]
        return Fenced(left, (Command(symbols.ATOP, (above, below)),), right)

    def symbol(self, name: str, font: Font) -> Symbol:
        if name == HLINE.name:
            raise LatexError(r"misplaced \hline")
        try:
            return super().symbol(name, font)
        except LatexError:  # TeX's font lacks it, but Unicode may not
            return Symbol(name, "" if font.alphabet == r"\mathnormal" else font.alphabet)

    def atom(self, token: str, font: Font) -> Node:
        stream = self.stream
        if token == r"\tag":
            left, right = ([], []) if stream.accept("*") else (["("], [")"])
            stream.push([r"\text", "{", *left, *stream.argument(), *right, "}"])
            number = self.field(Font())
            self.tag += (Space(points=2 * QUAD), *number)
            return Space()
        if token == r"\noalign" and not _SKIP.match(stream.word()):
            raise LatexError(r"unsupported: \noalign with more than space")
        if token == r"\noalign":
            return Space()
        if token == r"\middle":
            return Symbol(token + name) if (name := self.delimiter()) != "." else Space()
        if token in symbols.ALL_ARROWS:
            if not stream.accept("["):
                return Command(token, (self.argument(font),))
            stream.push([*stream.until("]"), "}"])
            return Command(token + "[", (self.closed_row(font), self.argument(font)))
        if token == r"\substack":
            stream.open_argument()
            return tables.table("substack", self.cells(font, "}"))
        return super().atom(token, font)

    def unknown(self, token: str, font: Font) -> Node:
        stream = self.stream
        if token in _WRAPPERS:
            return Command(token, (self.argument(font),))
        if token == r"\color":
            return ColourSwitch(colour=colour_of(stream.word()))
        if (hue := HUE.fullmatch(token)) or token == r"\textcolor":
            name = hue[1].replace("mint", "aquamarine") if hue else stream.word()
            return Command(colour_of(name), (self.argument(font),))
        if token == r"\rule":
            return self.rule()
        if token.startswith(LITERAL) and token != LITERAL:
            return Symbol(token[1:], r"\text")
        if not token.isascii() and not token.startswith("\\"):
            is_letter = token[0].isalpha() and font.alphabet != r"\mathnormal"
            return Symbol(token, (font.alphabet or symbols.BOLD * font.bold) * is_letter)
        if (text := character(token)).isascii():
            raise LatexError(f"unsupported: {token}")
        stream.push(["{", *([text] if unicodedata.combining(text[-1]) else text), "}"])
        return Group(self.field(font))

    def rule(self) -> Node:
        """A strut is nothing, a flat rule an underlined gap, and any other a black square."""
        self.stream.option()
        sizes = self.stream.dimension(), self.stream.dimension()
        width, height = (size.points + size.mu * QUAD / 18 for size in sizes)
        if width <= 0 or height <= 0:
            return sizes[0]
        return Command(r"\underline", (sizes[:1],)) if width > 3 * height else Symbol(r"\blacksquare")

    def genfrac(self, font: Font) -> Node:
        left, right = self.delimiter(), self.delimiter()
        rule, style = self.stream.word(), self.stream.word()
        fraction: Node = self.command(symbols.ATOP if rule and length(rule) == Space() else r"\frac", font)
        fraction = Fenced(left, (fraction,), right)
        return Group((Styled(Style(int(style)), (fraction,)),)) if style in tuple("0123") else fraction

    def delimiter(self) -> str:
        written = self.stream.word() or "."
        name = DELIMITER_SYNONYMS.get(written, written)
        if name in (".", *symbols.DELIMITERS):
            return name
        text = character(name) if _COMMAND.fullmatch(name) else name
        if text.isascii() or len(text) != 1 or unicodedata.category(text) not in ("Ps", "Pe", "Sm", "So"):
            raise LatexError(f"unsupported delimiter: {written}")
        name = {"∣": "|", "∥": r"\|"}.get(text) or spellings().get(text, text)
        return name if name in symbols.DELIMITERS else text

    def environment(self, font: Font) -> Node:
        stream, written = self.stream, self.stream.word()
        name, columns = written.removesuffix("*"), ""
        if name not in tables.NAMES:
            raise LatexError(f"unsupported environment: {written}")
        if stream.peek_raw() == "[":
            option = stream.option()
            if written.endswith("matrix*") and option in ("l", "c", "r"):
                columns = option * symbols.TABLES["array"][1]
            elif option not in ("", "t", "c", "b") or name not in ("array", "aligned", "gathered"):
                stream.push(["[", *lex(option), "]"])
        spec = stream.word() if name in ("array", "darray", "alignat", "alignedat", "subarray") else ""
        if name in ("array", "darray"):
            if _INKED_SEPARATOR.search(spec):
                raise LatexError("unsupported array columns")
            columns = column_letters(re.sub(r"(?<!\\):", "|", spec))
        if name == symbols.DIAGRAM:
            stream.push(respelt_body(stream, tables.arrow_as_cell))
        rows = self.cells(font, r"\end", tables.NUMBERED.get(name, ""))
        if stream.word() != written:
            raise LatexError(f"{written} is ended by another environment")
        return tables.table(name, rows, columns)

    def cells(self, font: Font, closer: str, numbered: str = "") -> tuple[tuple[Row, ...], ...]:
        """`numbered` names the kind of table, if each line can have a tag. In `aligned` tags get a column."""
        rows: list[list[Row]] = []
        tags: list[Row] = []
        while not rows or self.line_break():
            rules: list[Node] = []
            while self.peek() in (HLINE.name, r"\noalign"):
                if (token := self.stream.next()) == HLINE.name:
                    rules.append(HLINE)
                else:
                    self.atom(token, font)
            rows.append([(*rules, *self.row(Font(bold=font.bold)))])
            while self.stream.accept("&"):
                rows[-1].append(self.row(Font(bold=font.bold)))
            tags.append(self.take_tag() if numbered else ())
        self.stream.expect(closer)
        width = max(map(len, rows))
        self.cells_left -= width * len(rows)
        if self.cells_left < 0:
            raise LatexError(f"its tables have more than {MAX_CELLS:,} cells")
        for cells, tag in zip(rows, tags, strict=True):
            if tag and numbered == "aligned":
                cells += [()] * (width - len(cells)) + [tag]
            else:
                cells[-1] += tag
        return tuple(map(tuple, rows))


def _script_sign(token: str) -> str:
    """`^` for a character such as `²`, `_` for one such as `ᵢ`."""
    if token.isascii() or len(token) != 1 or token in "ªº":
        return ""
    tag, *parts = unicodedata.decomposition(token).split() or [""]
    return {"<super>": "^", "<sub>": "_"}.get(tag, "") if len(parts) == 1 else ""
