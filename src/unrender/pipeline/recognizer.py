"""Picture → clean sheet → grid → tokens. `Reader`, the server and `explain` are shells around this."""

import contextlib
import os
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from unrender.decoding.beam import beam_search
from unrender.decoding.forced_rows import force_rows
from unrender.decoding.greedy import GreedyTrace, greedy_search
from unrender.decoding.hypothesis import Answer
from unrender.errors import TooLongError, UnrenderError
from unrender.inputs.image import Picture, open_opaque
from unrender.inputs.selection import WHOLE, Selection
from unrender.latex.tokens import MAX_TOKENS
from unrender.pipeline.confidence import calibrated, features
from unrender.pipeline.rescale import ScaledInput, best_view, other_view, view_at
from unrender.pipeline.split_rows import find_row_gap, join_rows
from unrender.preprocess.background import CleanImage, remove_background
from unrender.preprocess.crop_artifacts import without_clutter, without_written_number
from unrender.preprocess.deskew import deskew, rotations
from unrender.preprocess.ink import inked_cells
from unrender.preprocess.ops import Pixels, trimmed
from unrender.preprocess.overlays import remove_overlays
from unrender.runtime.manifest import SHIPPED
from unrender.runtime.onnx_model import OnnxModel

BEAM = 5  # for a model without fast graphs, and for finding other candidates
MAX_BEAM = 100
_ALTERNATIVES = 3
_MOST_CELLS_AT_ONCE = 1400  # about the 400 tokens that training goes up to
_MOST_CUTS = 6  # one within another
_LEGIBLE = -0.25  # the mean log-probability of a part's tokens; half a line of text has less
_UNSURE = 0.35  # an answer whose probability is below this gets a second look
_LOST, _FLUENT = 0.1, -0.08  # a probability and a mean log-probability; below both, the picture is turned
_FEWEST_TURNED = 6  # tokens
_SURE = 0.8  # below this, the picture is checked for a tilt
_LONGEST_FOR_A_SECOND_LOOK = 200  # tokens; a longer answer is nearly always unsure somewhere


class Reading(NamedTuple):
    answer: Answer
    view: ScaledInput  # what it was read from
    second_opinion: Answer | None = None
    trail: GreedyTrace | None = None  # of a greedy search, until no detour is to be made from it


