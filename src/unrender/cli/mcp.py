"""Let an assistant read formulas, pages and tables in one folder, by the Model Context Protocol on stdin and stdout."""

import argparse
from pathlib import Path

from unrender.cli.common import add_reader_options
from unrender.reader import load_recognizer
from unrender.util.thread_map import usable_cores


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="the only one that is read, with those below it")
    add_reader_options(parser)


def run(arguments: argparse.Namespace) -> int:
    from unrender.mcp_server.folder import Folder
    from unrender.mcp_server.tools import create_server

    folder = Folder(arguments.folder.expanduser())  # no shell stands between an assistant's settings and us
    create_server(folder, load_recognizer(arguments.model, arguments.beam), arguments.threads or usable_cores()).run()
    return 0
