"""The processor time and the memory that hard pages cost with --document, against an ordinary scanned page."""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from documents import measured, picture_of
from PIL import Image, ImageDraw, ImageFont

from unrender.render.raster import render

_LETTER = (1700, 2200)  # pixels at 200 dpi
_FRAMES = 5


def _tiled(tile: Image.Image, size: tuple[int, int] = _LETTER) -> Image.Image:
    return Image.fromarray(np.tile(np.asarray(tile), (size[1] // tile.height, size[0] // tile.width)))


def _written(text: str, size: tuple[int, int], em: int = 20) -> Image.Image:
    tile = Image.new("L", size, 255)
    ImageDraw.Draw(tile).text((4, 4), text, 0, ImageFont.load_default(em))
    return tile


def hard_pages(ordinary: Image.Image) -> Iterator[tuple[str, list[Image.Image]]]:
    dot, cell, rng = Image.new("L", (8, 8), 255), _written("12", (40, 30), 16), np.random.default_rng(0)
    dot.paste(0, (0, 0, 3, 3))
    ImageDraw.Draw(cell).line((0, cell.height, 0, 0, cell.width, 0), 0)
    (formula,) = render([r"\frac{x_i^2}{\alpha+1}"], 120)
    assert formula is not None
    yield "an ordinary page", [ordinary]
    yield "58,000 dots", [_tiled(dot)]
    yield "noise", [Image.fromarray(rng.integers(0, 256, _LETTER[::-1], np.uint8))]
    yield "50,000 letters of prose", [_tiled(_written("some words in small type, " * 14, (3000, 26)), (3000, 4500))]
    yield "4,000 letters, each alone", [_tiled(_written("k", (60, 60)), (3400, 4200))]
    yield "900 formulas", [_tiled(Image.fromarray(np.pad(formula, 14, constant_values=255)))]
    yield "a table of 3,000 cells", [_tiled(cell).crop((0, 0, 1641, 2161))]
    yield "a screenshot of 25 megapixels", [_tiled(ordinary, (ordinary.width, 25_000_000 // ordinary.width))]
    yield f"{_FRAMES} blank frames of 49 megapixels", [Image.new("RGB", (7000, 7000), "white")] * _FRAMES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ordinary", type=Path, help="a PDF whose first page is full of prose and maths")
    parser.add_argument("--only", default="", help="of the hard pages, those whose names hold this")
    arguments, usual = parser.parse_args(), 0.0
    print("| `--document`, on one thread | processor time for a page, against the first | peak MB |\n|---|---|---|")
    with tempfile.TemporaryDirectory(prefix="unrender-") as folder:
        path = Path(folder, "page.tif")
        for name, (first, *rest) in hard_pages(picture_of(arguments.ordinary).convert("L")):
            if usual and arguments.only not in name:
                continue
            first.save(path, save_all=True, append_images=rest, compression="tiff_adobe_deflate")
            _, seconds, megabytes = measured(["--document", str(path), "-o", f"{folder}/page.md", "--threads", "1"])
            cost = f"{seconds / (1 + len(rest)) / usual:.1f}" if usual else f"{seconds:.1f} s"
            print(f"| {name} | {cost} | {megabytes:.0f} |", flush=True)
            usual = usual or seconds


if __name__ == "__main__":
    main()
