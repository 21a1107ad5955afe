"""Make examples for the layout network: of pages by Chromium, LibreOffice and TeX, and of DocLayNet's."""

import json
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from unrender.document.geometry.boxes import Indices
from unrender.document.ink.dotted import with_dots_as_rules, with_dots_joined
from unrender.document.ink.finder import label
from unrender.document.ink.labelled import LabelledInk
from unrender.document.ink.pieces import Kind, find_ink
from unrender.document.ink.rules import with_rules_detached
from unrender.document.layout.network.graph import Graphs
from unrender.document.layout.network.phrases import find_phrases
from unrender.document.prepare.page import PreparedPage, prepare
from unrender.document.prepare.view import View
from unrender.errors import UnrenderError
from unrender.inputs.page import Page
from unrender.inputs.pages import Pages
from unrender.inputs.worker import IdleWorkers
from unrender.synthesis.pages.capture import on_screen, scanned
from unrender.synthesis.pages.marks import Trait
from unrender.synthesis.pages.passages import Passages
from unrender.synthesis.pages.sheets import typeset_sheets
from unrender.synthesis.pages.views import random_views
from unrender.synthesis.web.sheets import Material, Part, Sheet, print_sheets
from unrender.synthesis.writer.sheets import writer_sheets
from unrender.training.layout.examples import Example, bits, unknown

_AT_ONCE = 8  # pages that are printed or typeset together
_TYPED_BLOCKS = 16  # in a document, which then has about four pages
_MOST_PHRASES, _MOST_PIECES = 900, 9000
_PICTURED, _SCANNED = 0.33, 0.3  # the share of pages that lose their text layer, and of those that are scanned
_BODY_POINTS = 10
_NEAR, _PURE = 1.5, 0.75  # points from its part within which a piece lies; and the share of a phrase that must agree
_ANY_TEXT = ("text", "authors", "item", "code", "algorithm", "footnote", "caption")
_DOCLAYNET_SIDE = 1025
_OF_DOCLAYNET = {
    "Caption": bits("caption"),
    "Footnote": bits("footnote"),
    "Formula": bits("display"),
    "List-item": bits("item", "algorithm"),
    "Page-footer": bits("furniture"),
    "Page-header": bits("furniture"),
    "Picture": bits("figure", "furniture"),
    "Section-header": bits("heading", "title"),
    "Table": bits("table"),
    "Text": bits(*_ANY_TEXT),
    "Title": bits("title", "heading"),
}
_OF_KINDS = {
    Kind.PROSE: bits(*_ANY_TEXT, "heading", "title"),
    Kind.INLINE: bits(*_ANY_TEXT, "heading", "title"),
    Kind.DISPLAY: bits("display"),
    Kind.NUMBER: bits("display"),
    Kind.FIGURE: bits("figure"),
    Kind.FURNITURE: bits("furniture"),
    Kind.HEADING: bits("heading", "title", "authors"),
    Kind.RULE: bits("decoration", "table"),
    Kind.SPECK: bits("decoration"),
}


def printed(data: Path, rng: random.Random) -> Iterator[Example]:
    material = Material(data)
    return _of_sheets(lambda: print_sheets(rng, material, _AT_ONCE), rng)


def typed(data: Path, rng: random.Random) -> Iterator[Example]:
    material = Material(data)
    return _of_sheets(lambda: writer_sheets(rng, material, _TYPED_BLOCKS), rng)


def _of_sheets(next_sheets: Callable[[], list[Sheet]], rng: random.Random) -> Iterator[Example]:
    idle = IdleWorkers()
    while True:
        sheets = next_sheets()
        with Pages(sheets[0].pdf, idle=idle) as pages:
            for sheet, page in zip(sheets, pages, strict=True):
                if isinstance(page, Page) and sheet.parts:
                    boxes = np.array([part.box for part in sheet.parts])
                    yield from _by_boxes(page, boxes, _truth_of(sheet.parts), bits("decoration"), rng)


def typeset(data: Path, rng: random.Random) -> Iterator[Example]:
    """These have no text layer, and tell only roles."""
    passages = Passages(data / "passages")
    while True:
        for sheet in typeset_sheets(rng, passages, _AT_ONCE):
            for ink, marks in random_views(sheet, rng)[:2]:
                truth = unknown(len(ink))
                truth["roles"] = np.array([_OF_KINDS[kind] for kind in Kind])[marks["kind"]]
                truth["roles"][marks["traits"] & Trait.TABLE > 0] = bits("table")
                view = View(Page(1, Image.fromarray(255 - ink.darkness)))
                if len(ink) <= _MOST_PIECES:
                    yield from _example(PreparedPage(view, LabelledInk(ink, label(ink))), truth)


