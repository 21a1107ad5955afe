"""Score the reading of documents, with default settings.

Each set is a folder. One with `tests.jsonl` is a part of olmOCR-bench, and is judged by its checks; in any other, a
`NAME.md` beside each picture or PDF holds the truth. Intervals are 95%, from resampling whole pages.

    pip install --group benchmark && pip install --no-deps olmocr==0.4.27
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import pypdfium2
from document_scores import Tally, against_tests, against_truth
from numpy.typing import NDArray
from PIL import Image

from unrender import Reader
from unrender.result import Document
from unrender.runtime import ocr
from unrender.util.thread_map import map_in_order, usable_cores

REPORT_HEAD = "| set | figure | % | 95% interval | count | pages |\n" + "|---" * 6 + "|"
_DPI, _SCAN_DPI, _SKEW = 150, 300, 0.6  # the last in degrees
_LENGTHENED, _LENGTHS = "arxiv_math", (50, 500)
_ALL = "all with tests"
_CATEGORIES = {  # of which olmOCR-bench's overall score is the mean
    (_ALL, "baseline"),
    *((name, "tests passed") for name in ("arxiv_math", "old_scans_math", "tables", "old_scans")),
    *((name, "tests passed") for name in ("headers_footers", "multi_column", "long_tiny_text")),
}
_RESAMPLES = 2000
_MEASURE = """
import resource, subprocess, sys
subprocess.run([sys.executable, "-m", "unrender", *sys.argv[1:]], stderr=subprocess.DEVNULL)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+", help="sets, or folders of sets")
    parser.add_argument("--model", type=Path)
    parser.add_argument("--threads", type=int, default=usable_cores())
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth page")
    parser.add_argument("--no-pictures", action="store_true", help="read no set as pictures too")
    parser.add_argument("--no-scaling", action="store_true", help="do not compare {1} pages with {0}".format(*_LENGTHS))
    parser.add_argument("--misses", action="store_true", help="list them on stderr")
    parser.add_argument("--no-extra", action="store_true", help="read as if the ocr extra were not installed")
    arguments = parser.parse_args()
    if arguments.no_extra:
        vars(ocr).update(is_installed=lambda: False)
    reader = Reader(arguments.model, threads=1)
    sets = [found for folder in arguments.folders for found in sets_in(folder)]
    baselines: list[tuple[Path, Tally]] = []
    scores: dict[tuple[str, str], NDArray[np.float64]] = {}
    ways: dict[str, tuple[Callable[[Path], Path | Image.Image], Sequence[str]]] = {
        "": (Path, ()),
        f", as pictures of {_DPI} dpi": (picture_of, ("arxiv_math", "tables")),
        f", as dithered scans of {_SCAN_DPI} dpi": (scan_of, ("tables",)),
    }
    print(REPORT_HEAD)
    for folder in sets:
        sources = sources_in(folder)[:: arguments.every]
        for way, (saved, names) in ways.items():
            if way and (arguments.no_pictures or folder.name not in names):
                continue
            title, pictures = folder.name + way, map(saved, sources)
            documents = list(map_in_order(reader.read_document, pictures, arguments.threads))
            tallies = list(judged(folder, sources, documents))
            scores |= report(title, (found for found in tallies if found[1].figure != "baseline"), arguments.misses)
            baselines += [found for found in tallies if found[1].figure == "baseline" and not way]
    scores |= report(_ALL, iter(baselines), arguments.misses)
    if scores.keys() >= _CATEGORIES:
        print(f"| the eight categories | mean | {_shown(np.mean([scores[key] for key in _CATEGORIES], 0))} | | |")
    for folder in sets:
        if folder.name == _LENGTHENED and not arguments.no_scaling:
            _compare_lengths(sources_in(folder), arguments.model, arguments.threads)


def sets_in(folder: Path) -> list[Path]:
    return [found for found in (folder, *sorted(folder.iterdir())) if sources_in(found)]


def sources_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*") if path.suffix in (".pdf", ".png", ".jpg"))


def picture_of(pdf: Path) -> Image.Image:
    return pypdfium2.PdfDocument(pdf)[0].render(scale=_DPI / 72).to_pil().copy()


