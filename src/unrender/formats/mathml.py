"""MathML: plain XML that Word and LibreOffice read, with some CSS for what MathML Core leaves out."""

from collections.abc import Iterator, Sequence
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from unrender.formats.common import (
    alignment,
    argument_end,
    bracket_pairs,
    fenced,
    full_rows,
    is_colour,
    is_function,
    is_large_operator,
    is_space,
    is_term,
    is_upright,
    phrases,
    primes,
    rules,
    size_of,
    struck_out,
    text_of,
)
from unrender.latex import symbols
from unrender.latex.atoms import takes_limits
from unrender.latex.characters import character, in_font
from unrender.latex.spacing import MU, automatic_gaps, kind_of
from unrender.latex.tree import EMPTY, Command, Fenced, Kind, Node, Row, Scripts, Style, Styled, Symbol, Table

_NAMESPACE = "http://www.w3.org/1998/Math/MathML"
_APPLY = "\u2061"  # the invisible sign between a function and its argument
_WIDTHS = symbols.SPACES | {name: 18.0 * quads for name, quads in symbols.QUADS.items()}
_HEIGHTS = {r"\big": "1.2em", r"\Big": "1.623em", r"\bigg": "2.047em", r"\Bigg": "2.470em"}
# The mu that MathML's dictionary puts left and right of an operator.
_USUAL = {
    Kind.REL: (5, 5),
    Kind.BIN: (4, 4),
    Kind.OP: (3, 3),
    Kind.PUNCT: (0, 3),
    Kind.OPEN: (0, 0),
    Kind.CLOSE: (0, 0),
}
_UNUSUAL = frozenset([*":!?†‡⊺", "mod", _APPLY])
_ORDINARY_OPERATORS = frozenset("./|‖\\:′")
_TALL = frozenset([*map(character, symbols.DELIMITERS), *"∣∥↕⇕"])
_EMBELLISHED = frozenset(["msub", "msup", "msubsup", "munder", "mover", "munderover"])
_FACES = {
    r"\textbf": {"mathvariant": "bold", "style": "font-weight: bold"},
    r"\textit": {"mathvariant": "italic", "style": "font-style: italic"},
    r"\textsf": {"mathvariant": "sans-serif", "style": "font-family: sans-serif"},
    r"\texttt": {"mathvariant": "monospace", "style": "font-family: monospace"},
    r"\textsc": {"style": "font-variant: small-caps"},
}
_COMBINING = {r"\vec": "\u20d7", r"\dddot": "\u20db", r"\ddddot": "\u20dc", r"\widehat": "\u0302"}
_COMBINING |= {r"\widecheck": "\u030c"}
_LINE = "0.05em solid"
_STROKE = "linear-gradient(to {}, transparent 47%, currentcolor 50%, transparent 53%)"
_STROKES = {"updiagonalstrike": "top left", "downdiagonalstrike": "top right", "horizontalstrike": "top"}
_FRAMES = {
    "box": f"border: {_LINE}; padding: 0.25em",
    "circle": f"border: {_LINE}; border-radius: 50%; padding: 0.1em",
    "actuarial": f"border-top: {_LINE}; border-right: {_LINE}; padding: 0.1em",
    "phasorangle": f"border-bottom: {_LINE}; border-left: {_LINE}; padding: 0.1em",
}
_SIDES = {"l": ("left", "start"), "r": ("right", "end")}


def write(row: Row, is_inline: bool = False) -> str:
    # Without one element around them, LibreOffice would put each on a line of its own.
    style, display = (Style.TEXT, "inline") if is_inline else (Style.DISPLAY, "block")
    root = _element("math", _row(row, style), xmlns=_NAMESPACE, display=display)
    return ElementTree.tostring(root, "unicode")


def _element(tag: str, *children: Element, **attributes: str) -> Element:
    element = Element(tag, attributes)
    element.extend(children)
    return element


def _token(tag: str, text: str, **attributes: str) -> Element:
    element = Element(tag, attributes)
    element.text = text
    return element


def _em(mu: float) -> str:
    return f"{mu / 18:.4g}em" if mu else "0"


