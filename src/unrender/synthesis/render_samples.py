"""Make the training pictures of formulas, with whatever sets their font."""

import contextlib
import random
from collections.abc import Callable, Iterator, Sequence
from itertools import chain

import numpy as np
import pypdfium2 as pdfium

from unrender.data.formula import Formula
from unrender.data.photograph import open_photograph
from unrender.errors import LatexError, UnrenderError
from unrender.inputs.image import open_grey
from unrender.latex.printer import to_latex
from unrender.latex.tokens import from_tokens
from unrender.pipeline.rescale import SECOND_LOOK
from unrender.render import fonts
from unrender.render.external_rasterisers import rasterise_pages
from unrender.render.raster import MEASURE_DPI, rasterise, small_pages
from unrender.render.tex import Document, Typeset, typeset
from unrender.synthesis.compose.drawing import compose
from unrender.synthesis.config import DataConfig
from unrender.synthesis.diagrams.drawing import draw_diagrams, is_diagram
from unrender.synthesis.formulas.plain_spelling import typed_spaces
from unrender.synthesis.glyph_positions import GlyphLocator
from unrender.synthesis.handwriting.drawing import HandwritingRenderer
from unrender.synthesis.handwriting.exercise_book import in_exercise_book
from unrender.synthesis.handwriting.pens import with_any_pen
from unrender.synthesis.handwriting.photograph import photographed_image
from unrender.synthesis.handwriting.retouching import retouched_image
from unrender.synthesis.handwriting.worksheet import filled_in
from unrender.synthesis.image_augment import (
    Drawing,
    Points,
    TrainingImage,
    captured_image,
    drawing_dpi,
    off_scale_range,
    paper_image,
    plain_image,
)
from unrender.synthesis.page_crops import cut_out, on_page
from unrender.synthesis.stored_pages import is_stored_page, stored_page

_NO_POINTS = np.empty((0, 2), np.float32)
_AROUND_SECOND_LOOK = (-0.07, 0.06)
_Drawn = tuple[int, Drawing, bool]  # a formula's index, its drawing, and whether that is to be varied
_Make = Callable[[Drawing, random.Random, Sequence[float]], TrainingImage]
_Planned = tuple[Formula, Drawing, _Make]


class SampleRenderer:
    """Renders and augments formulas as a recipe's `[data]` asks."""

    def __init__(self, config: DataConfig, vocabulary: Sequence[str], training: Sequence[Formula] = ()) -> None:
        self._config, self._vocabulary, self._handwriting = (
            config,
            vocabulary,
            HandwritingRenderer(training, config.mutated),
        )
        self._locators: dict[str, GlyphLocator] = {}

    def pictures(
        self, formulas: Sequence[Formula], font: str, rng: random.Random | None
    ) -> Iterator[tuple[Formula, TrainingImage]]:
        """Yield each formula that can be drawn, with its image. Without `rng`, images are made as in the paper."""
        chance = rng or random.Random(0)
        for formula, drawing, make in chain(self._stored(formulas, rng), self._drawn(formulas, font, rng)):
            sizes = self._sizes(rng)
            with contextlib.suppress(UnrenderError):  # too faint to see
                yield formula, make(drawing, chance, sizes)

    def _sizes(self, rng: random.Random | None) -> Sequence[float]:
        """Choose the range of dpi to which a picture is rescaled."""
        config = self._config
        if rng and rng.random() < config.off_scale:
            return off_scale_range(config.read_at)
        if rng and config.read_at and rng.random() < config.enlarged:
            return [(SECOND_LOOK + off) * config.read_at[1] for off in _AROUND_SECOND_LOOK]
        return config.read_at

    def _sometimes_captured(self, otherwise: _Make, rng: random.Random | None) -> _Make:
        return captured_image if rng and rng.random() < self._config.captured else otherwise

    def _stored(self, formulas: Sequence[Formula], rng: random.Random | None) -> Iterator[_Planned]:
        for formula in formulas:
            if formula.is_handwritten:
                yield self._written(*self._handwriting.real(formula, rng), rng)
            elif formula.is_photographed:
                pixels, dpi, places, _ = open_photograph(formula.picture)
                yield formula, Drawing(pixels, places, dpi), retouched_image if rng else plain_image
            elif is_stored_page(formula.picture):
                page, points, font = stored_page(formula.picture)
                is_varied = rng and rng.random() < self._varied_share(font)
                yield self._planned(formula, font, *_from_page(page, points, font, rng if is_varied else None))
            elif formula.picture:
                yield formula, _stored_drawing(formula.picture), self._sometimes_captured(plain_image, rng)

    def _drawn(self, formulas: Sequence[Formula], font: str, rng: random.Random | None) -> Iterator[_Planned]:
        unseen, chance, in_book = [], rng or random.Random(0), self._config.exercise_book
        diagrams = [formula for formula in formulas if is_diagram(formula)]
        yield from ((*drawn, captured_image) for drawn in draw_diagrams(diagrams, font, chance))
        for formula in (formula for formula in formulas if not (formula.picture or is_diagram(formula))):
            if formula.corpus in in_book and chance.random() < in_book[formula.corpus]:
                with contextlib.suppress(LatexError):
                    drawing = self._handwriting.synthetic(formula, chance, is_on_paper=True)
                    yield formula, with_any_pen(drawing, chance, is_pupils=True), in_exercise_book
            else:
                unseen.append(formula)
        if font == fonts.HANDWRITING:
            for formula in unseen:
                with contextlib.suppress(LatexError):
                    yield self._written(formula, self._handwriting.synthetic(formula, chance), rng)
        elif font == fonts.WORKSHEET:
            for formula in unseen:
                with contextlib.suppress(LatexError):
                    yield *filled_in(formula, self._handwriting, chance), photographed_image
        elif font in fonts.COMPOSED:
            for formula in unseen:
                with contextlib.suppress(LatexError):
                    yield *compose(formula, font, chance), captured_image
        elif unseen:
            drawn = self._typeset(unseen, font, rng) if font in fonts.TEX else _drawn_directly(unseen, font, chance)
            for index, drawing, is_varied in drawn:
                yield self._planned(unseen[index], font, drawing, is_varied)

    def _written(self, formula: Formula, drawing: Drawing, rng: random.Random | None) -> _Planned:
        if rng and rng.random() < self._config.photographed:
            return formula, with_any_pen(drawing, rng), photographed_image
        return formula, drawing, self._sometimes_captured(plain_image, rng)

    def _planned(self, formula: Formula, font: str, drawing: Drawing, is_varied: bool) -> _Planned:
        if not font.startswith(("cm", "katex")):  # only these fonts' gaps show which space was typed
            formula, drawing = _with_typed_spaces(formula, drawing)
        return formula, drawing, captured_image if is_varied else paper_image

    def _varied_share(self, font: str) -> float:
        return self._config.captured if font == "cm" else 1.0

    def _typeset(self, formulas: Sequence[Formula], font: str, rng: random.Random | None) -> Iterator[_Drawn]:
        if font not in self._locators:
            self._locators[font] = GlyphLocator(self._vocabulary, font)
        larger = 12 / fonts.TEX[font].points
        varied = 0.0 if rng is None else self._varied_share(font)
        share = self._config.on_page
        paged = {i: on_page(f.source, rng) for i, f in enumerate(formulas) if rng and rng.random() < share}
        for document in typeset([paged.get(i, f.source) for i, f in enumerate(formulas)], font=font).documents:
            others = _by_ghostscript(document, varied * self._config.ghostscript, larger, rng) if rng else {}
            for index, page in small_pages(Typeset([document])):
                if rng and index in paged:
                    whole = _by_pdfium(page, _NO_POINTS, drawing_dpi(rng), larger, (0, 0))
                    pixels = cut_out(whole.pixels, whole.dpi * larger, fonts.TEX[font].points, rng)
                    yield index, whole._replace(pixels=pixels), True
                    continue
                points = self._locators[font].locate(formulas[index].tokens.split(), page)
                if other := others.get(document.pages[index]):
                    yield index, other._replace(points=points * (other.dpi * larger / 72)), True
                else:
                    is_varied = rng and rng.random() * (1 - varied * self._config.ghostscript) >= 1 - varied
                    yield index, *_from_page(page, points, font, rng if is_varied else None)


