"""Read, compile and compare, in batches over all cores."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from unrender.errors import LatexError, UnrenderError
from unrender.evaluation.cases import Case
from unrender.evaluation.screenshots import screenshots
from unrender.inputs.image import Picture, open_grey
from unrender.latex.lexer import lex
from unrender.latex.normalise import normalise
from unrender.metrics.exact import Layout, exact, layouts
from unrender.metrics.match import match
from unrender.preprocess.ops import Pixels
from unrender.reader import Reader, Result
from unrender.render.raster import as_in_paper, render
from unrender.util.html import data_url
from unrender.util.process_map import map_batches

_BATCH = 400
_THUMBNAIL = (1600, 800)
EMPTY, BROKEN = "empty", "does not compile"


class ReaderOptions(NamedTuple):
    """How the model that is scored reads."""

    model: Path | None
    beam: int | None
    threads: int | None
    verify: bool = False
    screenshots: bool = False  # in place of pictures made as in the paper


@dataclass
class Outcome:
    """One label's answer, and what each measure says of it."""

    case: Case
    answer: Result
    skipped: str = ""  # why TeX cannot score the label
    groups: tuple[str, ...] = ()  # its label's kind, and its screenshot's font, theme and so on
    has_input: bool = True  # False where a model was to read a label that nothing could draw
    same: bool | None = None  # None where it was not measured, or KaTeX refuses the label
    compiles: bool = False
    exact: bool = False
    match: bool = False
    match_ws: bool = False
    tokens: tuple[str, str] = ("", "")  # of the label and of the answer, for BLEU
    pictures: tuple[str, str] = ("", "")  # of a miss: what was read, and the answer typeset, as data URLs

    @property
    def counts(self) -> bool:
        """Whether any measure could score it."""
        return not self.skipped or self.same is not None


class _Compiled(NamedTuple):
    """A formula as TeX sets it."""

    pixels: Pixels | None
    layout: Layout | None
    tokens: str


def score(cases: Sequence[Case], options: ReaderOptions | None, workers: int | None = None) -> list[Outcome]:
    """Score each case. With `options` a model answers; without, the cases hold their predictions."""
    work = partial(_score, readers=[options], with_pictures=True)
    return [outcome for (outcome,) in map_batches(work, cases, _BATCH, workers, "scoring")]


def score_several(cases: Sequence[Case], readers: Sequence[ReaderOptions]) -> list[Sequence[Outcome]]:
    """Score each reader on the first one's pictures. An answer that they share is typeset once."""
    work = partial(_score, readers=readers, with_pictures=False)
    return list(zip(*map_batches(work, cases, _BATCH, None, "scoring"), strict=True))


def with_same(outcomes: Sequence[Outcome]) -> list[Outcome]:
    """Add the measure Same, which needs Chromium."""
    from unrender.metrics.same import same_forms

    formulas = list({text for outcome in outcomes for text in (outcome.case.label, outcome.answer.latex or "")})
    forms = dict(zip(formulas, same_forms(formulas), strict=True))
    return [
        replace(outcome, same=forms[outcome.case.label] == forms[outcome.answer.latex or ""])
        if outcome.has_input and outcome.skipped != EMPTY and forms[outcome.case.label]
        else outcome
        for outcome in outcomes
    ]


def _score(cases: Sequence[Case], readers: Sequence[ReaderOptions | None], with_pictures: bool) -> list[list[Outcome]]:
    labels = [case.label for case in cases]
    golds = _compile(labels)
    shots = screenshots(labels) if readers[0] and readers[0].screenshots else [None] * len(cases)
    shown = [
        case.picture or (shot.data if shot else as_in_paper(_or_blank(golds[case.label].pixels)))
        for case, shot in zip(cases, shots, strict=True)
    ]
    answers = [_answers(cases, shown, options) for options in readers]
    drawings = _compile([answer.latex or "" for own in answers for answer in own])
    compare = cache(lambda case, latex: _compare(case, golds[case.label], drawings[latex]))
    found = []
    for case, shot, picture, *own in zip(cases, shots, shown, *answers, strict=True):
        groups = (*[case.kind] * bool(case.kind), *(shot.groups if shot else ()))
        has_input = bool(case.picture or shot or not readers[0]) or golds[case.label].pixels is not None
        found.append([replace(compare(case, a.latex or ""), answer=a, groups=groups, has_input=has_input) for a in own])
        for outcome in found[-1]:
            if with_pictures and has_input and not (outcome.exact and outcome.match):
                drawn = drawings[outcome.answer.latex or ""].pixels
                outcome.pictures = _thumbnail(picture), _thumbnail(as_in_paper(drawn)) if drawn is not None else ""
    return found


def _answers(cases: Sequence[Case], shown: Sequence[Picture], options: ReaderOptions | None) -> list[Result]:
    if not options:
        return [Result(latex=case.prediction, confidence=case.confidence) for case in cases]
    reader = Reader(options.model, beam=options.beam, threads=options.threads)
    return [replace(result, tokens=()) for result in reader.read_many(shown, verify=options.verify)]


def _compile(formulas: Sequence[str]) -> dict[str, _Compiled]:
    distinct = list(dict.fromkeys(formulas))
    return dict(
        zip(distinct, map(_Compiled, render(distinct), layouts(distinct), map(_bleu_tokens, distinct)), strict=True)
    )


def _compare(case: Case, gold: _Compiled, own: _Compiled) -> Outcome:
    """Apply the measures that need TeX. The outcome's answer is left empty."""
    outcome = Outcome(case, Result(), tokens=(gold.tokens, own.tokens))
    if gold.pixels is None or gold.layout is None:
        outcome.skipped = BROKEN
    elif not gold.pixels.size:
        outcome.skipped = EMPTY
    elif own.pixels is not None and own.layout is not None and own.pixels.size:
        outcome.compiles, outcome.exact = True, exact(gold.layout, own.layout)
        outcome.match, outcome.match_ws = (match(gold.pixels, own.pixels, blank) for blank in (False, True))
    return outcome


def _or_blank(pixels: Pixels | None) -> Pixels:
    return np.zeros((0, 0), np.uint8) if pixels is None else pixels


def _bleu_tokens(formula: str) -> str:
    """TeX's tokens of the normal form, or of the formula as it is if it has none."""
    with contextlib.suppress(LatexError):
        formula = normalise(formula)
    return " ".join(token.replace(" ", "~") for token in lex(formula) if token != " ")


def _thumbnail(picture: Path | bytes | Pixels) -> str:
    try:
        image = open_grey(picture)
    except UnrenderError:
        return ""
    image.thumbnail(_THUMBNAIL, Image.Resampling.LANCZOS)
    return data_url(image)
