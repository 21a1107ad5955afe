"""Find the cells of the tables in a sequence of tokens."""

from collections.abc import Collection, Iterator, Sequence

from unrender.latex.grammar import depths
from unrender.latex.tokens import CLOSE, COLUMN_SEP, NEXT, ROW

Cell = range  # of tokens; the token before its start begins the table or the row, or is `&`


def tables(tokens: Sequence[str], beginnings: Collection[str]) -> Iterator[list[list[Cell]]]:
    """Yield the rows of each table that begins with one of these tokens, at any depth."""
    firsts = [index for index, token in enumerate(tokens) if token in beginnings]
    levels = depths(tokens) if firsts else []
    for first in firsts:
        rows: list[list[Cell]] = [[]]
        start = first + 1
        for index in range(start, len(tokens)):
            if levels[index - 1] == levels[first] and tokens[index] in (COLUMN_SEP, ROW, NEXT, CLOSE):
                rows[-1].append(range(start, index))
                if tokens[index] in (NEXT, CLOSE):
                    break
                rows += [[]] * (tokens[index] == ROW)
                start = index + 1
        yield rows
