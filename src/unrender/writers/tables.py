"""What the writers of tables share."""

from itertools import takewhile

from unrender.document.model.blocks import Table


def heading_rows(table: Table) -> int:
    """Count the first rows whose written cells are all headers. A table of nothing else has no heading."""
    slots = table.slots()
    heading = takewhile(lambda row: {slot.cell.is_header for slot in row if slot.cell.spans} == {True}, slots)
    return count if (count := len(list(heading))) < len(slots) else 0
