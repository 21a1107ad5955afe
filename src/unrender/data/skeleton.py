"""Walk the middle of thick lines, to get strokes from a picture."""

from itertools import product

import numpy as np

from unrender.preprocess.ops import Mask

_STEPS = sorted(product((-1, 0, 1), repeat=2), key=np.linalg.norm)[1:]
_Pixel = tuple[int, int]


def centre_lines(mask: Mask, spur: int) -> list[list[_Pixel]]:
    """Walk a mask's skeleton from its ends, and keep the x and y of every third pixel.

    A branch of fewer than `spur` pixels is a serif or the corner of a thick line, and is left out.
    """
    from skimage.morphology import skeletonize

    def neighbours(pixel: _Pixel, among: set[_Pixel]) -> list[_Pixel]:
        return [near for dx, dy in _STEPS if (near := (pixel[0] + dx, pixel[1] + dy)) in among]

    skeleton = {(x, y) for y, x in np.argwhere(skeletonize(mask)).tolist()}
    paths, left = [], set(skeleton)
    while left:
        path = [min(left, key=lambda pixel: (len(neighbours(pixel, left)), pixel))]
        left.remove(path[0])
        while onward := neighbours(path[-1], left):
            path.append(onward[0])
            left.remove(onward[0])
        others = skeleton.difference(path)
        before, after = neighbours(path[0], others)[:1], neighbours(path[-1], others)[:1]
        if len(path) >= spur or bool(before) == bool(after):
            paths.append([*before, *path[::3], path[-1], *after])
    return paths
