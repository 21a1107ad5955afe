"""Read a picture, and show for each token where the model looked."""

import argparse
from pathlib import Path

from unrender.cli.common import add_reader_options
from unrender.errors import UnrenderError
from unrender.explain import looks
from unrender.files import write_atomically
from unrender.images import open_grey
from unrender.latex.printer import to_latex
from unrender.latex.tokens import from_tokens
from unrender.model import SHIPPED, Model
from unrender.scale import encode_at_best_scale
from unrender.search import beam_search
from unrender.sheets import html_sheet, png_sheet


def _output(text: str) -> Path:
    if Path(text).suffix.lower() not in (".png", ".html"):
        raise argparse.ArgumentTypeError("must end in .png or .html")
    return Path(text)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("image", type=Path, metavar="IMAGE")
    parser.add_argument("-o", "--output", required=True, type=_output, metavar="OUT", help="a .png or .html file")
    add_reader_options(parser)


def run(arguments: argparse.Namespace) -> int:
    model = Model(arguments.model or SHIPPED, arguments.threads or 1)
    try:
        encoded = encode_at_best_scale(model, open_grey(arguments.image))
        tokens, _ = beam_search(model, encoded, arguments.beam)
    except UnrenderError as error:
        raise UnrenderError(f"{arguments.image}: {error}") from error
    if arguments.output.exists() and arguments.output.samefile(arguments.image):
        raise UnrenderError(f"{arguments.output} is the picture itself; choose another name")
    latex, seen = to_latex(from_tokens(tokens)), looks(model, encoded, tokens)
    is_png = arguments.output.suffix.lower() == ".png"
    write_atomically(arguments.output, png_sheet(encoded.ink, seen) if is_png else html_sheet(encoded.ink, seen, latex))
    print(latex)
    return 0
