import re

import pytest

from unrender.document.model.content import Drawing, Equation, Line, Maths, PageContent
from unrender.document.model.spans import Picture, Text
from unrender.document.structure.blocks import build_blocks

EM, LETTER, COLUMN = 10, 5, 40  # pixels, pixels and characters


@pytest.fixture
def typed():
    """Build a page's blocks from lines as a typewriter would set them, in columns of 40 characters.

    An empty line is a gap, and `|` a new column. A line may begin with `#` for a heading, `_` for small type, `/` for
    italic, or `$` for a display; `[picture]` is one. As the layout network would, it begins a block after a gap,
    where the style changes, and at a line that begins with `+`.
    """

    def build(text, number=1, furniture=()):
        body, baseline, left, starts_column = [], 0, 0, True
        block, above = 0, ""
        for row in text.strip("\n").split("\n"):
            baseline += 12
            block += row[:1] == "+" or not above.strip("|") or style_of(row) != style_of(above)
            above = row = row.removeprefix("+")
            if row == "|":
                baseline, left, starts_column = 0, left + (COLUMN + 4) * LETTER, True
            elif row:
                body.append(element(row, left, baseline, number, starts_column, block))
                starts_column = False
        return build_blocks(PageContent(number=number, size=(500, 700), em=EM, body=tuple(body), furniture=furniture))

    return build


def style_of(row):
    return re.match("[#_/$]?", row)[0]


def element(row, left, baseline, number, starts_column, block):
    style, indent, text = re.fullmatch("([#_/$]?)( *)(.*)", row).groups()
    start = left + LETTER * len(indent)
    box = start, baseline - 7, start + LETTER * len(text), baseline + 2
    common = {"place": box, "starts_column": starts_column}
    if style == "$":
        return Equation(Maths(tuple(text.split()), box, 0.9), **common)
    if text == "[picture]":
        return Drawing(Picture(name="a.png", page=number, box=box, png=b""), **common)
    size, first_word = 0.8 * EM if style == "_" else EM, LETTER * len(text.split()[0])
    parts = (Text(text, italic=style == "/"),)
    return Line(
        parts,
        box,
        size,
        baseline,
        (left, left + COLUMN * LETTER),
        first_word,
        style == "#",
        block=block,
        after_marker=start + LETTER * re.match(r"\S* *", text).end(),
        **common,
    )
