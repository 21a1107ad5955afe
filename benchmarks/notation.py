"""Same on new formulas of each kind of notation, in fonts that training leaves out.

The formulas come from training's templates, filled from a data set's test formulas. Every other one is set by TeX in
Kepler, where that can; the rest are composed. A formula of the kind `rare-symbol` has one rare sign, and a
`ruled-matrix` must also have its rules in the right places, which Same does not see.
"""

import argparse
import contextlib
import random
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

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
_RULES = re.compile(r"(?<=\\begin\{array\})\{[lcr|]+\}|\\hline|\\\\")


class Kind(NamedTuple):
    template: str
    font: str = "composed-held-out"
    habits: Mapping[str, object] = {}  # of the compositor; TeX has none, and so sets no such kind
    is_for_tex: bool = True


BY_NAME = {name: Kind(name) for name in KINDS} | {
    "chinese": Kind("chinese", is_for_tex=False),
    "cyrillic": Kind("cyrillic", is_for_tex=False),
    "typed-sans": Kind("typed-sans", "composed-held-out-sans", is_for_tex=False),
    "rare-symbol": Kind("chain"),
    "piece-fraction": Kind("piece-fraction", habits={"piece_fractions": True}),
    "typewritten": Kind("typewritten", "composed-held-out-typewriter", {"l_for_one": True, "overstrikes": True}),
    "starred": Kind("starred", habits={"text_asterisk": True}),
    "stacked": Kind("stacked", habits={"row_gap": -0.05}),
    "blotted": Kind("eq", habits={"blots": 1.0, "sign_widening": 1.5, "is_worn": True}),
    "heavy-scripts": Kind("vee", habits={"script_weight": 3, "is_worn": True}),
}


def _composed(kind: Kind, hosts: Sequence[Formula], rng: random.Random) -> Iterator[tuple[str, Pixels]]:
    while True:
        with contextlib.suppress(LatexError):
            formula = with_notation(rng.choice(hosts), kind.template, rng)
            formula, drawing = compose(formula, kind.font, rng, **kind.habits)
            if drawing.dpi >= _DPI[0] and (kind.template != "chinese" or "CJKutf8" in packages_of(formula.source)):
                yield to_latex(from_tokens(formula.tokens.split())), drawing.pixels


def pictures(name: str, hosts: Sequence[Formula]) -> list[tuple[str, Pixels]]:
    rng, kind = random.Random(f"benchmark {name}"), BY_NAME[name]
    cases = list(islice(_composed(kind, hosts, rng), CHINESE if name == "chinese" else EACH))
    if kind.is_for_tex and not kind.habits:
        for index, page in small_pages(typeset([latex for latex, _ in cases[::2]], font="kepler")):
            cases[2 * index] = cases[2 * index][0], rasterise(page, rng.uniform(*_DPI))
    return cases


def rules(latex: str) -> list[str]:
    """List each array's columns, its line breaks and its level rules."""
    return [re.sub("[lr](?=[lcr|]*})", "c", found) for found in _RULES.findall(latex)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a data set")
    parser.add_argument("--model", type=Path)
    parser.add_argument("--kinds", nargs="+", choices=BY_NAME, default=list(BY_NAME))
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
        is_same = forms[index] is not None and forms[index] == forms[len(cases) + index]
        verdicts[kind].append(is_same and (kind != "ruled-matrix" or rules(latex) == rules(answers[index])))
        if arguments.misses and not verdicts[kind][-1]:
            arguments.misses.mkdir(parents=True, exist_ok=True)
            Image.fromarray(pixels).save(arguments.misses / (name := f"{kind}-{len(verdicts[kind])}.png"))
            print(name, latex, answers[index], sep="\t")
    print("| kind | formulas | Same |\n|---|---|---|")
    for kind, own in verdicts.items():
        print(f"| {kind} | {len(own)} | {100 * sum(own) / len(own):.0f} |")


if __name__ == "__main__":
    main()
