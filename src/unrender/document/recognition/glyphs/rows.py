"""Which signs lie on one row, and the spaces between them.

Lengths are in ems.
"""

import re
from collections.abc import Sequence

from unrender.document.recognition.glyphs.signs import SMALLER, Sign
from unrender.latex import symbols
from unrender.latex.tree import Kind

WORD = re.compile(r"(\\mathrm|\\mathbf)\{([a-zA-Z]+)\}")
LEVEL = 0.12  # between the axes of two signs of one row, at most
_TALL_SLACK = 0.05  # more, if one of them is tall
_ROW_DROP = 0.7  # from one row's axis to the next's, at least
_SAME_START, _CLEAR_BELOW = 0.2, 0.1  # unlike a subscript, a new row starts under the last sign or lies clear below it
_TOO_MANY_PRESCRIPTS = 4  # signs; fewer small ones at a row's start are the scripts of what follows
_BIG, _BIG_STEP = 1.2, 0.6  # the height of a `\big` delimiter, and what each larger size adds
_SPACED = 0.2  # the gap before a glyph that has one of the `_SPACED_FORMS`
_THIN, _THICK, _QUAD, _QQUAD = 0.15, 0.24, 0.85, 1.8  # the gaps above which each space is written
_THICK_AFTER_PUNCTUATION, _THICK_BESIDE_TALL = 0.4, 0.35  # the same, where TeX leaves some room itself
_BESIDE_RELATION = 0.25  # the space that TeX leaves there
_SPACED_FORMS = {"|": r"\mid", r"\backslash": r"\setminus"}


def split_rows(signs: list[Sign]) -> list[list[Sign]]:
    """Cut signs into rows, where one goes down by more than a subscript does."""
    lines: list[list[Sign]] = []
    last: Sign | None = None  # the latest sign that lies on the row
    for sign in signs:
        if last and sign.axis - last.axis > _ROW_DROP * last.size:
            is_full = not (sign.is_tall or last.is_tall) and sign.size > SMALLER * last.size
            if (
                is_full
                or sign.left < last.left + _SAME_START * last.size
                or sign.box[1] > last.box[3] + _CLEAR_BELOW * last.size
            ):
                last = None
        if not last:
            lines.append([])
        is_base = last and not (last.is_tall or sign.is_tall) and last.size < SMALLER * sign.size  # after a prescript
        is_peer = last and is_level(sign, last) and (sign.is_tall or last.is_tall or sign.size > SMALLER * last.size)
        if not last or is_peer or (is_base and len(lines[-1]) < _TOO_MANY_PRESCRIPTS):
            last = sign
        lines[-1].append(sign)
    return lines


def anchor_of(line: Sequence[Sign]) -> Sign:
    """The first sign of a row that is no script."""
    size = max((sign.size for sign in line if not sign.is_tall), default=0)
    return next(sign for sign in line if sign.is_tall or sign.size > SMALLER * size)


def is_level(sign: Sign, anchor: Sign) -> bool:
    slack = LEVEL + _TALL_SLACK * (sign.is_tall or anchor.is_tall)
    return abs(sign.axis - anchor.axis) < slack * max(anchor.size, sign.size)


def _is_word(sign: Sign) -> bool:
    word = WORD.fullmatch(sign.latex)
    return bool(word and len(word[2]) > 1)


def spelt(sign: Sign, gap: float, before: Sign | None) -> str:
    """Tell apart the signs that share a glyph, by their size or by the space before them."""
    if sign.is_tall and sign.latex in symbols.DELIMITERS:
        steps = round(((sign.box[3] - sign.box[1]) / sign.size - _BIG) / _BIG_STEP)
        return symbols.sized(symbols.BIG_SIZES[min(max(steps, 0), 3)], sign.latex)
    is_spaced = gap > _SPACED and before and before.kind in (Kind.ORD, Kind.CLOSE) and not _is_word(before)
    return _SPACED_FORMS.get(sign.latex, sign.latex) if is_spaced else sign.latex


def space_between(before: Sign, after: Sign, gap: float) -> str:
    """The space between two signs, where it is more than TeX would leave."""
    kinds = {before.kind, after.kind}
    if gap > _QUAD + _BESIDE_RELATION * (Kind.REL in kinds):
        return r"\qquad" if gap > _QQUAD else r"\quad"
    if kinds & {Kind.REL, Kind.BIN, Kind.OP, Kind.INNER} or {before.latex, after.latex} & _SPACED_FORMS.keys():
        return ""
    if before.kind == Kind.PUNCT:
        return r"\;" if gap > _THICK_AFTER_PUNCTUATION else ""
    has_word = _is_word(before) or _is_word(after)
    if before.is_tall or after.is_tall:
        return r"\;" if has_word and gap > _THICK_BESIDE_TALL else ""
    return r"\;" if gap > _THICK else r"\," if gap > _THIN else ""
