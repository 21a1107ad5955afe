"""What the layout network says of each phrase, and of each pair."""

import enum

PROSE = ("text", "title", "authors", "heading", "item", "caption", "footnote", "code", "algorithm")
ROLES = (*PROSE, "display", "table", "figure", "furniture", "decoration")


class Trait(enum.IntEnum):
    """Of a phrase in a table."""

    HEADER = 0
    SPANS_ROWS = 1
    SPANS_COLUMNS = 2


class Relation(enum.IntEnum):
    BLOCK = 0  # one cell, heading, display or figure; or one paragraph, as far as it lies in one column
    TABLE = 1
    ROW = 2  # given that they are in one table, their cells share one
    COLUMN = 3
    BEFORE = 4  # the first is read before the second
