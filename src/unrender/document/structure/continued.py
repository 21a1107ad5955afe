"""Join a paragraph, a table or a theorem to its rest on a later page.

Each function takes consecutive pages: the one on which it began, any that it has passed over, and the latest.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from msgspec.structs import replace

from unrender.document.model.blocks import (
    Block,
    Caption,
    Cell,
    Environment,
    Figure,
    Footnote,
    Furniture,
    Leaf,
    Paragraph,
    Table,
    spans_of,
    width_of,
    with_leaf_replaced,
)
from unrender.document.model.content import text_of
from unrender.document.model.page import FlatBlock, PageResult, flattened
from unrender.document.model.patterns import RAISED_DIGITS, SENTENCE_END
from unrender.document.model.spans import Formula, NoteMark, Spans, Text
from unrender.document.structure.hyphens import line_end
from unrender.document.structure.theorems import NAMES, begins_section, proof_length, reach

_MID_SENTENCE = re.compile(r"(\b[a-z]+|,|[^\W\d_]-|[\u4e00-\u9fff，、]|\.)$")
_SHORTEST = 40  # characters; less may be a label or a title
_CONTINUED = re.compile(
    r"(?:.{0,200}\W)?(?:cont(?:inued|inuaci[oó]n|inuação|['’]?d|\.)|fortsetzung|suite|续表?)\b.{0,30}", re.I
)
_LOW, _SAME_WIDTH = 0.7, 0.03  # shares of a page: where a table that goes on ends, and between its parts' widths

Pages = Sequence[PageResult]


def ends_in_sentence(pages: Pages) -> bool:
    return _open_paragraph(pages[0]) is not None


def with_paragraph_joined(pages: Pages) -> list[PageResult] | None:
    before, page = pages
    begun, first = _open_paragraph(before), next(_prose(page), None)
    if not (begun and first and isinstance(rest := first.leaf, Paragraph)) or first.depth or first.environment:
        return None
    if not (_text(rest.spans)[:1].islower() or _MID_SENTENCE.search(_text(begun.spans))):
        return None
    whole = Paragraph(_joined(begun.spans, rest.spans), places=begun.places + rest.places)
    notes = _cited([rest], page)
    return [
        replace(before, tree=(*with_leaf_replaced(before.tree, begun, whole), *notes)),
        _without(page, rest, *notes),
    ]


def _joined(begun: Spans, rest: Spans) -> Spans:
    last, first = begun[-1], rest[0]
    if not (isinstance(last, Text) and isinstance(first, Text)):
        return *begun, Text(" "), *rest
    return *begun[:-1], last.with_text(line_end(last.text, first.text)), *rest


def _open_paragraph(page: PageResult) -> Paragraph | None:
    """The last leaf of the page's body, if that is prose and stops within a sentence."""
    last = next((block.leaf for block in reversed(list(_prose(page)))), None)
    if not isinstance(last, Paragraph):
        return None
    text = _text(last.spans)
    return last if len(text) >= _SHORTEST and not SENTENCE_END.search(text.rstrip(RAISED_DIGITS)) else None


def _prose(page: PageResult) -> Iterator[FlatBlock]:
    """Pass over what may lie between the parts of a paragraph."""
    for block in page.blocks:
        is_empty = isinstance(block.leaf, Paragraph) and not _text(block.leaf.spans)
        if not (is_empty or isinstance(block.leaf, Figure | Table | Caption | Footnote | Furniture)):
            yield block


def ends_in_table(pages: Pages) -> bool:
    return _open_table(pages[0]) is not None and not any(map(_leaves, pages[1:]))


def with_table_joined(pages: Pages) -> list[PageResult] | None:
    """The rest has the same heading, which goes; or else it is as wide, and its rows are of the same kind."""
    before, *between, page = pages
    begun, rest = _open_table(before), next(iter(_leaves(page)), None)
    if not (begun and isinstance(rest, Table)) or rest.picture or _columns(begun) != _columns(rest):
        return None
    heading = list(takewhile(lambda row: all(cell.is_header for cell in row), begun.rows)) or begun.rows[:1]
    pairs = zip(begun.rows[:-1] or heading, rest.rows, strict=False)
    repeated = len(list(takewhile(lambda rows: _words(rows[0]) == _words(rows[1]), pairs)))
    if not (repeated >= len(heading) or _goes_on_without_heading(begun, rest, page)):
        return None
    rows = rest.rows[min(repeated, len(heading)) :]
    if not repeated:
        rows = tuple(tuple(replace(cell, is_header=False) for cell in row) for row in rows)
    confidence = min(begun.confidence, rest.confidence)
    whole = Table(begun.rows + rows, confidence, places=begun.places + rest.places)
    tree, later = with_leaf_replaced(before.tree, begun, whole), _without(page, rest)
    return [_with_notices_as_furniture(replace(before, tree=tree), whole), *between, _with_notices_as_furniture(later)]


