"""Typst's maths, without the `$` around it. A symbol that has no lasting short name is written as its character."""

import re
from itertools import accumulate

from unrender.formats.common import alignment, bracket_depths, fenced, full_rows, phrases, plain_name, primes
from unrender.formats.mathml import character, struck_out
from unrender.latex import symbols
from unrender.latex.tree import EMPTY, HLINE, Command, Fenced, Node, Row, Scripts, Styled, Symbol, Table


def _pairs(text: str) -> dict[str, str]:
    return {"\\" + name: written or name for name, _, written in (pair.partition(":") for pair in text.split())}


_NAMES = {
    **{name: name[1:] for name in symbols.FUNCTIONS + symbols.GREEK + symbols.GREEK_CAPITALS},
    **{"\\var" + name: name + ".alt" for name in ("theta", "kappa", "pi", "rho", "sigma")},
    **{"\\var" + name[1:]: f"italic({name[1:]})" for name in symbols.GREEK_CAPITALS},
    **_pairs(
        r"""epsilon:epsilon.alt varepsilon:epsilon phi:phi.alt varphi:phi sum prod:product int:integral
        iint:integral.double iiint:integral.triple oint:integral.cont infty:oo partial nabla ell forall exists neg:not
        leq:<= geq:>= neq:!= ll:<< gg:>> to:-> leftarrow:<- leftrightarrow:<-> Rightarrow:=> Leftrightarrow:<=>
        longrightarrow:--> Longrightarrow:==> Longleftrightarrow:<==> mapsto:|-> in notin:in.not subset supset
        subseteq:subset.eq supseteq:supset.eq approx equiv sim:tilde.op simeq:tilde.eq propto:prop perp parallel
        mid:divides cdot:dot.op times div pm:plus.minus mp:minus.plus cup:union wedge:and vee:or setminus:without
        dagger ldots:... cdots:dots.h.c vdots:dots.v ddots:dots.down prime emptyset top bot bmod:mod backslash
        ,:thin ;:thick !:#h(-0.1667em) quad qquad:wide varinjlim:limits(lim)_(->) varprojlim:limits(lim)_(<-)"""
    ),
    **{"{}": '""', "-": "-", "*": "*"},
}
_FUNCTIONS = _pairs(
    """hat widehat:hat tilde widetilde:tilde bar:macron vec:arrow dot ddot:dot.double dddot:dot.triple check:caron
    breve acute grave mathring:circle overrightarrow:arrow overleftarrow:arrow.l overleftrightarrow:arrow.l.r overline
    underline underbrace overbrace sqrt sqrt[:root frac cfrac:frac binom pmb:bold not:cancel"""
)
_TEMPLATES = {
    symbols.BRACED: "{0}",
    symbols.ATOP: "vec(delim: #none, {0}, {1})",
    r"\dfrac": "display(frac({0}, {1}))",
    r"\tfrac": "inline(frac({0}, {1}))",
    r"\dbinom": "display(binom({0}, {1}))",
    r"\tbinom": "inline(binom({0}, {1}))",
    r"\overset": "limits({1})^({0})",
    r"\underset": "limits({1})_({0})",
    r"\xrightarrow": "stretch(->)^({0})",
    r"\xleftarrow": "stretch(<-)^({0})",
    r"\xrightarrow[": "stretch(->)_({0})^({1})",
    r"\xleftarrow[": "stretch(<-)_({0})^({1})",
    r"\underrightarrow": "limits({0})_(->)",
    r"\pmod": "quad (mod {0})",
    r"\boxed": "#box(stroke: 0.5pt, inset: 0.3em, $ {0} $)",
}
_FONTS = {
    **dict.fromkeys((r"\mathrm", r"\text"), "upright({})"),
    **dict.fromkeys((r"\mathbf", r"\textbf"), "bold(upright({}))"),
    **dict.fromkeys((r"\mathit", r"\textit"), "italic({})"),
    **dict.fromkeys((r"\mathsf", r"\textsf"), "sans(upright({}))"),
    **dict.fromkeys((r"\mathtt", r"\texttt"), "mono({})"),
    r"\mathcal": "cal({})",
    r"\mathscr": "scr({})",
    r"\mathfrak": "frak({})",
    r"\mathbb": "bb({})",
    symbols.BOLD: "bold({})",
    symbols.BOLD_CALLIGRAPHIC: "bold(cal({}))",
}
_STYLES = ("display", "inline", "script", "sscript")
_SIZES = {r"\big": 120, r"\Big": 180, r"\bigg": 240, r"\Bigg": 300}
_SIDES = {"l": "left", "r": "right"}
_SYNTAX = frozenset('#$&_^/\\"@⌈⌉⌊⌋⟨⟩⌜⌝⌞⌟√')
_BRACKETS = "()[]{}"
_SELF_SIZING = (("(", ")"), ("[", "]"), (r"\{", r"\}"))


def write(row: Row) -> str:
    if len(row) == 1 and isinstance(table := row[0], Table) and table.name in ("aligned", "gathered"):
        return r" \ ".join(" & ".join(_row(cell, False) for cell in cells).strip() for cells in table.rows)
    return _row(row, False)


def _row(row: Row, is_argument: bool) -> str:
    """In an argument, a comma or a semicolon outside brackets would end it."""
    nodes, text = phrases(row), ""
    for node, depth in zip(nodes, bracket_depths(nodes), strict=True):
        piece = _node(node, _BRACKETS if depth is None else ",;" if is_argument and not depth else "")
        text += " " * _needs_blank(text, piece) + piece
    return text


