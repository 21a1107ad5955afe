"""Typeset training pages, and read back what each glyph and rule on them is."""

import ctypes
import random
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from unrender.document.ink.pieces import Kind
from unrender.errors import UnrenderError
from unrender.render.tex import run_pdflatex
from unrender.synthesis.pages.manuscript import random_page
from unrender.synthesis.pages.marks import Marker
from unrender.synthesis.pages.passages import Passages
from unrender.synthesis.pages.styles import random_fonts

PACKAGES = "texlive-fonts-extra texlive-latex-extra latex-cjk-chinese-arphic-gbsn00lp latex-cjk-chinese-arphic-gkai00mp"
MARK = np.dtype(
    [("kind", "i8"), ("traits", "i8"), ("line", "i8"), ("formula", "i8"), ("baseline", "f4"), ("size", "f4")]
)
_MAP_EM = 22  # pixels
_SECONDS = 60
_START = r"""\makeatletter
\def\IfItFits{\ifdim\wd0<\linewidth\expandafter\@firstofone\else\expandafter\@gobble\fi}\makeatother
\begin{document}\expandafter\let\expandafter\shipout\csname tex_shipout:D\endcsname
\def\Ship#1#2{\pdfpagewidth\dimexpr\wd1+#1*2\relax\pdfpageheight\dimexpr\ht1+\dp1+#2*2\relax
  \shipout\vbox{\kern#2\hbox{\kern#1\box1}}\immediate\write16{^^J@@shipped \the\currentgrouplevel}}
"""
_HARMLESS = ("Undefined control sequence", "LaTeX Error: Unicode", "Double s", "LaTeX Error: Too many math alphabets")


class Sheet(NamedTuple):
    """A labelled page. Lengths are in points, from its top left."""

    page: pdfium.PdfPage
    marks: NDArray[np.void]  # of type MARK: one for each thing drawn, after a first for the paper. -1 is none
    owners: NDArray[np.uint16]  # which of the marks lies at each place
    scale: float  # of `owners`, in pixels to the point
    em: float
    is_old: bool


def typeset_sheets(rng: random.Random, passages: Passages, count: int) -> Iterator[Sheet]:
    """Typeset pages in one set of fonts, and yield those that came out well. Each is valid until the next."""
    fonts = random_fonts(rng, bool(passages.chinese))
    files = {f"p{number}.tex": random_page(rng, passages, fonts) for number in range(count)}
    job = fonts.preamble + _START + "".join(rf"\input{{{name}}}" for name in files) + r"\end{document}"
    log, data = run_pdflatex(files | {"job.tex": job}, "pdf", _SECONDS)
    if missing := re.search(r"File `\S+' not found", log):
        raise UnrenderError(f"pdflatex cannot start ({missing[0]}); on Debian or Ubuntu: apt-get install {PACKAGES}")
    if not data:
        return
    with pdfium.PdfDocument(data) as pdf:
        for number, (report, level) in enumerate(re.findall(r"(.*?)@@shipped (\d+)", log, re.DOTALL)):
            if level != "0":
                return
            if all(error.startswith(_HARMLESS) for error in re.findall(r"^! (.*)", report, re.MULTILINE)):
                page = pdf[number]
                if sheet := read_sheet(page, fonts.is_old):
                    yield sheet
                page.close()


def read_sheet(page: pdfium.PdfPage, is_old: bool = False) -> Sheet | None:
    """Read the labels off a page that `marks` has coloured, and turn it grey. None if it has no text."""
    things = things_on(page)
    drawn = [_describe(thing, page.get_height()) for thing in things]
    marks = _marks(drawn)
    if not (sizes := marks["size"][marks["size"] > 0]).size:
        return None
    em = float(np.median(sizes))
    owners, scale = owners_on(page, things, [thing.what < len(Kind) for thing in drawn], em)
    for thing, (what, _, shade, *_) in zip(things, drawn, strict=True):
        raw.FPDFPageObj_SetIsActive(thing, what < len(Kind) or what == Marker.BACKDROP)
        _paint(thing, shade, shade, shade)
    return Sheet(page, marks, owners, scale, em, is_old)


