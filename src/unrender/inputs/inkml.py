"""Read InkML, the W3C's format for the strokes of a pen, with the annotations that CROHME adds."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np

from unrender.errors import UnrenderError
from unrender.inputs.strokes import Stroke

SUFFIX = ".inkml"
MAX_BYTES = 5_000_000
_ROOT = re.compile(rb"<(\w+:)?ink[\s>/]")
_VALUE = re.compile(r"""([!'"]?)\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|[TF?*])""")
_ORDERS = {"!": 0, "'": 1, '"': 2}  # a value itself, or its first or second difference
_LARGEST = 1e12
_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"


class Handwriting(NamedTuple):
    strokes: list[Stroke]
    label: str
    writer: str
    symbols: list[tuple[str, list[int]]]  # each one's label, and the indices of its strokes


def is_inkml(data: bytes | bytearray) -> bool:
    start = bytes(data[:4096]).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")  # UTF-16 too
    return start.startswith(b"<") and bool(_ROOT.search(start))


def parse(data: bytes | bytearray) -> Handwriting:
    root = _root(bytes(data))
    channels = [channel.get("name") for channel in root.iterfind(".//{*}channel")]
    axes = [channels.index(name) if name in channels else usual for usual, name in enumerate("XY")]
    traces = [t for t in root.iterfind(".//{*}trace") if (t.text or "").strip() and t.get("type") != "penUp"]
    if not traces:
        raise UnrenderError("the InkML file holds no strokes")
    numbers = {trace.get("id") or trace.get(_XML_ID): number for number, trace in enumerate(traces)}
    symbols = []
    for group in root.iterfind(".//{*}traceGroup"):
        names = (view.get("traceDataRef", "").lstrip("#") for view in group.iterfind("{*}traceView"))
        if own := sorted({numbers[name] for name in names if name in numbers}):
            symbols.append((_annotation(group, "truth"), own))
    strokes = [_stroke(trace.text or "", axes) for trace in traces]
    return Handwriting(strokes, _annotation(root, "truth", "label"), _annotation(root, "writer"), symbols)


def _root(data: bytes) -> ElementTree.Element:
    if len(data) > MAX_BYTES:
        raise UnrenderError(f"the InkML file is larger than {MAX_BYTES // 10**6} MB")
    if b"<!ENTITY" in data.replace(b"\0", b""):
        raise UnrenderError("the InkML file defines entities, which are not read")
    try:
        return ElementTree.fromstring(data.lstrip(b" \t\r\n"))
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise UnrenderError(f"the InkML file is cut off or damaged ({error})") from error


def _annotation(element: ElementTree.Element, *kinds: str) -> str:
    texts = (note.text or "" for note in element.iterfind("{*}annotation") if note.get("type") in kinds)
    return next(texts, "").strip()


def _stroke(text: str, axes: list[int]) -> Stroke:
    points = [point for point in text.split(",") if point.strip()]
    try:
        try:
            stroke = np.array([point.split() for point in points], np.float64)[:, axes]
        except ValueError:
            values = [_VALUE.findall(point) for point in points]
            stroke = np.array([list(_decoded([point[axis] for point in values])) for axis in axes]).T
    except IndexError as error:
        raise UnrenderError("the InkML file has a point without both X and Y") from error
    if not (stroke.size and (np.abs(stroke) < _LARGEST).all()):
        raise UnrenderError("the InkML file has a stroke whose points are no usable numbers")
    return stroke


def _decoded(values: list[tuple[str, str]]) -> Iterator[float]:
    """One channel of a trace. A prefix holds until the next, and `*` repeats the last value."""
    order, value, selection, speed = 0, 0.0, 0.0, 0.0
    for prefix, text in values:
        order = _ORDERS.get(prefix, order)
        value = value if text in "TF?*" else float(text)
        speed = (value - selection, value, speed + value)[order]
        selection += speed
        yield selection
