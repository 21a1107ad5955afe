"""Mend the `&` of `aligned` where they would wreck its layout.

The network places each `&` as it comes to it, and cannot go back when a later row shows that the columns differ. The
columns of `aligned` are flush right and flush left in turn, so one `&` too many or too few throws a row far off.
"""

from collections.abc import Iterator
from itertools import takewhile

from unrender.decoding.hypothesis import Answer
from unrender.latex.spacing import kind_of
from unrender.latex.token_tables import Cell, tables
from unrender.latex.tokens import COLUMN_SEP, has_glyph, is_spacing, symbol_of
from unrender.latex.tree import Kind

ALIGNED = r"\begin{aligned}"
_THICK, _COMPARISONS = r"\;", ("=", "<", ">", r"\leq", r"\geq", r"\approx", r"\equiv")
_OVERHANG = 8  # glyphs by which a row without `&` may be longer than the first cells of the others

_Edit = tuple[int, list[str]]  # a token's index, and what takes its place


def mend_alignment(answer: Answer) -> Answer:
    """Return the answer with no `&` that throws a row out of line, and no imitated columns. No symbol changes."""
    for find in (_after_lone_relations, _before_shifted_rows, _in_one_row_only, _missing):
        found = tables(answer.tokens, [ALIGNED])
        answer = answer.edited(dict(edit for rows in found for edit in find(answer.tokens, rows)))
    return answer.edited(dict(_gaps_of_eqnarray(answer.tokens)))


def _gaps_of_eqnarray(tokens: list[str]) -> Iterator[_Edit]:
    """`a\\;\\;=\\;\\;b` imitates the wide columns of `eqnarray`, where the author typed no space."""
    for index in (index for index, token in enumerate(tokens) if token in _COMPARISONS):
        before, after = (
            list(takewhile(lambda own: tokens[own] == _THICK, side))
            for side in (range(index - 1, -1, -1), range(index + 1, len(tokens)))
        )
        if after and tokens[max(index - 2, 0) : index] == [COLUMN_SEP, r"\quad"]:
            yield from ((own, []) for own in (index - 1, *after))
        elif len(before) > 1 and (after or tokens[max(before[-1] - 1, 0)] == COLUMN_SEP):
            yield from ((own, []) for own in before + after)


def _inked(tokens: list[str], cell: Cell) -> list[str]:
    return [tokens[index] for index in cell if not is_spacing(tokens[index])]


def _is_relation(token: str) -> bool:
    return kind_of(symbol_of(token)) == Kind.REL


def _begins_with_relation(tokens: list[str], cell: Cell) -> bool:
    return any(map(_is_relation, _inked(tokens, cell)[:1]))


def _after_lone_relations(tokens: list[str], rows: list[list[Cell]]) -> Iterator[_Edit]:
    """`a&=&b` is the spelling of `eqnarray`. The relation gets the same space after it as before."""
    for cell in (cell for cells in rows for cell in cells[1:-1]):
        if (inked := _inked(tokens, cell)) and all(map(_is_relation, inked)):
            yield cell.stop, tokens[cell.start : tokens.index(inked[0], cell.start)]


def _before_shifted_rows(tokens: list[str], rows: list[list[Cell]]) -> Iterator[_Edit]:
    """`&a&=b`, where another row is `a&=b`."""
    if any(len(cells) > 1 and _begins_with_relation(tokens, cells[1]) for cells in rows):
        for first, second, third, *_ in (cells for cells in rows if len(cells) > 2):
            is_left_side = not _inked(tokens, first) and not any(map(_is_relation, _inked(tokens, second)))
            if is_left_side and _inked(tokens, second) and _begins_with_relation(tokens, third):
                yield first.stop, []


def _in_one_row_only(tokens: list[str], rows: list[list[Cell]]) -> Iterator[_Edit]:
    """A further column in one row lines up with nothing. After `&&` it is a remark, which is meant to stand apart."""
    *others, widest = sorted(rows, key=len)
    shared = max([2, *map(len, others)])
    if all(_inked(tokens, cell) for cell in widest[shared - 1 :]):
        yield from ((cell.start - 1, [r"\quad"]) for cell in widest[shared:])


def _missing(tokens: list[str], rows: list[list[Cell]]) -> Iterator[_Edit]:
    """A long row without `&` would push all that is aligned in the others past its own end."""
    lengths = [sum(has_glyph(tokens[index]) for index in cells[0]) for cells in rows]
    if firsts := [length for length, cells in zip(lengths, rows, strict=True) if len(cells) > 1]:
        for length, cells in zip(lengths, rows, strict=True):
            if length > max(firsts) + _OVERHANG:
                yield cells[0].start, [COLUMN_SEP, tokens[cells[0].start]]
