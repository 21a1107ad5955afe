"""Score a model on formulas of one line that other programs than TeX have set, or in fonts of your choice."""

import argparse
import contextlib
import math
import random
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
import typst
from PIL import Image

from unrender.data.formula import Formula
from unrender.errors import LatexError
from unrender.evaluation.cases import Case, load_cases
from unrender.evaluation.scores import ReaderOptions, score, with_same
from unrender.evaluation.summary import summarise
from unrender.formats import convert
from unrender.latex.normalise import normal_form, normalise
from unrender.latex.tokens import to_tokens
from unrender.preprocess.ops import Pixels
from unrender.render import browser, fonts, office
from unrender.render.raster import pages, rasterise
from unrender.render.tex import typeset
from unrender.synthesis.compose.drawing import compose

_EMS = (18, 45)  # pixels
_TYPST_POINTS = 11


def by_typst(formulas: Sequence[str], _font: str, ems: Sequence[float]) -> Iterator[tuple[int, Pixels]]:
    body = "\n#pagebreak()\n".join(f"$ {convert(formula, 'typst')} $" for formula in formulas)
    source = "#set page(width: auto, height: auto, margin: 10pt)\n" + body
    for index, page in enumerate(pdfium.PdfDocument(typst.compile(source.encode(), ignore_system_fonts=True))):
        yield index, rasterise(page, ems[index] * 72 / _TYPST_POINTS)


def by_tex(formulas: Sequence[str], font: str, ems: Sequence[float]) -> Iterator[tuple[int, Pixels]]:
    for index, page in pages(typeset(formulas, font=font)):
        yield index, rasterise(page, ems[index] * 72 / fonts.TEX[font].points)


def by_compositor(formulas: Sequence[str], font: str, _ems: Sequence[float]) -> Iterator[tuple[int, Pixels]]:
    rng = random.Random(0)
    for index, source in enumerate(formulas):
        with contextlib.suppress(LatexError):
            yield index, compose(Formula("", source, " ".join(to_tokens(normal_form(source)))), font, rng)[1].pixels


DRAW = {
    **dict.fromkeys(fonts.COMPOSED, by_compositor),
    **dict.fromkeys(fonts.TEX, by_tex),
    **dict.fromkeys(fonts.OFFICE, office.draw),
    **dict.fromkeys(fonts.BROWSER, browser.draw),
    "typst": by_typst,
}


def drawn(cases: Sequence[Case], font: str, folder: Path) -> Iterator[Case]:
    """Those that the program can set, each with its picture."""
    rng, usable = random.Random(0), []
    for case in cases:
        with contextlib.suppress(LatexError):
            usable.append((case, normalise(case.label)))
    ems = [math.exp(rng.uniform(*map(math.log, _EMS))) for _ in usable]
    for index, pixels in DRAW[font]([formula for _, formula in usable], font, ems):
        Image.fromarray(np.pad(pixels, 12, constant_values=255)).save(path := folder / f"{index}.png")
        yield usable[index][0]._replace(picture=path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    parser.add_argument("--sample", type=int, default=300)
    parser.add_argument("--model", type=Path)
    parser.add_argument(
        "--fonts", nargs="+", choices=DRAW, default=[*fonts.OFFICE, *fonts.TYPED, "typst", "composed-held-out"]
    )
    arguments = parser.parse_args()
    cases = load_cases(arguments.labels, None, None, arguments.sample, "single")
    print("| font | scored | Same | Exact | calibration error |\n|---|---|---|---|---|")
    for font in arguments.fonts:
        with tempfile.TemporaryDirectory() as folder:
            outcomes = score(list(drawn(cases, font, Path(folder))), ReaderOptions(arguments.model, None, 1))
        found = summarise(with_same(outcomes))
        scores = "{scored:,} | {same:.1f} | {exact:.1f} | {calibration_error:.3f}".format(**found)
        print(f"| `{font}` | {scores} |", flush=True)


if __name__ == "__main__":
    main()
