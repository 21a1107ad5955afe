"""Show where the model looked for each token of a formula, or what it saw on a page."""

import argparse
import io
from pathlib import Path

from unrender.cli.common import add_reader_options, add_selection_options, complain
from unrender.errors import UnrenderError
from unrender.explain.attention import replay
from unrender.explain.draw import attention_html, attention_png
from unrender.inputs.pages import BadPage, Pages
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
    parser.add_argument(
        "--document", action="store_true", help="draw a page's regions, kinds, reading order and table cells"
    )
    add_selection_options(parser)
    add_reader_options(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.document and (arguments.region or arguments.output.suffix.lower() != ".png"):
        raise UnrenderError("--document draws a whole page, as a .png file")
    if arguments.output.exists() and arguments.image.exists() and arguments.output.samefile(arguments.image):
        raise UnrenderError(f"{arguments.output} is the picture itself; choose another name")
    return _page(arguments) if arguments.document else _formula(arguments)


def _page(arguments: argparse.Namespace) -> int:
    from unrender.document.layout.page import find_layout
    from unrender.document.overlay import overlay
    from unrender.document.prepare.page import prepare

    try:
        with Pages(arguments.image, arguments.page or 1) as pages:
            (page,) = pages
        if isinstance(page, BadPage):
            raise page.error
        prepared = prepare(page)
    except UnrenderError as error:
        raise UnrenderError(f"{arguments.image}: {error}") from error
    overlay(prepared, find_layout(prepared)).save(png := io.BytesIO(), "PNG")
    write_atomically(arguments.output, png.getvalue())
    if pages.count > 1 and not arguments.page:
        complain(f"this is the first of {pages.count:,} pages; choose another with --page")
    return 0


def _formula(arguments: argparse.Namespace) -> int:
    recognizer = load_recognizer(arguments.model, arguments.beam)
    try:
        reading = recognizer.read(arguments.image, Selection(arguments.page, arguments.region))
    except UnrenderError as error:
        raise UnrenderError(f"{arguments.image}: {error}") from error
    backend, ink = reading.author.backend, reading.scaled.ink
    latex, seen = reading.answer.latex, replay(backend, backend.encode(ink), reading.answer.tokens)
    is_png = arguments.output.suffix.lower() == ".png"
    write_atomically(arguments.output, attention_png(ink, seen) if is_png else attention_html(ink, seen, latex))
    print(latex)
    return 0
