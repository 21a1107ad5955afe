"""The level of a heading: first as its own page suggests, and then by the styles of the document's headings so far."""

import re
from collections.abc import Iterable, Iterator
from functools import cmp_to_key
from typing import NamedTuple

from msgspec.structs import replace

from unrender.document.model.blocks import Heading, with_leaf_replaced
from unrender.document.model.content import Line, text_of
from unrender.document.model.page import PageResult
from unrender.document.model.patterns import MARKER, SECTION
from unrender.document.model.spans import Text

_TITLE, _SECTION, _SUBSECTION, _DEEPEST = 1, 2, 3, 6  # levels
_TITLE_SIZE, _SECTION_SIZE = 1.5, 1.12  # against the body
_SAME_SIZE = 1.08  # the ratio between two sizes that may be one
_SET_OFF = 3.0  # ems, from the column's edge
_IN_CAPITALS = re.compile(r"[IVX]+\.\s|[A-Z]{4}[^a-z]*$")


def is_heading(line: Line, em: float) -> bool:
    """Whatever the layout says, a numbered line in the very type of the body is an item or a step, unless centred."""
    is_styled = any(isinstance(part, Text) and (part.bold or part.italic) for part in line.parts)
    before, after = line.box[0] - line.column[0], line.column[1] - line.box[2]
    is_centred = abs(before - after) < em and before > _SET_OFF * em
    is_like_body = not (is_styled or is_centred or line.text.isupper() or line.size > _SAME_SIZE * em)
    marker = MARKER.match(line.text)
    return line.is_heading and not (marker and (is_like_body or marker[0].rstrip().endswith(":")))


def heading_level(first: Line, em: float) -> int:
    """Go by the number that a heading's first line begins with, or else by its size and capitals."""
    if first.kind == "title":
        return _TITLE
    if number := SECTION.match(first.text):
        return _SECTION + number["subsections"].count(".")
    if first.size / em > _TITLE_SIZE:
        return _TITLE
    return _SECTION if first.size / em > _SECTION_SIZE or _IN_CAPITALS.match(first.text) else _SUBSECTION


class _Style(NamedTuple):
    size: float
    emphasis: tuple[bool, bool, bool]  # in capitals, bold, and not italic: the order in which they count

    @classmethod
    def of(cls, heading: Heading) -> "_Style":
        runs = [span for span in heading.spans if isinstance(span, Text)]
        longest = max(runs, key=lambda run: len(run.text), default=Text(""))
        return cls(heading.size, (bool(_IN_CAPITALS.match(text_of(heading.spans))), longest.bold, not longest.italic))

    def against(self, other: "_Style") -> int:
        """1 if it stands out more than the other, -1 if less, and 0 if they are alike."""
        if max(self.size, other.size) > _SAME_SIZE * min(self.size, other.size):
            return 1 if self.size > other.size else -1
        return (self.emphasis > other.emphasis) - (self.emphasis < other.emphasis)


def with_levels(pages: Iterable[PageResult]) -> Iterator[PageResult]:
    """Give each style of heading one level throughout. No page waits: a style keeps the level that it first gets."""
    levels: dict[_Style, int] = {}
    for page in pages:
        headings = [block.leaf for block in page.blocks if isinstance(block.leaf, Heading) and block.leaf.size]
        numbered = [heading for heading in headings if SECTION.match(text_of(heading.spans))]
        for heading in numbered:
            levels.setdefault(_Style.of(heading), heading.level)
        tree = page.tree
        for heading in _by_prominence([heading for heading in headings if heading not in numbered]):
            tree = with_leaf_replaced(tree, heading, replace(heading, level=_level(heading, levels)))
        yield replace(page, tree=tree)


def _by_prominence(headings: list[Heading]) -> list[Heading]:
    prominence = cmp_to_key(_Style.against)
    return sorted(headings, key=lambda heading: prominence(_Style.of(heading)), reverse=True)


def _level(heading: Heading, levels: dict[_Style, int]) -> int:
    """A new style is one deeper than all that stand out more, and is added to `levels`."""
    style = _Style.of(heading)
    if alike := [level for known, level in levels.items() if not known.against(style)]:
        return min(alike)
    above = [level + 1 for known, level in levels.items() if known.against(style) > 0]
    levels[style] = min(max(above, default=min(heading.level, _SECTION)), _DEEPEST)
    return levels[style]