def _open_table(page: PageResult) -> Table | None:
    last = next(reversed(_leaves(page)), None)
    is_open = isinstance(last, Table) and last.rows and last.places[-1].box[3] > _LOW * page.size[1]
    return last if is_open and isinstance(last, Table) and not last.picture else None


def _leaves(page: PageResult) -> list[Leaf]:
    """Pass over what may lie between the parts of a table."""
    leaves = (block.leaf for block in page.blocks)
    return [leaf for leaf in leaves if not (isinstance(leaf, Footnote | Furniture) or _is_notice(leaf))]


def _is_notice(leaf: Leaf) -> bool:
    """Whether it says that a table goes on."""
    if not isinstance(leaf, Paragraph | Caption) or not _CONTINUED.fullmatch(text := _text(leaf.spans)):
        return False
    return isinstance(leaf, Caption) or len(text) < _SHORTEST


def _with_notices_as_furniture(page: PageResult, after: Leaf | None = None) -> PageResult:
    """Those after a leaf, or else those that the page begins with."""
    leaves: list[Leaf] = [block.leaf for block in page.blocks if not isinstance(block.leaf, Footnote | Furniture)]
    tree = page.tree
    for notice in takewhile(_is_notice, leaves[leaves.index(after) + 1 :] if after else leaves):
        tree = with_leaf_replaced(tree, notice, Furniture(_text(spans_of(notice)), places=notice.places))
    return replace(page, tree=tree)


def _columns(table: Table) -> int:
    return max(map(width_of, table.slots()), default=0)


def _words(row: Iterable[Cell]) -> list[str]:
    spans = (cell.spans for cell in row)
    return ["".join(span.latex if isinstance(span, Formula) else _text((span,)) for span in own) for own in spans]


def _goes_on_without_heading(begun: Table, rest: Table, page: PageResult) -> bool:
    (left, _, right, _), (start, _, end, _) = begun.places[-1].box, rest.places[0].box
    kinds = [[any(map(str.isdigit, text)) for text in _words(row)] for row in (rest.rows[0], *begun.rows[1:])]
    return abs(right - left - end + start) < _SAME_WIDTH * page.size[0] and kinds[0] in kinds[1:]


def ends_in_theorem(pages: Pages) -> bool:
    """Whether a statement ends the page, or a proof has not come to its mark."""
    if not ((section := _last_section(pages[0])) and isinstance(head := section[0], Environment)):
        return False
    if head.name != "proof":
        return len(section) == len(pages) == 1
    later = [block for page in pages[1:] for block in _flow(page)]
    return not (proof_length(head.blocks) or any(map(begins_section, later)))


def with_theorem_joined(pages: Pages) -> list[PageResult] | None:
    """The pages stay as they are until a proof's mark has come."""
    head, *rest = _last_section(pages[0])
    later = takewhile(lambda block: not begins_section(block), (block for page in pages[1:] for block in _flow(page)))
    assert isinstance(head, Environment)
    section = [*head.blocks, *rest, *later]
    taken = section[len(head.blocks) : reach(head.name, section)]
    if len(taken) <= len(rest):
        return list(pages)
    whole, notes = Environment(head.name, (*head.blocks, *taken)), [_cited(taken, page) for page in pages[1:]]
    moved = {id(block) for block in (*taken, *(note for own in notes for note in own))}
    trees = [
        tuple(whole if block is head else block for block in page.tree if id(block) not in moved) for page in pages
    ]
    trees[0] += tuple(note for own in notes for note in own)
    return [replace(page, tree=tree) for page, tree in zip(pages, trees, strict=True)]


def _flow(page: PageResult) -> list[Block]:
    """The blocks but for those that stay on their page: furniture, notes, and figures and tables with captions."""

    def floats(block: Block) -> bool:
        is_float = isinstance(block, Environment) and block.name not in NAMES
        return is_float or isinstance(block, Footnote | Furniture | Caption)

    return [block for block in page.tree if not floats(block)]


def _last_section(page: PageResult) -> list[Block]:
    blocks = _flow(page)
    return blocks[max((index for index, block in enumerate(blocks) if begins_section(block)), default=len(blocks)) :]


def _cited(blocks: Iterable[Block], page: PageResult) -> list[Leaf]:
    spans = (span for block in flattened(blocks) for span in spans_of(block.leaf))
    cited = {span.note for span in spans if isinstance(span, NoteMark)}
    return [leaf for leaf in page.tree if isinstance(leaf, Footnote) and leaf.id in cited]


def _without(page: PageResult, *leaves: Leaf) -> PageResult:
    tree = page.tree
    for leaf in leaves:
        tree = with_leaf_replaced(tree, leaf)
    return replace(page, tree=tree)


def _text(spans: Spans) -> str:
    return text_of(span for span in spans if not isinstance(span, NoteMark)).strip()
