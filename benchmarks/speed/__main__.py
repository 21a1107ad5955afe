"""Time unrender beside other readers on the same pictures, show where its time goes, and check how it scales."""

import argparse
import tempfile
from pathlib import Path

import peers
import scaling
import stages
from environments import ROOT, python_for
from PIL import Image

from unrender.evaluation.cases import Case, load_cases
from unrender.render.raster import as_in_paper, render

PARTS = ("peers", "stages", "scaling")


def with_pictures(cases: list[Case], folder: Path) -> list[Case]:
    """Those whose label draws something, typeset as in the paper."""
    folder.mkdir()
    kept: list[Case] = []
    for case, pixels in zip(cases, render([case.label for case in cases]), strict=True):
        if pixels is not None and pixels.size:
            kept.append(case._replace(picture=folder / f"{len(kept):05}.png"))
            Image.fromarray(as_in_paper(pixels)).save(folder / f"{len(kept) - 1:05}.png")
    return kept


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path, help="a list of formulas")
    parser.add_argument("--pictures", type=int, default=200, help="for unrender and pix2tex")
    parser.add_argument("--slow-pictures", type=int, default=24, help="the first so many, for latex-ocr-junia")
    parser.add_argument("--real", type=Path, help="a folder of pictures with labels.tsv, for unrender alone")
    parser.add_argument("--only", choices=PARTS)
    parser.add_argument("--environments", type=Path, default=ROOT / ".venv-benchmark")
    arguments = parser.parse_args()
    parts = [arguments.only] if arguments.only else PARTS
    python = python_for("unrender", arguments.environments)
    with tempfile.TemporaryDirectory(prefix="unrender-") as name:
        folder = Path(name)
        cases = with_pictures(load_cases(arguments.labels, None, None, arguments.pictures), folder / "pictures")
        if "peers" in parts:
            real = load_cases(arguments.real / "labels.tsv", None, arguments.real, None) if arguments.real else []
            peers.report(cases, arguments.slow_pictures, real, arguments.environments, python, folder)
        if "stages" in parts:
            stages.report([case.picture for case in cases if case.picture])
        if "scaling" in parts:
            scaling.report(python, folder)


if __name__ == "__main__":
    main()
