"""Fine-tune on pictures in a font that the shipped model reads badly, and score what is gained and what is lost."""

import argparse
import csv
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from unrender.evaluation.cases import Case, load_cases
from unrender.evaluation.scores import ReaderOptions, score_several
from unrender.evaluation.summary import summarise
from unrender.render.fonts import TEX
from unrender.render.raster import render

_PICTURES = 500
_DPIS = (110, 150, 220)


def drawn(cases: Sequence[Case], font: str, folder: Path) -> list[Case]:
    """Some of those that compile, each with its picture."""
    folder.mkdir()
    found = []
    for lot, dpi in enumerate(_DPIS):
        own = cases[lot :: len(_DPIS)]
        for case, pixels in zip(own, render([case.label for case in own], dpi, font), strict=True):
            if pixels is not None and pixels.size:
                Image.fromarray(np.pad(pixels, 12, constant_values=255)).save(path := folder / f"{case.name}.png")
                found.append(case._replace(picture=path))
    return random.Random(0).sample(found, _PICTURES)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formulas", type=Path, help="to learn from")
    parser.add_argument("others", type=Path, help="other formulas, to be scored in the font")
    parser.add_argument("development", type=Path, help="to be scored as the paper draws them")
    parser.add_argument("--font", default="euler", choices=TEX)
    parser.add_argument("--sample", type=int, help="of the development formulas")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        taught, others = (
            drawn(load_cases(path, None, None, _PICTURES + 30, "single"), arguments.font, folder / part)
            for path, part in ((arguments.formulas, "pictures"), (arguments.others, "others"))
        )
        with (folder / "labels.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows((f"{case.name}.png", case.label) for case in taught)
        began = time.monotonic()
        command = [sys.executable, "-m", "unrender", "finetune", "pictures", "labels.csv", "-o", "tuned"]
        subprocess.run(command, cwd=folder, check=True)
        print(f"\nThe command took {(time.monotonic() - began) / 60:.1f} minutes.\n")
        print("| Exact on | scored | before | after | misses removed |\n|---|---|---|---|---|")
        development = load_cases(arguments.development, None, None, arguments.sample)
        readers = [ReaderOptions(model, None, 1) for model in (None, folder / "tuned")]
        for title, cases in ((f"other formulas in {arguments.font}", others), ("the development set", development)):
            before, after = map(summarise, score_several(cases, readers))
            removed = (after["exact"] - before["exact"]) / (100 - before["exact"])
            print(f"| {title} | {before['scored']:,} | {before['exact']:.2f} | {after['exact']:.2f} | {removed:.0%} |")


if __name__ == "__main__":
    main()
