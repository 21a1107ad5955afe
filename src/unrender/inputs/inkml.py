"""Read InkML, the W3C's format for the strokes of a pen, with the annotations that CROHME adds."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np

from unrender.errors import UnrenderError
from unrender.inputs import xml_files
from unrender.inputs.inkml_contexts import id_of, traces_in
from unrender.inputs.strokes import FARTHEST, Stroke

SUFFIX = ".inkml"
_VALUE = re.compile(r"""([!'"]?)\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|[TF?*])""")
_ORDERS = {"!": 0, "'": 1, '"': 2}  # a value itself, or its first or second difference


class Handwriting(NamedTuple):
    strokes: list[Stroke]
    label: str
    writer: str
    symbols: list[tuple[str, list[int]]]  # each one's label, and the indices of its strokes


def parse(data: bytes | bytearray) -> Handwriting:
    root = xml_files.parse(data, "InkML")
    traces = [(t, axes) for t, axes in traces_in(root) if (t.text or "").strip() and t.get("type") != "penUp"]
    if not traces:
        raise UnrenderError("the InkML file holds no strokes")
    numbers = {id_of(trace): number for number, (trace, _) in enumerate(traces)}
    symbols = []
    for group in root.iterfind(".//{*}traceGroup"):
        names = (view.get("traceDataRef", "").lstrip("#") for view in group.iterfind("{*}traceView"))
        if own := sorted({numbers[name] for name in names if name in numbers}):
            symbols.append((_annotation(group, "truth"), own))
    strokes = [_stroke(trace.text or "", axes.columns) * axes.signs for trace, axes in traces]
    return Handwriting(strokes, _annotation(root, "truth", "label"), _annotation(root, "writer"), symbols)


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
    if not (stroke.size and (np.abs(stroke) < FARTHEST).all()):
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
