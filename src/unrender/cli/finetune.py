"""Teach a model your own pictures, and write a folder for --model."""

import argparse
from pathlib import Path

from unrender.cli.common import add_workers_option, complain, minutes
from unrender.errors import UnrenderError
from unrender.reader import load_recognizer
from unrender.runtime.manifest import SHIPPED
from unrender.util.files import check_writable, printable

_MINUTES = 10


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("pictures", type=Path, metavar="PICTURES", help="a folder of pictures, each of one formula")
    add("labels", type=Path, metavar="LABELS", help="CSV, TSV or JSON Lines, with each picture's name and its LaTeX")
    add("-o", "--output", required=True, type=Path, metavar="DIR", help="the model folder to write")
    add("--model", type=Path, default=SHIPPED, metavar="DIR", help="start from this model, not from the shipped one")
    add("--minutes", type=minutes, default=_MINUTES, metavar="M", help=f"train at most so long (default: {_MINUTES})")
    add_workers_option(parser, "one for each GPU, or else for each core, up to 8")


def run(arguments: argparse.Namespace) -> int:
    from unrender.data.label_table import Fault, read_table
    from unrender.training.finetune import Pair, finetune, prepare_pairs

    output: Path = arguments.output.resolve()
    if output.exists() and not (output.is_dir() and not any(output.iterdir())):
        raise UnrenderError(f"{arguments.output} already exists; choose another name, or delete it")
    check_writable(output.with_name(f"{output.name}.model.json"))
    load_recognizer(arguments.model)  # a bad model is refused before the work begins
    rows, faults = read_table(arguments.labels, arguments.pictures)
    found = list(prepare_pairs(rows, arguments.model, arguments.workers))
    for line, cause in sorted(faults + [fault for fault in found if isinstance(fault, Fault)]):
        complain(f"{arguments.labels}, line {line}: {cause}")
    pairs = [pair for pair in found if isinstance(pair, Pair)]
    finetune(pairs, arguments.model, output, arguments.minutes, arguments.workers, lambda text: print(printable(text)))
    print(f"Read with it: unrender IMAGE --model {printable(str(arguments.output))}")
    return 0
