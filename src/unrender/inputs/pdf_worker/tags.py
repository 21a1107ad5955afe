"""What a tagged PDF says of each text object. A page cut from such a file keeps only the names of its marks."""

import ctypes
from collections.abc import Callable
from itertools import count
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

_Tag = tuple[str, int, int, int]  # the fields of `inputs.page.Tag`
_MAX_DEPTH, _MAX_ELEMENTS = 40, 100_000
_PARAGRAPHS = frozenset("P H H1 H2 H3 H4 H5 H6 Title Caption Code TOCI BibEntry LI Note FENote".split())
_WHOLE = frozenset("TD TH Figure".split())  # whatever is inside is of one block
_NAMING = frozenset("LI Caption Note FENote".split())  # their first paragraph is their own block, and all bear the name


def tags_of(page: pdfium.PdfPage, texts: dict[int, tuple[Any, int]]) -> list[tuple[int, _Tag]]:
    """Pair the place of each marked one in the order of drawing with its tag."""
    marked = {place: text for place, (text, _) in texts.items() if raw.FPDFPageObj_CountMarks(text) > 0}
    in_tree = _tree(page) if marked else {}
    return [
        (place, in_tree.get(raw.FPDFPageObj_GetMarkedContentID(text)) or (_name_of_mark(text), -1, -1, -1))
        for place, text in marked.items()
    ]


def _name_of_mark(text: Any) -> str:
    """Only an artifact of pagination has a subtype, whose name pdfium does not give."""
    mark = raw.FPDFPageObj_GetMark(text, 0)
    name = _string(lambda *room: raw.FPDFPageObjMark_GetName(mark, *room, ctypes.c_ulong()))
    return "Pagination" if name == "Artifact" and raw.FPDFPageObjMark_GetParamValueType(mark, b"Subtype") else name


def _tree(page: pdfium.PdfPage) -> dict[int, _Tag]:
    """Tag each number of marked content. Blocks, rows and tables are numbered in the order of reading."""
    tree, numbers = raw.FPDF_StructTree_GetForPage(page), count()
    found: dict[int, _Tag] = {}

    def visit(element: Any, outer: _Tag, is_first: bool, depth: int) -> None:
        if not element or depth > _MAX_DEPTH or (number := next(numbers)) > _MAX_ELEMENTS:
            return
        name = _string(lambda *room: raw.FPDF_StructElement_GetType(element, *room))
        tag = _within(outer, name, number, is_first)
        for index in range(raw.FPDF_StructElement_CountChildren(element)):
            if (content := raw.FPDF_StructElement_GetChildMarkedContentID(element, index)) >= 0:
                found[content] = tag
            visit(raw.FPDF_StructElement_GetChildAtIndex(element, index), tag, index == 0, depth + 1)

    for index in range(raw.FPDF_StructTree_CountChildren(tree)):
        visit(raw.FPDF_StructTree_GetChildAtIndex(tree, index), ("", -1, -1, -1), True, 0)
    raw.FPDF_StructTree_Close(tree)
    return found


def _within(outer: _Tag, name: str, number: int, is_first: bool) -> _Tag:
    kind, block, row, table = outer
    if name == "Table":
        return "", -1, -1, number
    if name == "TR":
        return "", -1, number, table
    if kind in _WHOLE or name not in _PARAGRAPHS | _WHOLE:
        return outer
    if kind in _NAMING and name == "P":
        return kind, block if is_first else number, row, table
    return name, number, row, table


def _string(write: Callable[[Any, int], object]) -> str:
    room = (ctypes.c_ushort * 64)()
    write(room, ctypes.sizeof(room))
    return bytes(room).decode("utf-16-le", "replace").partition("\0")[0]
