"""A table for Word, with merged cells, and a heading that is repeated on each page."""

from collections.abc import Callable

from unrender.document.model.blocks import Slot, Table, width_of
from unrender.document.model.spans import Spans
from unrender.writers.manuscript.heads import restyled
from unrender.writers.tables import heading_rows
from unrender.writers.word.markup import paragraph, value
from unrender.writers.word.styles import CENTRED, TEXT_AREA


def table_of(table: Table, content: Callable[[Spans], str]) -> str:
    """An empty paragraph follows it, or Word would join it to the next table."""
    if not (slots := table.slots()):
        return ""
    columns, heading = width_of(slots[0]), heading_rows(table)
    grid = f'<w:gridCol w:w="{TEXT_AREA[0] // columns}"/>' * columns
    rows = "".join(
        f"<w:tr>{'<w:trPr><w:tblHeader/></w:trPr>' * (index < heading)}{''.join(_cell(s, content) for s in row)}</w:tr>"
        for index, row in enumerate(slots)
    )
    properties = value("tblStyle", "TableGrid") + '<w:tblW w:w="5000" w:type="pct"/>' + CENTRED
    return f"<w:tbl><w:tblPr>{properties}</w:tblPr><w:tblGrid>{grid}</w:tblGrid>{rows}</w:tbl><w:p/>"


def _cell(slot: Slot, content: Callable[[Spans], str]) -> str:
    cell, is_continued = slot
    across = value("gridSpan", cell.column_span) * (cell.column_span > 1)
    down = value("vMerge", "continue" if is_continued else "restart") * (cell.row_span > 1)
    runs = "" if is_continued else content(restyled(cell.spans, bold=True) if cell.is_header else cell.spans)
    return f"<w:tc><w:tcPr>{across}{down}</w:tcPr>{paragraph(runs, 'TableText', CENTRED * bool(across))}</w:tc>"
