"""What a document repeats in the margins of its pages is furniture. It is written once, so nothing is lost."""

import re
from collections import deque
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from unrender.document.model.blocks import Figure, Footnote, Furniture, Heading, Paragraph, spans_of, with_leaf_replaced
from unrender.document.model.box import Box
from unrender.document.model.content import OBJECT, text_of
from unrender.document.model.page import PageResult

_REMEMBERED = 4  # pages; left and right ones may differ, and a chapter's first has no head
# Shares of a page's height, or of its sides.
_MARGIN, _LOGOS_MARGIN = 0.13, 0.25
_SAME_PLACE, _TALLEST, _CLEAR = 0.015, 0.045, 0.012  # the last is between a head or foot and the body
_LARGEST_LOGO = 0.1  # of a page's area
_PAGE_NUMBER = re.compile(r"^\W*\d+(?![.)\d])|\d\W*$|\b(?:page|seite|p[aá]g\w*\.?|slide) \d", re.I)
_NUMBERED_CONTENT = re.compile(r"(?!page|seite|p[aá]g|slide)[^\W\d]{2,}\.? \d{1,3}\b", re.I)

_Repeatable = Paragraph | Heading | Figure | Furniture


def without_repeats(pages: Iterable[PageResult]) -> Iterator[PageResult]:
    """Turn into furniture each logo, and each line at a page's head or foot, that one of the last pages had there."""
    earlier: deque[list[_Repeatable]] = deque(maxlen=_REMEMBERED)
    for page in pages:
        marginal, tree = [leaf for leaf in page.tree if isinstance(leaf, _Repeatable)], page.tree
        marginal = [leaf for leaf in marginal if isinstance(leaf, Furniture) or _is_marginal(leaf, page)]
        for leaf in marginal:
            if any(_repeats(leaf, other, page) for others in earlier for other in others):
                text = "" if isinstance(leaf, Figure) else _text(leaf)
                tree = with_leaf_replaced(tree, leaf, Furniture(text, places=leaf.places))
        earlier.append(marginal)
        yield replace(page, tree=tree)


def _is_marginal(leaf: _Repeatable, page: PageResult) -> bool:
    left, top, right, bottom = _shares(leaf.places[0].box, page)
    if isinstance(leaf, Figure):
        is_small = (right - left) * (bottom - top) < _LARGEST_LOGO
        return is_small and min(bottom, 1 - top, right, 1 - left) < _LOGOS_MARGIN
    if min(bottom, 1 - top) > _MARGIN or bottom - top > _TALLEST or OBJECT in _text(leaf):
        return False
    others = (block for block in page.blocks if not isinstance(block.leaf, Furniture | Figure | Footnote))
    spans = [_shares(place.box, page)[1::2] for block in others for place in block.places]
    beyond = [span for span in spans if span[0] < top - _SAME_PLACE or span[1] > bottom + _SAME_PLACE]
    return bool(beyond) and all(start > bottom + _CLEAR if top < 0.5 else end < top - _CLEAR for start, end in beyond)


def _repeats(leaf: _Repeatable, earlier: _Repeatable, page: PageResult) -> bool:
    """A heading may well be that of several slides, so it counts only where it has been furniture."""
    (left, top, right, _), (left_then, top_then, right_then, _) = (
        _shares(one.places[0].box, page) for one in (leaf, earlier)
    )
    if max(abs(top - top_then), min(abs(left - left_then), abs(right - right_then))) > _SAME_PLACE:
        return False
    if isinstance(leaf, Figure) or isinstance(earlier, Figure):
        return isinstance(leaf, Figure) and isinstance(earlier, Figure) and "" != leaf.digest == earlier.digest
    if isinstance(leaf, Furniture) or (isinstance(leaf, Heading) and not isinstance(earlier, Furniture)):
        return False
    return _is_same_but_for_page(_text(leaf), _text(earlier), page.number - earlier.places[0].page)


def _is_same_but_for_page(text: str, earlier: str, pages_between: int) -> bool:
    parts, earlier_parts = re.split(r"(\d{1,9})", text), re.split(r"(\d{1,9})", earlier)
    if parts[::2] != earlier_parts[::2]:
        return False
    steps = [int(now) - int(then) for now, then in zip(parts[1::2], earlier_parts[1::2], strict=True) if now != then]
    return not steps or (steps == [pages_between] and _may_hold_page_number(text))


def _may_hold_page_number(text: str) -> bool:
    """It stands at an end, or after the word for it, and not as in `Problem 3`."""
    return bool(_PAGE_NUMBER.search(text)) and not _NUMBERED_CONTENT.match(text)


def _text(leaf: _Repeatable) -> str:
    return " ".join(text_of(spans_of(leaf)).split())


def _shares(box: Box, page: PageResult) -> Box:
    width, height = (max(side, 1) for side in page.size)
    return box[0] / width, box[1] / height, box[2] / width, box[3] / height
