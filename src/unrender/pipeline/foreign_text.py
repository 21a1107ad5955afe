"""Read the Chinese in a formula. The network writes `FOREIGN` for each character, and its attention tells where that
lies. Each run of them is cut from the image as it was before the zoom, and read by the recogniser of the `ocr` extra.
"""

import contextlib
import math
from collections.abc import Sequence

import numpy as np

from unrender.decoding.hypothesis import Answer
from unrender.errors import UnrenderError
from unrender.latex import symbols
from unrender.latex.languages import FOREIGN
from unrender.latex.tokens import CLOSE, SUB, SUP
from unrender.pipeline.attempt import Attempt
from unrender.pipeline.budget import Budget
from unrender.pipeline.looks import Look, looks
from unrender.pipeline.rescale import ScaledInput
from unrender.preprocess.ink import CELL_PX
from unrender.preprocess.ops import Pixels, runs, trimmed
from unrender.runtime.backend import Backend, Character, Floats, ReadWord

Word = Sequence[Character]  # empty if it could not be read

_UNREAD_TRUST = 0.1  # in an answer with characters that were not read
_MISCOUNTED_TRUST = 0.5  # where the network and the recogniser see different numbers of characters
_STRAY = 0.5  # a character's probability
_IN_SCRIPTS = 0.72  # the size of a character, in ems
_SET_SMALL = (SUB, SUP, *(name + bracket for name in (*symbols.ARROWS, *symbols.STACKS) for bracket in "{["))
_SIGNS = {"一": "-", "二": "=", "十": "+"}  # old printers cast these signs as wide as a character
# In characters, from a character's centre: where a run's edge is looked for, and where it is expected.
_NEAREST, _USUAL, _FURTHEST = 0.35, 0.58, 0.9
_MARGIN = 0.2


def read_words(backend: Backend, read_word: ReadWord | None, attempt: Attempt, budget: Budget) -> list[Word]:
    """Read each run of `FOREIGN` in an attempt's answer. The budget has bounded their number, and is not charged."""
    assert attempt.answer and attempt.scaled
    if attempt.parts:
        return [word for part in attempt.parts for word in read_words(backend, read_word, part, budget)]
    found = _runs(tokens := attempt.answer.tokens)
    if not (found and read_word and backend.capabilities.attention != "ctc"):
        return [()] * len(found)
    seen = list(looks(backend, attempt.scaled, tokens[: found[-1][1]]))
    words: list[Word] = [()] * len(found)
    for index, (start, end) in enumerate(found):
        budget.require(0)
        with contextlib.suppress(UnrenderError):  # as it is without the extra
            words[index] = _without_strays(read_word(_word_image(attempt.scaled, seen[start:end])), end - start)
    return words


def with_words(answer: Answer, words: Sequence[Word]) -> Answer:
    """Put the words in the place of the runs, and lower the trust by the doubt about them."""
    found = _runs(answer.tokens)
    tokens, scores, trust = list(answer.tokens), list(answer.scores), answer.trust
    may_be_signs = all(own.text in _SIGNS for word in words for own in word)
    for (start, end), word in reversed(list(zip(found, words if len(words) == len(found) else (), strict=False))):
        if word:
            is_sign = may_be_signs and len(word) == 1 and _has_operand(answer.tokens, start, end)
            tokens[start:end] = [_SIGNS[own.text] if is_sign else rf"\text{{{own.text}}}" for own in word]
            scores[start:end] = [math.log(own.probability) + sum(scores[start:end]) / len(word) for own in word]
            trust *= math.prod(own.probability for own in word) * (1 if len(word) == end - start else _MISCOUNTED_TRUST)
    return answer._replace(tokens=tokens, scores=scores, trust=trust * (_UNREAD_TRUST if FOREIGN in tokens else 1))


def _has_operand(tokens: Sequence[str], start: int, end: int) -> bool:
    """Whether something follows a run that a sign could apply to, as nothing does in `S_一` or `(二)`."""
    return end < len(tokens) and tokens[end] not in (CLOSE, ")") and not (start and tokens[start - 1] in _SET_SMALL)


def _without_strays(word: Word, expected: int) -> Word:
    """Drop what the recogniser doubts and the network did not count. It is mostly a sliver of a neighbour."""
    spare = sorted(word, key=lambda own: -own.probability)[expected:]
    return [own for own in word if own not in spare or own.probability > _STRAY]


def _runs(tokens: Sequence[str]) -> list[tuple[int, int]]:
    return runs(np.array([token == FOREIGN for token in tokens]))


def _word_image(scaled: ScaledInput, seen: Sequence[Look]) -> Pixels:
    """Cut out a run of characters, with the margin that the recogniser expects."""
    centres = np.array([look.centre for look in seen])
    guess = scaled.em * (_IN_SCRIPTS if seen[0].opener in _SET_SMALL else 1)
    size = float(np.median([guess, guess, *np.abs(np.diff(centres[:, 1]))]).clip(0.5 * guess, 1.5 * guess))
    piece = _cut_out(scaled.pixels, centres, size)
    spare = round(max(size - len(piece), 0) / 2 + _MARGIN * size)  # 一 is a line, but stands in a square
    return np.pad(piece, ((spare,), (round(_MARGIN * size),)), constant_values=255)


def _cut_out(pixels: Pixels, centres: Floats, size: float) -> Pixels:
    """Cut around a row of characters, along the emptiest lines near where its edges should be."""
    border = math.ceil(2 * size + CELL_PX)
    pixels, centres = np.pad(pixels, border, constant_values=255), centres.clip(0, pixels.shape) + border
    middle, first, last = float(np.median(centres[:, 0])), centres[:, 1].min(), centres[:, 1].max()
    inner = 255 - pixels[:, round(first - _NEAREST * size) : round(last + _NEAREST * size) + 1]
    band = pixels[_edge(inner, middle, -size) : _edge(inner, middle, size) + 1]
    return trimmed(band[:, _edge(255 - band.T, first, -size) : _edge(255 - band.T, last, size) + 1])


def _edge(ink: Pixels, centre: float, size: float) -> int:
    """Find the row at which a character ends: the one above its centre if `size` is negative."""
    offsets = np.linspace(_NEAREST, _FURTHEST, math.ceil(abs(size)) + 1)
    rows = (centre + offsets * size).round().astype(np.intp)
    return int(rows[(ink[rows].mean(1) / 255 + 0.15 * np.abs(offsets - _USUAL)).argmin()])