class Recognizer:
    def __init__(self, folder: str | os.PathLike[str] | None = None, beam: int | None = None) -> None:
        self.model = OnnxModel(SHIPPED if folder is None else Path(folder), fast=beam is None)
        self._beam = beam or BEAM
        self._has_other_views = self.model.rescales and self.model.is_sparse

    def read(self, picture: Picture, place: Selection = WHOLE) -> Reading:
        reading = self._read_image(open_opaque(picture, place))
        return reading._replace(answer=self._finished(reading.answer, reading.second_opinion), trail=None)

    def view(self, sheet: CleanImage) -> ScaledInput:
        """The sheet's formula alone, encoded at the size that suits the network."""
        view = best_view(self.model, sheet.pixels)
        if not self.model.rescales:
            return view

        def read_piece(piece: Pixels) -> str:
            try:
                return self.search(view_at(self.model, piece, view.zoom)).answer.latex
            except UnrenderError:
                return ""

        pixels = without_clutter(sheet, view.em, read_piece)
        return view if pixels is sheet.pixels else best_view(self.model, pixels)

    def search(self, view: ScaledInput, longest: int = MAX_TOKENS) -> Reading:
        longest = min(longest, self._most_tokens(view))
        if self.model.is_fast:
            trail = greedy_search(self.model, view.encoded, longest)
            return Reading(trail.answer, view, trail=trail)
        return Reading(beam_search(self.model, view.encoded, self._beam, longest=longest)[0], view)

    def look_again(self, first: Reading) -> Reading:
        """Where the model is unsure, another view of the picture mends some answers."""
        length = len(first.answer.tokens)
        if first.answer.probability < _UNSURE and length <= _LONGEST_FOR_A_SECOND_LOOK and self._has_other_views:
            with contextlib.suppress(UnrenderError):
                second = self.search(other_view(self.model, first.view), 2 * length + 20)
                worse, better = sorted((second, first), key=lambda reading: reading.answer.probability)
                return better._replace(second_opinion=worse.answer)
        return first

    def alternatives(self, reading: Reading, most: int = _ALTERNATIVES) -> list[Answer]:
        """The next best answers, the likeliest first. None differs from another in its spaces alone."""
        found = [reading.second_opinion] if reading.second_opinion else []
        with contextlib.suppress(UnrenderError):
            found += beam_search(self.model, reading.view.encoded, max(self._beam, 2 * most), 2 * most)
        distinct = {reading.answer.inked: reading.answer}
        for other in sorted(found, key=lambda other: -other.probability):
            if other.probability > reading.answer.probability / 1000:
                finished = self._finished(other, None)
                distinct.setdefault(finished.inked, finished)
        return list(distinct.values())[1 : most + 1]

    def _read_image(self, image: Image.Image) -> Reading:
        """Great doubt or failure may come from marks on the paper, or from a picture that is not the right way up."""
        sheet = remove_background(image)
        try:
            reading = self._read_sheet(sheet)
        except TooLongError:
            raise
        except UnrenderError:
            if other := self._read_unmarked(image, sheet) or self._read_turned(sheet):
                return other
            raise
        if reading.answer.probability < _UNSURE and (other := self._read_unmarked(image, sheet)):
            reading = max(reading, other, key=lambda own: own.answer.probability)
        is_lost = reading.answer.probability < _LOST and reading.answer.mean_score < _FLUENT
        return (is_lost and self._read_turned(sheet)) or reading

    def _read_unmarked(self, image: Image.Image, sheet: CleanImage) -> Reading | None:
        with contextlib.suppress(UnrenderError):
            if self._has_other_views and (unmarked := remove_overlays(image, sheet)):
                return self._read_sheet(unmarked)
        return None

    def _read_turned(self, sheet: CleanImage) -> Reading | None:
        """A few symbols may make sense either way up, so only a longer answer counts, and one that is likely."""
        for pixels in rotations(sheet.pixels) if self._has_other_views else ():
            with contextlib.suppress(UnrenderError):
                upright = CleanImage(pixels)
                glance = self.search(self.view(upright), _LONGEST_FOR_A_SECOND_LOOK).answer
                if glance.probability > _UNSURE and len(glance.inked) >= _FEWEST_TURNED:
                    return self._read_sheet(upright)
        return None

    def _read_sheet(self, sheet: CleanImage) -> Reading:
        """Doubt or failure may come from a tilt. The sheet is then read again, level."""
        view = self.view(sheet)
        try:
            reading = self._read_all(view, _MOST_CUTS)
        except UnrenderError:
            if level := self._read_level(sheet, view.em):
                return level
            raise
        if reading.answer.probability < _SURE and (level := self._read_level(sheet, reading.view.em)):
            return max(reading, level, key=lambda own: own.answer.probability)
        return reading

    def _read_level(self, sheet: CleanImage, em: float) -> Reading | None:
        with contextlib.suppress(UnrenderError):
            if self._has_other_views and (pixels := deskew(sheet.pixels, em)) is not None:
                return self._read_all(self.view(sheet._replace(pixels=pixels)), _MOST_CUTS)
        return None

    def _read_all(self, view: ScaledInput, cuts: int) -> Reading:
        """The network may drop rows of a long formula, or lose its way in them. The formula is then read in parts."""
        is_large = len(view.encoded.places) > _MOST_CELLS_AT_ONCE
        if is_large and (whole := self._read_in_parts(view, cuts, None)):
            return Reading(whole, view)
        try:
            reading = self.look_again(self.search(view))
        except UnrenderError:
            if not is_large and (whole := self._read_in_parts(view, cuts, None)):
                return Reading(whole, view)
            if not self._has_other_views:
                raise
            reading = self.search(other_view(self.model, view))
        whole = None if is_large else self._read_in_parts(reading.view, cuts, reading.answer)
        return Reading(whole, view) if whole else self._with_detours(reading)

    def _with_detours(self, reading: Reading) -> Reading:
        view, trail = reading.view, reading.trail
        answer = trail and force_rows(self.model, view.encoded, self._most_tokens(view), trail)
        return Reading(answer, view) if answer else reading

    def _most_tokens(self, view: ScaledInput) -> int:
        """A formula has far fewer tokens than cells with ink."""
        cells = len(view.encoded.places) if self.model.is_sparse else inked_cells(view.encoded.ink)
        return min(2 * cells + 20, MAX_TOKENS)

    def _read_in_parts(self, view: ScaledInput, cuts: int, first: Answer | None) -> Answer | None:
        if not (cuts and self.model.is_sparse and (row := find_row_gap(view, first))):
            return None
        try:
            upper, lower = (
                self._read_all(view_at(self.model, trimmed(part), view.zoom), cuts - 1).answer
                for part in (view.pixels[:row], view.pixels[row:])
            )
        except TooLongError:
            raise
        except UnrenderError:
            return None
        if first and min(upper.mean_score, lower.mean_score) < _LEGIBLE:
            return None
        if len(upper.tokens) + len(lower.tokens) > MAX_TOKENS:
            raise TooLongError(f"the formula has more than {MAX_TOKENS:,} tokens; read it in parts")
        return join_rows(upper, lower, self.model.grammar)

    def _finished(self, answer: Answer, second_opinion: Answer | None) -> Answer:
        answer = calibrated(answer, features(answer, second_opinion), self.model.calibration)
        return without_written_number(answer) if self.model.rescales else answer
