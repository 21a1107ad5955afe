"""Write a formula in the language of LibreOffice Math, to be drawn there. What it would show wrongly is refused."""

from dataclasses import dataclass

from unrender.errors import LatexError
from unrender.formats.common import alignment, fenced, full_rows, phrases, primes, with_brackets_as_fences
from unrender.latex import symbols
from unrender.latex.characters import character, in_font
from unrender.latex.tree import Command, Fenced, Node, Row, Scripts, Symbol, Table


def _pairs(text: str) -> dict[str, str]:
    return {"\\" + name: written or name for name, _, written in (pair.partition(":") for pair in text.split())}


_INFIX = {sign: sign for sign in "+-=<>"} | _pairs(
    """pm:+- mp:-+ times cdot div circ leq:<= geq:>= neq:<> ll:<< gg:>> leqslant:leslant geqslant:geslant approx sim
    simeq equiv propto:prop perp:ortho parallel in notin subset subseteq supset supseteq cup:union cap:intersection
    wedge:and vee:or oplus otimes to:toward Rightarrow:drarrow Leftrightarrow:dlrarrow"""
)
_NAMES = _pairs(
    """infty:infinity partial nabla forall exists emptyset hbar aleph ldots:dotslow cdots:dotsaxis vdots:dotsvert
    ddots:dotsdown ,:` ;:~ !:{} quad:~~~ qquad:~~~~~~"""
) | {"{}": "{}"}
_GREEK = _pairs(
    """alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi rho sigma tau
    phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"""
)
_OPERATORS = _pairs("sum prod coprod int iint iiint oint:lint lim")
_OPENING = {"(": "(", "[": "[", "|": "lline", ".": "none"} | _pairs("{:lbrace langle lceil lfloor |:ldline")
_CLOSING = {")": ")", "]": "]", "|": "rline", ".": "none"} | _pairs("}:rbrace rangle rceil rfloor |:rdline")
_TEMPLATES = {
    name: written + " {0}"
    for name, written in _pairs(
        """hat tilde bar vec dot ddot check breve acute grave mathring:circle widehat widetilde overline underline
        overrightarrow:widevec sqrt"""
    ).items()
} | {
    **dict.fromkeys((r"\frac", r"\dfrac"), "{0} over {1}"),
    r"\binom": "left( binom {0} {1} right)",
    r"\sqrt[": "nroot {0} {1}",
    r"\overset": "{1} csup {0}",
    r"\underset": "{1} csub {0}",
}
_LIMITS_BELOW = {r"\max", r"\min", r"\sup", r"\inf"}


@dataclass(frozen=True)
class StarMathWriter:
    """Writes a parse tree as StarMath."""

    from_word: bool  # as it shows a Word file: every pair of brackets is scaled, and Greek is in the text's font

    def row(self, row: Row) -> str:
        """Write a row, in braces. An infix sign gets an empty operand where it lacks one."""
        pieces = ["{"]
        for node in phrases(with_brackets_as_fences(row) if self.from_word else row):
            sign = _INFIX.get(node.name) if isinstance(node, Symbol) and not node.font else None
            if sign and sign not in "+-" and pieces[-1] in ("{", *_INFIX.values()):
                pieces.append("{}")
            pieces.append(sign or self._node(node))
        return " ".join(pieces) + (" {} }" if pieces[-1] in _INFIX.values() else " }")

    def _node(self, node: Node) -> str:
        match node:
            case Symbol():
                return self._symbol(node)
            case Scripts():
                return self._scripts(node)
            case Command() if node.name in _TEMPLATES and not node.font:
                return "{" + _TEMPLATES[node.name].format(*map(self.row, node.args)) + "}"
            case Fenced() if node.left in _OPENING and node.right in _CLOSING:
                return f"left {_OPENING[node.left]} {self.row(node.body)} right {_CLOSING[node.right]}"
            case Table() if "|" not in node.columns and node.name not in ("smallmatrix", "substack"):
                return self._node(whole) if (whole := fenced(node)) else self._table(node)
        raise LatexError("LibreOffice has no such construct")

    def _symbol(self, symbol: Symbol) -> str:
        name, font = symbol.name, symbol.font
        if name in symbols.SIZED or name in (*symbols.MIDDLES, r"\not", '"', r"\backslash"):
            raise LatexError(f"LibreOffice has no {name}")
        if font == symbols.BOLD:
            return f"{{bold {self._symbol(Symbol(name))}}}"
        if font in (r"\mathrm", r"\text", r"\mathbf") and name[0] != "\\":
            return f'{{bold "{name}"}}' if font == r"\mathbf" else f'"{name}"'
        if font in (r"\mathbb", r"\mathcal"):
            return f'"{in_font(name, font)}"'
        if font:
            raise LatexError(f"LibreOffice has no {font}")
        if name in _GREEK:
            greek = _GREEK[name]
            return character(name) if self.from_word else "%" + (greek.upper() if greek.istitle() else "i" + greek)
        if name in _OPERATORS:
            return f"{{{_OPERATORS[name]} {{}}}}"
        if name in symbols.FUNCTIONS:
            return f"{{func {name[1:]}}}"
        if name != "." and (bracket := _OPENING.get(name) or _CLOSING.get(name)):
            return "\\" + bracket
        return _NAMES.get(name) or (name if name[0].isalnum() else f'"{character(name)}"')

    def _scripts(self, node: Scripts) -> str:
        name = node.base.name if isinstance(node.base, Symbol) and not node.base.font else ""
        if (count := primes(node)) and not node.sub:
            return self._node(node.base) + ' "' + "\u2032" * count + '"'
        is_stacked = name in (*_OPERATORS, *_LIMITS_BELOW) if node.limits is None else node.limits
        places = zip(("csub", "csup") if is_stacked else ("rsub", "rsup"), (node.sub, node.sup), strict=True)
        scripts = "".join(f" {place} {self.row(script)}" for place, script in places if script)
        return (
            f"{{{_OPERATORS[name]}{scripts} {{}}}}" if name in _OPERATORS else f"{{{self._node(node.base)}}}{scripts}"
        )

    def _table(self, table: Table) -> str:
        sides = alignment(table)
        rows = (
            " # ".join(f"align{side} {self.row(cell)}" for side, cell in zip(sides, cells, strict=True))
            for cells in full_rows(table)
        )
        return f"matrix {{ {' ## '.join(rows)} }}"
