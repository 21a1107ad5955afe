"""All results in one CSV, Markdown, LaTeX or Word file. File names and answers stay text in each."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterable
from html import escape

from unrender.outputs.records import Record
from unrender.util.files import printable

_STARTS_A_FORMULA = re.compile(r"\s*[=+\-@]")
_PREAMBLE = "\\documentclass{article}\n\\usepackage{amsmath,amssymb,bm,mathrsfs}\n\\begin{document}\n"
_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_DOCX_PARTS = {
    "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Override PartName="/word/document.xml" '
    'ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>',
    "_rels/.rels": f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships"><Relationship Id="rId1" '
    f'Type="{_SCHEMAS}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/></Relationships>',
}
_MATH_FONT = '<w:rPr><w:rFonts w:ascii="Cambria Math" w:hAnsi="Cambria Math"/></w:rPr>'


def _caption(record: Record) -> str:
    return printable(record["source"] + (f": {record['error']}" if record["error"] else ""))


def _cell(field: str, value: object) -> str:
    """A spreadsheet would run a cell that starts with a sign. Braces keep the formula the same, and `./` the path."""
    text = "" if value is None else printable(value) if field == "source" and isinstance(value, str) else str(value)
    if not _STARTS_A_FORMULA.match(text):
        return text
    return {"latex": "{%s}", "source": "./%s"}.get(field, "'%s") % text


def _csv(records: Iterable[Record]) -> bytes:
    file = io.StringIO()
    writer = csv.writer(file, quoting=csv.QUOTE_ALL)
    for number, record in enumerate(records):
        writer.writerows([list(record)] * (not number) + [[_cell(*item) for item in record.items()]])
    text = file.getvalue()
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")  # without the mark, Excel misreads UTF-8


def _markdown(records: Iterable[Record]) -> bytes:
    blocks = []
    for record in records:
        caption = _caption(record)
        fence = "`" * (1 + max(map(len, re.findall("`+", caption)), default=0))
        blocks.append(f"{fence} {caption} {fence}")
        if record["latex"]:  # a viewer without maths would take `<b>` for a tag, and `](` for a link
            blocks.append("$$\n" + record["latex"].replace("<", "< ").replace("](", "] (") + "\n$$")
    return ("\n\n".join(blocks) + "\n").encode()


def _tex(records: Iterable[Record]) -> bytes:
    blocks = []
    for record in records:
        caption = _caption(record).encode("ascii", "backslashreplace").decode()
        caption = re.sub(r"[^\w .,:/()+=-]|_", lambda found: rf"\symbol{{{ord(found[0])}}}", caption)
        blocks.append(rf"\noindent\texttt{{{caption}}}" + (f"\n\\[ {record['latex']} \\]" if record["latex"] else ""))
    return (_PREAMBLE + "\n" + "\n\n".join(blocks) + "\n\n\\end{document}\n").encode()


def _docx(records: Iterable[Record]) -> bytes:
    paragraphs = []
    for record in records:
        paragraphs.append(f'<w:p><w:r><w:t xml:space="preserve">{escape(_caption(record))}</w:t></w:r></w:p>')
        if record["omml"]:
            equation = re.sub("<m:t[ >]", lambda found: _MATH_FONT + found[0], record["omml"])
            paragraphs.append(f"<w:p><m:oMathPara>{equation}</m:oMathPara></w:p>")
    names = f'xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main" xmlns:m="{_SCHEMAS}/officeDocument/2006/math"'
    document = f"<w:document {names}><w:body>{''.join(paragraphs)}</w:body></w:document>"
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, xml in (_DOCX_PARTS | {"word/document.xml": document}).items():
            archive.writestr(name, _XML + xml)
    return file.getvalue()


WRITERS: dict[str, Callable[[Iterable[Record]], bytes]] = {".csv": _csv, ".md": _markdown, ".tex": _tex, ".docx": _docx}
