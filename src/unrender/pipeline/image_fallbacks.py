"""Read one image: as it is first cleaned, and then, if there is cause, as each fallback interprets it."""

from collections.abc import Iterator, Sequence
from functools import partial

from PIL import Image

from unrender.errors import TooLongError, UnrenderError
from unrender.latex.tokens import has_glyph
from unrender.pipeline.attempt import FIRST, Attempt, Context, Crop
from unrender.pipeline.clean_up import clean_up
from unrender.pipeline.decoding_fallbacks import read_scaled
from unrender.pipeline.equation_number import split_number
from unrender.pipeline.loop import Fallback, improve, is_likelier
from unrender.preprocess.background import CleanImage, remove_background
from unrender.preprocess.deskew import deskew, rotations
from unrender.preprocess.overlays import remove_overlays

_SURE = 0.8  # an answer's probability; below it, the image is checked for skew
_UNSURE = 0.35  # below it, other ink may be the cause
_FLUENT = -0.015  # a mean log-probability; an answer above it is unlikely only because it is long
_ROTATED = 0.25  # the odds that a formula is not the right way up
_TURNED = 0.5  # the probability of that, by the network's own word, from which it is believed
_FEWEST_ROTATED = 6  # symbols; fewer may make sense either way up, and dots do so in any number
_DOTS = (".", ",", r"\cdot", r"\ldots", r"\cdots", r"\vdots", r"\ddots", ":", ";")
_LINES = frozenset([r"\underline{", r"\boxed{"])  # as which ruled and squared paper is read
_OVERLAY_PIXELS = 12_000_000  # what looking for overlays costs at most, as the pixels of one filter


def read_image(context: Context, image: Image.Image) -> Attempt:
    """Return the best attempt at an image, which is in mode L or RGB."""
    cleaned = remove_background(image)
    context.budget.spend_on_pixels(4 * cleaned.pixels.size)
    first = _read_crop(context, FIRST, Crop(cleaned, cleaned.pixels))
    return improve(context, first, image_fallbacks(image)) if context.backend.capabilities.estimates_scale else first


def image_fallbacks(image: Image.Image) -> tuple[Fallback, ...]:
    """Overlays come so late because a part of a formula may be pale or coloured too."""
    return (
        *CROP_FALLBACKS,
        Fallback("remove_overlays", _may_be_overlaid, partial(_remove_overlays, image)),
        ROTATE,
    )


def _read_crop(context: Context, stage: str, crop: Crop) -> Attempt:
    try:
        return read_scaled(context, clean_up(context, Attempt(stage, crop)))
    except UnrenderError as error:
        return context.record(Attempt(stage, crop, error=error))


def _is_below(probability: float, best: Attempt) -> bool:
    return best.answer.probability < probability if best.answer else not isinstance(best.error, TooLongError)


def _restore_ink(context: Context, best: Attempt) -> Iterator[Attempt]:
    for pixels, prior in best.crop.restorable:
        original = max(pixels, best.crop.original, key=lambda own: own.size)
        yield _read_crop(context, best.stage, Crop(CleanImage(pixels), original, best.stage, prior))


def _reads_restored_ink(new: Attempt, best: Attempt) -> bool:
    """An answer that gains no symbol by the ink has only been disturbed by it."""
    return is_likelier(new, best) and _symbols(new) > _symbols(best)


def _deskew(context: Context, best: Attempt) -> Iterator[Attempt]:
    image = best.crop.image
    if best.scaled and (pixels := deskew(image.pixels, best.scaled.em)) is not None:
        context.budget.spend_on_pixels(2 * pixels.size)
        level = Crop(image._replace(pixels=pixels), pixels, best.crop.interpretation, best.crop.prior)
        yield _read_crop(context, best.stage, level)


def _may_be_overlaid(best: Attempt) -> bool:
    return _is_below(_UNSURE, best) or (best.answer is not None and not _LINES.isdisjoint(best.answer.tokens))


def _remove_overlays(image: Image.Image, context: Context, best: Attempt) -> Iterator[Attempt]:
    context.budget.spend_on_pixels(min(12 * image.width * image.height, _OVERLAY_PIXELS))
    if cleaned := remove_overlays(image, context.trace[0].crop.image):
        crop = Crop(cleaned, best.crop.original, best.stage)
        yield improve(context, _read_crop(context, best.stage, crop), CROP_FALLBACKS)


def _is_lost(best: Attempt) -> bool:
    is_fluent = best.answer and best.answer.mean_score >= _FLUENT
    return _turned(best) > _TURNED or (best.scaled is not None and _is_below(_ROTATED, best) and not is_fluent)


def _turned(attempt: Attempt) -> float:
    return attempt.answer.turned if attempt.answer else 0.0


def _rotate(context: Context, best: Attempt) -> Iterator[Attempt]:
    for pixels in rotations(context.trace[0].crop.image.pixels):
        attempt = _read_crop(context, best.stage, Crop(CleanImage(pixels), pixels, best.stage, _ROTATED))
        is_righted = _turned(best) > _TURNED + _turned(attempt)
        if attempt.answer and _symbols(attempt) >= _FEWEST_ROTATED and (is_righted or not _is_below(_UNSURE, attempt)):
            yield attempt
            return


def _symbols(attempt: Attempt) -> int:
    """Count the symbols of its formula, without dots or an equation number."""
    return sum(has_glyph(t) and t not in _DOTS for t in split_number(attempt.answer).tokens) if attempt.answer else 0


def odds_share(best: Attempt, trace: Sequence[Attempt]) -> float:
    """Weigh the best attempt against the likeliest one that read other ink, or read it another way up."""
    if best.crop.restorable and not any(own.stage == RESTORE_INK.name for own in trace):
        return 1 / (1 + min(max(prior for _, prior in best.crop.restorable), 1))  # that ink was never read
    others = [own for own in trace if not own.depth and own.crop.interpretation != best.crop.interpretation]
    weights = (
        own.weight
        for own in others
        if _symbols(own) != _symbols(best) or ROTATE.name in (own.crop.interpretation, best.crop.interpretation)
    )
    return best.weight / (best.weight + other) if (other := max(weights, default=0.0)) else 1.0


ROTATE = Fallback("rotate", _is_lost, _rotate)
RESTORE_INK = Fallback("restore_ink", lambda best: bool(best.crop.restorable), _restore_ink, _reads_restored_ink)
CROP_FALLBACKS = (Fallback("deskew", partial(_is_below, _SURE), _deskew), RESTORE_INK)