def scan_of(pdf: Path) -> Image.Image:
    """A little askew and in black and white, with shades as dots, as an office's scanner has it."""
    grey = pypdfium2.PdfDocument(pdf)[0].render(scale=_SCAN_DPI / 72, grayscale=True).to_pil().convert("L")
    tilted = grey.rotate(_SKEW, Image.Resampling.BILINEAR, fillcolor=255)
    return tilted.point(np.interp(range(256), (50, 235), (0, 255)).round().tolist()).convert("1")


def judged(folder: Path, sources: Sequence[Path], documents: Sequence[Document]) -> Iterator[tuple[Path, Tally]]:
    if not (folder / "tests.jsonl").exists():
        for source, document in zip(sources, documents, strict=True):
            truth = source.with_suffix(".md").read_text(encoding="utf-8")
            yield from ((source, tally) for tally in against_truth(truth, document.markdown, document.formulas))
        return
    tests = defaultdict(list)
    for line in (folder / "tests.jsonl").read_text(encoding="utf-8").splitlines():
        tests[Path(json.loads(line)["pdf"]).name].append(line)
    for source, document in zip(sources, documents, strict=True):
        yield from ((source, tally) for tally in against_tests(tests[source.name], document.markdown))


def report(
    title: str, tallies: Iterator[tuple[Path, Tally]], lists_misses: bool
) -> dict[tuple[str, str], NDArray[np.float64]]:
    """Print a set's rows. Return each figure's percentage, followed by that of each resampling."""
    figures, scores = defaultdict(list), {}
    for source, tally in tallies:
        figures[tally.figure].append((tally.passed, tally.of))
        for miss in tally.misses if lists_misses else ():
            print(source.stem, tally.figure, " ".join(miss.split()), sep="\t", file=sys.stderr)
    for figure, counts in figures.items():
        passed, of = np.sum(counts, 0)
        if of:
            samples = np.random.default_rng(list(title.encode())).choice(counts, (_RESAMPLES, len(counts))).sum(1)
            score = scores[title, figure] = 100 * np.append(passed / of, samples[:, 0] / np.maximum(samples[:, 1], 1))
            print(f"| {title} | {figure} | {_shown(score)} | {passed:,} of {of:,} | {len(counts)} |", flush=True)
    return scores


def _shown(score: NDArray[np.float64]) -> str:
    return "{:.1f} | {:.1f}–{:.1f}".format(score[0], *np.percentile(score[1:], (2.5, 97.5)))


def _compare_lengths(pdfs: Sequence[Path], model: Path | None, threads: int) -> None:
    """Run the command on a short document, and on a long one that repeats its pages."""
    print("\n| pages | seconds | processor seconds | peak MB |\n" + "|---" * 4 + "|")
    pages, measures = [pypdfium2.PdfDocument(pdf) for pdf in pdfs[: _LENGTHS[0]]], []
    with tempfile.TemporaryDirectory(prefix="unrender-") as folder:
        for length in _LENGTHS:
            book, path = pypdfium2.PdfDocument.new(), Path(folder, f"{length}.pdf")
            for page in islice(cycle(pages), length):
                book.import_pages(page, [0])
            book.save(path)
            options = ["--threads", str(threads), *(["--model", str(model)] if model else [])]
            measures.append(measured(["--document", str(path), "-o", str(path.with_suffix(".md")), *options]))
            print("| {} | {:.1f} | {:.1f} | {:.0f} |".format(length, *measures[-1]), flush=True)
    print("| ratio | {:.2f} | {:.2f} | {:.2f} |".format(*np.divide(measures[1], measures[0])))


def measured(arguments: Sequence[str]) -> tuple[float, float, float]:
    """The seconds, processor seconds and peak memory of a command, whose parent is small: a child inherits its peak."""
    started = time.monotonic()
    usage = subprocess.run([sys.executable, "-c", _MEASURE, *arguments], check=True, stdout=subprocess.PIPE)
    seconds, kilobytes = map(float, usage.stdout.split())
    return time.monotonic() - started, seconds, kilobytes / 1024


if __name__ == "__main__":
    main()