def real(folder: Path, rng: random.Random) -> Iterator[Example]:
    """Yield DocLayNet's pages again and again. They tell roles and blocks, but no cells and no order."""
    coco, idle = json.loads((folder / "boxes.json").read_text(encoding="utf-8")), IdleWorkers()
    names, boxes = {kind["id"]: kind["name"] for kind in coco["categories"]}, defaultdict(list)
    for box in coco["annotations"]:
        boxes[box["image_id"]].append((names[box["category_id"]], box["bbox"]))
    while True:
        for image in (image for image in coco["images"] if boxes[image["id"]]):
            with Pages((folder / image["file_name"]).with_suffix(".pdf"), idle=idle) as pages:
                page = pages.load(1)
            if isinstance(page, Page):
                kinds, sides = map(np.array, zip(*boxes[image["id"]], strict=True))
                truth, numbers = unknown(len(kinds)), np.arange(len(kinds))
                truth["roles"] = [_OF_DOCLAYNET[kind] for kind in kinds]
                truth["block"] = np.where(kinds == "Table", -1, numbers)
                truth["table"] = np.where(kinds == "Table", numbers, -1)
                corners = sides.reshape(-1, 2, 2).cumsum(1) * page.image.size / (_DOCLAYNET_SIDE * page.scale)
                yield from _by_boxes(
                    page, corners.reshape(-1, 4), truth, bits("decoration", "figure", "furniture"), rng
                )


def _truth_of(parts: Sequence[Part]) -> NDArray[np.void]:
    """A paragraph is a new block in each column."""
    order = sorted(range(len(parts)), key=lambda index: parts[index].block)
    is_new = [
        part.block != above.block
        or (part.role != "table" and part.box[3] < above.box[1] and part.box[0] > above.box[2])
        for above, part in pairwise(parts[index] for index in order)
    ]
    truth = unknown(len(parts))
    for index, block in zip(order, np.cumsum([0, *is_new]).tolist(), strict=True):
        _, role, _, table, row, column, row_span, column_span, is_header, *_ = parts[index]
        cell = (table, row, row + row_span, column, column + column_span, is_header) if table >= 0 else (-1,) * 6
        is_read = role not in ("furniture", "decoration")
        truth[index] = bits("table" if table >= 0 else role), block, *cell, block if is_read else -1
    return truth


def _by_boxes(
    page: Page, boxes: NDArray[np.floating], truth: NDArray[np.void], otherwise: int, rng: random.Random
) -> Iterator[Example]:
    """Each piece has the truth of the box, given in points, that it lies deepest in; or `otherwise` these roles."""
    try:
        prepared = _pictured(page, rng) if rng.random() < _PICTURED else prepare(page)
    except UnrenderError:
        return
    if prepared.view.angle or not 0 < len(prepared.labelled.ink) <= _MOST_PIECES:
        return
    middles = prepared.labelled.ink.boxes.reshape(-1, 1, 2, 2).mean(2, np.float32) / prepared.view.original.scale
    outside = np.maximum(boxes[:, :2] - middles, middles - boxes[:, 2:]).max(2)
    outside = np.where(outside < 0, outside / (boxes[:, 2:] - boxes[:, :2]).min(1).clip(1), outside)
    truth = np.concatenate([truth, unknown(1)])
    truth["roles"][-1] = otherwise
    yield from _example(prepared, truth[np.where(outside.min(1) < _NEAR, outside.argmin(1), -1)])


def _pictured(page: Page, rng: random.Random) -> PreparedPage:
    is_scan = rng.random() < _SCANNED
    scale = rng.uniform(140, 200) / 72 if is_scan else rng.uniform(96, 190) / 72
    size = [round(side * scale / page.scale) for side in page.image.size]
    pixels = np.asarray(page.image.convert("L").resize((size[0], size[1]), Image.Resampling.HAMMING))
    pixels = (scanned if is_scan else on_screen)(pixels, _BODY_POINTS * scale, rng)
    ink = with_rules_detached(with_dots_joined(find_ink(pixels)))
    return PreparedPage(View(Page(1, Image.fromarray(pixels), scale)), with_dots_as_rules(LabelledInk(ink, label(ink))))


def _example(prepared: PreparedPage, of_pieces: NDArray[np.void]) -> Iterator[Example]:
    phrases = find_phrases(prepared.labelled, prepared.text_layer)
    if 1 < len(phrases) <= _MOST_PHRASES:
        graphs = Graphs(prepared.labelled, prepared.pixels, prepared.text_layer, phrases)
        truth = np.concatenate([_agreed(of_pieces, phrase) for phrase in phrases])
        yield Example(graphs.of(np.arange(len(phrases))), truth)


def _agreed(of_pieces: NDArray[np.void], phrase: Indices) -> NDArray[np.void]:
    """A phrase that reaches over several blocks tells only its roles."""
    kinds, counts = np.unique(of_pieces[phrase], return_counts=True)
    if counts.max() >= _PURE * len(phrase):
        return kinds[[counts.argmax()]]
    truth = unknown(1)
    truth["roles"] = np.bitwise_or.reduce(kinds["roles"])
    return truth
