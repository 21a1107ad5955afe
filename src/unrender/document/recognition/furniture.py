"""Read what the layout took for furniture, and give back to the body what its words show to be content."""

import re
from collections.abc import Sequence
from dataclasses import replace

from unrender.document.ink.region import Region
from unrender.document.model.content import Marginal
from unrender.document.model.patterns import CAPTION
from unrender.document.prepare.page import PreparedPage
from unrender.document.recognition.prose import ProseReader

_EQUATION = re.compile(r"^[^/?]*\w ?[=≈≤≥] ?[-−\w(][^/]*$")  # and no address
_FIELD = re.compile(r"[A-Z][a-z]+(?: [a-z]+)?: +(?!https?:|www\.|\d)[^@]*$")  # a name on a test, but no date or DOI
_ITEM = re.compile(r"[•◦▪] ?\w")
_SENTENCE = re.compile(r"(?:[^\W\d_]+,? ){6,}[^\W\d_]+[.?!]$")
_BODY_SIZE = 0.9  # the smallest type of a field, an item or a sentence, against the body's
_TALLEST = 2.0  # ems, of a level line
_LEVEL = 0.3  # ems between the baselines of one row


def sort_furniture(
    prepared: PreparedPage, regions: Sequence[Region], prose: ProseReader
) -> tuple[list[Region], list[Marginal]]:
    """Return the regions of the body in reading order, and the furniture. What is level with content is content."""
    em, body = prepared.labelled.em, [region for region in regions if region.role != "furniture"]
    texts = {region: region.text or prose.furniture_text(region) for region in regions if region.role == "furniture"}
    lines = [region for region in texts if not region.text and region.box[3] - region.box[1] < _TALLEST * em]
    rows = [line.baseline for line in lines if _is_content(texts[line], line.size / em)]
    kept = [
        line
        for line in lines
        if not texts[line].isdigit() and any(abs(line.baseline - row) < _LEVEL * em for row in rows)
    ]
    kept.sort(key=lambda line: (min(rows, key=lambda row: abs(line.baseline - row)), line.box[0]))
    top = min((region.box[1] for region in body), default=0)
    content = [replace(line, role="text", column=line.box[::2], starts_column=True) for line in kept]
    head = [line for line in content if line.box[1] < top]
    furniture = [
        Marginal(text, place=prepared.view.region(region.box)) for region, text in texts.items() if region not in kept
    ]
    return [*head, *body, *(line for line in content if line not in head)], furniture


def _is_content(text: str, size: float) -> bool:
    """No running head is a caption or an equation; nor, in the body's type, a field, an item or a whole sentence."""
    if CAPTION.match(text) or _EQUATION.match(text):
        return True
    return size > _BODY_SIZE and any(pattern.match(text) for pattern in (_FIELD, _ITEM, _SENTENCE))
