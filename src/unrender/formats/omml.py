"""OMML, the equations of Word (ECMA-376, part 1, section 22.1)."""

from collections.abc import Sequence
from html import escape

from unrender.formats.common import (
    alignment,
    fenced,
    full_rows,
    is_space,
    phrases,
    plain_name,
    primes,
    with_brackets_as_fences,
)
from unrender.formats.mathml import character, struck_out
from unrender.latex import symbols
from unrender.latex.printer import base_of
from unrender.latex.spacing import kind_of
from unrender.latex.tree import EMPTY, Command, Fenced, Kind, Node, Row, Scripts, Styled, Symbol, Table

NAMESPACE = "http://schemas.openxmlformats.org/officeDocument/2006/math"
_SPACES = {r"\,": "\u2009", r"\;": "\u2005", r"\!": "", r"\quad": "\u2003", r"\qquad": "\u2003\u2003"}
_WORDS = {
    r"\limsup": "lim sup",
    r"\liminf": "lim inf",
    r"\varinjlim": "lim→",
    r"\varprojlim": "lim←",
    r"\bmod": " mod ",
}
_UPRIGHT, _TEXT, _LITERAL = '<m:sty m:val="p"/>', "<m:nor/>", "<m:lit/>"
_SYNTAX = frozenset("|()[]{}#%&_\\")  # LibreOffice would parse these unless they are marked as literal
_ACCENTS = {
    "\\" + name: chr(int(code, 16))
    for name, code in (
        pair.split("=")
        for pair in """hat=302 widehat=302 tilde=303 widetilde=303 bar=305 vec=20d7 dot=307 ddot=308 dddot=20db
        check=30c breve=306 acute=301 grave=300 mathring=30a overrightarrow=20d7 overleftarrow=20d6
        overleftrightarrow=20e1""".split()
    )
}
# The character, its side, and the side of the whole that stands on the baseline.
_STRETCHED = {
    r"\underbrace": ("⏟", "bot", "top"),
    r"\overbrace": ("⏞", "top", "bot"),
    r"\underrightarrow": ("→", "bot", "top"),
    r"\xrightarrow": ("→", "bot", "bot"),
    r"\xleftarrow": ("←", "bot", "bot"),
}
_SIDES = {"l": "left", "c": "center", "r": "right"}
# Word shows a dotted box for an empty argument, and LibreOffice an error for a sign that lacks an operand.
_NOTHING = "<m:r><m:rPr><m:nor/></m:rPr><m:t>\u200b</m:t></m:r>"
_SIGNS = (Symbol("+"), Symbol("-"), Symbol(r"\pm"), Symbol(r"\mp"))


def write(row: Row) -> str:
    return f'<m:oMath xmlns:m="{NAMESPACE}">{_row(row)}</m:oMath>'


def _tag(name: str, *content: str) -> str:
    return f"<m:{name}>{''.join(content)}</m:{name}>"


def _values(**values: object) -> str:
    return "".join(f'<m:{name} m:val="{escape(str(value))}"/>' for name, value in values.items())


def _object(name: str, properties: str = "", **arguments: str) -> str:
    parts = (_tag(argument, content) for argument, content in arguments.items())
    return _tag(name, _tag(name + "Pr", properties) * bool(properties), *parts)


def _row(row: Row) -> str:
    return _nodes(phrases(with_brackets_as_fences(row)))


def _nodes(nodes: Sequence[Node]) -> str:
    parts, start, has_operand = [], 0, False
    while start < len(nodes):
        node, end = nodes[start], start + 1
        is_infix = kind_of(node) in (Kind.BIN, Kind.REL)
        parts += [_NOTHING] * (is_infix and not has_operand and node not in _SIGNS)
        if isinstance(base := base_of(node), Symbol) and base.name in symbols.LARGE_OPERATORS:
            end = _operand_end(nodes, end)
            parts.append(_operator(base, node if isinstance(node, Scripts) else Scripts(node), nodes[start + 1 : end]))
        else:
            parts.append(_node(node))
        start, has_operand = end, has_operand if is_space(node) else not is_infix
    return "".join(parts) + _NOTHING * (not has_operand)


def _operand_end(nodes: Sequence[Node], start: int) -> int:
    """An operator holds what follows it, up to a sign, a relation or a comma."""
    last = min(len(nodes), start + 20)  # this bounds how deep operators nest
    ends = (i for i in range(start, last) if kind_of(nodes[i]) in (Kind.REL, Kind.PUNCT) or nodes[i] in _SIGNS)
    return next(ends, last)


def _operator(base: Symbol, node: Scripts, operand: Sequence[Node]) -> str:
    stacked = base.name in symbols.TAKES_LIMITS if node.limits is None else node.limits
    properties = _values(
        chr=character(base.name),
        limLoc="undOvr" if stacked else "subSup",
        subHide=int(not node.sub),
        supHide=int(not node.sup),
    )
    sub, sup = (_row(script) if script else "" for script in (node.sub, node.sup))
    return _object("nary", properties, sub=sub, sup=sup, e=_nodes(operand))