def _needs_blank(text: str, piece: str) -> bool:
    """Blanks keep names and signs from joining up. Beside a bar they would show."""
    if not text or text[-1] == "(" or piece.removeprefix("\\")[0] in "),":
        return False
    if text[-1] in "|‖":
        return piece[0] in "]|-="
    if piece[0] in "|‖" and piece != "|->":
        return text[-1] in "[|"
    return not (piece == "(" and re.search(r"(^|[ (])[a-zA-Z]$", text[-2:]))


def _argument(row: Row) -> str:
    return _row(row, True) or '""'


def _node(node: Node, escaped: str) -> str:
    """`escaped` holds the characters that Typst must not take for syntax here."""
    match node:
        case Symbol():
            return _symbol(node, escaped)
        case Scripts():
            return _scripts(node, escaped)
        case Command():
            args = [_argument(arg) for arg in node.args]
            if node.name in _FUNCTIONS:
                return struck_out(node) or f"{_FUNCTIONS[node.name]}({', '.join(args)})"
            return _TEMPLATES[node.name].format(*args)
        case Fenced():
            return _fenced(node)
        case Styled() if node.style is not None:
            return f"{_STYLES[node.style]}({_argument(node.body)})"
        case Table():
            return _table(node)
    raise TypeError(f"not in normal form: {node}")


def _sign(name: str, escaped: str = _BRACKETS + ",;") -> str:
    if name in _NAMES or name[0].isalnum():
        return _NAMES.get(name, name)
    text = character(name)
    return "\\" * (text in _SYNTAX or text in escaped) + text


def _symbol(symbol: Symbol, escaped: str) -> str:
    name, font = plain_name(symbol), symbol.font
    if symbol.name in symbols.MIDDLES:
        return f"mid({_sign(name)})"
    if size := _SIZES.get(symbol.name.removesuffix(name)):
        return f"lr({_sign(name)}, size: #{size}%)"
    if not font:
        return _sign(name, escaped)
    if not font.startswith(r"\text") and (len(name) == 1 or name[0] == "\\"):
        return _FONTS[font].format(_sign(name))
    quoted = '"' + (character(name) if name[0] == "\\" else name).replace('"', r"\"") + '"'
    if font == r"\textsc":
        return f"#smallcaps({quoted})"
    return quoted if font in (r"\mathrm", r"\text") else _FONTS[font].format(quoted)


def _scripts(node: Scripts, escaped: str) -> str:
    base = _node(node.base, escaped)
    sub, sup = node.sub, node.sup
    if isinstance(node.base, Command) and node.base.name in symbols.BRACES and node.limits is None:
        below = node.base.name == r"\underbrace"
        if label := sub if below else sup:
            base, sub, sup = f"{base[:-1]}, {_argument(label)})", None if below else sub, sup if below else None
    elif base[0] == "#" or (isinstance(node.base, Command) and node.base.name not in _FUNCTIONS):
        base = f'class("normal", {base})'  # it may end in scripts of its own
    elif node.limits is not None:
        base = f"{'limits' if node.limits else 'scripts'}({base})"
    if sup and primes(node):
        base, sup = base + "'" * primes(node), None
    return base + "".join(sign + _script(script) for sign, script in (("_", sub), ("^", sup)) if script)


def _script(row: Row) -> str:
    text = _row(row, False)
    return text if re.fullmatch(r"[a-zA-Z0-9]+", text) else f"({text})"


def _fenced(node: Fenced) -> str:
    body = node.body[0] if len(node.body) == 1 else EMPTY
    if (node.left, node.right) in _SELF_SIZING:
        left, right = character(node.left), character(node.right)
        if isinstance(body, Table) and body.name == "array":
            return _matrix(body, "" if left == "(" else f'delim: "{left}", ')
        inside = _row(node.body, False)
        return f"[ {inside} ]" if left == "[" else left + inside + right  # `[|` is a sign of its own
    left, right = ('""' if name == "." else _sign(name) for name in (node.left, node.right))
    return f"lr({left} {_argument(node.body)} {right})"


def _table(table: Table) -> str:
    if table.name in ("cases", "aligned", "gathered"):
        joint, start = (" & quad ", "cases(") if table.name == "cases" else (" & ", "vec(delim: #none, ")
        template = "{}" if table.name == "cases" else "display({})"
        lines = (joint.join(template.format(_argument(cell)) for cell in cells) for cells in table.rows)
        return start + ", ".join(lines) + ")"
    if table.name == "substack":
        return r" \ ".join(_argument(cells[0]) for cells in table.rows).join(('class("normal", ', ")"))
    if outer := fenced(table):
        return _fenced(outer)
    matrix = _matrix(table, "delim: #none, ")
    return f"inline({matrix})" if table.name == "smallmatrix" else matrix


def _matrix(table: Table, options: str) -> str:
    rows = full_rows(table)
    if len(sides := set(alignment(table))) == 1 and (side := _SIDES.get(sides.pop())):
        options += f"align: #{side}, "
    columns = accumulate(letter != "|" for letter in table.columns)
    rules: dict[str, list[int]] = {
        "hline": [index for index, cells in enumerate(table.rows) if HLINE in cells[0] and 0 < index < len(rows)],
        "vline": [
            n for n, letter in zip(columns, table.columns, strict=True) if letter == "|" and 0 < n < len(rows[0])
        ],
    }
    if drawn := [f"{name}: ({', '.join(map(str, places))},)" for name, places in rules.items() if places]:
        options += f"augment: #({', '.join(drawn)}), "
    return f"mat({options}{'; '.join(', '.join(map(_argument, cells)) for cells in rows)})"
