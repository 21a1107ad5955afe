"""Read doubtful handwriting at several sizes and slants at once.

The network's slips on a hand change from view to view, while what it reads rightly stays.
"""

from typing import NamedTuple

import numpy as np
from PIL import Image

from unrender.decoding.beam import beam_search
from unrender.decoding.ensemble import Ensemble, joined
from unrender.decoding.hypothesis import Answer
from unrender.decoding.weighing import likeliest
from unrender.errors import UnrenderError
from unrender.pipeline.attempt import Context
from unrender.pipeline.rescale import ScaledInput, zoomed
from unrender.preprocess.ops import Pixels, bordered


class _View(NamedTuple):
    size: float  # against the middle of those that the network reads
    width: float = 1.0
    slant: float = 0.0


# Chosen on CROHME's held-out writers.
_VIEWS = (_View(0.85), _View(1.17), _View(0.93, 1.12, 0.14), _View(1.08, 0.9, -0.14))
_SURE = 0.98  # a probability
_BEAM, _WEIGHED = 4, 8  # answers: that are searched, and that a prior or a judge chooses among
_MORE_UNREAD = 8  # cells; the first answer may have had rows that only a fallback finds


def read_in_views(context: Context, scaled: ScaledInput, first: Answer) -> Answer | None:
    """Return the answer of all views together, or None if the first one should stand."""
    if first.probability > _SURE or not scaled.encoded:
        return None
    backend = context.backend
    zoom = scaled.zoom / scaled.scale * sum(backend.capabilities.read_at) / 200
    try:
        views = [zoomed(context.budget, _warped(scaled.pixels, view), zoom * view.size) for view in _VIEWS]
        encoded = joined([scaled.encoded, *(backend.encode(view.ink) for view in views)])
        is_weighed = backend.capabilities.has_prior or backend.capabilities.has_judge
        width, wanted = (_WEIGHED, _WEIGHED) if is_weighed else (_BEAM, 1)
        answers = beam_search(Ensemble(backend), encoded, width, wanted, longest=2 * len(first.tokens) + 20)
        answer = likeliest(backend, scaled.encoded, answers)
    except UnrenderError:
        return None
    return answer if len(answer.unread) <= len(first.unread) + _MORE_UNREAD else None


def _warped(pixels: Pixels, view: _View) -> Pixels:
    if (view.width, view.slant) == (1, 0):
        return pixels
    image = Image.fromarray(bordered(pixels, 2, 255))
    lean = view.slant * image.height
    size, source = (round((image.width + abs(lean)) * view.width), image.height), (1 / view.width, view.slant)
    matrix = (*source, -max(lean, 0), 0, 1, 0)
    return np.asarray(image.transform(size, Image.Transform.AFFINE, matrix, Image.Resampling.BICUBIC, fillcolor=255))
