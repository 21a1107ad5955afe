"""Start-up, memory, and how the time grows with the formula and with the picture."""

import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from environments import ROOT, copies, measure
from PIL import Image, ImageOps

from unrender import Reader
from unrender.latex.normalise import normal_form
from unrender.latex.tokens import to_tokens
from unrender.render.raster import render

_ROW = r"f_{N}(x,y)=\frac{a+Nb}{c^{2}-N}+\sum_{k=1}^{n}\alpha_{k}x^{k}-\sqrt{y+N}+g(z)-h(t)"
_BARE = "import numpy, onnxruntime, PIL.Image"


def _picture(formula: str, dpi: float = 110) -> Image.Image:
    (pixels,) = render([formula], dpi)
    assert pixels is not None
    return ImageOps.expand(Image.fromarray(pixels), 8, 255)


def _screenshot(formula: Image.Image, megapixels: float, path: Path) -> Path:
    width = round((megapixels * 1e6 * 16 / 9) ** 0.5)
    screen = Image.new("RGB", (width, width * 9 // 16), "white")
    screen.paste(formula, ((screen.width - formula.width) // 2, (screen.height - formula.height) // 2))
    screen.save(path)
    return path


def _ratio(reader: Reader, large: Path, small: Path) -> str:
    def seconds(path: Path) -> float:
        began = time.perf_counter()
        reader.read(path)
        return time.perf_counter() - began

    slow, quick = map(median, zip(*((seconds(large), seconds(small)) for _ in range(15)), strict=True))
    return f"{slow / quick:.1f} times the time ({1000 * slow:.1f} ms, {1000 * quick:.1f} ms)"


def report(python: Path, folder: Path) -> None:
    command, reader = python.with_name("unrender"), Reader(threads=1)
    one = min((folder / "pictures").iterdir())
    runs = [(measure(command, one).seconds, measure(python, "-c", _BARE).seconds) for _ in range(15)]
    whole, bare = map(median, zip(*runs, strict=True))
    found = {"a whole process, against the bare imports": f"{whole / bare:.2f} times ({whole:.2f} s, {bare:.2f} s)"}

    rows = [_ROW.replace("N", str(number)) for number in range(10)]
    block = r"\begin{aligned}" + r"\\".join(row.replace("=", "&=", 1) for row in rows) + r"\end{aligned}"
    paths = [folder / "block.png", folder / "row.png"]
    for formula, path in zip((block, rows[1]), paths, strict=True):
        _picture(formula).save(path)
    long, short = (len(to_tokens(normal_form(reader.read(path).latex or ""))) for path in paths)
    found[f"{long} tokens written in ten rows, against {short} in one"] = _ratio(reader, *paths)

    small = _screenshot(_picture(rows[1]), 0.2, folder / "small.png")
    margins = _screenshot(_picture(rows[1]), 2, folder / "margins.png")
    zoomed = _screenshot(_picture(rows[1], 110 * 10**0.5), 2, folder / "zoomed.png")
    found["2 megapixels against 0.2, with wider margins"] = _ratio(reader, margins, small)
    found["2 megapixels against 0.2, with larger type"] = _ratio(reader, zoomed, small)

    full = _screenshot(_picture(block, 170), 2, folder / "full.png")
    peak = max(measure(command, path).megabytes for path in (margins, zoomed, full))
    found["peak memory for 2 megapixels, the most of three"] = f"{peak:.0f} MB"
    few, many = (measure(command, copies(folder / "pictures", n, folder / str(n))).megabytes for n in (1000, 10_000))
    found["peak memory for 10,000 pictures, against 1,000"] = f"{many / few - 1:+.0%} ({many:.0f} MB, {few:.0f} MB)"

    subprocess.run([sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", folder, ROOT], check=True)
    found["the wheel"] = f"{next(folder.glob('*.whl')).stat().st_size / 1e6:.1f} MB"
    print("| | measured |\n|---|---|")
    for name, value in found.items():
        print(f"| {name} | {value} |")