def things_on(page: pdfium.PdfPage) -> list[raw.FPDF_PAGEOBJECT]:
    return [raw.FPDFPage_GetObject(page, index) for index in range(raw.FPDFPage_CountObjects(page))]


def owners_on(
    page: pdfium.PdfPage, things: Sequence[raw.FPDF_PAGEOBJECT], is_ink: Iterable[bool], em: float
) -> tuple[NDArray[np.uint16], float]:
    """Paint each thing with its number, and draw those that are ink. Give also the scale of that."""
    for number, (thing, is_shown) in enumerate(zip(things, is_ink, strict=True), 1):
        raw.FPDFPageObj_SetIsActive(thing, bool(is_shown))
        _paint(thing, number >> 8, number & 255, 0)
    colours = page.render(scale := _MAP_EM / em, no_smoothtext=True, no_smoothpath=True, rev_byteorder=True).to_numpy()
    return (colours[..., 0].astype(np.uint16) << 8 | colours[..., 1]) * (colours[..., 2] == 0), scale


class _Drawn(NamedTuple):
    what: int  # a kind or a marker
    traits: int
    shade: int
    y: float
    size: float  # 0 for what is neither text nor a marker


def _describe(thing: raw.FPDF_PAGEOBJECT, height: float) -> _Drawn:
    form = raw.FPDFPageObj_GetType(thing)
    if form == raw.FPDF_PAGEOBJ_IMAGE:
        return _Drawn(Marker.BACKDROP, 0, 0, 0, 0)
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    raw.FPDFPageObj_GetFillColor(thing, red, green, blue, alpha)
    matrix, size = raw.FS_MATRIX(), ctypes.c_float()
    raw.FPDFPageObj_GetMatrix(thing, matrix)
    if form == raw.FPDF_PAGEOBJ_TEXT:
        raw.FPDFTextObj_GetFontSize(thing, size)
    elif red.value in (Marker.FORMULA, Marker.ROW, Marker.END):
        raw.FPDFPathSegment_GetPoint(raw.FPDFPath_GetPathSegment(thing, 1), size, ctypes.c_float())
    return _Drawn(red.value, green.value, blue.value, height - matrix.f, size.value * (abs(matrix.b) < 0.5))


def _paint(thing: raw.FPDF_PAGEOBJECT, red: int, green: int, blue: int) -> None:
    raw.FPDFPageObj_SetFillColor(thing, red, green, blue, 255)
    raw.FPDFPageObj_SetStrokeColor(thing, red, green, blue, 255)
    for index in range(raw.FPDFFormObj_CountObjects(thing)):
        _paint(raw.FPDFFormObj_GetObject(thing, index), red, green, blue)


def _marks(drawn: list[_Drawn]) -> NDArray[np.void]:
    """Follow the order in which TeX drew, in which a line ends where the baseline of prose or of a marker moves."""
    marks = np.array([(Kind.SPECK, 0, -1, -1, 0, 0)] * (len(drawn) + 1), MARK)
    lines: list[tuple[float, float]] = []  # the baseline and the size of each
    formula = start = 0
    for number, (what, traits, _, y, size) in enumerate(drawn, 1):
        is_maths = what in (Kind.INLINE, Kind.DISPLAY)
        is_anchor = size > 0 and not is_maths and what not in (Kind.FIGURE, Kind.SPECK)
        if is_anchor and (not lines or abs(y - lines[-1][0]) > 0.55 * max(size, lines[-1][1])):
            lines.append((y, size))
            for part in range(start, number) if what == Marker.END and len(lines) > 1 else ():
                if abs(drawn[part - 1].y - y) < abs(drawn[part - 1].y - lines[-2][0]):
                    marks["line"][part] = len(lines) - 1
        elif is_anchor and size > lines[-1][1]:  # it began with a raised mark
            lines[-1] = (y, size)
        if what == Marker.FORMULA:
            formula, start = formula + 1, number
        marks[number] = (
            what,
            traits,
            len(lines) - 1 if is_anchor or is_maths else -1,
            formula if is_maths else -1,
            0,
            0,
        )
    marks["baseline"], marks["size"] = np.array([*lines, (0, 0)])[marks["line"]].T
    return marks
