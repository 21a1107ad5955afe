"""Score tables on the reports of the ICDAR 2013 table competition, by that competition's measure.

Each filled cell is paired with its nearest filled neighbours to the right and beneath. A pair is right if the truth has
one with the same letters and digits, in either case. Every page is read, so what is wrongly taken for a table counts
too. The reports come with Debian's source of `camelot-py`.
"""

import argparse
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from pathlib import Path
from xml.etree import ElementTree

from document_scores import Tally
from documents import REPORT_HEAD, report, sources_in

from unrender import Reader
from unrender.document.model.blocks import Table
from unrender.inputs.pages import Pages
from unrender.util.thread_map import map_in_order, usable_cores
from unrender.writers.text import TextCell, cells_of

Pairs = Counter[tuple[str, str, str]]  # the direction, and the texts of two cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+", help="each has NAME.pdf and NAME-str.xml")
    parser.add_argument("--threads", type=int, default=usable_cores())
    parser.add_argument("--misses", action="store_true", help="list them on stderr")
    arguments = parser.parse_args()
    reader = Reader(threads=1)

    def tallies(pdf: Path) -> list[tuple[Path, Tally]]:
        return [
            (pdf.with_stem(f"{pdf.stem}-{number}"), tally)
            for number, truth in true_pairs(pdf).items()
            for tally in compared(truth, (block.leaf for block in reader.read_document(pdf, number).tables))
        ]

    pdfs = [pdf for folder in arguments.folders for pdf in sources_in(folder)]
    print(REPORT_HEAD)
    found = (tally for of_pdf in map_in_order(tallies, pdfs, arguments.threads) for tally in of_pdf)
    report("ICDAR 2013", found, arguments.misses)


def true_pairs(pdf: Path) -> dict[int, Pairs]:
    """Those of each page."""
    with Pages(pdf) as pages:
        found: dict[int, Pairs] = {number: Counter() for number in pages.numbers}
    for table in ElementTree.parse(pdf.with_name(f"{pdf.stem}-str.xml")).iter("table"):
        for page, regions in groupby(table, lambda region: int(region.attrib["page"])):
            found[page] += pairs_of(_true_cell(region, cell) for region in regions for cell in region.iter("cell"))
    return found


def _true_cell(region: ElementTree.Element, cell: ElementTree.Element) -> TextCell:
    starts = [int(cell.attrib[f"start-{axis}"]) for axis in ("row", "col")]
    spans = [
        int(cell.get(f"end-{axis}", start)) - start + 1 for axis, start in zip(("row", "col"), starts, strict=True)
    ]
    row, column = starts[0] + int(region.get("row-increment", 0)), starts[1] + int(region.get("col-increment", 0))
    return TextCell(row, column, spans[0], spans[1], False, cell.findtext("content", ""))


def compared(truth: Pairs, tables: Iterable[object]) -> Iterator[Tally]:
    given: Pairs = sum((pairs_of(cells_of(table)) for table in tables if isinstance(table, Table)), Counter())
    for figure, whole, other in (("pairs found", truth, given), ("pairs right", given, truth)):
        yield Tally(figure, (whole & other).total(), whole.total(), [" ".join(pair) for pair in whole - other])


def pairs_of(cells: Iterable[TextCell]) -> Pairs:
    tracks: dict[tuple[str, int], list[tuple[int, TextCell]]] = defaultdict(list)
    for cell in (cell for cell in cells if cell.text.strip()):
        for row in range(cell.row, cell.row + cell.row_span):
            tracks["beside", row].append((cell.column, cell))
        for column in range(cell.column, cell.column + cell.column_span):
            tracks["above", column].append((cell.row, cell))
    neighbours = {
        (direction, first, second)
        for (direction, _), track in tracks.items()
        for (_, first), (_, second) in pairwise(sorted(track, key=lambda placed: placed[0]))
    }
    return Counter((direction, _letters(first.text), _letters(second.text)) for direction, first, second in neighbours)


def _letters(text: str) -> str:
    return re.sub(r"\\[a-zA-Z]+|[\W_]", "", unicodedata.normalize("NFKC", text)).casefold()


if __name__ == "__main__":
    main()
