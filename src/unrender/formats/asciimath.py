"""AsciiMath. A symbol that it has no name for is written as its character."""

import re

from unrender.errors import LatexError
from unrender.formats.common import bracket_depths, fenced, full_rows, phrases, plain_name, primes
from unrender.formats.mathml import character
from unrender.latex import symbols
from unrender.latex.tree import Command, Fenced, Node, Row, Scripts, Styled, Symbol, Table


def _pairs(text: str) -> dict[str, str]:
    return {"\\" + name: written or name for name, _, written in (pair.partition(":") for pair in text.split())}


_NAMES = {
    **_pairs(
        r"""alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi rho sigma
        tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega sin cos tan sec csc cot
        arcsin arccos arctan sinh cosh tanh coth exp log ln det dim gcd min max lim bmod:mod sum prod int oint
        bigcup:uuu bigcap:nnn bigwedge:^^^ bigvee:vvv infty:oo partial:del nabla:grad forall:AA exists:EE neg:not
        emptyset:O/ aleph leq:<= geq:>= neq:!= to:-> leftarrow:larr leftrightarrow:harr Rightarrow:=> Leftarrow:lArr
        Leftrightarrow:<=> mapsto:|-> in notin:!in subset:sub supset:sup subseteq:sube supseteq:supe approx:~~
        equiv:-= cong:~= propto:prop cdot:* times:xx div:-: pm:+- cup:uu cap:nn wedge:^^ vee:vv oplus:o+ otimes:ox
        odot:o. circ:@ star:*** ldots:... cdots vdots ddots prime quad qquad backslash:\\ lfloor:|__ rfloor:__|"""
    ),
    **{r"\,": "", r"\!": "", r"\;": '" "', r"\_": '"_"', "{}": '""', "-": "-", "*": "**", "/": "//", "@": '"@"'},
}
_FUNCTIONS = _pairs(
    """hat widehat:hat tilde widetilde:tilde bar overline:bar vec overrightarrow:vec dot ddot underline:ul
    underbrace:ubrace overbrace:obrace sqrt sqrt[:root frac dfrac:frac tfrac:frac cfrac:frac overset underset pmb:bb
    not:cancel"""
)
_ABOVE = _pairs("check:ˇ breve:˘ acute:´ grave:ˋ mathring:˚ dddot:... overleftarrow:larr overleftrightarrow:harr")
_TEMPLATES = {
    **{name: f"overset({sign})({{0}})" for name, sign in _ABOVE.items()},
    **dict.fromkeys((r"\binom", r"\dbinom", r"\tbinom"), "(({0}), ({1}))"),
    symbols.BRACED: "{{: {0} :}}",
    symbols.ATOP: "{{: ({0}), ({1}) :}}",
    r"\xrightarrow": "overset({0})(->)",
    r"\xleftarrow": "overset({0})(larr)",
    r"\xrightarrow[": "underset({0})(overset({1})(->))",
    r"\xleftarrow[": "underset({0})(overset({1})(larr))",
    r"\underrightarrow": "underset(->)({0})",
    r"\pmod": "quad (mod {0})",
}
_FONTS = {
    **dict.fromkeys((r"\mathbf", r"\textbf", symbols.BOLD), "bb"),
    **dict.fromkeys((r"\mathcal", r"\mathscr", symbols.BOLD_CALLIGRAPHIC), "cc"),
    **dict.fromkeys((r"\mathsf", r"\textsf"), "sf"),
    **dict.fromkeys((r"\mathtt", r"\texttt"), "tt"),
    r"\mathbb": "bbb",
    r"\mathfrak": "fr",
}
_OPENING = {"(": "(", "[": "[", r"\{": "{", r"\langle": "(:", ".": "{:"}
_CLOSING = {")": ")", "]": "]", r"\}": "}", r"\rangle": ":)", ".": ":}"}


def write(row: Row) -> str:
    return _row(row)


def _row(row: Row, in_table: bool = False) -> str:
    """A bracket with no match, or a comma in a table's cell, is quoted so that it groups nothing."""
    nodes, text = phrases(row), ""
    for node, depth in zip(nodes, bracket_depths(nodes), strict=True):
        piece = _node(node, depth is None or (in_table and not depth and node == Symbol(",")))
        is_tight = (text[-1:] == "(" and piece[:1] != ":") or (piece[:1] in ",)" and text[-1:] != ":")
        text += " " * (bool(text) and not is_tight) + piece
    return text


def _argument(row: Row, in_table: bool = False) -> str:
    return _row(row, in_table) or '""'


def _node(node: Node, quoted: bool = False) -> str:
    match node:
        case Symbol():
            return _symbol(node, quoted)
        case Scripts():
            base, count = _node(node.base, quoted), primes(node)
            scripts = (("_", node.sub), ("^", None if count and not node.sub else node.sup))
            attached = "".join(sign + _script(script) for sign, script in scripts if script)
            return base + (attached or "'" * count)
        case Command() if node.name in _FUNCTIONS:
            return _FUNCTIONS[node.name] + "".join(f"({_argument(arg)})" for arg in node.args)
        case Command():
            if node.name not in _TEMPLATES:
                raise LatexError(f"unsupported: {node.name}")
            in_table = "), (" in _TEMPLATES[node.name]
            return _TEMPLATES[node.name].format(*(_argument(arg, in_table) for arg in node.args))
        case Fenced():
            return _fenced(node)
        case Styled():
            return f"{{: {_argument(node.body)} :}}"
        case Table():
            return _fenced(fenced(node) or Fenced(".", (Table("array", node.rows),), "."))
    raise TypeError(f"not in normal form: {node}")


def _symbol(symbol: Symbol, quoted: bool) -> str:
    name, font = plain_name(symbol), symbol.font
    if name in symbols.FUNCTIONS and name not in _NAMES:
        return f'"{name[1:]}"'
    if quoted or font.startswith(r"\text") or (font and not name[0].isalnum() and name not in _NAMES):
        text = '"' + (character(name) if name[0] == "\\" else name).replace('"', "”") + '"'
    elif font == r"\mathrm" or (font and len(name) > 1 and name[0] != "\\"):
        text = f'"{name}"'
    else:
        text = _NAMES[name] if name in _NAMES else name if name[0].isalnum() else character(name)
    return f"{_FONTS[font]}({text})" if font in _FONTS else text


def _script(row: Row) -> str:
    text = _argument(row)
    return text if re.fullmatch(r"[0-9]+|[a-eh-zA-Z]", text) else f"({text})"  # f and g would take an argument


def _fenced(node: Fenced) -> str:
    if len(node.body) == 1 and isinstance(table := node.body[0], Table) and table.name == "array":
        body = ", ".join(f"({', '.join(_argument(cell, True) for cell in cells)})" for cells in full_rows(table))
    else:
        body = _argument(node.body)
    if node.left in _OPENING and node.right in _CLOSING:
        return f"{_OPENING[node.left]} {body} {_CLOSING[node.right]}"
    left, right = ("" if name == "." else _symbol(Symbol(name), name in "()[]") for name in (node.left, node.right))
    return f"{{: {left} {{: {body} :}} {right} :}}"
