"""How far a bar, a root, an accent or an operator reaches: the number of its neighbours that belong to it.

The neighbours come nearest first, in the order of drawing or against it. `down` is 1 for those below, and -1 above.
"""

from collections.abc import Sequence
from itertools import accumulate, takewhile

from unrender.document.recognition.glyphs.signs import ARROWS, SMALLER, Sign
from unrender.inputs.page import RULE
from unrender.latex import symbols

_CENTRED = 0.17  # ems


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
            near, far = min(near, distance - 0.45 * em), max(far, distance + 0.45 * em)
        spans.append((near - 0.25 * em, far))
    em = max((sign.size for sign in signs[: len(spans)]), default=0)
    reach = 0.3 * em
    for (near, far), sign in sorted(zip(spans, signs, strict=False), key=lambda pair: pair[0]):
        room = 0.5 * em * (sign.latex == RULE)
        if near - room < reach:
            reach = max(reach, far + room)
    return next((count for count, (_, far) in enumerate(spans) if far > reach), len(spans))


def of_root(before: Sequence[Sign], root: Sign) -> int:
    """Count the signs of a root's index, which reaches over its hook."""
    if not before or not root.box[0] + 0.2 * root.size < before[-1].right < root.right:
        return 0
    if not root.box[1] - 0.3 * root.size < before[-1].axis < root.box[3] or before[-1].size > 0.65 * root.size:
        return 0
    return next((count for count, sign in enumerate(before[::-1]) if sign.size > 1.1 * before[-1].size), len(before))


def of_accent(accent: Sign, signs: Sequence[Sign]) -> int:
    """Count the first signs that an accent belongs to: one if that fits, or else those that it is best centred over."""
    left, _, right, bottom = accent.box
    middle, em = (left + right) / 2, accent.size
    if not signs or not -0.25 * em < signs[0].box[1] - bottom < 0.7 * em or signs[0].left > middle:
        return 0
    first = signs[0]
    if accent.latex in ARROWS and (first.size < SMALLER * em or first.left < left - 0.2 * em):
        return 0  # that is the arrow's label
    is_wide = right - left > max(0.7 * em, first.right - first.left + 0.05 * em) and accent.latex not in ARROWS
    under = takewhile(lambda sign: sign.left >= first.left and sign.box[1] > bottom - 0.25 * em, signs)
    offsets = [abs(middle - (first.left + end) / 2) for end in accumulate((sign.right for sign in under), max)]
    is_next_apart = len(offsets) > 1 and signs[1].left > first.right + 0.15 * em
    if not is_wide and offsets[0] < (0.4 if is_next_apart else 0.23) * em:  # TeX moves an accent along a letter's slant
        return 1
    return 1 + offsets.index(min(offsets)) if min(offsets) < 0.35 * em else 0


def of_limit(base: Sign, signs: Sequence[Sign], down: int) -> int:
    """Count the first signs that make a limit on one side of `base`."""
    edge, best = base.axis if base.latex in ARROWS else base.box[2 + down], 0
    left, right, nearest = float("inf"), -float("inf"), float("inf")
    is_operator = base.latex in symbols.LARGE_OPERATORS
    for count, sign in enumerate(signs, 1):
        distance = down * (sign.box[2 - down] - edge)
        largest = base.size * (1.0 if is_operator and sign.is_tall else SMALLER)
        if distance < -0.03 * base.size or sign.size > largest:
            break
        left, right, nearest = min(left, sign.left), max(right, sign.right), min(nearest, distance)
        slant = 0.3 * (base.latex in symbols.INTEGRALS)
        if abs((left + right) / 2 - base.middle) < (_CENTRED + slant) * base.size and nearest < 0.65 * base.size:
            best = count
    return best
