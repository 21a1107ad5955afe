"""All results in one Word file, to be proofread: each picture beside its equation, and the doubtful ones marked."""

import io
from collections.abc import Callable, Iterable
from html import escape

from PIL import Image

from unrender.outputs.records import Record, caption_of, warning_of
from unrender.writers.word.file import WordFile, equation

# Lengths are in twentieths of a point. The page is A4, lying on its side.
_COLUMN, _PADDING, _TALLEST = 7560, 120, 2400
_PIXEL = 15  # at 96 dpi
_PAGE = (
    '<w:sectPr><w:pgSz w:w="16838" w:h="11906" w:orient="landscape"/><w:pgMar w:top="850" w:right="850" '
    'w:bottom="850" w:left="850" w:header="0" w:footer="0" w:gutter="0"/></w:sectPr>'
)
_TABLE = (
    f'<w:tblPr><w:tblW w:w="{2 * _COLUMN}" w:type="dxa"/><w:tblLayout w:type="fixed"/></w:tblPr>'
    f'<w:tblGrid><w:gridCol w:w="{_COLUMN}"/><w:gridCol w:w="{_COLUMN}"/></w:tblGrid>'
)
_PLAIN, _DOUBTFUL, _FAILED = "F2F2F2", "FFE699", "F8CBAD"  # behind a caption
_MOST_RUNS = 60  # an equation of more may not fit beside its picture, and goes below it
_MOST_PIXELS = (1600, 600)


def write(records: Iterable[Record], image_of: Callable[[Record], Image.Image | None]) -> bytes:
    file, rows = WordFile(), []
    for record in records:
        columns = 2 if (record["omml"] or "").count("<m:r>") > _MOST_RUNS else 1
        image = image_of(record)
        rows.append(_rows(record, _drawing(file, image, columns) if image else "", columns))
    return file.finished(f"<w:tbl>{_TABLE}{''.join(rows)}</w:tbl>" * bool(rows) + f"<w:p/>{_PAGE}")


def _rows(record: Record, drawing: str, columns: int) -> str:
    """A caption across the page, and below it the picture and the equation, each `columns` wide."""
    warning = "" if record["error"] else warning_of(record)
    caption = caption_of(record) + f": {warning}" * bool(warning)
    text = f'<w:r><w:t xml:space="preserve">{escape(caption)}</w:t></w:r>'
    heading = _cell(text, 2, _FAILED if record["error"] else _DOUBTFUL if warning else _PLAIN, stays_with_next=True)
    picture = _cell(drawing, columns, stays_with_next=columns == 2)
    answer = _cell(equation(record["latex"], "left") if record["omml"] else "", columns)
    lines = [heading, picture + answer] if columns == 1 else [heading, picture, answer]
    return "".join(f"<w:tr><w:trPr><w:cantSplit/></w:trPr>{line}</w:tr>" for line in lines)


def _cell(content: str, columns: int, fill: str = "auto", stays_with_next: bool = False) -> str:
    return (
        f'<w:tc><w:tcPr><w:tcW w:w="{columns * _COLUMN}" w:type="dxa"/><w:gridSpan w:val="{columns}"/>'
        f'<w:shd w:val="clear" w:color="auto" w:fill="{fill}"/><w:vAlign w:val="center"/></w:tcPr>'
        f'<w:p><w:pPr>{"<w:keepNext/>" * stays_with_next}<w:spacing w:before="60" w:after="60"/></w:pPr>'
        f"{content}</w:p></w:tc>"
    )


def _drawing(file: WordFile, image: Image.Image, columns: int) -> str:
    """A photograph is stored as JPEG, and anything else as PNG."""
    scale = min(_PIXEL, (columns * _COLUMN - 2 * _PADDING) / image.width, _TALLEST / image.height)
    width, height = image.width * scale, image.height * scale
    image.thumbnail(_MOST_PIXELS)
    data, suffix = io.BytesIO(), "png" if image.getcolors(4096) else "jpeg"
    image.save(data, suffix)
    return file.picture(data.getvalue(), suffix, width, height)
