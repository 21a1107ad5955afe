"""Which signs lie on one row, and the spaces between them."""

import re
from collections.abc import Sequence

from unrender.document.recognition.glyphs.signs import SMALLER, Sign
from unrender.latex import symbols
from unrender.latex.tree import Kind

WORD = re.compile(r"(\\mathrm|\\mathbf)\{([a-zA-Z]+)\}")
LEVEL = 0.12  # ems between the axes of two signs of one row, at most
_SPACED_FORMS = {"|": r"\mid", r"\backslash": r"\setminus"}


def split_rows(signs: list[Sign]) -> list[list[Sign]]:
    """Cut signs into rows, where one goes down by more than a subscript does."""
    lines: list[list[Sign]] = []
    last: Sign | None = None  # the latest sign that lies on the row
    for sign in signs:
        if last and sign.axis - last.axis > 0.7 * last.size:
            is_full = not (sign.is_tall or last.is_tall) and sign.size > SMALLER * last.size
            if is_full or sign.left < last.left + 0.2 * last.size or sign.box[1] > last.box[3] + 0.1 * last.size:
                last = None
        if not last:
            lines.append([])
        is_base = last and not (last.is_tall or sign.is_tall) and last.size < SMALLER * sign.size  # after a prescript
        is_peer = last and is_level(sign, last) and (sign.is_tall or last.is_tall or sign.size > SMALLER * last.size)
        if not last or is_peer or (is_base and len(lines[-1]) < 4):
            last = sign
        lines[-1].append(sign)
    return lines


def anchor_of(line: Sequence[Sign]) -> Sign:
    """The first sign of a row that is no script."""
    size = max((sign.size for sign in line if not sign.is_tall), default=0)
    return next(sign for sign in line if sign.is_tall or sign.size > SMALLER * size)


def is_level(sign: Sign, anchor: Sign) -> bool:
    slack = LEVEL + 0.05 * (sign.is_tall or anchor.is_tall)
    return abs(sign.axis - anchor.axis) < slack * max(anchor.size, sign.size)


def _is_word(sign: Sign) -> bool:
    word = WORD.fullmatch(sign.latex)
    return bool(word and len(word[2]) > 1)


def spelt(sign: Sign, gap: float, before: Sign | None) -> str:
    """Tell apart the signs that share a glyph, by their size or by the space before them."""
    if sign.is_tall and sign.latex in symbols.DELIMITERS:
        steps = round(((sign.box[3] - sign.box[1]) / sign.size - 1.2) / 0.6)
        return symbols.sized(symbols.BIG_SIZES[min(max(steps, 0), 3)], sign.latex)
    is_spaced = gap > 0.2 and before and before.kind in (Kind.ORD, Kind.CLOSE) and not _is_word(before)
    return _SPACED_FORMS.get(sign.latex, sign.latex) if is_spaced else sign.latex


def space_between(before: Sign, after: Sign, gap: float) -> str:
    """The space between two signs, where it is more than TeX would leave."""
    kinds = {before.kind, after.kind}
    if gap > 0.85 + 0.25 * (Kind.REL in kinds):
        return r"\qquad" if gap > 1.8 else r"\quad"
    if kinds & {Kind.REL, Kind.BIN, Kind.OP, Kind.INNER} or {before.latex, after.latex} & _SPACED_FORMS.keys():
        return ""
    if before.kind == Kind.PUNCT:
        return r"\;" if gap > 0.4 else ""
    has_word = _is_word(before) or _is_word(after)
    if before.is_tall or after.is_tall:
        return r"\;" if has_word and gap > 0.35 else ""
    return r"\;" if gap > 0.24 else r"\," if gap > 0.15 else ""
