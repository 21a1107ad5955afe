"""What a PDF's text tells of a phrase, in any language: its kinds of character, its ends and its font."""

import re
from collections.abc import Callable, Sequence

from unrender.document.model.patterns import CAPTION, MARKER, SECTION
from unrender.document.text_layer.drawing_order import text_as_drawn
from unrender.inputs.page import Glyph

_KINDS: tuple[Callable[[str], bool], ...] = (str.isdigit, str.isupper, str.islower, str.isspace)
_PATTERNS = (
    CAPTION,
    SECTION,
    re.compile(r"[(\[]"),
    re.compile(r"[$€£]$"),
    re.compile(r"[-–−+<>(]? ?[\d.,]+[%)*]*$"),  # a number
    re.compile(r"(?i).*(?:www\.|http|doi\b|©|copyright|issn|\bvol\b|\bpage \d|\d of \d|\||\.(?:com|org)\b)"),
    re.compile(r".*\b(?:19|20)\d\d\b"),
    re.compile(r".*\w@\w"),
    re.compile(r".*(?:\. ?){4}"),
    *(re.compile(rf".*[{ends}]$") for ends in (".?!", ",;/&", ":", r"\-‐\xad", r")\]")),
)
WORDING = 3 * len(_KINDS) + len(_PATTERNS) + 5


def wording_of(glyphs: Sequence[Glyph]) -> list[float]:
    """Measure a phrase by numbers from 0 to 1, which are all 0 if it has no text."""
    if not (text := text_as_drawn(glyphs)):
        return [0.0] * WORDING
    return [
        1.0,
        *(sum(map(is_kind, text)) / len(text) for is_kind in _KINDS),
        *(is_kind(end) for is_kind in _KINDS for end in (text[0], text[-1])),
        *(bool(pattern.match(text)) for pattern in _PATTERNS),
        bool(MARKER.match(f"{text} x")),
        *(sum(getattr(glyph, trait) for glyph in glyphs) / len(glyphs) for trait in ("bold", "italic", "monospaced")),
    ]
