"""All results in one Word file, to be proofread: each picture beside its equation, and the doubtful ones marked."""

import io
import re
import zipfile
from collections.abc import Callable, Iterable
from html import escape

from PIL import Image

from unrender.formats import omml
from unrender.latex.katex import shown_form
from unrender.outputs.records import Record, caption_of, warning_of

_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_RELATIONSHIPS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_NAMESPACES = {
    "w": omml.WORD_NAMESPACE,
    "m": omml.NAMESPACE,
    "r": _RELATIONSHIPS,
    "mc": f"{_SCHEMAS}/markup-compatibility/2006",
    "wp": f"{_SCHEMAS}/drawingml/2006/wordprocessingDrawing",
    "a": f"{_SCHEMAS}/drawingml/2006/main",
    "pic": f"{_SCHEMAS}/drawingml/2006/picture",
}
_CONTENT_TYPES = (
    f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Default Extension="png" ContentType="image/png"/><Default Extension="jpeg" ContentType="image/jpeg"/>'
    '<Override PartName="/word/document.xml" '
    'ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>'
)
_MATH_FONT = '<w:rFonts w:ascii="Cambria Math" w:hAnsi="Cambria Math"/>'
# Lengths are in twentieths of a point. The page is A4, lying on its side.
_COLUMN, _PADDING, _TALLEST = 7560, 120, 2400
_PIXEL, _EMU = 15, 635  # a pixel at 96 dpi, and how many of a drawing's units make one of ours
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
    file, rows, links = io.BytesIO(), [], {}
    with zipfile.ZipFile(file, "w") as archive:

        def store(name: str, content: str | bytes) -> None:
            data = _XML + content if isinstance(content, str) else content
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)

        store("[Content_Types].xml", _CONTENT_TYPES)
        store("_rels/.rels", _relationships("officeDocument", {1: "word/document.xml"}))
        for number, record in enumerate(records, 1):
            columns = 2 if (record["omml"] or "").count("<m:r>") > _MOST_RUNS else 1
            drawing = ""
            if image := image_of(record):
                drawing = _drawing(number, image.size, columns)
                suffix, data = _compressed(image)
                links[number] = f"media/image{number}.{suffix}"
                store(f"word/{links[number]}", data)
            rows.append(_rows(record, drawing, columns))
        names = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in _NAMESPACES.items())
        table = f"<w:tbl>{_TABLE}{''.join(rows)}</w:tbl>" * bool(rows)
        store("word/document.xml", f"<w:document {names}><w:body>{table}<w:p/>{_PAGE}</w:body></w:document>")
        store("word/_rels/document.xml.rels", _relationships("image", links))
    return file.getvalue()


def _relationships(kind: str, targets: dict[int, str]) -> str:
    entries = (
        f'<Relationship Id="rId{number}" Type="{_RELATIONSHIPS}/{kind}" Target="{target}"/>'
        for number, target in targets.items()
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{"".join(entries)}</Relationships>'


def _rows(record: Record, drawing: str, columns: int) -> str:
    """A caption across the page, and below it the picture and the equation, each `columns` wide."""
    warning = "" if record["error"] else warning_of(record)
    caption = caption_of(record) + f": {warning}" * bool(warning)
    text = f'<w:r><w:t xml:space="preserve">{escape(caption)}</w:t></w:r>'
    heading = _cell(text, 2, _FAILED if record["error"] else _DOUBTFUL if warning else _PLAIN, stays_with_next=True)
    picture, equation = _cell(drawing, columns, stays_with_next=columns == 2), _cell(_equation(record), columns)
    lines = [heading, picture + equation] if columns == 1 else [heading, picture, equation]
    return "".join(f"<w:tr><w:trPr><w:cantSplit/></w:trPr>{line}</w:tr>" for line in lines)


def _cell(content: str, columns: int, fill: str = "auto", stays_with_next: bool = False) -> str:
    return (
        f'<w:tc><w:tcPr><w:tcW w:w="{columns * _COLUMN}" w:type="dxa"/><w:gridSpan w:val="{columns}"/>'
        f'<w:shd w:val="clear" w:color="auto" w:fill="{fill}"/><w:vAlign w:val="center"/></w:tcPr>'
        f'<w:p><w:pPr>{"<w:keepNext/>" * stays_with_next}<w:spacing w:before="60" w:after="60"/></w:pPr>'
        f"{content}</w:p></w:tc>"
    )


def _equation(record: Record) -> str:
    """Word takes the first of two alternatives, as it knows its own namespace; LibreOffice takes the second."""
    if not record["omml"]:
        return ""
    first, second = map(_paragraph, (record["omml"], omml.write(shown_form(record["latex"]), for_libreoffice=True)))
    if first == second:
        return first
    choices = f'<mc:Choice Requires="m">{first}</mc:Choice><mc:Fallback>{second}</mc:Fallback>'
    return f"<mc:AlternateContent>{choices}</mc:AlternateContent>"


def _paragraph(equation: str) -> str:
    equation = re.sub("(?<!</w:rPr>)(?=<m:t[ >])", "<w:rPr></w:rPr>", equation).replace(
        "<w:rPr>", "<w:rPr>" + _MATH_FONT
    )
    return f'<m:oMathPara><m:oMathParaPr><m:jc m:val="left"/></m:oMathParaPr>{equation}</m:oMathPara>'


def _drawing(number: int, pixels: tuple[int, int], columns: int) -> str:
    scale = min(_PIXEL, (columns * _COLUMN - 2 * _PADDING) / pixels[0], _TALLEST / pixels[1])
    size = 'cx="{}" cy="{}"'.format(*(max(round(side * scale * _EMU), 1) for side in pixels))
    name = f'id="{number}" name="Picture {number}"'
    return (
        f"<w:r><w:drawing><wp:inline><wp:extent {size}/><wp:docPr {name}/>"
        f'<a:graphic><a:graphicData uri="{_NAMESPACES["pic"]}"><pic:pic>'
        f"<pic:nvPicPr><pic:cNvPr {name}/><pic:cNvPicPr/></pic:nvPicPr>"
        f'<pic:blipFill><a:blip r:embed="rId{number}"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>'
        f'<pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext {size}/></a:xfrm><a:prstGeom prst="rect"/></pic:spPr>'
        "</pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r>"
    )


def _compressed(image: Image.Image) -> tuple[str, bytes]:
    """A photograph as JPEG, and anything else as PNG."""
    image.thumbnail(_MOST_PIXELS)
    file, suffix = io.BytesIO(), "png" if image.getcolors(4096) else "jpeg"
    image.save(file, suffix)
    return suffix, file.getvalue()
