"""The smallest elements of a Word file."""

from html import escape

from unrender.writers.inline import one_line


def paragraph(runs: str, style: str = "", properties: str = "") -> str:
    return f"<w:p><w:pPr>{style and value('pStyle', style)}{properties}</w:pPr>{runs}</w:p>"


def text(words: str, properties: str = "") -> str:
    return as_typed(one_line(words), properties)


def as_typed(words: str, properties: str = "") -> str:
    return run(f'<w:t xml:space="preserve">{escape(words)}</w:t>', properties)


def run(content: str, properties: str = "") -> str:
    return f"<w:r><w:rPr>{properties}</w:rPr>{content}</w:r>"


def value(name: str, value: object) -> str:
    return f'<w:{name} w:val="{escape(str(value))}"/>'


def field(instruction: str, shown: str) -> str:
    """Runs that Word can work out anew."""
    begin, separate, end = (run(f'<w:fldChar w:fldCharType="{part}"/>') for part in ("begin", "separate", "end"))
    code = run(f'<w:instrText xml:space="preserve"> {escape(instruction)} </w:instrText>')
    return begin + code + separate + shown + end
