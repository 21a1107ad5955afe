"""Typst's maths, without the `$` around it. A symbol that has no lasting short name is written as its character."""

import re
import unicodedata

from unrender.formats.common import (
    alignment,
    bracket_depths,
    by_command,
    fenced,
    full_rows,
    is_colour,
    phrases,
    plain_name,
    primes,
    rules,
    size_of,
    struck_out,
    text_of,
)
from unrender.latex import symbols
from unrender.latex.characters import character
from unrender.latex.printer import base_of
from unrender.latex.tree import EMPTY, Command, Fenced, Node, Row, Scripts, Styled, Symbol, Table

_NAMES = {
    **{name: name[1:] for name in symbols.FUNCTIONS + symbols.GREEK + symbols.GREEK_CAPITALS},
    **{"\\var" + name: name + ".alt" for name in ("theta", "kappa", "pi", "rho", "sigma")},
    **{"\\var" + name[1:]: f"italic({name[1:]})" for name in symbols.GREEK_CAPITALS},
    **by_command(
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
_FUNCTIONS = by_command(
    """hat widehat:hat tilde widetilde:tilde bar:macron vec:arrow dot ddot:dot.double dddot:dot.triple check:caron
    breve acute grave mathring:circle overrightarrow:arrow overleftarrow:arrow.l overleftrightarrow:arrow.l.r overline
    underline underbrace overbrace sqrt sqrt[:root frac cfrac:frac binom pmb:bold not:cancel cancel widecheck:caron
    ddddot:dot.quad overleftharpoon:harpoon.lt overrightharpoon:harpoon overbracket underbracket overgroup:overparen
    undergroup:underparen overlinesegment:overbracket underlinesegment:underbracket"""
)
_ARROWS = symbols.ALL_ARROWS | by_command("xrightarrow:-> xleftarrow:<-")
_TEMPLATES = {
    symbols.BRACED: "{0}",
    symbols.ATOP: "vec(delim: #none, {0}, {1})",
    r"\dfrac": "display(frac({0}, {1}))",
    r"\tfrac": "inline(frac({0}, {1}))",
    r"\dbinom": "display(binom({0}, {1}))",
    r"\tbinom": "inline(binom({0}, {1}))",
    r"\overset": "limits({1})^({0})",
    r"\underset": "limits({1})_({0})",
    **{name: f"stretch({sign})^({{0}})" for name, sign in _ARROWS.items()},
    **{name + "[": f"stretch({sign})_({{0}})^({{1}})" for name, sign in _ARROWS.items()},
    **{name: f"limits({{0}})_(stretch({sign}))" for name, sign in symbols.MARKS_BELOW.items()},
    r"\Overrightarrow": "limits({0})^(stretch(=>))",
    r"\pmod": "quad (mod {0})",
    r"\bcancel": "cancel({0}, inverted: #true)",
    r"\xcancel": "cancel({0}, cross: #true)",
    r"\sout": "cancel({0}, angle: #90deg)",
    r"\phase": "angle underline({0})",
    r"\boxed": "#box(stroke: 0.5pt, inset: 0.3em, $ {0} $)",
    r"\angl": "#box(stroke: (top: 0.5pt, right: 0.5pt), inset: 0.1em, ${0}$)",
    r"\textcircled": "#box(stroke: 0.5pt, radius: 1em, inset: 0.2em, ${0}$)",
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
_SYNTAX = frozenset('#$&_^/\\"@⌜⌝⌞⌟⎰⎱√∛∜')
_BRACKETS = "()[]{}"
_SELF_SIZING = (("(", ")"), ("[", "]"), (r"\{", r"\}"))


def write(row: Row) -> str:
    if len(row) == 1 and isinstance(table := row[0], Table) and table.name in ("aligned", "gathered"):
        return r" \ ".join(" & ".join(_row(cell, False) for cell in cells).strip() for cells in table.rows)
    return _row(row, False)


def _row(row: Row, is_argument: bool) -> str:
    """In an argument, a comma or a semicolon outside brackets would end it."""
    nodes, text = phrases(row), ""
    # A bracket of a fixed size is a call of its own, and so pairs with nothing.
    unsized = [EMPTY if isinstance(base := base_of(node), Symbol) and size_of(base) else node for node in nodes]
    for node, depth in zip(nodes, bracket_depths(unsized), strict=True):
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
            return _command(node)
        case Fenced():
            return _fenced(node)
        case Styled() if node.style is not None:
            return f"{_STYLES[node.style]}({_argument(node.body)})"
        case Table():
            return _table(node)
    raise TypeError(f"not in normal form: {node}")


def _sign(name: str, escaped: str = _BRACKETS + ",;") -> str:
    if name in _NAMES or (name.isascii() and name[0].isalnum()):
        return _NAMES.get(name, name)
    text = character(name)
    if len(text) > 1:  # it has accents, or is a word of other letters than ASCII's
        return _quoted(text)
    is_syntax = text in _SYNTAX or (not text.isascii() and unicodedata.category(text) in ("Ps", "Pe"))
    return "\\" * (is_syntax or text in escaped) + text


def _quoted(text: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text) + '"'


def _symbol(symbol: Symbol, escaped: str) -> str:
    name, font = plain_name(symbol), symbol.font
    if size := size_of(symbol):
        return f"lr({_sign(name)}, size: #{_SIZES[size]}%)" if size in _SIZES else f"mid({_sign(name)})"
    if not font:
        return _sign(name, escaped)
    if not symbol.is_text and (len(name) == 1 or name[0] == "\\"):
        return _FONTS[font].format(_sign(name))
    quoted = _quoted(text_of(symbol))
    if font == r"\textsc":
        return f"#smallcaps({quoted})"
    return quoted if font in (r"\mathrm", r"\text") else _FONTS[font].format(quoted)


def _command(node: Command) -> str:
    if (struck := struck_out(node)) and len(struck.name) == 1:
        return _symbol(struck, "")
    args = [_argument(arg) for arg in node.args]
    if is_colour(node):
        return f'text(fill: #rgb("{node.name}"), {args[0]})'
    if node.name in _FUNCTIONS:
        return f"{_FUNCTIONS[node.name]}({', '.join(args)})"
    return _TEMPLATES[node.name].format(*args)


def _scripts(node: Scripts, escaped: str) -> str:
    base = _node(node.base, escaped)
    sub, sup = node.sub, node.sup
    if isinstance(node.base, Command) and node.base.name in symbols.ALL_BRACES and node.limits is None:
        below = node.base.name in symbols.MARKS_BELOW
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
    ruled = zip(("hline", "vline"), rules(table), strict=True)
    if drawn := [f"{name}: ({', '.join(map(str, sorted(places)))},)" for name, places in ruled if places]:
        options += f"augment: #({', '.join(drawn)}), "
    return f"mat({options}{'; '.join(', '.join(map(_argument, cells)) for cells in rows)})"
