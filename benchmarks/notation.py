"""Same on new formulas of each kind of notation, in fonts that training leaves out.

The formulas come from training's templates, filled from a data set's test formulas. Every other one is set by TeX in
Kepler, where that can; the rest are composed. A formula of the kind `rare-symbol` has one rare sign.
"""

import argparse
import contextlib
import random
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from PIL import Image

from unrender import Reader
from unrender.data import dataset
from unrender.data.formula import Formula
from unrender.errors import LatexError
from unrender.latex.packages import packages_of
from unrender.latex.printer import to_latex
from unrender.latex.tokens import from_tokens
from unrender.metrics.same import same_forms
from unrender.preprocess.ops import Pixels
from unrender.render.raster import rasterise, small_pages
from unrender.render.tex import typeset
from unrender.synthesis.compose.drawing import compose
from unrender.synthesis.formulas.notation import KINDS, with_notation

EACH, CHINESE = 30, 200
_DPI = (110, 220)


def _composed(kind: str, hosts: Sequence[Formula], rng: random.Random) -> Iterator[tuple[str, Pixels]]:
    font = "composed-held-out-sans" if kind == "typed-sans" else "composed-held-out"
    while True:
        formula = with_notation(rng.choice(hosts), "chain" if kind == "rare-symbol" else kind, rng)
        with contextlib.suppress(LatexError):
            formula, drawing = compose(formula, font, rng)
            if drawing.dpi >= _DPI[0] and (kind != "chinese" or "CJKutf8" in packages_of(formula.source)):
                yield to_latex(from_tokens(formula.tokens.split())), drawing.pixels


def pictures(kind: str, hosts: Sequence[Formula]) -> list[tuple[str, Pixels]]:
    rng = random.Random(f"benchmark {kind}")
    cases = list(islice(_composed(kind, hosts, rng), CHINESE if kind == "chinese" else EACH))
    if kind not in ("chinese", "cyrillic", "typed-sans"):
        for index, page in small_pages(typeset([latex for latex, _ in cases[::2]], font="kepler")):
            cases[2 * index] = cases[2 * index][0], rasterise(page, rng.uniform(*_DPI))
    return cases


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a data set")
    parser.add_argument("--model", type=Path)
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=list(KINDS))
    parser.add_argument(
        "--misses", type=Path, help="a folder for the pictures that were misread, which are also listed"
    )
    arguments = parser.parse_args()
    reader, hosts = Reader(arguments.model, threads=1), dataset.load_shards([arguments.data], "test")
    cases = [(kind, *case) for kind in arguments.kinds for case in pictures(kind, hosts)]
    answers = [result.latex or "" for result in reader.read_many(pixels for _, _, pixels in cases)]
    forms = same_forms([latex for _, latex, _ in cases] + answers)
    verdicts: dict[str, list[bool]] = {kind: [] for kind in arguments.kinds}
    for index, (kind, latex, pixels) in enumerate(cases):
        verdicts[kind].append(forms[index] is not None and forms[index] == forms[len(cases) + index])
        if arguments.misses and not verdicts[kind][-1]:
            arguments.misses.mkdir(parents=True, exist_ok=True)
            Image.fromarray(pixels).save(arguments.misses / (name := f"{kind}-{len(verdicts[kind])}.png"))
            print(name, latex, answers[index], sep="\t")
    print("| kind | formulas | Same |\n|---|---|---|")
    for kind, own in verdicts.items():
        print(f"| {kind} | {len(own)} | {100 * sum(own) / len(own):.0f} |")


if __name__ == "__main__":
    main()
