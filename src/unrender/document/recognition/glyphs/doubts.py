"""What two readings that agree still leave open, since different sources print alike. Lengths are in ems."""

from collections.abc import Sequence
from itertools import pairwise

from unrender.document.recognition.glyphs import reach
from unrender.document.recognition.glyphs.signs import Sign
from unrender.document.text_layer.maths_evidence import is_maths
from unrender.inputs.page import Glyph
from unrender.latex import symbols
from unrender.latex.printer import base_of
from unrender.latex.skeleton import skeleton
from unrender.latex.spacing import kind_of
from unrender.latex.tokens import from_tokens, is_spacing
from unrender.latex.tree import EMPTY, Kind, Row, Styled, Symbol, Table

_QUADS = tuple(map(Symbol, symbols.QUADS))
_LEAST_QUAD, _MOST_QUADS = 0.95, 2.7
_SAME_LINE = 0.8  # between the baselines of two glyphs, at most
_MOST_REMARK = 40  # glyphs of the words that a formula may hold after a quad


def is_ambiguous(seen: Sequence[str], drawn: Sequence[str], signs: Sequence[Sign]) -> bool:
    """Whether two readings of some signs, which have one skeleton, may yet not be the author's formula."""
    rows = from_tokens(seen), from_tokens(drawn)
    accents = (index for index, sign in enumerate(signs) if sign.latex in symbols.ACCENTS)
    return (
        any(map(_may_be_several, rows))
        or _matrices(rows[0]) != _matrices(rows[1])
        or any(reach.may_cover_scripts(signs[index], signs[index + 1 :]) for index in accents)
    )


def follows_quad(glyphs: Sequence[Glyph], first: Glyph) -> bool:
    r"""Whether a glyph may go on with the maths before it on its line, as `n` does in `a=1 \quad\text{for } n>0`."""
    em, index, has_quad = first.size, glyphs.index(first), False
    for after, before in pairwise(glyphs[max(index - _MOST_REMARK, 0) : index + 1][::-1]):
        gap = after.x - before.x - before.advance
        if abs(before.baseline - first.baseline) > _SAME_LINE * em or gap > _MOST_QUADS * em:
            break
        has_quad |= gap > _LEAST_QUAD * em and before.text != "."
        if is_maths(before):
            return has_quad
    return False


def _may_be_several(row: Row) -> bool:
    """Whether a wide space or a new row may part two formulas, or two cells."""
    match row:
        case [Styled(body=body)]:
            return _may_be_several(body)
        case [Table(name="aligned" | "gathered" | "matrix" | "array", rows=rows)]:
            return not all(_goes_on(sum(cells, ())) for cells in rows[1:])
    return any(node in _QUADS for node in row)


def _goes_on(row: Row) -> bool:
    shown = (node for node in row if node != EMPTY and not (isinstance(node, Symbol) and is_spacing(node.name)))
    return kind_of(next(shown, EMPTY)) in (Kind.REL, Kind.BIN)


def _matrices(row: Row) -> list[list[list[list[str]]]]:
    """The cells of a row's matrices, which its skeleton does not tell apart."""
    tables = (node for node in map(base_of, row) if isinstance(node, Table) and node.name in symbols.FENCED_MATRICES)
    return [[list(map(skeleton, cells)) for cells in table.rows] for table in tables]
