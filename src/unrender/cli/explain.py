"""Read a picture, and show for each token where the model looked."""

import argparse
from pathlib import Path

from unrender.cli.common import add_place_options, add_reader_options
from unrender.engine import Engine
from unrender.errors import UnrenderError
from unrender.explain import looks
from unrender.files import write_atomically
from unrender.place import Place
from unrender.sheets import html_sheet, png_sheet


def _output(text: str) -> Path:
    if Path(text).suffix.lower() not in (".png", ".html"):
        raise argparse.ArgumentTypeError("must end in .png or .html")
    return Path(text)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("image", type=Path, metavar="IMAGE")
    parser.add_argument("-o", "--output", required=True, type=_output, metavar="OUT", help="a .png or .html file")
    add_place_options(parser)
    add_reader_options(parser)


def run(arguments: argparse.Namespace) -> int:
    engine = Engine(arguments.model, arguments.beam)
    try:
        reading = engine.read(arguments.image, Place(arguments.page, arguments.region))
    except UnrenderError as error:
        raise UnrenderError(f"{arguments.image}: {error}") from error
    if arguments.output.exists() and arguments.output.samefile(arguments.image):
        raise UnrenderError(f"{arguments.output} is the picture itself; choose another name")
    answer, encoded = reading.answer, reading.view.encoded
    latex, seen = answer.latex, looks(engine.model, encoded, answer.tokens)
    is_png = arguments.output.suffix.lower() == ".png"
    write_atomically(arguments.output, png_sheet(encoded.ink, seen) if is_png else html_sheet(encoded.ink, seen, latex))
    print(latex)
    return 0
