"""Same: would a reader call two formulas the same, however they are spelt and spaced?

It compares KaTeX's MathML: symbols, scripts, fractions, roots, accents, rows, a matrix's cells, and bold, script,
Fraktur and double-struck letters. It ignores spaces, sizes, upright against italic, boxes, alignment marks, `\\tag`
and final punctuation, none of which a label made from a picture can fix.
"""

import re
import unicodedata
from collections.abc import Sequence
from xml.etree.ElementTree import Element, ParseError, fromstring

from unrender.render.browser import katex_mathml

Form = tuple[str, ...]

_ALIKE = str.maketrans("−–∣∥⋅∙∗′’∖⩽⩾≦≧⟶⟵⟹⟸⟺⟷⟼ˉ‾˜ˆ⊤，：；（）", "--|‖··*''\\≤≥≤≥→←⇒⇐⇔↔↦¯¯~^T,:;()") | str.maketrans(
    {"…": "...", "⋯": "...", "″": "''", "≔": ":=", "∬": "∫∫", "∭": "∫∫∫"}
)
_PLAIN = ("normal", "italic", "sans-serif", "sans-serif-italic", "monospace")
_SCRIPTS = {"msub": "_", "munder": "_", "msup": "^", "mover": "^", "msubsup": "_^", "munderover": "_^"}
_OPENERS = ("(", "[", "|", "‖")
_TAG = re.compile(r"\\tag\*?\{[^{}]*\}")


def same_forms(formulas: Sequence[str]) -> list[Form | None]:
    """Reduce each formula to a form that is equal for formulas that are the Same; None where KaTeX refuses one."""
    return [_form(mathml) if mathml else None for mathml in katex_mathml([_TAG.sub("", f) for f in formulas])]


def _form(mathml: str) -> Form | None:
    try:
        text = "\n".join(_symbols(fromstring(mathml)))
    except (ParseError, RecursionError):
        return None
    text = text.replace("·\n·\n·", ".\n.\n.").replace("|\n|", "‖").replace("\n<end>\n<^>\n'", "\n'")
    return tuple(re.sub(r"(\n[.,;])+$", "", text).split("\n"))


def _symbols(node: Element) -> list[str]:
    """Flatten MathML into its symbols, with marks such as `<^>` and `<end>` for its structure."""
    tag = node.tag.rpartition("}")[2]
    if tag in ("annotation", "mphantom"):
        return []
    if not len(node):
        return _leaf(node)
    if tag in _SCRIPTS:
        base, *scripts = map(_symbols, node)
        if len(base) > 1 and "true" in (node.get("accent"), node.get("accentunder")):
            base = _marked("wide", base)
        return base + [s for mark, own in zip(_SCRIPTS[tag], scripts, strict=False) if own for s in _marked(mark, own)]
    if tag in ("mfrac", "mroot"):
        tag = "atop" if node.get("linethickness") == "0px" else tag
        return [s for part in node for s in _marked(tag, _symbols(part))]
    found: list[str] = []
    for child in node:
        is_matrix = (bool(found) and found[-1] in _OPENERS) or "center center" in child.get("columnalign", "")
        found += _table(child, is_matrix) if child.tag.endswith("mtable") else _symbols(child)
    return _marked(tag, found) if tag == "msqrt" or "strike" in node.get("notation", "") else found


def _marked(mark: str, symbols: list[str]) -> list[str]:
    return [f"<{mark}>", *symbols, "<end>"]


def _leaf(node: Element) -> list[str]:
    text = (node.text or "").translate(_ALIKE)
    if text == "°":
        return _marked("^", ["∘"])
    style = node.get("mathvariant", "")
    style = "" if style in _PLAIN else "bold" if "bold" in style else style
    shown = [c for c in text if not c.isspace() and unicodedata.category(c) != "Cf"]
    return [f"{style} {c}" if style and c.isalnum() else c for c in shown]


def _table(node: Element, is_matrix: bool) -> list[str]:
    """Flatten a table's rows. Only a matrix has cells: elsewhere `&` just aligns."""
    found: list[str] = []
    for row in node:
        symbols = [s for cell in row for s in [*_symbols(cell), *["<cell>"] * is_matrix]]
        while symbols[-1:] == ["<cell>"]:
            symbols.pop()
        found += [*symbols, "<row>"] if symbols else []
    return found[:-1]