def _space(mu: float) -> Element:
    return Element("mspace", {"width": _em(mu)} if mu > 0 else {"style": f"margin-left: {_em(mu)}"})


def _one(elements: Sequence[Element]) -> Element:
    return elements[0] if len(elements) == 1 else _element("mrow", *elements)


def _row(row: Row, style: Style, before: Row = ()) -> Element:
    return _one(_elements(row, style, before))


def _elements(row: Row, style: Style, before: Row = ()) -> list[Element]:
    """`before` is what TeX takes to stand left of the row."""
    nodes, parts = [], []
    for node, colour in _uncoloured(row, ""):
        nodes.append(node)
        parts.append([_node(node, style)])
        if colour:
            parts[-1][0].attrib.setdefault("mathcolor", colour)
    inked = [index for index, node in enumerate(nodes) if not is_space(node)]
    kinds = [_kind(node) for node in (*before, *(nodes[index] for index in inked))]
    gaps = [round(gap / MU[style]) for gap in automatic_gaps(kinds, [style] * len(kinds))][len(before) :]
    for index, following in zip(inked, kinds[len(before) + 1 :], strict=False):
        if is_function(nodes[index]) and following in (Kind.ORD, Kind.OP, Kind.OPEN, Kind.INNER):
            parts[index].append(_token("mo", _APPLY))
    _set_gaps([parts[index] for index in inked], kinds[len(before) :], gaps)
    return list(_with_arguments(nodes, parts))


def _uncoloured(row: Row, colour: str) -> Iterator[tuple[Node, str]]:
    """Each node with its colour. An element around the coloured ones would change the space beside them."""
    for node in phrases(row):
        if isinstance(node, Command) and is_colour(node):
            yield from _uncoloured(node.args[0], node.name)
        else:
            yield node, colour


def _kind(node: Node) -> Kind:
    return kind_of(node.args[0][0] if isinstance(node, Command) and struck_out(node) else node)


def _set_gaps(parts: list[list[Element]], kinds: list[Kind], gaps: list[int]) -> None:
    """Give each of TeX's gaps to an operator beside it, so that a program with its own rules does not double it."""
    left, left_kind = None, Kind.ORD
    for index, (part, kind, gap) in enumerate(zip(parts, kinds, gaps, strict=True)):
        right = _operator(part[0], 0)
        is_sign = index == 0 and len(parts) > 1 and right is not None and right.text in tuple("+−±∓")
        kind = Kind.OPEN if is_sign or (right is not None and right.get("fence")) else kind
        goes_right = right is not None and (left is None or kind in (Kind.BIN, Kind.REL) or left_kind == Kind.CLOSE)
        _set_gap(left, left_kind, 1, gap * (not goes_right))
        _set_gap(right, kind, 0, gap * goes_right)
        if gap and left is None and right is None:
            part.insert(0, _space(gap))
        left, left_kind = _operator(part[-1], -1), kind
    _set_gap(left, left_kind, 1, 0)


def _set_gap(operator: Element | None, kind: Kind, side: int, mu: int) -> None:
    if operator is not None:
        name = ("lspace", "rspace")[side]
        operator.set(name, _em(mu))
        if kind in _USUAL and _USUAL[kind][side] == mu and operator.text not in _UNUSUAL:
            del operator.attrib[name]


def _operator(element: Element, end: int) -> Element | None:
    """The `mo` whose own space lies at the start (0) or the end (-1) of an element."""
    if element.tag == "mrow" and len(element) and element[end].get("fence"):
        return element[end]
    while element.tag in _EMBELLISHED:
        element = element[0]
    return element if element.tag == "mo" else None


def _with_arguments(nodes: list[Node], parts: list[list[Element]]) -> Iterator[Element]:
    """Word knows a function by a row of three: its name, the invisible sign and its argument."""
    pairs, start = bracket_pairs(nodes), 0
    while start < len(nodes):
        name, start = parts[start], start + 1
        end = start
        if name[-1].text == _APPLY:
            end = pairs[start] + 1 if start in pairs else argument_end(nodes, start)
        argument = [element for part in parts[start:end] for element in part]
        yield from [*name[:-2], _element("mrow", *name[-2:], _one(argument))] if argument else name
        start = end


