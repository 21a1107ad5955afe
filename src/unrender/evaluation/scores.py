"""Read, compile and compare, in batches over all cores."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from unrender.errors import LatexError, UnrenderError
from unrender.evaluation.cases import Case
from unrender.evaluation.screenshots import screenshots
from unrender.images import open_grey
from unrender.latex.lexer import lex
from unrender.latex.normal import normalise
from unrender.pages import data_url
from unrender.parallel import map_batches
from unrender.picture import Pixels
from unrender.reader import Reader, Result
from unrender.render.exact import exact, layouts
from unrender.render.match import match
from unrender.render.raster import as_in_paper, render

_BATCH = 400
_THUMBNAIL = (1600, 800)
EMPTY, BROKEN = "empty", "does not compile"


class ReaderOptions(NamedTuple):
    model: Path | None
    beam: int | None
    threads: int | None
    verify: bool = False
    screenshots: bool = False  # in place of pictures made as in the paper


@dataclass
class Outcome:
    case: Case
    answer: Result
    skipped: str = ""  # why the label cannot be scored
    groups: tuple[str, ...] = ()  # the kinds of screenshot that it belongs to
    compiles: bool = False
    exact: bool = False
    match: bool = False
    match_ws: bool = False
    tokens: tuple[str, str] = ("", "")  # of the label and of the answer, for BLEU
    pictures: tuple[str, str] = ("", "")  # of a miss: what was read, and the answer typeset, as data URLs


def score(cases: Sequence[Case], options: ReaderOptions | None, workers: int | None = None) -> list[Outcome]:
    """With `options` a model answers; without, the cases hold their predictions."""
    return list(map_batches(partial(_score, options=options), cases, _BATCH, workers, "scoring"))


def _score(cases: Sequence[Case], options: ReaderOptions | None) -> list[Outcome]:
    labels = [case.label for case in cases]
    golds, gold_layouts = render(labels), layouts(labels)
    shots = screenshots(labels) if options and options.screenshots else [None] * len(cases)
    shown = [
        case.picture or (shot.data if shot else as_in_paper(_or_blank(gold)))
        for case, shot, gold in zip(cases, shots, golds, strict=True)
    ]
    if options:
        reader = Reader(options.model, beam=options.beam, threads=options.threads)
        answers = [replace(result, tokens=()) for result in reader.read_many(shown, verify=options.verify)]
    else:
        answers = [Result(latex=case.prediction) for case in cases]
    written = [answer.latex or "" for answer in answers]
    outcomes = [
        Outcome(case, answer, groups=shot.groups if shot else ())
        for case, answer, shot in zip(cases, answers, shots, strict=True)
    ]
    columns = zip(outcomes, shown, golds, gold_layouts, render(written), layouts(written), strict=True)
    for outcome, picture, gold, gold_layout, drawn, layout in columns:
        if gold is None or gold_layout is None or not gold.size:
            outcome.skipped = BROKEN if gold is None or gold_layout is None else EMPTY
            continue
        outcome.tokens = _bleu_tokens(outcome.case.label), _bleu_tokens(outcome.answer.latex or "")
        if drawn is not None and layout is not None and drawn.size:
            outcome.compiles, outcome.exact = True, exact(gold_layout, layout)
            outcome.match, outcome.match_ws = match(gold, drawn), match(gold, drawn, ignore_blank=True)
        if not (outcome.exact and outcome.match):
            outcome.pictures = _thumbnail(picture), _thumbnail(as_in_paper(drawn)) if drawn is not None else ""
    return outcomes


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
