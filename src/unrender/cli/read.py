"""Turn pictures of formulas into LaTeX, one line for each."""

import argparse
import json
import os
import sys
from collections.abc import Iterator
from dataclasses import asdict, replace

from unrender.cli.common import add_reader_options, complain, reader_from
from unrender.images import MAX_BYTES, SUFFIXES
from unrender.reader import Reader, Result


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version  # slow to import

        print("unrender", version("unrender"))
        parser.exit()


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("images", nargs="+", metavar="IMAGE", help="a picture, a folder of them, or - for stdin")
    parser.add_argument("--json", action="store_true", help="JSON Lines: source, latex, confidence, error")
    add_reader_options(parser)
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    parser.epilog = "Other commands, each with its own --help: unrender explain, dataset, train and eval."


def run(arguments: argparse.Namespace) -> int:
    reader, failed = reader_from(arguments), False
    for source in arguments.images:
        for result in _results(reader, source):
            print(json.dumps(asdict(result)) if arguments.json else result.latex or "")
            if result.error:
                complain(f"{result.source}: {result.error}")
                failed = True
    return int(failed)


def _results(reader: Reader, source: str) -> Iterator[Result]:
    if source == "-":
        data = sys.stdin.buffer.read(MAX_BYTES + 1) if sys.stdin else b""
        yield from (replace(result, source="-") for result in reader.read_many([data]))
    elif not os.path.isdir(source):
        yield from reader.read_many([source])
    elif paths := _pictures_in(source):
        yield from reader.read_many(paths)
    else:
        yield Result(source=source, error="the folder holds no pictures")


def _pictures_in(folder: str) -> list[str]:
    """Pictures in a folder and those below it, by name. Hidden files, such as macOS's `._x.png`, are left out."""
    paths: list[str] = []
    # A folder that cannot be listed stays in, so that it gets an error of its own.
    for parent, folders, names in os.walk(folder, onerror=lambda error: paths.append(error.filename)):
        folders[:] = [name for name in folders if not name.startswith(".")]
        visible = (name for name in names if not name.startswith("."))
        paths.extend(os.path.join(parent, name) for name in visible if os.path.splitext(name)[1].lower() in SUFFIXES)
    return sorted(paths)