def _node(node: Node, style: Style) -> Element:
    match node:
        case Symbol():
            return _symbol(node, kind_of(node))
        case Scripts():
            return _scripts(node, style)
        case Command():
            return _command(node, style)
        case Fenced():
            return _between(node.left, _elements(node.body, style), node.right)
        case Styled() if node.style is not None:
            return _element("mstyle", _row(node.body, node.style), **_style(node.style))
        case Table():
            bare = _table(node)
            return _between(outer.left, [bare], outer.right) if (outer := fenced(node)) else bare
    raise TypeError(f"not in normal form: {node}")


def _style(style: Style) -> dict[str, str]:
    return {"displaystyle": str(style == Style.DISPLAY).lower(), "scriptlevel": str(style.size - Style.TEXT)}


def _symbol(symbol: Symbol, kind: Kind) -> Element:
    if symbol == EMPTY:
        return Element("mrow")
    if is_space(symbol):
        return _space(_WIDTHS[symbol.name])
    plain = text_of(symbol)
    if symbol.is_text:
        return _token("mtext", plain.replace(" ", "\u00a0"), **_FACES.get(symbol.font, {}))
    if size := size_of(symbol):
        heights = dict.fromkeys(("minsize", "maxsize"), _HEIGHTS[size]) if size in _HEIGHTS else {}
        return _token("mo", plain, stretchy="true", symmetric="true", **heights)
    text = in_font(plain, symbol.font)
    attributes = dict(_FACES[r"\textbf"]) if text == plain and symbol.font in (symbols.BOLD, r"\mathbf") else {}
    if plain.isascii() and plain.replace(".", "").isdigit():
        return _token("mn", text)
    if (kind != Kind.ORD and not is_function(symbol)) or plain in _ORDINARY_OPERATORS:
        is_tall = plain in _TALL or (kind in (Kind.OPEN, Kind.CLOSE) and plain not in "!?")
        return _token("mo", text, **attributes, **({"stretchy": "false"} if is_tall else {}))
    if len(text) == 1 and is_upright(symbol):
        attributes["mathvariant"] = "normal"
    elif len(text) > 1 and not (symbol.font or is_upright(symbol) or is_function(symbol)):
        text = in_font(text, r"\mathit")  # a letter with a slash or an accent, which would be taken for a word
    return _token("mi", text, **attributes)


def _scripts(node: Scripts, style: Style) -> Element:
    base = _node(node.base, style)
    is_stacked = takes_limits(node.base, style) if node.limits is None else node.limits
    sub, sup = (_row(script, style.of_scripts) if script else None for script in (node.sub, node.sup))
    if 1 < primes(node) < 5:
        sup = _token("mo", "″‴⁗"[primes(node) - 2])
    if is_stacked and style != Style.DISPLAY and is_large_operator(node):
        base.set("movablelimits", "false")
    return _attached(base, sub, sup, is_stacked)


def _attached(base: Element, sub: Element | None, sup: Element | None, is_stacked: bool = True) -> Element:
    low, high = ("under", "over") if is_stacked else ("sub", "sup")
    scripts = {name: script for name, script in ((low, sub), (high, sup)) if script is not None}
    return _element("m" + "".join(scripts), base, *scripts.values()) if scripts else base


