"""What is known about a printed page."""

from typing import NamedTuple

ROLES = (
    "text title authors heading item caption footnote code algorithm display table figure furniture decoration"
).split()


class Part(NamedTuple):
    """One line of a run of text or of a formula, or a figure, logo or answer line."""

    box: tuple[float, float, float, float]  # left, top, right, bottom, in points from the top left
    role: str
    block: int  # counts the page's paragraphs, cells, figures and so on, in reading order
    table: int = -1
    row: int = -1
    column: int = -1
    row_span: int = 1
    column_span: int = 1
    is_header: bool = False
    nature: str = "words"  # or "maths", "drawing", or "loose" for words that may pass for maths
    is_bold: bool = False
    is_italic: bool = False
    formula: int = -1
    baseline: float = 0  # of a formula


class Sheet(NamedTuple):
    pdf: bytes  # shared by the batch
    number: int  # of the page in the PDF, from 1
    parts: list[Part]
    kind: str
