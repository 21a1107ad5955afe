"""Find an image's scale, and take out what it holds besides its formula."""

from dataclasses import replace

from unrender.errors import UnrenderError
from unrender.pipeline.attempt import Attempt, Context
from unrender.pipeline.decode import decode
from unrender.pipeline.equation_number import cut_number
from unrender.pipeline.rescale import rescale, zoomed
from unrender.preprocess.despeckle import despeckle
from unrender.preprocess.gaps import narrow_gaps
from unrender.preprocess.ops import Pixels, trimmed
from unrender.preprocess.slivers import find_slivers
from unrender.preprocess.vertical_bars import remove_caret, remove_quotation_bar

_CARET_TRUST = 0.9  # that what looks like a caret is none of the formula's bars


def clean_up(context: Context, start: Attempt) -> Attempt:
    """Return the attempt with its scaled input, and with a crop that says what was taken out."""
    crop, backend = start.crop, context.backend
    first = rescale(backend, context.budget, pixels := crop.image.pixels)
    if not backend.capabilities.estimates_scale:
        return replace(start, scaled=first)

    def read_piece(piece: Pixels) -> list[str]:
        try:
            answer = decode(context, replace(start, scaled=zoomed(context.budget, piece, first.zoom))).answer
        except UnrenderError:
            return []
        return answer.tokens if answer else []

    if slivers := find_slivers(crop.image, first.em):
        original = slivers.uncut if crop.original is pixels else crop.original
        pixels, crop = slivers.removed, replace(crop, original=original, restorable=slivers.restorable)
    with_caret = remove_quotation_bar(pixels, first.em)
    if (pixels := remove_caret(with_caret, first.em, read_piece)) is not with_caret:
        crop = replace(crop, trust=_CARET_TRUST)
    pixels, number = cut_number(despeckle(pixels, first.em), first.em, read_piece)
    pixels = narrow_gaps(pixels, first.em)
    scaled = first if pixels is first.pixels else rescale(backend, context.budget, trimmed(pixels))
    return replace(start, crop=replace(crop, number=number), scaled=scaled)
