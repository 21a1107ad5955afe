"""The level of a heading."""

import re

from unrender.document.model.content import Line
from unrender.document.model.patterns import SECTION

_TITLE, _SECTION, _SUBSECTION = 1, 2, 3  # levels
_TITLE_SIZE, _SECTION_SIZE = 1.5, 1.12  # against the body
_IN_CAPITALS = re.compile(r"[IVX]+\.\s|[A-Z]{4}[^a-z]*$")


def heading_level(first: Line, em: float) -> int:
    """Go by the number that a heading's first line begins with, or else by its size and capitals."""
    if number := SECTION.match(first.text):
        return _SECTION + number["subsections"].count(".")
    if first.size / em > _TITLE_SIZE:
        return _TITLE
    return _SECTION if first.size / em > _SECTION_SIZE or _IN_CAPITALS.match(first.text) else _SUBSECTION
