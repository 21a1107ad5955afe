"""Draw formulas as LibreOffice shows them, in its documents and slides and in Word's files."""

import contextlib
import io
import shutil
import subprocess
import tempfile
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from html import escape
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium

from unrender.errors import LatexError, UnrenderError
from unrender.latex.normalise import normal_form
from unrender.preprocess.ops import Pixels, bounds
from unrender.render import fonts
from unrender.render.raster import rasterise
from unrender.render.starmath import StarMathWriter

_POINTS = 12
_FULL = 0.85  # of the page's width or height; a formula that takes more may have been squeezed to fit
_MARK_OF_AN_ERROR = "¿"
_OASIS = "urn:oasis:names:tc:opendocument:xmlns"
_PREFIXES = {"office": "office", "style": "style", "text": "text", "table": "table", "draw": "drawing"}
NAMESPACES = {f"xmlns:{prefix}": f"{_OASIS}:{name}:1.0" for prefix, name in _PREFIXES.items()}
NAMESPACES |= {"xmlns:fo": f"{_OASIS}:xsl-fo-compatible:1.0", "xmlns:xlink": "http://www.w3.org/1999/xlink"}
_NAMES = " ".join(f'{attribute}="{address}"' for attribute, address in NAMESPACES.items())
_TYPE = "application/vnd.oasis.opendocument"
_STYLES = f"""<office:document-styles {_NAMES}><office:styles>
<style:style style:name="alone" style:family="paragraph"><style:paragraph-properties fo:break-before="page"/>
</style:style></office:styles><office:automatic-styles><style:page-layout style:name="wide">
<style:page-layout-properties fo:page-width="10in" fo:page-height="3in" fo:margin="0.1in"/></style:page-layout>
</office:automatic-styles><office:master-styles><style:master-page style:name="Standard" style:page-layout-name="wide"/>
</office:master-styles></office:document-styles>"""
_CONTENT = f"""<office:document-content {_NAMES}><office:automatic-styles>
<style:style style:name="fitted" style:family="graphic" style:parent-style-name="Formula">
<style:graphic-properties draw:ole-draw-aspect="1"/></style:style></office:automatic-styles>
<office:body><office:text>%s</office:text></office:body></office:document-content>"""
_PAGE = """<text:p text:style-name="alone"><draw:frame draw:style-name="fitted" text:anchor-type="as-char">
<draw:object xlink:href="%d/"/></draw:frame></text:p>"""
_FORMULA = """<math xmlns="http://www.w3.org/1998/Math/MathML" display="block"><semantics><mi>x</mi>
<annotation encoding="StarMath 5.0">%s</annotation></semantics></math>"""
_MANIFEST = f"""<manifest:manifest xmlns:manifest="{_OASIS}:manifest:1.0">%s</manifest:manifest>"""
_ENTRY = f"""<manifest:file-entry manifest:full-path="%s/" manifest:media-type="{_TYPE}.%s"/>"""


def draw(formulas: Sequence[str], font: str, ems: Sequence[float]) -> Iterator[tuple[int, Pixels]]:
    """Draw each formula that can be drawn, and yield it with its index. `ems` are their font sizes, in pixels."""
    written = {}
    for index, formula in enumerate(formulas):
        with contextlib.suppress(LatexError):
            written[index] = (
                f"{fonts.OFFICE[font]} {StarMathWriter(from_word=index % 2 == 1).row(normal_form(formula))}"
            )
    if not written:
        return
    with pdfium.PdfDocument(as_pdf(_document(written), "odt")) as pdf:
        for index, page in zip(written, pdf, strict=True):
            if _MARK_OF_AN_ERROR not in page.get_textpage().get_text_bounded():
                pixels = rasterise(page, ems[index] * 72 / _POINTS)
                inked = pixels[bounds(pixels < 255)]
                if inked.size and max(np.divide(inked.shape, pixels.shape)) < _FULL:
                    yield index, inked.copy()


def _document(formulas: Mapping[int, str]) -> bytes:
    """An OpenDocument text with a page for each."""
    entries = _ENTRY % ("", "text") + "".join(_ENTRY % (number, "formula") for number in formulas)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", f"{_TYPE}.text")
        archive.writestr("META-INF/manifest.xml", _MANIFEST % entries)
        archive.writestr("styles.xml", _STYLES)
        archive.writestr("content.xml", _CONTENT % "".join(_PAGE % number for number in formulas))
        for number, text in formulas.items():
            archive.writestr(f"{number}/content.xml", _FORMULA % escape(text))
    return file.getvalue()


@cache
def _profile() -> tempfile.TemporaryDirectory[str]:
    """Make a LibreOffice profile for this process. It is slow to set up, and two processes cannot share one."""
    return tempfile.TemporaryDirectory(prefix="unrender-")


def as_pdf(document: bytes, suffix: str) -> bytes:
    if not shutil.which("soffice"):
        raise UnrenderError(
            f"LibreOffice is not installed; on Debian or Ubuntu: apt-get install {fonts.OFFICE_PACKAGES}"
        )
    profile = f"-env:UserInstallation={Path(_profile().name).as_uri()}"
    with tempfile.TemporaryDirectory(prefix="unrender-") as folder:
        Path(folder, f"job.{suffix}").write_bytes(document)
        command = ["soffice", profile, "--headless", "--convert-to", "pdf", f"job.{suffix}"]
        try:
            subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=300)
            return Path(folder, "job.pdf").read_bytes()
        except (subprocess.SubprocessError, OSError) as error:
            raise UnrenderError(f"LibreOffice failed: {error}") from error
