"""Cut labelled formulas from scanned pages, as reading a document does, and make a data set of them."""

import argparse
import io
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from unrender.data import dataset
from unrender.data.formula import Formula, dedup_key
from unrender.data.formula_lists import read_lines
from unrender.document.prepare.page import prepare
from unrender.errors import LatexError, UnrenderError
from unrender.inputs.page import Page
from unrender.inputs.pages import BadPage, Pages
from unrender.latex.normalise import normal_form
from unrender.latex.tokens import to_tokens
from unrender.preprocess.gaps import narrow_gaps
from unrender.util.files import write_atomically

SCANS = "scans"  # the corpus
_SLACK = 0.1  # ems by which a piece of ink may reach out of its formula's box
_MARGIN = 0.3  # ems


class Label(NamedTuple):
    file: str
    page: int
    box: tuple[float, ...]  # as for `--region`
    latex: str
    tokens: str


def read_scan_labels(table: Path) -> Iterator[Label]:
    """Read lines of a file's name, a page, `LEFT,TOP,RIGHT,BOTTOM` and LaTeX, between tabs. `#` begins a comment."""
    for number, line in enumerate(read_lines(table), 1):
        if line.strip() and not line.startswith("#"):
            try:
                file, page, box, latex = line.split("\t")
                left, top, right, bottom = map(float, box.split(","))
                yield Label(file, int(page), (left, top, right, bottom), latex, " ".join(to_tokens(normal_form(latex))))
            except (ValueError, LatexError) as error:
                raise UnrenderError(f"{table}, line {number}: {error}") from error


def write_scans(labels: Sequence[Label], documents: Path, held_out: Sequence[Formula], folder: Path) -> int:
    """Write a data set with a picture of each formula that is not held out, and return their number."""
    unwanted, formulas = {dedup_key(formula.tokens) for formula in held_out}, list[Formula]()
    wanted = sorted(label for label in labels if dedup_key(label.tokens) not in unwanted)
    for (file, number), group in groupby(wanted, lambda label: (label.file, label.page)):
        for label, png in _pictures(_page(documents / file, number), list(group)):
            write_atomically(folder / (name := f"pictures/{len(formulas)}.png"), png)
            formulas.append(Formula(SCANS, label.latex, label.tokens, name))
    dataset.save(folder, {"train": formulas, "dev": [], "test": []}, [])
    return len(formulas)


def _page(document: Path, number: int) -> Page:
    try:
        with Pages(document, [number]) as pages:
            if isinstance(page := pages.load(number), BadPage):
                raise page.error
            return page
    except UnrenderError as error:
        raise UnrenderError(f"{document}: {error}") from error


def _pictures(page: Page, labels: Sequence[Label]) -> Iterator[tuple[Label, bytes]]:
    """Yield the ink that lies wholly in each box, as a PNG whose resolution tells the size of the type."""
    prepared = prepare(page)
    view, found = prepared.view, prepared.labelled
    boxes = np.reshape([view.region(tuple(box)) for box in found.ink.boxes.tolist()], (-1, 4))
    slack, dpi = _SLACK * found.em / page.scale, found.em * 72.27 / 12
    for label in labels:
        pieces = np.flatnonzero(((boxes - label.box) * (1, 1, -1, -1) > -slack).all(1))
        if not len(pieces):
            raise UnrenderError(f"page {label.page} of {label.file} has no ink where {label.latex} should be")
        pixels, png = narrow_gaps(found.ink.cut_out(pieces, round(_MARGIN * found.em)), found.em), io.BytesIO()
        Image.fromarray(pixels).save(png, "PNG", dpi=(dpi, dpi))
        yield label, png.getvalue()


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m unrender.training.scans", description=__doc__)
    parser.add_argument("labels", type=Path, help="a table such as recipes/scans.tsv")
    parser.add_argument("documents", type=Path, help="the folder of the files that it names")
    parser.add_argument("--data", type=Path, required=True, help="a data set, whose held-out formulas are left out")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR", help="the folder to write")
    arguments = parser.parse_args(argv)
    try:
        labels = list(read_scan_labels(arguments.labels))
        held_out = dataset.load(arguments.data, "dev") + dataset.load(arguments.data, "test")
        count = write_scans(labels, arguments.documents, held_out, arguments.output)
    except (UnrenderError, OSError) as error:
        parser.exit(1, f"{error}\n")
    print(f"{count:,} formulas; {len(labels) - count:,} more are left out as development or test formulas")


if __name__ == "__main__":
    main()
