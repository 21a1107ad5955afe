"""Tell a diagram from a formula by its arrows, which no formula has so long, upright or aslant. Lengths are in ems."""

import numpy as np
from numpy.typing import NDArray

from unrender.preprocess.components import connected_components
from unrender.preprocess.ops import Pixels

_INK = 176  # the grey under which a pixel is ink; a shaft may be thinner than a pixel
_SHORTEST = 1.2  # \downarrow is shorter
_LEAST_RISE = 0.25  # the sine of a shaft's slope
_HEAD, _TIP = 0.58, 0.08  # the length of a head at most, and of its tip
_SHAFT, _BARB = 0.08, 0.11  # how far a shaft may reach to each side of its middle, and how far a head must


def has_arrow(pixels: Pixels, em: float) -> bool:
    """Whether some ink, black on white, has a long arrow that is not level."""
    owners, boxes, _ = connected_components(pixels < _INK)
    return any(
        _is_arrow(np.argwhere(owners[top:bottom, left:right] == piece) / em)
        for piece, (left, top, right, bottom) in enumerate(boxes)
        if bottom - top > _LEAST_RISE * _SHORTEST * em
    )


def _is_arrow(points: NDArray[np.floating]) -> bool:
    """Whether points, as rows and columns, make a thin straight shaft that ends in a tip with barbs on both sides."""
    points = points - points.mean(0)
    normal, direction = np.linalg.eigh(points.T @ points)[1].T
    along, across = points @ direction, points @ normal
    from_ends = along - along.min(), along.max() - along
    is_shaft = np.minimum(*from_ends) > _HEAD
    if np.ptp(along) < _SHORTEST or abs(direction[0]) < _LEAST_RISE or not is_shaft.any():
        return False
    across -= across[is_shaft].mean()
    heads = (across[end < _HEAD] for end in from_ends if np.abs(across[end < _TIP]).max() < _BARB)
    return np.abs(across[is_shaft]).max() < _SHAFT and any(min(head.max(), -head.min()) > _BARB for head in heads)
