"""What the commands share."""

import argparse
import contextlib
import io
import math
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TextIO

from unrender.errors import UnrenderError
from unrender.inputs.selection import Selection
from unrender.pipeline.recognizer import MAX_BEAM
from unrender.util.files import check_writable, printable
from unrender.util.thread_map import MAX_THREADS


def complain(message: str) -> None:
    """One line on stderr. On a terminal it takes the place of the progress bar, which then moves down."""
    try:
        print("\r\x1b[K" * sys.stderr.isatty() + "unrender:", printable(message), file=sys.stderr)
    except OSError:  # nobody listens, which is no reason to stop reading
        discard(sys.stderr)


def discard(stream: TextIO) -> None:
    """Send a broken stream to the null device, or its final flush would fail too."""
    with contextlib.suppress(io.UnsupportedOperation), open(os.devnull, "w") as null:
        os.dup2(null.fileno(), stream.fileno())


def shows_progress(output: object) -> bool:
    """Whether to draw a bar. Answers that scroll by on the terminal are progress enough."""
    return sys.stderr.isatty() and (bool(output) or not sys.stdout.isatty())


def check_output(arguments: argparse.Namespace, output: Path) -> None:
    check_writable(output)
    if output.exists() and any(os.path.exists(name) and output.samefile(name) for name in arguments.images):
        arguments.refuse(f"{output} is one of the inputs; choose another name")


def tell_of_backup(output: Path, backup: Path | None) -> None:
    if backup:
        complain(f"{output} may have held changes made by hand; they are kept in {backup}")


def up_to(most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and 1 <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"must be a whole number from 1 to {most}")
        return int(text)

    return parse


def minutes(text: str) -> float:
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError("must be a positive number")


def add_reader_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", type=Path, metavar="DIR", help="a model folder, in place of the shipped model")
    add("--beam", type=up_to(MAX_BEAM), metavar="N", help="a beam of N in fp32, in place of the faster default search")
    add("--threads", type=up_to(MAX_THREADS), metavar="N", help="pictures to read at once (default: one for each core)")


def _region(text: str) -> tuple[float, ...] | None:
    try:
        return Selection.checked(None, text).region
    except UnrenderError as error:
        raise argparse.ArgumentTypeError(str(error).removeprefix("region ")) from error


def add_selection_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--page", type=up_to(10**6), metavar="N", help="the page of a PDF or a TIFF, from 1")
    add(
        "--region", type=_region, metavar="L,T,R,B", help="read only this box: pixels, or a PDF's points, from top left"
    )


def _shard(text: str) -> slice:
    part, _, parts = text.partition("/")
    if not (part.isdecimal() and parts.isdecimal() and 1 <= int(part) <= int(parts)):
        raise argparse.ArgumentTypeError("must be K/N, with K from 1 to N")
    return slice(int(part) - 1, None, int(parts))


def add_shard_option(parser: argparse.ArgumentParser, items: str) -> None:
    text = f"take only the Kth of every N {items}, for one of N machines"
    parser.add_argument("--shard", type=_shard, default=slice(None), metavar="K/N", help=text)


def add_workers_option(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument("--workers", type=up_to(MAX_THREADS), metavar="N", help=f"processes (default: {default})")
