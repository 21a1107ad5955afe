"""The time of each stage of reading a PDF's page, beside its floor. Run it on an idle core.

The floor is the part that no change to our Python could save: the time inside ONNX Runtime and, for drawing, one
plain rendering of the page by pdfium.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from unittest.mock import patch

import pypdfium2 as pdfium
from page_speed import sample_of

from unrender import Reader
from unrender.document import read
from unrender.inputs.pdf import Pdf
from unrender.inputs.pdf_worker.drawing import draw, resolution_of
from unrender.runtime.offline import onnxruntime

STAGES = ((Pdf, "load"), (read, "prepare"), (read, "find_layout"), (read, "recognise"), (read, "build_blocks"))


class Stopwatch:
    """Adds up the seconds of each stage, and of the networks within it."""

    def __init__(self) -> None:
        self.spent: dict[str, float] = defaultdict(float)
        self.floors: dict[str, float] = defaultdict(float)
        self._stage = ""

    def timed(self, work: Callable[..., Any], stage: str | None = None) -> Callable[..., Any]:
        """Without a `stage`, the time goes to the floor of the one that is running."""

        def wrapper(*arguments: Any) -> Any:
            self._stage, start = stage or self._stage, time.perf_counter()
            try:
                return work(*arguments)
            finally:
                (self.spent if stage else self.floors)[self._stage] += time.perf_counter() - start

        return wrapper


def stages_of(reader: Reader, pdfs: list[Path]) -> Stopwatch:
    watch, session = Stopwatch(), onnxruntime.InferenceSession
    with ExitStack() as patches:
        patches.enter_context(patch.object(session, "run", watch.timed(session.run)))
        for owner, name in STAGES:
            patches.enter_context(patch.object(owner, name, watch.timed(getattr(owner, name), name)))
        for pdf in pdfs:
            reader.read_document(pdf, "1")
    for pdf in pdfs:
        document, start = pdfium.PdfDocument(pdf), time.perf_counter()
        draw(page := document[0], resolution_of(page, 1), 1)
        watch.floors["load"] += time.perf_counter() - start
    return watch


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+", help="of PDFs, whose first pages are read")
    parser.add_argument("--pages", type=int, default=20, help="the most from each")
    arguments = parser.parse_args()
    reader, names = Reader(threads=1), [name for _, name in STAGES]
    print("| ms a page (floor) | " + " | ".join(f"`{name}`" for name in names) + " | all |")
    print("|---" * (len(names) + 2) + "|")
    for folder in arguments.folders:
        pdfs = sample_of(folder, arguments.pages)
        reader.read_document(pdfs[0], "1")  # which loads the networks
        watch = stages_of(reader, pdfs)
        pairs = [(watch.spent[name], watch.floors[name]) for name in names]
        pairs.append((sum(watch.spent.values()), sum(watch.floors.values())))
        cells = (f"{1000 * spent / len(pdfs):.0f} ({1000 * floor / len(pdfs):.0f})" for spent, floor in pairs)
        print(f"| `{folder.name}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