def _with_typed_spaces(formula: Formula, drawing: Drawing) -> tuple[Formula, Drawing]:
    """Take out of the label the spaces that no author would have typed. The picture keeps its gaps."""
    kept = dict(typed_spaces(formula.tokens.split()))
    points = drawing.points[list(kept)] if len(drawing.points) else drawing.points
    return formula._replace(tokens=" ".join(kept.values())), drawing._replace(points=points)


def _from_page(page: pdfium.PdfPage, points: Points, font: str, rng: random.Random | None) -> tuple[Drawing, bool]:
    """Draw a page at a random size, to be varied; without `rng`, as in the paper."""
    dpi, offset = (drawing_dpi(rng), (rng.random(), rng.random())) if rng else (MEASURE_DPI, (0.0, 0.0))
    return _by_pdfium(page, points, dpi, 12 / fonts.TEX[font].points, offset), rng is not None


def _by_pdfium(page: pdfium.PdfPage, points: Points, dpi: float, larger: float, offset: tuple[float, float]) -> Drawing:
    moved = points * (dpi * larger / 72) + np.array(offset[::-1], np.float32)
    return Drawing(rasterise(page, dpi * larger, offset), moved, dpi)


def _by_ghostscript(document: Document, share: float, larger: float, rng: random.Random) -> dict[int, Drawing]:
    """Rasterise a run of pages, by number. Ghostscript is slow to start, so a few are taken only now and then."""
    total = max(document.pages.values()) + 1
    count = min(max(round(share * total), 40), total)
    if rng.random() >= share * total / count:
        return {}
    first, dpi = rng.randint(0, total - count), round(drawing_dpi(rng) * larger)
    drawn = rasterise_pages(document, range(first, first + count), "ghostscript", dpi)
    return {first + number: Drawing(pixels, _NO_POINTS, dpi / larger) for number, pixels in enumerate(drawn)}


def _drawn_directly(formulas: Sequence[Formula], font: str, rng: random.Random) -> Iterator[_Drawn]:
    if font in fonts.BROWSER:
        from unrender.render.browser import draw
    elif font in fonts.OFFICE:
        from unrender.render.office import draw
    else:
        from unrender.render.mathtext import draw
    dpis = [drawing_dpi(rng) for _ in formulas]
    sources = [to_latex(from_tokens(formula.tokens.split())) for formula in formulas]
    for index, pixels in draw(sources, font, [dpi * 12 / 72.27 for dpi in dpis]):
        yield index, Drawing(pixels, _NO_POINTS, dpis[index]), True


def _stored_drawing(path: str) -> Drawing:
    """Open a data set's own picture. It has no anchors, and is at 100 dpi unless its file names another size."""
    try:
        image = open_grey(path)
    except UnrenderError as error:
        raise UnrenderError(f"{path}: {error}") from error
    return Drawing(np.asarray(image), _NO_POINTS, image.info.get("dpi", (100.0,))[0])
