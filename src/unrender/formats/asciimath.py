"""AsciiMath, as its own parser reads it. A symbol that it has no name for is written as its character."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from unrender.formats.common import (
    bracket_depths,
    by_command,
    fenced,
    full_rows,
    is_colour,
    is_function,
    phrases,
    plain_name,
    primes,
    struck_out,
    text_of,
    with_rules_as_cells,
)
from unrender.latex import symbols
from unrender.latex.printer import base_of
from unrender.latex.spacing import kind_of
from unrender.latex.tree import EMPTY, Command, Fenced, Kind, Node, Row, Scripts, Styled, Symbol, Table

_NAMES = {
    **by_command(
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
    "|": "∣",  # the parser would pair it with any other bar
}
_FUNCTIONS = by_command(
    """hat widehat:hat tilde widetilde:tilde bar overline:bar vec overrightarrow:vec dot ddot underline:ul
    underbrace:ubrace overbrace:obrace sqrt sqrt[:root frac dfrac:frac tfrac:frac cfrac:frac overset underset pmb:bb
    not:cancel cancel bcancel:cancel xcancel:cancel sout:cancel"""
)
_SIGNS = {"→": "->", "←": "larr", "↔": "harr", "`": "ˋ", "~": "˜", "…": "...", "····": '"...."'}
_ARROWS = {name: _SIGNS.get(sign, sign) for name, sign in symbols.ALL_ARROWS.items()}
# Each takes its arguments in their brackets.
_TEMPLATES = {
    **{
        name: f"{'underset' if name in symbols.MARKS_BELOW else 'overset'}({_SIGNS.get(sign, sign)}){{0}}"
        for name, sign in symbols.MARKS.items()
    },
    **{name: f"overset{{0}}({sign})" for name, sign in _ARROWS.items()},
    **{name + "[": f"overset{{1}}(underset{{0}}({sign}))" for name, sign in _ARROWS.items()},
    **dict.fromkeys((r"\boxed", r"\textcircled"), "abs(bar(ul{0}))"),
    r"\angl": "{{: bar{0} :|",
    r"\phase": "{{: /_ ul{0} :}}",
}
_FONTS = {
    **dict.fromkeys((r"\mathbf", r"\textbf", symbols.BOLD), "bb({})"),
    **dict.fromkeys((r"\mathcal", r"\mathscr"), "cc({})"),
    **dict.fromkeys((r"\mathsf", r"\textsf"), "sf({})"),
    **dict.fromkeys((r"\mathtt", r"\texttt"), "tt({})"),
    r"\mathbb": "bbb({})",
    r"\mathfrak": "fr({})",
    symbols.BOLD_CALLIGRAPHIC: "bb(cc({}))",
}
_OPENING = {"(": "(", "[": "[", r"\{": "{", r"\langle": "(:", ".": "{:", "|": "|:"}
_CLOSING = {")": ")", "]": "]", r"\}": "}", r"\rangle": ":)", ".": ":}", "|": ":|"}
_PAIRS = {("|", "|"): "abs", (r"\|", r"\|"): "norm", (r"\lfloor", r"\rfloor"): "floor", (r"\lceil", r"\rceil"): "ceil"}
_BAR = _NAMES["|"]


class _Piece(NamedTuple):
    text: str
    node: Node = EMPTY  # or for plain brackets with their content, nothing
    commas: int | None = None  # how many it holds, if it is in brackets that could make it a row of a matrix


def write(row: Row) -> str:
    return _joined(_pieces(row))


def _pieces(row: Row, in_table: bool = False) -> list[_Piece]:
    """A bracket with no match, or a comma in a table's cell, is quoted so that it groups nothing."""
    nodes = phrases(row)
    levels: list[list[_Piece]] = [[]]  # what each open bracket holds so far, after that bracket
    for node, depth in zip(nodes, bracket_depths(nodes), strict=True):
        base = base_of(node)
        if depth is not None and depth < len(levels) - 1:
            opening, *inside = levels.pop()
            piece = _bracketed(opening.text, inside, _piece(base).text)
        else:
            levels += [[]] * (depth == len(levels))
            piece = _piece(base, depth is None or (in_table and not depth and base == Symbol(",")))
        if isinstance(node, Scripts):
            piece = _Piece(_with_scripts(piece.text, node), replace(node, base=piece.node))
        levels[-1] += [piece] * bool(piece.text)
    return levels[0]


def _piece(node: Node, quoted: bool = False) -> _Piece:
    match node:
        case Symbol():
            return _Piece(_symbol(node, quoted), node)
        case Command():
            return _command(node)
        case Fenced():
            return _fenced(node)
        case Styled():
            return _bracketed("{:", _pieces(node.body), ":}")
        case Table():
            return _fenced(fenced(node) or Fenced(".", (replace(node, name="array"),), "."))
    raise TypeError(f"not in normal form: {node}")


def _joined(pieces: Sequence[_Piece]) -> str:
    """Two bars with nothing between them that could mislead the parser are written as a person would."""
    texts = [piece.text for piece in pieces]
    start = None
    for index, piece in enumerate(pieces):
        if isinstance(bar := base_of(piece.node), Symbol) and not bar.font and plain_name(bar) == "|":
            if start is not None and _can_stand_between_bars(pieces[start + 1 : index]):
                texts[start], texts[index], start = "|", "|" + piece.text[1:], None
            else:
                start = index if piece.text == _BAR else None
    return "".join(" " * (index > 0 and text[0] != ",") + text for index, text in enumerate(texts))


def _can_stand_between_bars(pieces: Sequence[_Piece]) -> bool:
    if not pieces or kind_of(pieces[-1].node) not in (Kind.ORD, Kind.CLOSE, Kind.INNER):
        return False
    has_sign = any("|" in piece.text or piece.text[0] == "," for piece in pieces)
    return not (has_sign or _is_matrix(pieces) or _takes_next(pieces))


def _takes_next(pieces: Sequence[_Piece]) -> bool:
    """After `sin^2` or `sin x_1`, the parser gives the function whatever comes next, even a bar or a comma."""
    return isinstance(pieces[-1].node, Scripts) and any(is_function(piece.node) for piece in pieces[-2:])


def _is_matrix(pieces: Sequence[_Piece]) -> bool:
    """Whether the parser would take what brackets hold for rows: `(a, b)`, or `[a], [b]`."""
    shapes = {(piece.text[0], piece.commas) for piece in pieces[::2]}
    if len(shapes) != 1 or len(pieces) % 2 == 0 or any(piece.text != "," for piece in pieces[1::2]):
        return False
    return pieces[0].commas is not None and (len(pieces) > 1 or pieces[0].commas > 0)


def _bracketed(left: str, pieces: Sequence[_Piece], right: str) -> _Piece:
    is_set_of_tuples = right == "}" and bool(pieces) and pieces[0].text[0] == "("
    text = _joined(pieces) + ' ""' * (_is_matrix(pieces) and not is_set_of_tuples)
    return _around(left, text or '""', right, sum(piece.text == "," for piece in pieces))


def _around(left: str, text: str, right: str, commas: int = 0) -> _Piece:
    gap = "" if left + right == "()" and ":" not in (text[0], text[-1]) else " "
    return _Piece(left + gap + text + gap + right, commas=commas if left + right in ("()", "[]") else None)


def _argument(row: Row) -> str:
    return _bracketed("(", _pieces(row), ")").text


def _symbol(symbol: Symbol, quoted: bool) -> str:
    name, font = plain_name(symbol), symbol.font
    if name in _NAMES and not quoted and not symbol.is_text and not (font and name in ("|", "-")):
        text = _NAMES[name]
    else:
        text = text_of(symbol)
        is_number = re.fullmatch(r"[0-9.]+", text)
        is_sign = len(text) == 1 and ord(text) < 0x10000  # the parser would cut a longer one in two
        is_syntax = bool(font) and text in "()[]{},|"
        if quoted or is_syntax or symbol.is_text or font == r"\mathrm" or not (is_number or is_sign):
            text = '"' + text.replace('"', "”") + '"'
    return _FONTS.get(font, "{}").format(text)


def _with_scripts(base: str, node: Scripts) -> str:
    if (count := primes(node)) and not node.sub and base[-1] != ":":
        return base + "'" * count
    scripts = "".join(sign + _script(script) for sign, script in (("_", node.sub), ("^", node.sup)) if script)
    return base + " " * base.endswith("^") + scripts


def _script(row: Row) -> str:
    text = _argument(row)
    return text[1:-1] if re.fullmatch(r"\(([0-9]+|[a-eh-zA-Z])\)", text) else text  # f and g would take an argument


def _command(node: Command) -> _Piece:
    name = node.name
    if (struck := struck_out(node)) and len(struck.name) == 1:
        return _piece(struck)
    if name.endswith("binom") or name == symbols.ATOP:
        left, right = ".." if name == symbols.ATOP else "()"
        return _fenced(Fenced(left, (Table("array", tuple((arg,) for arg in node.args)),), right))
    if name == symbols.BRACED:
        return _bracketed("{:", _pieces(node.args[0]), ":}")
    if name == r"\pmod":
        return _Piece("quad " + _argument((Symbol(r"\bmod"), *node.args[0])))
    args = [_argument(arg) for arg in node.args]
    if is_colour(node) or name in _FUNCTIONS:
        return _Piece(_FUNCTIONS.get(name, f"color({name})") + "".join(args))
    return _Piece(_TEMPLATES[name].format(*args))


def _fenced(node: Fenced) -> _Piece:
    if function := _PAIRS.get((node.left, node.right)):
        return _Piece(function + _inside("(", node.body, ")").text)
    if node.left in _OPENING and node.right in _CLOSING:
        return _inside(_OPENING[node.left], node.body, _CLOSING[node.right])
    left, right = ("" if name == "." else _symbol(Symbol(name), name != "|") for name in (node.left, node.right))
    return _Piece(" ".join(filter(None, ("{:", left, _inside("{:", node.body, ":}").text, right, ":}"))))


def _inside(left: str, body: Row, right: str) -> _Piece:
    """A table that stands alone between brackets takes them for its own."""
    if len(body) != 1 or not isinstance(table := body[0], Table) or table.name != "array":
        return _bracketed(left, _pieces(body), right)
    rows = full_rows(with_rules_as_cells(table))
    if len(rows) == len(rows[0]) == 1:  # the parser knows no matrix of one cell
        return _bracketed(left, _pieces(rows[0][0]), right)
    opening, closing = "[]" if right == "}" else "()"
    lines = []
    for cells in rows:
        pieces = [piece for cell in cells for piece in (*_cell(cell), _Piece(","))]
        lines.append(_bracketed(opening, pieces[:-1], closing).text)
    return _around(left, ", ".join(lines), right)


def _cell(cell: Row) -> list[_Piece]:
    pieces = _pieces(cell, in_table=True) or [_Piece('""')]
    return [_bracketed("{:", pieces, ":}")] if _takes_next(pieces) else pieces
