"""Score a model on the im2latex release's own pages, beside our rendering of the same formulas."""

import argparse
import contextlib
import tempfile
from pathlib import Path

from table import difference

from unrender.data import im2latex
from unrender.data.build import page_as_in_paper
from unrender.errors import UnrenderError
from unrender.evaluation.cases import Case
from unrender.evaluation.scores import ReaderOptions, score
from unrender.evaluation.summary import summarise


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path, help="the unpacked release, or a sample of it")
    parser.add_argument("--model", type=Path)
    parser.add_argument("--workers", type=int)
    arguments = parser.parse_args()
    reader = ReaderOptions(arguments.model, None, 1)
    with tempfile.TemporaryDirectory(prefix="unrender-") as folder:
        cases = []
        for corpus in im2latex.corpora(arguments.release):
            for name, label, page in corpus.entries:
                with contextlib.suppress(UnrenderError):  # a blank page
                    Path(folder, name).write_bytes(page_as_in_paper(page or Path()))
                    cases.append(Case(name, label, Path(folder, name)))
        theirs = score(cases, reader, arguments.workers)
    ours = score([case._replace(picture=None) for case in cases], reader, arguments.workers)
    print("| | scored | Match | Exact | Δ Match | Δ Exact |\n" + "|---" * 6 + "|")
    for title, outcomes in (("our rendering", ours), ("the release's pages", theirs)):
        scores = "{scored:,} | {match:.2f} | {exact:.2f}".format(**summarise(outcomes))
        gaps = ["" if outcomes is ours else difference(outcomes, ours, measure) for measure in ("match", "exact")]
        print(f"| {title} | {scores} | {' | '.join(gaps)} |")


if __name__ == "__main__":
    main()
