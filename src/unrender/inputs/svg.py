"""Draw an SVG with resvg, from nothing but the file itself."""

import io
import math
import re
from xml.etree.ElementTree import Element, tostring

from PIL import Image

from unrender.errors import UnrenderError
from unrender.inputs import xml_files
from unrender.inputs.worker import run_worker
from unrender.inputs.xml_files import local_name

_ZOOM = 2.5  # from CSS's 96 dpi to the 240 at which a PDF is drawn
_MAX_PIXELS = 12_000_000
_NUMBER = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_UNITS = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "em": 16, "ex": 8}
_TEXT = ("text", "tspan", "textPath", "flowPara", "a")
_EMBEDDED = re.compile(r"data:image/(png|jpe?g|gif|webp)[;,]")


def draw(data: bytes | bytearray) -> Image.Image:
    root = xml_files.parse(data, "SVG")
    if local_name(root.tag) != "svg":
        raise UnrenderError("the file has an SVG inside other markup; save the SVG alone")
    for element in root.iter():
        _check_self_contained(element)
    zoom = min(_ZOOM, math.sqrt(_MAX_PIXELS / max(_area(root), 1)))
    # resvg gets the tree that was checked, not the file, which its parser might understand otherwise.
    return Image.open(io.BytesIO(run_worker("SVG", tostring(root, "utf-8"), zoom)), formats=["PNG"])


def _check_self_contained(element: Element) -> None:
    """Refuse what needs another file or a font. resvg would open a linked picture, and leave out the rest unsaid."""
    tag = local_name(element.tag)
    has_words = any(text and text.strip() for text in (element.text, *(child.tail for child in element)))
    if tag == "foreignObject" or (tag in _TEXT and has_words):
        raise UnrenderError("the SVG has text that needs a font; save it with its text as paths, or as a PNG")
    for name, link in element.attrib.items():
        if local_name(name) == "href" and tag != "a":
            is_inside = _EMBEDDED.match(link) if tag in ("image", "feImage") else link.startswith("#")
            if not is_inside:
                raise UnrenderError("the SVG links to another file, which is not loaded; save it as a PNG")


def _area(root: Element) -> float:
    """In CSS pixels. A side without an absolute length has that of the view box."""
    box = [float(number) for number in re.findall(_NUMBER, root.get("viewBox", ""))]
    area = 1.0
    for name, default in zip(("width", "height"), box[2:] if len(box) == 4 else (100, 100), strict=True):
        length = re.fullmatch(f"({_NUMBER})({'|'.join(_UNITS)})", root.get(name, "").strip())
        area *= float(length[1]) * _UNITS[length[2]] if length else default
    return area
