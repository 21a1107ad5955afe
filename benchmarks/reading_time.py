"""Trained models' time for one token of a whole formula, against the size of the grid, on one thread.

The larger formulas are stacks of real ones. A model that learnt short formulas misreads those and writes another
number of tokens, so each is timed twice: reading as a user's call does, and encoding and then following the label.
"""

import argparse
import contextlib
import math
import random
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from unrender.decoding.hypothesis import END_ID
from unrender.errors import LatexError, UnrenderError
from unrender.evaluation.cases import load_cases
from unrender.latex.normalise import normal_form
from unrender.latex.tokens import MAX_TOKENS, to_tokens
from unrender.pipeline.recognizer import BEAM, Recognizer
from unrender.preprocess.ink import CELL_PX, Ink, prepare
from unrender.preprocess.ops import Pixels
from unrender.reader import load_recognizer
from unrender.render.raster import as_in_paper, render
from unrender.runtime.backend import Backend

SIZES = (100, 200, 500, 1000, 2000, 5000)  # cells
_STACKS = (1, 1, 1, 1, 1, 1, 2, 2, 3, 4, 5, 7, 10, 12, 14, 16)  # rows


class Formula(NamedTuple):
    pixels: Pixels
    ink: Ink
    tokens: list[str]

    @property
    def cells(self) -> int:
        return self.ink.size // CELL_PX**2


def candidates(labels: Sequence[str], backends: Sequence[Backend], count: int) -> list[Formula]:
    """Typeset stacks of formulas, `count` times in each height, from those that every model can write."""
    known = set.intersection(*(set(backend.grammar.vocabulary) for backend in backends))
    rng, usable = random.Random(0), [label for label in labels if known.issuperset(_tokens(label) or [""])]
    stacks = [r"\\ {}".join(rng.choices(usable, k=rows)) for rows in _STACKS * count]
    sources = [rf"\begin{{gathered}}{stack}\end{{gathered}}" if r"\\" in stack else stack for stack in stacks]
    found = []
    for tokens, drawn in zip(map(_tokens, sources), render(sources), strict=True):
        if 0 < len(tokens) < MAX_TOKENS and known.issuperset(tokens) and drawn is not None and drawn.size:
            found.append(Formula(pixels := as_in_paper(drawn), prepare(pixels, 255)[0], tokens))
    return found


def _tokens(source: str) -> list[str]:
    try:
        return to_tokens(normal_form(source))
    except LatexError:
        return []


def reading(recognizer: Recognizer, formulas: Sequence[Formula]) -> str:
    """Time reading from the pixels on, for each token written, over the formulas that get an answer."""
    timed = []
    for formula in formulas:
        with contextlib.suppress(UnrenderError):
            began = time.perf_counter()
            tokens = recognizer.read(formula.pixels).answer.tokens
            timed.append((time.perf_counter() - began, len(tokens) + 1))
    seconds, written = map(sum, zip((0, 0), *timed, strict=True))
    return f"{1000 * seconds / written:.2f} | {written / len(timed):.0f} | {len(timed)}" if timed else " | | 0"


def following(backend: Backend, formulas: Sequence[Formula]) -> str:
    """Time the encoder and the decoder's steps for each token of the label, with a beam of one."""
    encoding, stepping, steps = 0.0, 0.0, 0
    for formula in formulas:
        ids = [*map(backend.grammar.vocabulary.index, formula.tokens), END_ID]
        openers = backend.grammar.openers(ids) or [END_ID] * len(ids)
        began = time.perf_counter()
        encoded = backend.encode(formula.ink)
        state, middle = encoded.state, time.perf_counter()
        for last, opener in zip([END_ID, *ids], openers, strict=False):
            state = backend.step(encoded, state, [last], [opener]).state
        encoding, stepping, steps = encoding + middle - began, stepping + time.perf_counter() - middle, steps + len(ids)
    return f"{1000 * encoding / steps:.2f} + {1000 * stepping / steps:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    parser.add_argument("models", type=Path, nargs="+", help="model folders")
    parser.add_argument("--count", type=int, default=20, help="formulas of each size")
    arguments = parser.parse_args()
    recognizers = {model: load_recognizer(model, BEAM) for model in arguments.models}
    labels = [case.label for case in load_cases(arguments.labels, None, None, 2000, "single")]
    pool = candidates(labels, [recognizer.backend for recognizer in recognizers.values()], 2 * arguments.count)
    for recognizer in recognizers.values():
        reading(recognizer, pool[:1])  # the first call sets the sessions up
    print("| cells | tokens | model | ms a token, reading | tokens written | answered | following: encoder + decoder |")
    print("|---" * 7 + "|")
    for size in SIZES:
        formulas = sorted(pool, key=lambda formula: abs(math.log(formula.cells / size)))[: arguments.count]
        means = f"{fmean(f.cells for f in formulas):,.0f} | {fmean(len(f.tokens) + 1 for f in formulas):.0f}"
        for model, recognizer in recognizers.items():
            times = reading(recognizer, formulas), following(recognizer.backend, formulas)
            print(f"| {means} | {model} | {' | '.join(times)} |", flush=True)


if __name__ == "__main__":
    main()
