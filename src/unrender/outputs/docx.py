"""All results in one Word file."""

import io
import re
import zipfile
from collections.abc import Iterable
from html import escape

from unrender.outputs.records import Record, caption_of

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


def write(records: Iterable[Record]) -> bytes:
    paragraphs = []
    for record in records:
        paragraphs.append(f'<w:p><w:r><w:t xml:space="preserve">{escape(caption_of(record))}</w:t></w:r></w:p>')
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
