"""Parse a formula as its author wrote it. Fonts are resolved here; layout is left to the normal form."""

import re
from dataclasses import replace
from itertools import pairwise
from typing import ClassVar

from unrender.errors import LatexError
from unrender.latex import diagrams, symbols
from unrender.latex.fonts import SWITCHES, Font, styled_symbol
from unrender.latex.languages import letter
from unrender.latex.lexer import lex
from unrender.latex.spacing import stack_kind
from unrender.latex.stream import END, Stream
from unrender.latex.synonyms import DELIMITER_SYNONYMS, SYNONYMS, TEXT_SWITCHES
from unrender.latex.text import TEXT_COMMANDS, TextFont, TextParser
from unrender.latex.tree import (
    EMPTY,
    HLINE,
    PRIME,
    Command,
    Fenced,
    Group,
    Kind,
    Node,
    Row,
    Scripts,
    Space,
    Style,
    Styled,
    Symbol,
    Table,
)

MAX_LENGTH = 20_000
_ENDS_ROW = frozenset([END, "}", "&", "$", r"\\", r"\)", r"\right", r"\end"])
_STYLES = {style.command: style for style in Style}
_CLASSES = {rf"\math{kind.name.lower()}": kind for kind in Kind}
_BIG = {
    size + side: (size, kind)
    for size in symbols.BIG_SIZES
    for side, kind in (("", Kind.ORD), ("l", Kind.OPEN), ("r", Kind.CLOSE), ("m", Kind.REL))
}
_CENTRES_DOTS = frozenset([*symbols.BINARIES, *symbols.RELATIONS, *symbols.LARGE_OPERATORS])
_TABLE_SYNONYMS = {"split": "aligned", "alignedat": "aligned", "subarray": "substack"}
_NAMED = re.compile(r"\\[a-zA-Z]+")
_GLYPH_MU = 9.0  # the width of an average glyph, for phantoms


def parse(source: str, own_commands: bool = False) -> Row:
    """Parse display maths. Raises `LatexError` for what is malformed or unsupported.

    With `own_commands`, an unknown command is a symbol, and the braces that follow it are kept.
    """
    check_length(source)
    parser = Parser(Stream(lex(source)), own_commands)
    nodes = list(parser.row(Font()))
    while parser.stream.accept(r"\\"):  # outside a table it breaks no line
        nodes += parser.row(Font())
    parser.stream.expect(END)
    return tuple(nodes)


def check_length(source: str) -> None:
    if len(source) > MAX_LENGTH:
        raise LatexError(f"longer than {MAX_LENGTH:,} characters")