def _node(node: Node) -> str:
    match node:
        case Symbol():
            return _symbol(node)
        case Scripts():
            return _scripts(node)
        case Command():
            return _command(node)
        case Fenced():
            return _between(node.left, _row(node.body), node.right)
        case Styled():
            return _row(node.body)
        case Table():
            return _node(outer) if (outer := fenced(node)) else _table(node)
    raise TypeError(f"not in normal form: {node}")


def _run(text: str, style: str = "") -> str:
    return _tag("r", _tag("rPr", style) * bool(style), f'<m:t xml:space="preserve">{escape(text)}</m:t>')


def _symbol(symbol: Symbol) -> str:
    name = plain_name(symbol)
    if symbol == EMPTY:
        return _NOTHING
    if name in _SPACES:
        return _run(_SPACES[name]) if _SPACES[name] else ""
    if name in symbols.FUNCTIONS or name in _WORDS:
        return _run(_WORDS.get(name, name[1:]), _UPRIGHT)
    text = character(str(Symbol(name, symbol.font)))  # Unicode has a letter for each maths alphabet
    if symbol.font.startswith(r"\text"):
        return _run(text, _TEXT)
    return _run(
        text, _LITERAL * (text in _SYNTAX) + _UPRIGHT * (symbol.font == r"\mathrm" or name in symbols.GREEK_CAPITALS)
    )


def _scripts(node: Scripts) -> str:
    base, name = _nodes([node.base]), node.base.name if isinstance(node.base, Symbol | Command) else ""
    sub, sup = (_row(script) if script else "" for script in (node.sub, node.sup))
    if node.limits or (node.limits is None and (name in symbols.TAKES_LIMITS or name in symbols.BRACES)):
        base = _object("limLow", e=base, lim=sub) if sub else base
        return _object("limUpp", e=base, lim=sup) if sup else base
    sup = _run("′" * primes(node)) if primes(node) else sup
    if sub and sup:
        return _object("sSubSup", e=base, sub=sub, sup=sup)
    return _object("sSub", e=base, sub=sub) if sub else _object("sSup", e=base, sup=sup) if sup else base


def _command(node: Command) -> str:
    name, args = node.name, [_row(arg) for arg in node.args]
    if name in _ACCENTS:
        return _object("acc", _values(chr=_ACCENTS[name]), e=args[0])
    if name.rstrip("[") in _STRETCHED:
        sign, side, standing = _STRETCHED[name.rstrip("[")]
        stretched = _object("groupChr", _values(chr=sign, pos=side, vertJc=standing), e=args[-1])
        return _object("limLow", e=stretched, lim=args[0]) if name.endswith("[") else stretched
    if name.endswith("frac"):
        return _object("f", num=args[0], den=args[1])
    if name.endswith("binom") or name == symbols.ATOP:
        pile = _object("f", _values(type="noBar"), num=args[0], den=args[1])
        return pile if name == symbols.ATOP else _between("(", pile, ")")
    if struck := struck_out(node):
        return _run(struck)
    match name:
        case r"\sqrt":
            return _object("rad", _values(degHide=1), deg="", e=args[0])
        case r"\sqrt[":
            return _object("rad", deg=args[0], e=args[1])
        case r"\overline" | r"\underline":
            return _object("bar", _values(pos="top" if name == r"\overline" else "bot"), e=args[0])
        case r"\overset" | r"\underset":
            return _object("limUpp" if name == r"\overset" else "limLow", e=args[1], lim=args[0])
        case r"\boxed":
            return _object("borderBox", e=args[0])
        case r"\not":
            return _object("borderBox", _values(hideTop=1, hideBot=1, hideLeft=1, hideRight=1, strikeBLTR=1), e=args[0])
        case r"\pmod":
            return _run(_SPACES[r"\quad"]) + _between("(", _run("mod ", _UPRIGHT) + args[0], ")")
        case r"\pmb":
            return _row(tuple(_bold(part) for part in node.args[0]))
    return args[0]  # plain braces


def _bold(node: Node) -> Node:
    return Symbol(node.name, symbols.BOLD) if isinstance(node, Symbol) and not node.font and node != EMPTY else node


def _between(left: str, body: str, right: str) -> str:
    begin, end = ("" if name == "." else character(name) for name in (left, right))
    return _object("d", _values(begChr=begin, endChr=end), e=body)


def _table(table: Table) -> str:
    columns = (_tag("mc", _tag("mcPr", _values(count=1, mcJc=_SIDES[side]))) for side in alignment(table))
    properties = _values(plcHide=1) + _values(cGpRule=3, cGp=0) * (table.name == "aligned") + _tag("mcs", *columns)
    rows = (_tag("mr", *(_tag("e", _row(cell)) for cell in cells)) for cells in full_rows(table))
    return _tag("m", _tag("mPr", properties), *rows)
