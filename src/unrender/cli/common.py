"""What the commands share."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from unrender.reader import DEFAULT_BEAM, MAX_BEAM, MAX_THREADS, Reader


def complain(message: str) -> None:
    """One line on stderr. Control characters, as a file name may hold, are spelt out."""
    print("unrender:", "".join(c if c.isprintable() else ascii(c)[1:-1] for c in message), file=sys.stderr)


def up_to(most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and 1 <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"must be a whole number from 1 to {most}")
        return int(text)

    return parse


def add_reader_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", type=Path, metavar="DIR", help="a model folder, in place of the shipped model")
    add("--beam", type=up_to(MAX_BEAM), default=DEFAULT_BEAM, metavar="N", help="beam width (default: %(default)s)")
    add("--threads", type=up_to(MAX_THREADS), metavar="N", help="threads for the network (default: 1)")


def add_workers_option(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument("--workers", type=up_to(MAX_THREADS), metavar="N", help=f"processes (default: {default})")


def reader_from(arguments: argparse.Namespace) -> Reader:
    return Reader(arguments.model, beam=arguments.beam, threads=arguments.threads)