class Parser:
    """Parses what the normal form covers."""

    INFIX: ClassVar = {r"\over": r"\frac", r"\atop": symbols.ATOP, r"\choose": r"\binom"}

    def __init__(self, stream: Stream, own_commands: bool = False) -> None:
        self.stream, self.own_commands = stream, own_commands
        self.text = TextParser(stream, self.closed_row)

    def peek(self) -> str:
        while (token := self.stream.peek()) in SYNONYMS:
            self.stream.next()
            self.stream.push(SYNONYMS[token])
        return token

    def closed_row(self, font: Font, closer: str = "}") -> Row:
        row = self.row(font)
        self.stream.expect(closer)
        return row

    def argument(self, font: Font) -> Row:
        self.stream.open_argument()
        return self.closed_row(font)

    def field(self, font: Font) -> Row:
        """What TeX's primitives take: unlike a macro's argument, `\\mathbf x` or `\\frac12` is one."""
        if self.peek() in _ENDS_ROW:
            raise LatexError("missing argument")
        if self.stream.accept("{"):
            return self.closed_row(font)
        with self.stream.nested():
            node = self.atom(self.stream.next(), font)
        return node.body if isinstance(node, Group) and node.kind == Kind.ORD else (node,)

    def row(self, font: Font) -> Row:
        with self.stream.nested():
            return self._nodes(font)

    def _nodes(self, font: Font) -> Row:
        nodes: list[Node] = []
        switches: list[tuple[int, Style]] = []
        infix: tuple[str, Row] | None = None
        while (token := self.peek()) not in _ENDS_ROW:
            self.stream.next()
            if token in ("^", "_", "'", r"\limits", r"\nolimits"):
                attaches = len(nodes) > (switches[-1][0] if switches else 0)
                base = nodes.pop() if attaches and not isinstance(nodes[-1], Space) else EMPTY
                nodes.append(self.script(base if isinstance(base, Scripts) else Scripts(base), token, font))
            elif token in SWITCHES:
                font = Font(SWITCHES[token], font.bold)
            elif token in _STYLES:
                switches.append((len(nodes), _STYLES[token]))
            elif token in self.INFIX:
                if infix:
                    raise LatexError(f"ambiguous {token}")
                infix = self.INFIX[token], self.folded(nodes, switches)
                nodes, switches = [], []
            elif token not in TEXT_SWITCHES and (node := self.atom(token, font)) != Space():
                nodes.append(node)
        row = self.folded(nodes, switches)
        return (self.fraction(infix[0], infix[1], row),) if infix else row

    def folded(self, nodes: list[Node], switches: list[tuple[int, Style]]) -> Row:
        """Put what follows each style switch under it."""
        starts = [start for start, _ in switches] + [len(nodes)]
        runs = zip(switches, pairwise(starts), strict=True)
        return (*nodes[: starts[0]], *(Styled(style, tuple(nodes[start:end])) for (_, style), (start, end) in runs))

    def fraction(self, name: str, above: Row, below: Row) -> Node:
        return Command(name, (above, below))

    def symbol(self, name: str, font: Font) -> Symbol:
        return styled_symbol(name, font)

    def script(self, node: Scripts, token: str, font: Font) -> Scripts:
        if token in (r"\limits", r"\nolimits"):
            return replace(node, limits=token == r"\limits")
        if (node.sub if token == "_" else node.sup) is not None:
            raise LatexError("double script")
        if token == "_":
            return Scripts(node.base, node.sup, self.field(font), node.limits)
        sup: Row = ()
        if token == "'":
            count = 1
            while self.stream.accept("'"):
                count += 1
            sup = (styled_symbol(PRIME.name, font),) * count
        if token == "^" or self.stream.accept("^"):
            sup += self.field(font)
        return Scripts(node.base, sup, node.sub, node.limits)

    def atom(self, token: str, font: Font) -> Node:
        if token in symbols.KINDS:
            return self.symbol(token, font)
        if token in symbols.DIAGRAM_ARROWS:
            return Symbol(token)
        return self.stream.space(token) or self.construct(token, font) or self.decoration(token, font)

    def construct(self, token: str, font: Font) -> Node | None:
        """Groups, commands, delimiters and tables."""
        stream = self.stream
        if token == "{":
            return Group(self.closed_row(font))
        if token in symbols.FIXED_FRACTIONS:
            name, style = symbols.FIXED_FRACTIONS[token]
            return Group((Styled(style, (self.command(name, font),)),))
        if token in (*symbols.STACKS, r"\stackrel", r"\buildrel"):
            return self.stack(token, font)
        if token in symbols.ARITY:
            return self.command(token, font)
        if token == r"\left":
            left, body = self.delimiter(), self.closed_row(font, r"\right")
            return Fenced(left, body, self.delimiter())
        if token == r"\middle" and (name := token + self.delimiter()) in symbols.MIDDLES:
            return Symbol(name)
        if token in _BIG:
            (size, kind), name = _BIG[token], self.delimiter()
            return Group(() if name == "." else (Symbol(symbols.sized(size, name)),), kind)
        if token == r"\begin":
            return self.environment(font)
        if token in (r"\substack", r"\matrix", r"\pmatrix"):  # the last two are plain TeX's
            stream.open_argument()
            return Table(token[1:], self.cells(font, "}"))
        if token == r"\genfrac":
            return self.genfrac(font)
        return None

    def decoration(self, token: str, font: Font) -> Node:
        """Fonts, classes, text and other commands that only change how their argument is set."""
        stream = self.stream
        if token in symbols.ALPHABETS or token == r"\mathnormal":
            return Group(self.argument(Font(token, font.bold)))
        if token == symbols.BOLD:
            body = self.argument(Font(font.alphabet, bold=True))
            return body[0] if len(body) == 1 and isinstance(body[0], Symbol) else Group(body)
        if token in TEXT_COMMANDS:
            text = self.text.argument(token, TextFont(bold_maths=font.bold))
            return Group((Styled(Style.TEXT if token in (r"\mbox", r"\hbox") else None, text),))
        if token == r"\operatorname":
            limits = stream.accept("*")
            name = self.argument(Font(r"\mathrm", font.bold))
            return Group(tuple(Symbol("-", r"\text") if n == Symbol("-") else n for n in name), Kind.OP, limits)
        if token in _CLASSES:
            return Group(self.field(font), _CLASSES[token], limits=token == r"\mathop")
        if token == r"\dots":
            return Symbol(r"\cdots" if self.peek() in _CENTRES_DOTS else r"\ldots")
        if token in (r"\phantom", r"\hphantom", r"\vphantom"):
            glyphs = sum(part in symbols.KINDS for part in stream.argument())
            return Group((Space(mu=0 if token == r"\vphantom" else _GLYPH_MU * glyphs),))
        if token == r"\skew":
            _, accent = stream.argument(), stream.argument()
            stream.push(accent)
            return Group(self.field(font))
        if token in (r"\smash", r"\lefteqn", r"\ensuremath"):
            stream.option()
            return Group(self.argument(font))
        return self.unknown(token, font)

    def unknown(self, token: str, font: Font) -> Node:
        if symbol := letter(token):
            return symbol
        if not (self.own_commands and _NAMED.fullmatch(token)):
            raise LatexError(f"unsupported: {token}")
        nodes: list[Node] = [Symbol(token)]
        while self.stream.accept("{"):
            nodes.append(Command(symbols.BRACED, (self.closed_row(font),)))
        return Group(tuple(nodes))

    def command(self, name: str, font: Font) -> Command:
        if name + "[" in symbols.ARITY and self.stream.accept("["):
            self.stream.push([*self.stream.until("]"), "}"])
            return Command(name + "[", (self.closed_row(font), self.argument(font)))
        if name in (r"\sqrt", r"\overline", r"\underline"):
            return Command(name, (self.field(font),))
        args = tuple(self.argument(font) for _ in range(symbols.ARITY[name]))
        return Command(name, args, symbols.BOLD if name in symbols.ACCENTS and font.has_bold_accents else "")

    def stack(self, token: str, font: Font) -> Node:
        if token == r"\buildrel":
            self.stream.push(["{", *self.stream.until(r"\over"), "}"])
        script, base = self.argument(font), self.argument(font)
        sup, sub = (None, script) if token == r"\underset" else (script, None)
        kind = stack_kind(base) if token in symbols.STACKS else Kind.REL
        return Group((Scripts(Group(base, Kind.OP), sup, sub, limits=True),), kind)

    def genfrac(self, font: Font) -> Node:
        left, right, rule, style = (self.stream.word() for _ in range(4))
        shape = (left + right).strip("."), bool(re.fullmatch(r"[0.]+\w\w", rule))
        name = {("", False): r"\frac", ("", True): symbols.ATOP, ("()", True): r"\binom"}.get(shape)
        if not name or style not in ("", "0", "1", "2", "3"):
            raise LatexError(r"unsupported: \genfrac")
        fraction = self.command(name, font)
        return Group((Styled(Style(int(style)), (fraction,)),)) if style else fraction

    def delimiter(self) -> str:
        name = self.stream.word()
        name = DELIMITER_SYNONYMS.get(name, name)
        if name != "." and name not in symbols.DELIMITERS:
            raise LatexError(f"unsupported delimiter: {name}")
        return name

    def environment(self, font: Font) -> Node:
        written = self.stream.word()
        name = _TABLE_SYNONYMS.get(written, written)
        if name not in symbols.TABLES or written == "substack":
            raise LatexError(f"unsupported environment: {written}")
        if name in ("array", "aligned", "gathered") and self.stream.option() in ("t", "b"):
            raise LatexError("unsupported: a table hung from its top or bottom row")
        spec = self.stream.word() if written in ("array", "alignedat", "subarray") else ""
        if name == symbols.DIAGRAM:
            self.stream.push(diagrams.respelt_body(self.stream, diagrams.as_symbol))
        rows = self.cells(font, r"\end")
        if self.stream.word() != written:
            raise LatexError(f"{written} is ended by another environment")
        return Table(name, rows, column_letters(spec) if name == "array" else "")

    def cells(self, font: Font, closer: str) -> tuple[tuple[Row, ...], ...]:
        rows: list[list[Row]] = [[]]
        while True:
            rows[-1].append(self.row(Font(bold=font.bold)))
            if HLINE in rows[-1][-1] and len(rows[-1]) > 1:
                raise LatexError(r"misplaced \hline")
            if self.stream.accept(r"\\"):
                self.stream.option()
                rows.append([])
            elif not self.stream.accept("&"):
                self.stream.expect(closer)
                return tuple(map(tuple, rows))


def column_letters(spec: str) -> str:
    spec = re.sub(r"@\{(\\[a-z]+(\{[^{}]*\})?|\\[^a-z\n]|~)*\}", "", spec)
    spec = re.sub(r"\*\{?(\d\d?)\}?(?:\{([lcr|]+)\}|([lcr]))", lambda m: int(m[1]) * (m[2] or m[3]), spec)
    spec = spec.replace("{", "").replace("}", "")
    if not re.fullmatch(r"[lcr|]+", spec):
        raise LatexError("unsupported array columns")
    return spec
