"""Read a picture, and show for each token where the model looked."""

import argparse
from pathlib import Path

from unrender.cli.common import add_reader_options, add_selection_options
from unrender.errors import UnrenderError
from unrender.explain.attention import replay
from unrender.explain.draw import attention_html, attention_png
from unrender.inputs.selection import Selection
from unrender.reader import load_recognizer
from unrender.util.files import write_atomically


def _output(text: str) -> Path:
    if Path(text).suffix.lower() not in (".png", ".html"):
        raise argparse.ArgumentTypeError("must end in .png or .html")
    return Path(text)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("image", type=Path, metavar="IMAGE")
    parser.add_argument("-o", "--output", required=True, type=_output, metavar="OUT", help="a .png or .html file")
    add_selection_options(parser)
    add_reader_options(parser)


def run(arguments: argparse.Namespace) -> int:
    recognizer = load_recognizer(arguments.model, arguments.beam)
    try:
        reading = recognizer.read(arguments.image, Selection(arguments.page, arguments.region))
    except UnrenderError as error:
        raise UnrenderError(f"{arguments.image}: {error}") from error
    if arguments.output.exists() and arguments.output.samefile(arguments.image):
        raise UnrenderError(f"{arguments.output} is the picture itself; choose another name")
    backend, ink = recognizer.author_of(reading).backend, reading.scaled.ink
    latex, seen = reading.answer.latex, replay(backend, backend.encode(ink), reading.answer.tokens)
    is_png = arguments.output.suffix.lower() == ".png"
    write_atomically(arguments.output, attention_png(ink, seen) if is_png else attention_html(ink, seen, latex))
    print(latex)
    return 0
