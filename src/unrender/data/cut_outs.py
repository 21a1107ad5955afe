"""Cut the symbols out of a photograph, given a point in each, and trace them. Lengths are in heights of a digit."""

from collections.abc import Iterator, Sequence
from string import ascii_letters, ascii_uppercase, digits
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage  # type: ignore[import-untyped]

from unrender.data.skeleton import centre_lines
from unrender.inputs.strokes import SIZE, Stroke
from unrender.latex.grammar import stack_move
from unrender.latex.tokens import CLOSE, NEXT, SUB, SUP, has_glyph
from unrender.preprocess.ops import Mask, Pixels, bounds

_Points = NDArray[np.float64]  # n × 2: y and x
_TALL = frozenset(ascii_uppercase + digits + "bdhk")
_CASES = r"\begin{cases}"
_UNDOTTED, _DOT = frozenset(ascii_letters + digits) - {*"ij"}, 0.15  # a smaller share of their ink is a stray dot
_ALONE_AT_BAR = ((r"\frac{", NEXT), (NEXT, CLOSE))  # the bar of a fraction would be taken for a part of such a symbol
_OWN = 0.72  # of a piece of ink, that must be nearer to one symbol than to all others
_REACH, _CORE, _SPECK = 0.65, 0.16, 0.006  # from a symbol's point to its pieces and to others' ink; and an area
_IN_SCRIPTS = 0.7  # the size of a symbol
_SPUR = 5  # pixels
_GUESS = 2  # symbols, as which the first guess at the size counts


class CutOut(NamedTuple):
    index: int  # type: ignore[assignment]
    name: str
    centre: _Points  # in the photograph's pixels
    strokes: list[Stroke]


class CutOuts(NamedTuple):
    symbols: list[CutOut]
    digit: float  # its height in pixels, as measured on them


def cut_out_symbols(pixels: Pixels, tokens: Sequence[str], places: _Points, digit: float) -> CutOuts:
    """Cut out the symbols that touch no other. `places` is NaN for a token without a glyph, and `digit` a guess."""
    zoom = SIZE / digit
    masks = dict(_masks(_inked(pixels, zoom), tokens, places * zoom))
    in_script = list(_in_script(tokens))
    tall = [np.ptp(np.nonzero(mask)[0]) for i, mask in masks.items() if tokens[i] in _TALL and not in_script[i]]
    size = float(np.exp(np.log(np.clip([*tall, *[SIZE] * _GUESS], 0.6 * SIZE, 1.6 * SIZE)).mean()))
    symbols = []
    for index, mask in masks.items():
        rows, columns = bounds(mask)
        scale = size * (_IN_SCRIPTS if in_script[index] else 1)
        if strokes := [np.array(path) / scale for path in centre_lines(np.pad(mask[rows, columns], 1), _SPUR)]:
            centre = np.array([rows.start + rows.stop, columns.start + columns.stop]) / 2 / zoom
            symbols.append(CutOut(index, r"\{" if tokens[index] == _CASES else tokens[index], centre, strokes))
    return CutOuts(symbols, size / zoom)


def _inked(pixels: Pixels, zoom: float) -> Mask:
    """Enlarge the picture, and keep the cores of its lines, so that small loops and gaps stay open."""
    size = [max(round(side * zoom), 1) for side in pixels.shape[::-1]]
    ink = 1 - np.asarray(Image.fromarray(pixels).resize((size[0], size[1]), Image.Resampling.BICUBIC)) / 255
    ink = ndimage.gaussian_filter(ink, 0.7)
    return np.asarray(ink > np.maximum(0.55 * ndimage.maximum_filter(ink, 7), 0.2))


def _masks(inked: Mask, tokens: Sequence[str], places: _Points) -> Iterator[tuple[int, Mask]]:
    """Yield the ink of each token that has pieces of its own, and no other's ink at its point."""
    pieces, count = ndimage.label(inked, np.ones((3, 3)))
    points, piece_of = np.argwhere(inked), pieces[inked]
    distances = np.nan_to_num(np.linalg.norm((points[:, None] - places) * (0.75, 1), axis=2), nan=np.inf) / SIZE
    nearest = distances.argmin(1)
    shares = np.zeros((count + 1, len(tokens)))
    np.add.at(shares, (piece_of, nearest), 1)
    areas = shares.sum(1)
    for index, token in enumerate(tokens):
        if token == _CASES:
            yield from ((index, pieces == own) for own in _braces(pieces, places[index:]))
        elif has_glyph(token) and tuple(tokens[index - 1 : index + 2 : 2]) not in _ALONE_AT_BAR:
            reach = _REACH * (2 if len(token) > 3 and token[1:] in ("sin", "cos", "tan", "log") else 1)
            near = np.bincount(piece_of, distances[:, index], count + 1) < reach * areas
            is_own = near & (shares[:, index] > _OWN * areas) & (areas > _SPECK * SIZE**2)
            others = ~is_own[piece_of] & (areas[piece_of] > _SPECK * SIZE**2)
            if token in _UNDOTTED:
                is_own &= areas > _DOT * areas[is_own].max(initial=0)
            if is_own.any() and not (distances[others, index] < _CORE).any():
                yield index, is_own[pieces]


def _braces(pieces: NDArray[np.int32], places: _Points) -> Iterator[int]:
    """Find the tall, narrow piece to the left of a table's symbols."""
    left = np.nan_to_num(places[:, 1], nan=np.inf).min()
    for number, (rows, columns) in enumerate(ndimage.find_objects(pieces), 1):
        height, width = rows.stop - rows.start, columns.stop - columns.start
        if height > max(1.7 * SIZE, 2.8 * width) and left - 1.5 * SIZE < columns.stop < left + 0.1 * SIZE:
            yield number


def _in_script(tokens: Sequence[str]) -> Iterator[bool]:
    opened: list[str] = []
    for token in tokens:
        yield SUP in opened or SUB in opened
        move = stack_move(token)
        opened = [*opened, token] if move == "push" else opened[:-1] if move == "pop" else opened