def _command(node: Command, style: Style) -> Element:
    name, args = node.name, node.args
    if name.endswith(("frac", "binom")) or name == symbols.ATOP:
        return _fraction(node, style)
    if struck := struck_out(node):
        return _symbol(struck, _kind(node))
    if sign := symbols.ALL_ARROWS.get(name.rstrip("[")):
        *below, above = (_element("mrow", _space(7), _row(arg, style.of_scripts), _space(7)) for arg in args)
        return _attached(_token("mo", sign, stretchy="true"), below[0] if below else None, above)
    if name in symbols.STACKS:
        script, base = _row(args[0], style.of_scripts), _row(args[1], style)
        if base.tag == "mo":
            base.set("stretchy", "false")
        return _attached(base, None, script) if name == r"\overset" else _attached(base, script, None)
    body = _row(args[-1], Style.DISPLAY if name in (*symbols.ALL_BRACES, r"\boxed") else style)
    if name in symbols.MARKS:
        stretches = str(name not in symbols.FIXED_MARKS).lower()
        mark = _token("mo", _COMBINING.get(name, symbols.MARKS[name]), stretchy=stretches)
        if name in symbols.MARKS_BELOW:
            return _element("munder", body, mark, accentunder="true")
        return _element("mover", body, mark, accent="true")
    if notation := symbols.ENCLOSURES.get(name):
        strokes = (_STROKE.format(_STROKES[stroke]) for stroke in notation.split())
        css = _FRAMES.get(notation) or "background: " + ", ".join(strokes)
        return _element("menclose", body, notation=notation, style=css)
    match name:
        case r"\sqrt":
            return _element("msqrt", body)
        case r"\sqrt[":
            return _element("mroot", body, _row(args[0], Style.SCRIPTSCRIPT))
        case r"\pmod":
            left, right = (_token("mo", bracket, stretchy="false") for bracket in "()")
            return _element("mrow", _space(18), left, _token("mi", "mod"), _space(6), body, right)
        case r"\pmb" if (
            len(args[0]) == 1 and isinstance(symbol := args[0][0], Symbol) and not symbol.font and is_term(symbol)
        ):
            return _symbol(Symbol(symbol.name, symbols.BOLD), Kind.ORD)
        case r"\pmb":
            return _element("mstyle", body, **_FACES[r"\textbf"])
    return _element("mstyle", body, mathcolor=name) if is_colour(node) else _element("mrow", body)


def _fraction(node: Command, style: Style) -> Element:
    name, own = symbols.FIXED_FRACTIONS.get(node.name, (node.name, style))
    own = Style.DISPLAY if name == r"\cfrac" else own
    fraction = _element("mfrac", *(_row(arg, own.of_fraction) for arg in node.args))
    if not name.endswith("frac"):
        fraction.set("linethickness", "0")
    whole = _between("(", [fraction], ")") if name == r"\binom" else fraction
    return whole if own == style else _element("mstyle", whole, **_style(own))


def _between(left: str, body: list[Element], right: str) -> Element:
    first, last = (
        _token("mo", "" if name == "." else character(name), fence="true", stretchy="true", form=form)
        for name, form in ((left, "prefix"), (right, "postfix"))
    )
    for fence in (first, last):
        if fence.text not in tuple("()[]{}"):  # the dictionary may not have it, in this form
            fence.attrib |= {"symmetric": "true", "lspace": "0", "rspace": "0"}
    return _element("mrow", first, *body, last)


def _table(table: Table) -> Element:
    style, rows = symbols.TABLES[table.name][0], full_rows(table)
    horizontal, vertical = rules(table)
    whole = _element("mtable", **_style(style))
    for name, places, count in (("rowlines", horizontal, len(rows)), ("columnlines", vertical, len(rows[0]))):
        if places - {0, count}:
            whole.set(name, " ".join("solid" if place in places else "none" for place in range(1, count)))
    for y, cells in enumerate(rows):
        whole.append(line := Element("mtr"))
        for x, (cell, side) in enumerate(zip(cells, alignment(table), strict=True)):
            is_second = table.name == "aligned" and x % 2 == 1
            line.append(element := _element("mtd", *_elements(cell, style, (EMPTY,) * is_second)))
            edges = {"top": y in horizontal, "bottom": y + 1 == len(rows) and y + 1 in horizontal}
            edges |= {"left": x == 0 and x in vertical, "right": x + 1 in vertical}
            css = [f"border-{edge}: {_LINE}" for edge, is_ruled in edges.items() if is_ruled] + _padding(table.name, x)
            if side in _SIDES:
                element.set("columnalign", _SIDES[side][0])
                css.append("text-align: {}; justify-items: {}".format(*_SIDES[side]))
            if css:
                element.set("style", "; ".join(css))
    return whole


def _padding(name: str, column: int) -> list[str]:
    if name == "aligned":
        return [f"padding-{'left' if column % 2 else 'right'}: 0"]
    if name == "cases":
        return ["padding-right: 0"] + ["padding-left: 1em"] * column
    return ["padding-top: 0; padding-bottom: 0"] * (name in ("smallmatrix", "substack"))
