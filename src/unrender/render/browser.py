"""Draw formulas as a web page shows them, in Chromium. The page is local, and loads nothing from elsewhere."""

import base64
import io
import os
import shutil
import subprocess
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import TypeVar

import numpy as np
from PIL import Image
from playwright.sync_api import Browser, Page, sync_playwright

from unrender.errors import LatexError, UnrenderError
from unrender.formats import convert
from unrender.preprocess.ops import Pixels
from unrender.render import fonts

_T = TypeVar("_T")
_KATEX = Path(__file__).parent.parent / "server" / "static" / "katex"
_thread = ThreadPoolExecutor(1)  # Playwright leaves an event loop running in the thread that uses it
_SHEET = 2400  # pixels on each side of one screenshot
_HEAD = '<!doctype html><link rel="stylesheet" href="katex.min.css"><script src="katex.min.js"></script>'
_PAGE = f"""<style>
body {{ margin: 0; width: {_SHEET}px; display: flex; flex-wrap: wrap; align-items: flex-start }}
div {{ padding: .7em .9em; flex: none; white-space: nowrap }}
.katex-display {{ margin: 0 }} .katex {{ font-size: 1em }} math {{ font-family: inherit }} mtd {{ padding: .3ex .4em }}
mover[accent=true] > :last-child {{ translate: 0 -.08em }}
.typed :is(mi, mn, mtext, mo[stretchy=false]) {{ font-family: var(--typed); text-transform: none }}
</style><body>"""
# Fills the sheet from the first of `items`, and returns a box for each that it took, unless that one failed.
_FILL = """async ([items, font, typed, side]) => {
  document.body.replaceChildren();
  document.body.className = typed ? "typed" : "";
  document.body.style.setProperty("--typed", `"${typed}", ${font}`);
  const blocks = [];
  for (const [text, size, shift] of items) {
    const block = document.body.appendChild(document.createElement("div"));
    block.style.cssText = `font: ${size}px ${font}; margin-left: ${shift}px`;
    try {
      if (font != "katex") block.innerHTML = text;
      else katex.render(text, block, {displayMode: true, output: "html", strict: false});
    } catch { block.replaceChildren(); }
    blocks.push(block);
    if (blocks.length % 16 == 0 && document.body.offsetHeight > side) break;
  }
  document.body.offsetHeight;
  await document.fonts.ready;
  // Most fonts give Chromium no wide form of these marks, which Word does stretch.
  const pen = document.createElement("canvas").getContext("2d");
  const inkWidth = mark => {
    pen.font = `${getComputedStyle(mark).fontSize} ${font}`;
    const ink = pen.measureText(mark.textContent);
    return ink.actualBoundingBoxLeft + ink.actualBoundingBoxRight;
  };
  [...document.querySelectorAll(":is(mover, munder) > mo[stretchy=true]:last-child")]
    .filter(mark => ["¯", "_", "~"].includes(mark.textContent))
    .map(mark => [mark, mark.previousElementSibling.getBoundingClientRect().width / inkWidth(mark)])
    .forEach(([mark, ratio]) => { if (ratio > 1) mark.style.transform = `scaleX(${ratio})`; });
  const boxes = blocks.map(block => block.getBoundingClientRect());
  const full = boxes.findIndex(box => box.bottom > side);
  return boxes.slice(0, full < 0 ? undefined : Math.max(full, 1)).map((box, i) =>
    blocks[i].firstChild && box.right <= side && box.bottom <= side && [box.top, box.bottom, box.left, box.right]);
}"""
_ADD_FONT = """async ([name, data]) => {
  document.fonts.add(await new FontFace(name, `url(data:font/otf;base64,${data})`).load());
}"""
_MATHML = """formulas => formulas.map(formula => {
  try { return katex.renderToString(formula, {displayMode: true, output: "mathml", strict: false}); }
  catch { return null; }
})"""


def chromium() -> str:
    """Find Chromium's program, by `CHROMIUM` or on the path."""
    found = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    if path := os.environ.get("CHROMIUM") or next(filter(None, found), None):
        return path
    raise UnrenderError("Chromium is not installed; on Debian: apt-get install chromium")


def draw(formulas: Sequence[str], font: str, ems: Sequence[float]) -> Iterator[tuple[int, Pixels]]:
    """Draw each formula that can be drawn, and yield it with its index. `ems` are their font sizes, in pixels."""
    yield from _thread.submit(list, _drawn(formulas, font, ems)).result()


def katex_mathml(formulas: Sequence[str]) -> list[str | None]:
    """Convert each formula to MathML with KaTeX; None where KaTeX refuses it."""
    return _thread.submit(lambda: _page().evaluate(_MATHML, list(formulas))).result()


def on_page(html: str, work: Callable[[Page], _T]) -> _T:
    """Do some work on a page that has KaTeX and that HTML. The page stays open for the next call."""
    return _thread.submit(lambda: work(_page(html))).result()


def _drawn(formulas: Sequence[str], font: str, ems: Sequence[float]) -> Iterator[tuple[int, Pixels]]:
    page = _page_with(font)
    items = [
        [_markup(formula, font), em, index % 7 / 7]
        for index, (formula, em) in enumerate(zip(formulas, ems, strict=True))
    ]
    order = sorted(range(len(items)), key=lambda index: ems[index])  # so that a row's formulas are about as tall
    while order:
        boxes = page.evaluate(_FILL, [[items[index] for index in order[:400]], font, fonts.TYPED.get(font), _SHEET])
        if any(boxes):
            height = round(max(box[1] for box in boxes if box))
            shot = page.screenshot(clip={"x": 0, "y": 0, "width": _SHEET, "height": height})
            sheet = np.asarray(Image.open(io.BytesIO(shot)).convert("L"))
        for index, box in zip(order, boxes, strict=False):
            if box:
                top, bottom, left, right = map(round, box)
                pixels = sheet[top:bottom, left:right]
                if min(pixels[[0, -1]].min(), pixels[:, [0, -1]].min()) == 255:  # or it reaches out of its box
                    yield index, pixels
        del order[: len(boxes)]


def _markup(formula: str, font: str) -> str:
    try:
        return formula if font == "katex" else convert(formula, "mathml")
    except LatexError:
        return ""


@cache
def _browser() -> Browser:
    program = chromium()
    return sync_playwright().start().chromium.launch(executable_path=program, args=["--disable-gpu"])


@cache
def _page(html: str = _PAGE) -> Page:
    page = _browser().new_page(viewport={"width": _SHEET, "height": _SHEET}, offline=True)
    page.goto((_KATEX / "LICENSE").as_uri())  # for the folder from which the page may load
    page.set_content(_HEAD + html)
    return page


@cache
def _page_with(font: str) -> Page:
    if (typed := fonts.TYPED.get(font)) and not subprocess.run(["fc-list", typed], capture_output=True).stdout:
        raise UnrenderError(f"{typed} is not installed; on Debian or Ubuntu: apt-get install {fonts.TYPED_PACKAGES}")
    if name := fonts.BROWSER[font]:
        path = subprocess.run(["kpsewhich", name], capture_output=True, text=True).stdout.strip()
        if not path:
            raise UnrenderError(f"{name} is not installed; on Debian or Ubuntu: apt-get install {fonts.MORE_FONTS}")
        _page().evaluate(_ADD_FONT, [font, base64.b64encode(Path(path).read_bytes()).decode()])
    return _page()
