"""Survey a labelled photograph with a model: how large it is written, and where each of its symbols lies.

The model is told the label, so it need not be able to read the photograph by itself.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from unrender.data.cut_outs import cut_out_symbols
from unrender.data.photograph import Photograph
from unrender.decoding.replay import attended_cells, replay_steps
from unrender.inputs.image import open_opaque
from unrender.inputs.strokes import DPI, SIZE, Stroke, draw
from unrender.latex.tokens import has_glyph
from unrender.pipeline.budget import Budget
from unrender.pipeline.rescale import ScaledInput, rescale, zoomed
from unrender.preprocess.background import remove_background
from unrender.preprocess.ink import CELL_PX
from unrender.runtime.backend import Backend

_ZOOMS = (0.8, 0.9, 1.0, 1.12, 1.27)  # each lays the grid of cells elsewhere, so their mean is finer than a cell
_NEAR = 1.5  # cells from the peak of attention; weight further off is on another symbol
_LOST = -0.6  # the mean log-probability of a label that the model does not follow
_AGREE, _MOSTLY = 0.3, 0.85  # digits between the zooms' places for a symbol, and the share of symbols that must agree
_RECOGNISED = -5.0  # the log-probability of a cut-out's token, when it stands alone


class _Look(NamedTuple):
    score: float  # the mean log-probability of the label
    places: NDArray[np.float64]  # tokens × 2


def surveyed(backend: Backend, path: Path, tokens: Sequence[str]) -> Photograph:
    """Clean a photograph as reading does, and add what the model finds. Raises `UnrenderError` for a bad one."""
    pixels = remove_background(open_opaque(path)).pixels
    scaled = rescale(backend, Budget(), pixels)
    unplaced = Photograph(pixels, 100 * scaled.scale / scaled.zoom, np.empty((0, 2), np.float32), [])
    ids = [backend.grammar.vocabulary.index(token) for token in tokens if token in backend.grammar.vocabulary]
    if len(ids) < len(tokens) or not backend.grammar.openers(ids):
        return unplaced
    looks = [_look(backend, zoomed(Budget(), pixels, scaled.zoom * zoom), tokens) for zoom in _ZOOMS]
    looks = sorted(looks, key=lambda look: -look.score)[:-1]
    is_glyph = np.array([has_glyph(token) or token.startswith(r"\sqrt") for token in tokens])
    seen = np.array([look.places for look in looks])
    places, digit = np.median(seen, axis=0), unplaced.dpi / DPI * SIZE
    agree = np.median(np.linalg.norm(seen - places, axis=2), axis=0) < _AGREE * digit
    if looks[0].score < _LOST or agree[is_glyph].mean() < _MOSTLY:
        return unplaced
    places[~is_glyph] = np.nan
    found = cut_out_symbols(pixels, tokens, places, digit)
    kept = [own for own in found.symbols if not is_glyph[own.index] or _is_recognised(backend, own.name, own.strokes)]
    for own in kept:
        places[own.index] = own.centre if is_glyph[own.index] else np.nan
    symbols = [(own.name, own.strokes) for own in kept]
    return Photograph(pixels, found.digit / SIZE * DPI, places.astype(np.float32), symbols)


def _look(backend: Backend, scaled: ScaledInput, tokens: Sequence[str]) -> _Look:
    encoded, scores, centres = backend.encode(scaled.ink), [], []
    for token, _, step in replay_steps(backend, encoded, tokens):
        cells, weights = encoded.places[attended_cells(step)], step.weights.ravel()
        weights = weights * (np.abs(cells - cells[weights.argmax()]).max(1) <= _NEAR)
        centres.append(weights @ cells / weights.sum())
        scores.append(step.scores[0, token])
    return _Look(float(np.mean(scores)), (np.array(centres, np.float64) + 0.5) * CELL_PX / scaled.zoom + scaled.origin)


def _is_recognised(backend: Backend, token: str, strokes: Sequence[Stroke]) -> bool:
    """Whether a traced symbol still looks like its token. The test is lenient, since odd forms teach the most."""
    zoom = sum(backend.capabilities.read_at) / 2 / DPI
    encoded = backend.encode(zoomed(Budget(), np.asarray(draw(strokes, 1.0, 4)[0]), zoom).ink)
    ((number, _, step),) = replay_steps(backend, encoded, [token])
    return bool(step.scores[0, number] > _RECOGNISED)
