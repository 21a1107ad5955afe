"""Link a document's pages: the one place for whatever reaches from one to the next."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from unrender.document.model.page import PageResult
from unrender.document.structure import continued
from unrender.document.structure.headings import with_levels
from unrender.document.structure.repeats import without_repeats

_LONGEST_TABLE, _LONGEST_PROOF = 20, 4  # pages

_Join = Callable[[Sequence[PageResult]], list[PageResult] | None]


def link_pages(pages: Iterable[PageResult]) -> Iterator[PageResult]:
    """Find what repeats, level the headings, and move the rest of what goes on over a page to where it began.

    A page is held back only while its last paragraph, table or theorem may go on.
    """
    pages = with_levels(without_repeats(pages))
    pages = _joined(pages, continued.ends_in_table, continued.with_table_joined, _LONGEST_TABLE)
    pages = _joined(pages, continued.ends_in_sentence, continued.with_paragraph_joined, 2)
    return _joined(pages, continued.ends_in_theorem, continued.with_theorem_joined, _LONGEST_PROOF)


def _joined(
    pages: Iterable[PageResult], is_open: Callable[[Sequence[PageResult]], bool], join: _Join, most: int
) -> Iterator[PageResult]:
    """`is_open` tells whether the end of the first of some pages may go on after the last, and `join` takes that in."""
    held: list[PageResult] = []
    for page in pages:
        joined = join([*held, page]) if held and page.number == held[-1].number + 1 else None
        if joined and len(joined) < most and is_open(joined):
            held = joined
            continue
        *done, last = joined or [*held, page]
        yield from done
        held = [last] if is_open([last]) else []
        if not held:
            yield last
    yield from held
