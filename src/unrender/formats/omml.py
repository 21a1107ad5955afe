"""OMML, the equations of Word (ECMA-376, part 1, section 22.1)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from html import escape

from unrender.formats.common import (
    alignment,
    argument_end,
    by_command,
    fenced,
    full_rows,
    is_colour,
    is_function,
    is_large_operator,
    is_space,
    is_upright,
    phrases,
    primes,
    struck_out,
    text_of,
    with_brackets_as_fences,
    with_rules_as_cells,
)
from unrender.latex import symbols
from unrender.latex.characters import character, in_font
from unrender.latex.printer import base_of
from unrender.latex.spacing import kind_of
from unrender.latex.text import ALPHABET_OF
from unrender.latex.tree import EMPTY, Command, Fenced, Kind, Node, Row, Scripts, Styled, Symbol, Table

NAMESPACE = "http://schemas.openxmlformats.org/officeDocument/2006/math"
WORD_NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_SPACES = {r"\,": "\u2009", r"\;": "\u2005", r"\!": "", r"\quad": "\u2003", r"\qquad": "\u2003\u2003"}
_UPRIGHT, _TEXT, _LITERAL = '<m:sty m:val="p"/>', "<m:nor/>", "<m:lit/>"
# LibreOffice parses what is not marked as literal in its own language, where `and` is ∧ and `#` ends a cell.
_SYNTAX = frozenset("|/#%&_\\")
_ITS_FUNCTIONS = frozenset("sin cos tan cot sinh cosh tanh coth arcsin arccos arctan exp ln log".split())
_FACES = {r"\textbf": "<w:b/>", r"\textit": "<w:i/>", r"\textsc": "<w:smallCaps/>"}
_ACCENTS = {
    name: chr(int(code, 16))
    for name, code in by_command(
        """hat:302 widehat:302 tilde:303 widetilde:303 bar:305 vec:20d7 dot:307 ddot:308 dddot:20db ddddot:20dc
        check:30c widecheck:30c breve:306 acute:301 grave:300 mathring:30a overrightarrow:20d7 overleftarrow:20d6
        overleftrightarrow:20e1 overleftharpoon:20d0 overrightharpoon:20d1"""
    ).items()
}
_ITS_ACCENTS = frozenset(_ACCENTS) - {r"\ddddot", r"\overleftarrow", r"\overleftrightarrow", r"\overleftharpoon"}
# The properties of a box: the sides that it lacks, and its strokes.
_NO_SIDES = ("hideTop", "hideBot", "hideLeft", "hideRight")
_BOXES = {
    **dict.fromkeys((r"\boxed", r"\textcircled"), ()),
    **dict.fromkeys((r"\cancel", r"\not"), (*_NO_SIDES, "strikeBLTR")),
    r"\bcancel": (*_NO_SIDES, "strikeTLBR"),
    r"\xcancel": (*_NO_SIDES, "strikeBLTR", "strikeTLBR"),
    r"\sout": (*_NO_SIDES, "strikeH"),
    r"\angl": ("hideBot", "hideLeft"),
}
_SIDES = {"l": "left", "c": "center", "r": "right"}
# Word shows a dotted box for an empty argument, and LibreOffice an error for a sign that lacks an operand.
_NOTHING = "<m:r><m:rPr><m:nor/></m:rPr><m:t>\u200b</m:t></m:r>"
_SLASHES = ("/", r"\backslash")
_SIGNS = (Symbol("+"), Symbol("-"), Symbol(r"\pm"), Symbol(r"\mp"))
_MAX_DEPTH = 24  # below it, plain brackets, operators and functions no longer hold what follows them


def write(row: Row, for_libreoffice: bool = False) -> str:
    """LibreOffice draws no boxes, and not all arrows, accents and fences; `for_libreoffice` does without them."""
    body = _Writer(for_libreoffice).row(row)
    namespaces = f'xmlns:m="{NAMESPACE}"' + f' xmlns:w="{WORD_NAMESPACE}"' * ("<w:" in body)
    return f"<m:oMath {namespaces}>{body}</m:oMath>"


def _tag(name: str, *content: str) -> str:
    return f"<m:{name}>{''.join(content)}</m:{name}>"


def _values(**values: object) -> str:
    return "".join(f'<m:{name} m:val="{escape(str(value))}"/>' for name, value in values.items())


def _object(name: str, properties: str = "", **arguments: str) -> str:
    parts = (_tag(argument, content) for argument, content in arguments.items())
    return _tag(name, _tag(name + "Pr", properties) * bool(properties), *parts)


def _between(left: str, body: str, right: str) -> str:
    begin, end = ("" if name == "." else character(name) for name in (left, right))
    return _object("d", _values(begChr=begin, endChr=end), e=body)


def _bar(body: str, side: str) -> str:
    return _object("bar", _values(pos=side), e=body)


def _operand_end(nodes: Sequence[Node], start: int) -> int:
    """An operator holds what follows it, up to a sign, a relation or a comma."""
    ends = (i for i in range(start, len(nodes)) if kind_of(nodes[i]) in (Kind.REL, Kind.PUNCT) or nodes[i] in _SIGNS)
    return next(ends, len(nodes))


@dataclass(frozen=True)
class _Writer:
    for_libreoffice: bool
    depth: int = 0
    colour: str = ""
    is_bold: bool = False

    def row(self, row: Row) -> str:
        return self.nodes(phrases(with_brackets_as_fences(row) if self.depth < _MAX_DEPTH else row))

    def nodes(self, nodes: Sequence[Node]) -> str:
        inner = replace(self, depth=self.depth + 1)
        parts, start, has_operand = [], 0, False
        while start < len(nodes):
            node, end = nodes[start], start + 1
            is_infix = kind_of(node) in (Kind.BIN, Kind.REL)
            parts += [_NOTHING] * (is_infix and not has_operand and node not in _SIGNS)
            if self.depth < _MAX_DEPTH and (is_function(node) or is_large_operator(node)):
                end = argument_end(nodes, end) if is_function(node) else end
                end = _operand_end(nodes, end) if end == start + 1 else end
            parts.append(inner.applied(node, nodes[start + 1 : end]))
            start, has_operand = end, has_operand if is_space(node) else not is_infix
        return "".join(parts) + _NOTHING * (not has_operand)

    def applied(self, node: Node, operand: Sequence[Node]) -> str:
        if not isinstance(base := base_of(node), Symbol) or not is_large_operator(node):
            name = self.node(node)
            return _object("func", fName=name, e=self.nodes(operand)) if operand else name
        node = node if isinstance(node, Scripts) else Scripts(node)
        stacked = base.name in symbols.TAKES_LIMITS if node.limits is None else node.limits
        properties = _values(
            chr=text_of(base),
            limLoc="undOvr" if stacked else "subSup",
            subHide="off" if node.sub else "on",
            supHide="off" if node.sup else "on",
        )
        sub, sup = (self.row(script) if script else "" for script in (node.sub, node.sup))
        return _object("nary", properties, sub=sub, sup=sup, e=self.nodes(operand))

    def node(self, node: Node) -> str:
        match node:
            case Symbol():
                return self.symbol(node)
            case Scripts():
                return self.scripts(node)
            case Command():
                return self.command(node)
            case Fenced():
                return self.between(node.left, self.row(node.body), node.right)
            case Styled():
                return self.row(node.body)
            case Table():
                bare = self.table(with_rules_as_cells(node))
                return _between(outer.left, bare, outer.right) if (outer := fenced(node)) else bare
        raise TypeError(f"not in normal form: {node}")

    def between(self, left: str, body: str, right: str) -> str:
        if self.for_libreoffice and (left in (*symbols.CLOSING, *_SLASHES) or right in (*symbols.OPENING, *_SLASHES)):
            first, last = (self.run(character(name), _LITERAL) * (name != ".") for name in (left, right))
            return _between(".", first + body + last, ".")
        return _between(left, body, right)

    def run(self, text: str, style: str = "", face: str = "") -> str:
        if self.for_libreoffice:  # these would end its quotation
            text = text.replace("\\", "∖").replace('"', "”")
        look = face + f'<w:color w:val="{self.colour[1:]}"/>' * bool(self.colour)
        properties = _tag("rPr", style) * bool(style) + f"<w:rPr>{look}</w:rPr>" * bool(look)
        return _tag("r", properties, f'<m:t xml:space="preserve">{escape(text)}</m:t>')

    def symbol(self, symbol: Symbol) -> str:
        if symbol == EMPTY:
            return _NOTHING
        if is_space(symbol):
            return self.run(_SPACES[symbol.name], _LITERAL) if _SPACES[symbol.name] else ""
        plain, font = text_of(symbol), symbol.font or symbols.BOLD * self.is_bold
        if is_function(symbol):
            return self.run(plain, _LITERAL * (plain not in _ITS_FUNCTIONS) + _UPRIGHT)
        if symbol.is_text:
            if font in ALPHABET_OF and plain.isascii() and plain.isalnum():  # LibreOffice heeds no face
                return self.run(in_font(plain, ALPHABET_OF[font]), _TEXT)
            return self.run(plain, _TEXT, _FACES.get(font, ""))
        if symbol.name == r"\bmod":
            return self.run(" mod ", _LITERAL + _UPRIGHT)
        text = in_font(plain, font)  # Unicode has a letter for each maths alphabet
        is_bold = text == plain and font in (symbols.BOLD, r"\mathbf")
        style = _values(sty="b") if is_bold else _UPRIGHT * is_upright(symbol)
        is_literal = text in _SYNTAX or font == r"\mathrm" or kind_of(symbol) in (Kind.OPEN, Kind.CLOSE)
        return self.run(text, _LITERAL * is_literal + style)

    def scripts(self, node: Scripts) -> str:
        base, name = self.nodes([node.base]), node.base.name if isinstance(node.base, Symbol | Command) else ""
        sub, sup = (self.row(script) if script else "" for script in (node.sub, node.sup))
        if node.limits or (node.limits is None and (name in symbols.TAKES_LIMITS or name in symbols.ALL_BRACES)):
            base = _object("limLow", e=base, lim=sub) if sub else base
            return _object("limUpp", e=base, lim=sup) if sup else base
        sup = self.run("′" * primes(node)) if primes(node) else sup
        if sub and sup:
            return _object("sSubSup", e=base, sub=sub, sup=sup)
        return _object("sSub", e=base, sub=sub) if sub else _object("sSup", e=base, sup=sup) if sup else base

    def command(self, node: Command) -> str:
        name = node.name
        if (struck := struck_out(node)) and len(struck.name) == 1:
            return self.symbol(struck)
        if is_colour(node) or name == r"\pmb":
            return (replace(self, colour=name) if is_colour(node) else replace(self, is_bold=True)).row(node.args[0])
        args = [self.row(arg) for arg in node.args]
        if name in symbols.MARKS:
            return self.marked(name, args[0])
        if name in _BOXES:
            return self.boxed(_BOXES[name], args[0])
        if sign := symbols.ALL_ARROWS.get(name.rstrip("[")):
            arrow = _object("groupChr", _values(chr=sign, pos="bot", vertJc="bot"), e=args[-1])
            if self.for_libreoffice:
                arrow = _object("limUpp", e=self.run(sign, _LITERAL), lim=args[-1])
            return _object("limLow", e=arrow, lim=args[0]) if name.endswith("[") else arrow
        if name.endswith("frac"):
            return _object("f", num=args[0], den=args[1])
        if name.endswith("binom") or name == symbols.ATOP:
            pile = _object("f", _values(type="noBar"), num=args[0], den=args[1])
            return pile if name == symbols.ATOP else _between("(", pile, ")")
        match name:
            case r"\sqrt":
                return _object("rad", _values(degHide="on"), deg="", e=args[0])
            case r"\sqrt[":
                return _object("rad", deg=args[0], e=args[1])
            case r"\overset" | r"\underset":
                return _object("limUpp" if name == r"\overset" else "limLow", e=args[1], lim=args[0])
            case r"\pmod":
                return self.run(_SPACES[r"\quad"], _LITERAL) + _between(
                    "(", self.run("mod ", _LITERAL + _UPRIGHT) + args[0], ")"
                )
            case r"\phase":
                return self.run("∠") + _bar(args[0], "bot")
        return args[0]  # plain braces

    def marked(self, name: str, body: str) -> str:
        side, standing = ("bot", "top") if name in symbols.MARKS_BELOW else ("top", "bot")
        if name in (r"\overline", r"\underline"):
            return _bar(body, side)
        if name in (_ITS_ACCENTS if self.for_libreoffice else _ACCENTS):
            return _object("acc", _values(chr=_ACCENTS[name]), e=body)
        if self.for_libreoffice and name not in symbols.BRACES:
            return _object("limLow" if side == "bot" else "limUpp", e=body, lim=self.run(symbols.MARKS[name], _LITERAL))
        return _object("groupChr", _values(chr=symbols.MARKS[name], pos=side, vertJc=standing), e=body)

    def boxed(self, properties: Sequence[str], body: str) -> str:
        if self.for_libreoffice:
            if "hideTop" not in properties:
                body = _bar(body, "top")
                return _between(".", body, "|") if properties else _between("|", _bar(body, "bot"), "|")
            properties = _BOXES[r"\sout"]
        return _object("borderBox", _values(**dict.fromkeys(properties, "on")), e=body)

    def table(self, table: Table) -> str:
        columns = (_tag("mc", _tag("mcPr", _values(count=1, mcJc=_SIDES[side]))) for side in alignment(table))
        properties = (
            _values(plcHide="on") + _values(cGpRule=3, cGp=0) * (table.name == "aligned") + _tag("mcs", *columns)
        )
        rows = [_tag("mr", *[_tag("e", self.row(cell)) for cell in cells]) for cells in full_rows(table)]
        return _tag("m", _tag("mPr", properties), *rows)
