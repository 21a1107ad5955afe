"""How the diagrams of held-out papers are read, as their authors wrote them, in a font that training leaves out."""

import argparse
import random
from collections import Counter
from pathlib import Path

from PIL import Image

from unrender import Reader, Result
from unrender.data import dataset
from unrender.latex.diagrams import OTHER_DIAGRAM
from unrender.latex.printer import to_latex
from unrender.latex.symbols import OTHER_ARROW
from unrender.latex.tokens import from_tokens
from unrender.metrics.same import same_forms
from unrender.pipeline.confidence import LOW
from unrender.render.raster import rasterise, small_pages
from unrender.render.tex import typeset

_DPI = (110, 220)
OUTCOMES = ("Same", "refused as a diagram", "another error, or wrong with a warning", "wrong without a warning")


def outcome(result: Result, is_same: bool) -> str:
    if is_same or result.error == OTHER_DIAGRAM:
        return OUTCOMES[not is_same]
    return OUTCOMES[2 + (not result.error and (result.confidence or 0) >= LOW)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a data set of unrender.training.diagrams")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--model", type=Path)
    parser.add_argument("--misses", type=Path, help="a folder for the pictures that were misread, which are listed")
    arguments = parser.parse_args()
    rng, formulas = random.Random(0), dataset.load(arguments.data, arguments.split)
    pages = small_pages(typeset([formula.source for formula in formulas], font="kepler", patience=60))
    cases = [(formulas[index].tokens.split(), rasterise(page, rng.uniform(*_DPI))) for index, page in pages]
    labels = ["" if OTHER_ARROW in tokens else to_latex(from_tokens(tokens)) for tokens, _ in cases]
    results = list(Reader(arguments.model, threads=1).read_many(pixels for _, pixels in cases))
    forms = same_forms(labels + [result.latex or "" for result in results])
    counts = {"that `CD` can write": Counter[str](), "others": Counter[str]()}
    for index, (label, result) in enumerate(zip(labels, results, strict=True)):
        found = outcome(result, bool(label and forms[index] and forms[index] == forms[len(labels) + index]))
        counts["that `CD` can write" if label else "others"][found] += 1
        if arguments.misses and found != OUTCOMES[not label]:
            arguments.misses.mkdir(parents=True, exist_ok=True)
            Image.fromarray(cases[index][1]).save(arguments.misses / f"{index}.png")
            print(f"{index}.png", label, result.latex or result.error, result.confidence, sep="\t")
    print(f"| diagrams | number | {' | '.join(OUTCOMES)} |\n" + "|---" * (2 + len(OUTCOMES)) + "|")
    for name, own in counts.items():
        print(f"| {name} | {own.total()} |", " | ".join(f"{100 * own[key] / own.total():.1f}" for key in OUTCOMES), "|")


if __name__ == "__main__":
    main()
