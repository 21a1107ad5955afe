"""Take a matrix's upright rules from its picture.

The network writes them after the last cell, and has to count columns from memory. So it misplaces or forgets many.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from unrender.decoding.hypothesis import Answer
from unrender.latex import symbols
from unrender.latex.token_tables import Cell, tables
from unrender.latex.tokens import CLOSE, COLUMN, NEXT, TABLES, Role, has_glyph, role
from unrender.pipeline.attempt import Attempt
from unrender.pipeline.looks import looks
from unrender.preprocess.components import long_runs
from unrender.preprocess.ops import Mask
from unrender.runtime.backend import Backend, Floats

_ARRAY = r"\begin{array}"
_MATRICES = (_ARRAY, *(rf"\begin{{{name}}}" for name in ("matrix", *symbols.FENCED_MATRICES)))
_INK = 200  # the grey under which a pixel is ink; a rule may be thinner than a pixel
_SHORTEST = 1.9  # ems: a rule beside two rows
_CLEAR = 0.3  # ems, between the centre of a glyph and a rule


def with_upright_rules(backend: Backend, attempt: Attempt) -> Answer:
    """Return the attempt's answer, in which a matrix with rules between its columns has just those."""
    answer, scaled, able = attempt.answer, attempt.scaled, backend.capabilities
    assert answer and scaled
    found = [rows for rows in tables(answer.tokens, _MATRICES) if _is_plain(answer.tokens, rows)]
    if not (found and scaled.encoded and able.takes_fallbacks) or attempt.parts or able.reads_handwriting:
        return answer
    ink = scaled.pixels.T < _INK
    strokes = long_runs(ink[1:] | ink[:-1], _SHORTEST * scaled.em)  # a scan's rule may lean
    if not strokes.any():
        return answer
    centres = np.array([look.centre for look in looks(backend, scaled, answer.tokens)])
    edits: dict[int, list[str]] = {}
    for rows in found:
        glyphs = [[centres[[own for own in cell if has_glyph(answer.tokens[own])]] for cell in row] for row in rows]
        if any(ruled := list(_ruled_gaps(strokes, glyphs, scaled.em))):
            edits |= _as_array(answer.tokens, rows, ruled)
    return answer.edited(edits)


def _is_plain(tokens: Sequence[str], rows: list[list[Cell]]) -> bool:
    """Whether it has several rows and columns, and no table or tall bracket of its own that might pass for a rule."""
    inside = tokens[rows[0][0].start : rows[-1][-1].stop]
    return len(rows) > 1 and max(map(len, rows)) > 1 and {Role.TABLE, Role.LEFT}.isdisjoint(map(role, inside))


def _ruled_gaps(strokes: Mask, glyphs: list[list[Floats]], em: float) -> Iterator[bool]:
    """Tell for each gap between columns whether a stroke runs down all of it. `strokes` has a row for each x."""
    filled = [[(column, cell) for column, cell in enumerate(row) if len(cell)] for row in glyphs]
    heights = [np.median([cell[0, 0] for _, cell in row]) for row in filled if row]
    for gap in range(1, max(map(len, glyphs))):
        before = [cell[:, 1].max() for row in filled for column, cell in row if column == gap - 1]
        after = [cell[:, 1].min() for row in filled for column, cell in row if column == gap]
        if not (before and after and len(heights) > 1):
            yield False
            continue
        left, right = round(np.median(before) + _CLEAR * em), round(np.median(after) - _CLEAR * em)
        yield bool(strokes[max(left, 0) : max(right, 0), round(min(heights)) : round(max(heights)) + 1].any(0).all())


def _as_array(tokens: Sequence[str], rows: list[list[Cell]], ruled: Sequence[bool]) -> dict[int, list[str]]:
    """List the edits that give a table these rules between its columns. An array keeps its letters and outer rules."""
    first, end = rows[0][0].start - 1, rows[-1][-1].stop
    last = tokens.index(CLOSE, end)
    old = "".join(token.removeprefix(COLUMN) for token in tokens[end + 1 : last])
    letters = old.replace("|", "").ljust(len(ruled) + 1, "c")
    inner = "".join("|" * has_rule + letter for has_rule, letter in zip([False, *ruled], letters, strict=False))
    columns = "|" * old.startswith("|") + inner + "|" * old.endswith("|")
    brackets = symbols.FENCED_MATRICES.get(TABLES[tokens[first]])
    opening, closing = ([r"\left" + brackets[0]], [r"\right" + brackets[1]]) if brackets else ([], [])
    ending = [NEXT, *(COLUMN + letter for letter in columns), CLOSE, *closing]
    return {first: [*opening, _ARRAY], **{index: [] for index in range(end, last)}, last: ending}
