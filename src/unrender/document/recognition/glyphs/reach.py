"""How far a bar, a root, an accent or an operator reaches: the number of its neighbours that belong to it.

The neighbours come nearest first, in the order of drawing or against it. `down` is 1 for those below, and -1 above.
Lengths are in ems.
"""

from collections.abc import Sequence
from itertools import accumulate, takewhile

from unrender.document.recognition.glyphs.signs import ARROWS, SMALLER, Sign
from unrender.inputs.page import RULE
from unrender.latex import symbols

_CENTRED, _INTEGRAL_SLANT = 0.17, 0.3  # by which a limit may miss its base's middle, and how much more an integral's
_LIMIT_OVERLAP, _LIMIT_GAP = 0.03, 0.65  # between a limit and its base, at most
_HALF_HEIGHT, _CLEARANCE = 0.45, 0.25  # that a sign takes up on each side of its axis, and keeps clear towards a bar
_BAR_REACH = 0.3  # from a bar to the room of its nearest sign
_INDEX_OVER_HOOK, _INDEX_ABOVE = 0.2, 0.3  # an index ends this far into its root at least, and this far over it at most
_LARGEST_INDEX, _LARGER = 0.65, 1.1  # sizes: of an index against its root, and of a sign before it against the index
_ACCENT_OVERLAP, _ACCENT_GAP = 0.25, 0.7  # between an accent and what is under it, at most
_WIDE_ACCENT, _WIDER = 0.7, 0.05  # the least width of an accent over several signs, and by which it exceeds the first
_LABEL_OVERHANG = 0.2  # to the left of an arrow, past which a sign under it is its label
# By which an accent may miss the middle of what is under it, since TeX moves it along a letter's slant.
_OFF_LETTER, _OFF_LONE_LETTER, _OFF_GROUP = 0.23, 0.4, 0.35
_ON_GROUP = 0.06  # by which an accent misses the middle of a letter and its scripts, if it was set over both
_APART = 0.15  # the space after a lone letter


def of_bar(bar: Sign, signs: Sequence[Sign], down: int) -> int:
    """Count the first signs that lie within a bar's width, on one side of it and close to it or to each other."""
    level = down * (bar.box[1] + bar.box[3]) / 2
    spans = []  # how near and how far each is from the bar, with the room that it keeps clear
    for sign in signs:
        near, far = sorted(down * edge - level for edge in sign.box[1::2])
        if near < -1 or not bar.left - 1 < (sign.box[0] + sign.box[2]) / 2 < bar.right + 1:
            break
        distance, em = down * sign.axis - level, sign.size
        if not (sign.is_tall or sign.latex in (*symbols.ACCENTS, r"\sqrt")):
            near, far = min(near, distance - _HALF_HEIGHT * em), max(far, distance + _HALF_HEIGHT * em)
        spans.append((near - _CLEARANCE * em, far))
    em = max((sign.size for sign in signs[: len(spans)]), default=0)
    reach = _BAR_REACH * em
    for (near, far), sign in sorted(zip(spans, signs, strict=False), key=lambda pair: pair[0]):
        room = 0.5 * em * (sign.latex == RULE)
        if near - room < reach:
            reach = max(reach, far + room)
    return next((count for count, (_, far) in enumerate(spans) if far > reach), len(spans))


def of_root(before: Sequence[Sign], root: Sign) -> int:
    """Count the signs of a root's index, which reaches over its hook."""
    if not before or not root.box[0] + _INDEX_OVER_HOOK * root.size < before[-1].right < root.right:
        return 0
    last = before[-1]
    if not root.box[1] - _INDEX_ABOVE * root.size < last.axis < root.box[3] or last.size > _LARGEST_INDEX * root.size:
        return 0
    return next((count for count, sign in enumerate(before[::-1]) if sign.size > _LARGER * last.size), len(before))


def of_accent(accent: Sign, signs: Sequence[Sign]) -> int:
    """Count the first signs that an accent belongs to: one if that fits, or else those that it is best centred over."""
    left, _, right, bottom = accent.box
    middle, em = (left + right) / 2, accent.size
    if not signs or not -_ACCENT_OVERLAP * em < signs[0].box[1] - bottom < _ACCENT_GAP * em or signs[0].left > middle:
        return 0
    first = signs[0]
    if accent.latex in ARROWS and (first.size < SMALLER * em or first.left < left - _LABEL_OVERHANG * em):
        return 0  # that is the arrow's label
    is_wide = (
        right - left > max(_WIDE_ACCENT * em, first.right - first.left + _WIDER * em) and accent.latex not in ARROWS
    )
    under = takewhile(lambda sign: sign.left >= first.left and sign.box[1] > bottom - _ACCENT_OVERLAP * em, signs)
    offsets = [abs(middle - (first.left + end) / 2) for end in accumulate((sign.right for sign in under), max)]
    is_next_apart = len(offsets) > 1 and signs[1].left > first.right + _APART * em
    if not is_wide and offsets[0] < (_OFF_LONE_LETTER if is_next_apart else _OFF_LETTER) * em:
        return 1
    return 1 + offsets.index(min(offsets)) if min(offsets) < _OFF_GROUP * em else 0


def may_cover_scripts(accent: Sign, signs: Sequence[Sign]) -> bool:
    """Whether an accent that fits the first sign lies as well over that and its scripts."""
    if of_accent(accent, signs) != 1:
        return False
    scripts = takewhile(lambda sign: sign.size < SMALLER * signs[0].size, signs[1:])
    end = max((sign.right for sign in scripts), default=None)
    return end is not None and abs(accent.box[0] + accent.box[2] - signs[0].left - end) / 2 < _ON_GROUP * accent.size


def of_limit(base: Sign, signs: Sequence[Sign], down: int) -> int:
    """Count the first signs that make a limit on one side of `base`."""
    edge, best = base.axis if base.latex in ARROWS else base.box[2 + down], 0
    left, right, nearest = float("inf"), -float("inf"), float("inf")
    is_operator = base.latex in symbols.LARGE_OPERATORS
    for count, sign in enumerate(signs, 1):
        distance = down * (sign.box[2 - down] - edge)
        largest = base.size * (1.0 if is_operator and sign.is_tall else SMALLER)
        if distance < -_LIMIT_OVERLAP * base.size or sign.size > largest:
            break
        left, right, nearest = min(left, sign.left), max(right, sign.right), min(nearest, distance)
        slant = _INTEGRAL_SLANT * (base.latex in symbols.INTEGRALS)
        if abs((left + right) / 2 - base.middle) < (_CENTRED + slant) * base.size and nearest < _LIMIT_GAP * base.size:
            best = count
    return best
