"""Score a model, or anyone's predictions, against labels: Match, Match-ws, BLEU, Exact and Same."""

import argparse
import json
import sys
from pathlib import Path

from unrender.cli.common import add_reader_options, add_workers_option, up_to
from unrender.errors import UnrenderError
from unrender.reader import load_recognizer
from unrender.util.files import write_atomically


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "labels",
        type=Path,
        metavar="LABELS",
        help="a formula a line, NAME<tab>FORMULA[<tab>KIND] in a .tsv, or an InkML folder",
    )
    add("--predictions", type=Path, metavar="FILE", help="score these, in the labels' form or from unrender --json")
    add("--pictures", type=Path, metavar="DIR", help="holds each NAME (default: typeset the labels as the paper does)")
    add("--screenshots", action="store_true", help="draw the labels in mixed fonts, sizes and themes")
    add("--lines", choices=("single", "multi"), help="score only the labels of one line, or only those of several")
    add("--verify", action="store_true", help="read as unrender --verify does")
    add("--report", type=Path, metavar="FILE.html", help="write a page that shows each miss beside its picture")
    add("--sample", type=up_to(10**9), metavar="N", help="score a fixed random sample of N labels")
    add("--json", action="store_true", help="print the scores as JSON")
    add_reader_options(parser)
    add_workers_option(parser, "one for each core")
    parser.set_defaults(refuse=parser.error)


def run(arguments: argparse.Namespace) -> int:
    from unrender.evaluation.cases import load_cases
    from unrender.evaluation.report import html_report, summary_lines
    from unrender.evaluation.scores import ReaderOptions, score, with_same
    from unrender.evaluation.summary import summarise

    if arguments.screenshots and (arguments.pictures or arguments.predictions):
        arguments.refuse("--screenshots draws its own pictures, for a model to read")
    cases = load_cases(arguments.labels, arguments.predictions, arguments.pictures, arguments.sample, arguments.lines)
    options = None
    if not arguments.predictions:
        load_recognizer(arguments.model, arguments.beam)  # a bad model is refused before the work begins
        threads = arguments.threads or 1
        options = ReaderOptions(arguments.model, arguments.beam, threads, arguments.verify, arguments.screenshots)
    outcomes = score(cases, options, arguments.workers)
    try:
        outcomes = with_same(outcomes)
    except (UnrenderError, ModuleNotFoundError) as error:
        print(f"unrender: Same is left out: {error}", file=sys.stderr)
    summary = summarise(outcomes)
    print(json.dumps(summary) if arguments.json else "\n".join(summary_lines(summary)))
    if arguments.report:
        write_atomically(arguments.report, html_report(arguments.labels.name, summary, outcomes))
    return 0
