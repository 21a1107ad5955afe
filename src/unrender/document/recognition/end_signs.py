"""Name by its shape a sign at either end of a line, where neither the text layer nor OCR can."""

from unrender.document.geometry.boxes import Indices
from unrender.document.ink.pieces import Ink
from unrender.document.ink.region import Region
from unrender.document.recognition.bullets import BULLET

_LARGEST_BULLET, _LARGEST_SQUARE = 0.9, 1.2  # ems
_ASPECTS = (0.5, 1.3)  # a square's width over its height
_FULL, _SIDE = 0.8, 0.2  # the inked share of a side or of all; and how far into a square its sides may reach


def end_sign(ink: Ink, pieces: Indices, line: Region) -> str | None:
    """A small one that opens the line is a bullet, such as a triangle. A square that closes it ends a proof."""
    if not len(pieces):
        return None
    left, top, right, bottom = ink.box(pieces)
    width, height = right - left, bottom - top
    if right < line.box[2]:
        is_small = max(width, height) < _LARGEST_BULLET * line.size
        return BULLET if is_small and left == line.box[0] and len(pieces) == 1 else None
    if not (height < _LARGEST_SQUARE * line.size and _ASPECTS[0] < width / height < _ASPECTS[1]):
        return None
    inked, side = ink.owners[top:bottom, left:right] >= 0, max(round(_SIDE * width), 1)
    sides = inked[:side].any(0), inked[-side:].any(0), inked[:, :side].any(1), inked[:, -side:].any(1)
    if inked.mean() > _FULL:
        return "■"
    is_hollow = not inked[side + 1 : -side - 1, side + 1 : -side - 1].any()
    return "□" if is_hollow and all(edge.mean() > _FULL for edge in sides) else None
