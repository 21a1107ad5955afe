"""Turn a PDF's page, or a table on it, whose text lies on its side, so that it is read from its text layer."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from PIL import Image

from unrender.document.model.content import Drawing, Element, Grid, PageContent, parts_of
from unrender.document.model.spans import Picture
from unrender.inputs.page import RULE, Box, Glyph, Page

_MOSTLY, _FEWEST_GLYPHS = 0.8, 20  # the share of them that lie one way
_MOST_TABLES = 2  # on a page, since each is read as a page
_AROUND = 6  # pixels


def upright(page: Page) -> Page:
    turns = _turns_of(page.glyphs)
    return page.turned(turns) if turns else page


def with_sideways_tables(content: PageContent, page: Page, read: Callable[[Page], PageContent]) -> PageContent:
    """Read again, alone and turned, each figure or table whose text lies sideways. A table takes its place."""
    body, left = list[Element](), _MOST_TABLES
    for element in content.body:
        box = page.pixels_of(element.place)
        glyphs = tuple(_within(box, page.glyphs)) if isinstance(element, Drawing | Grid) and left else ()
        if turns := _turns_of(glyphs):
            left -= 1
            part = read(replace(page, image=_only(box, page.image), glyphs=glyphs).turned(turns))
            if any(isinstance(found, Grid) for found in part.body) and not any(map(_has_picture, part.body)):
                body += part.body
                content = replace(content, furniture=content.furniture + part.furniture)
                continue
        body.append(element)
    return replace(content, body=tuple(body))


def _turns_of(glyphs: Iterable[Glyph]) -> int:
    counts = Counter(glyph.turns for glyph in glyphs if glyph.text != RULE and not glyph.hidden)
    return next((turns for turns, count in counts.items() if count > max(_MOSTLY * counts.total(), _FEWEST_GLYPHS)), 0)


def _within(box: Box, glyphs: Iterable[Glyph]) -> Iterator[Glyph]:
    for glyph in glyphs:
        left, top, right, bottom = glyph.box
        if box[0] <= (left + right) / 2 <= box[2] and box[1] <= (top + bottom) / 2 <= box[3]:
            yield glyph


def _only(box: Box, image: Image.Image) -> Image.Image:
    left, top = (max(round(edge) - _AROUND, 0) for edge in box[:2])
    right, bottom = (min(round(edge) + _AROUND, side) for edge, side in zip(box[2:], image.size, strict=True))
    blank = Image.new(image.mode, image.size, "white")
    blank.paste(image.crop((left, top, right, bottom)), (left, top))
    return blank


def _has_picture(element: Element) -> bool:
    """Such a part is better kept whole, as it was."""
    is_doubtful = isinstance(element, Drawing) or (isinstance(element, Grid) and element.picture is not None)
    return is_doubtful or any(isinstance(part, Picture) for part in parts_of(element))
