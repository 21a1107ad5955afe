"""Make the corpus's pages from their sources: `python tests/documents/build.py NAME...`, or all without a name.

`sources/NAME.tex`, `.fodt` or `.html` becomes `pages/NAME.pdf`. The pictures are named in `SCREENSHOTS` and `WORN`.
"""

import argparse
import os
import shutil
import subprocess
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import numpy as np
import pypdfium2
from PIL import Image, ImageFilter
from playwright.sync_api import Page, sync_playwright

from unrender.render.browser import chromium

SOURCES, PAGES = (Path(__file__).resolve().parent / name for name in ("sources", "pages"))
DPI = 170
Scheme = Literal["light", "dark"]
Wear = Callable[[Image.Image, np.random.Generator], Image.Image]


def scanned(page: Image.Image, rng: np.random.Generator) -> Image.Image:
    """Askew, dusty and in black and white, with the shadow of the leaf's edge."""
    askew = page.rotate(1.8, Image.Resampling.BICUBIC, fillcolor=255).filter(ImageFilter.GaussianBlur(0.4))
    grey = np.asarray(askew) + rng.normal(0, 10, (page.height, page.width))
    grey[rng.random(grey.shape) < 1e-4] = 0
    grey[:, 6:12] = 0
    return Image.fromarray(grey > 170)


def photographed(page: Image.Image, rng: np.random.Generator) -> Image.Image:
    """On yellowish paper, a little askew and out of focus, in light that fades towards one corner."""
    soft = page.rotate(-1.2, Image.Resampling.BICUBIC, fillcolor=255).filter(ImageFilter.GaussianBlur(0.6))
    down, across = np.mgrid[: page.height, : page.width]
    light = 0.95 - 0.35 * (across / page.width) ** 2 - 0.15 * down / page.height
    grey = (30 + np.asarray(soft) * 0.88) * light + rng.normal(0, 3, light.shape)
    return Image.fromarray((grey[..., None] * (1, 0.96, 0.86)).clip(0, 255).astype(np.uint8))


def curved(page: Image.Image, rng: np.random.Generator) -> Image.Image:
    """A photograph of a page whose lines sink into the binding on its left."""
    drops = 0.04 * page.height * np.linspace(1, 0, page.width) ** 3
    rows = np.arange(page.height)
    columns = [np.interp(rows - drop, rows, column) for drop, column in zip(drops, np.asarray(page).T, strict=True)]
    return photographed(Image.fromarray(np.stack(columns, axis=1).astype(np.uint8)), rng)


def shrunk(page: Image.Image, rng: np.random.Generator) -> Image.Image:
    """A small, sharpened scan of grey paper, whose ink has spread."""
    heavy = page.filter(ImageFilter.GaussianBlur(0.7)).point(lambda grey: 40 + max(grey - 110, 0) * 1.15)
    grey = np.asarray(heavy.resize((page.width * 3 // 5, page.height * 3 // 5), Image.Resampling.LANCZOS))
    grainy = Image.fromarray((grey + rng.normal(0, 4, grey.shape)).clip(0, 255).astype(np.uint8))
    return grainy.filter(ImageFilter.UnsharpMask(1, 80, 0))


def turned(degrees: int) -> Wear:
    return lambda page, _: page.rotate(degrees, expand=True)


WORN: dict[str, tuple[str, Wear]] = {  # each is made from the first page of a PDF in `pages`
    "columns-scan.png": ("columns", scanned),
    "exam-scan.png": ("exam", scanned),
    "theorem-photo.jpg": ("theorem", photographed),
    "initial-curved.jpg": ("initial", curved),
    "office-formulas-upside-down.png": ("office-formulas", turned(180)),
    "tables-scan.png": ("tables", scanned),
    "lists-sideways.png": ("lists", turned(270)),
    "tight-lines-scan.jpg": ("tight-lines", shrunk),
    "chinese-photo.jpg": ("chinese", photographed),
}
SCREENSHOTS: dict[str, tuple[str, Scheme]] = {
    "web-answer.png": ("web-answer", "light"),
    "web-katex-dark.png": ("web-katex", "dark"),
}
ONLY_ON_SCREEN = {"web-answer"}


@contextmanager
def _shown(source: Path, scheme: Scheme = "light") -> Iterator[Page]:
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium()) as browser:
        page = browser.new_page(
            viewport={"width": 480, "height": 100}, device_scale_factor=1.5, color_scheme=scheme, offline=True
        )
        page.goto(source.as_uri())
        page.evaluate("document.fonts.ready")
        yield page


def _typeset(source: Path, target: Path) -> None:
    if source.suffix == ".html":
        with _shown(source) as page:
            page.pdf(path=target, prefer_css_page_size=True, print_background=True)
        return
    with tempfile.TemporaryDirectory() as folder:
        if source.suffix == ".tex":
            latex = ["pdflatex", "-no-shell-escape", "-halt-on-error", "-interaction=nonstopmode", str(source)]
            commands = [latex, latex]  # the second run fills in the references
        else:
            profile = f"-env:UserInstallation={Path(folder, 'profile').as_uri()}"
            commands = [["soffice", profile, "--headless", "--convert-to", "pdf", str(source)]]
        environment = {**os.environ, "TEXINPUTS": f"{SOURCES}{os.pathsep}"}
        for command in commands:
            run = subprocess.run(command, cwd=folder, env=environment, capture_output=True, timeout=120)
            if run.returncode:
                raise SystemExit(f"{source.name} failed:\n{(run.stdout + run.stderr).decode(errors='replace')[-1500:]}")
        shutil.copyfile(Path(folder, target.name), target)


def _printed() -> dict[str, Path]:
    sources = (path for path in sorted(SOURCES.iterdir()) if path.suffix in (".tex", ".fodt", ".html"))
    return {f"{path.stem}.pdf": path for path in sources if path.stem not in ONLY_ON_SCREEN}


def build(file: str) -> None:
    if file in WORN:
        name, wear = WORN[file]
        page = pypdfium2.PdfDocument(PAGES / f"{name}.pdf")[0].render(DPI / 72).to_pil().convert("L")
        wear(page, np.random.default_rng(zlib.crc32(file.encode()))).save(PAGES / file, optimize=True, quality=60)
    elif file in SCREENSHOTS:
        name, scheme = SCREENSHOTS[file]
        with _shown(SOURCES / f"{name}.html", scheme) as shown:
            shown.screenshot(path=PAGES / file, full_page=True)
    else:
        _typeset(_printed()[file], PAGES / file)


def main() -> None:
    files = {Path(file).stem: file for file in (*_printed(), *SCREENSHOTS, *WORN)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="a page's name, without its suffix")
    names = parser.parse_args().names
    if unknown := set(names) - set(files):
        parser.error(f"there is no source for {', '.join(sorted(unknown))}")
    for name, file in files.items():
        if name in names or not names:
            build(file)
            print(PAGES / file)


if __name__ == "__main__":
    main()
