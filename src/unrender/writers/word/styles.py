"""The page and the styles of a document. They have Word's own names, so that its templates and its tools know them."""

from unrender.writers.word.markup import value

PAGE = (
    '<w:sectPr><w:pgSz w:w="11906" w:h="16838"/><w:pgMar w:top="1418" w:right="1418" w:bottom="1418" w:left="1418" '
    'w:header="0" w:footer="0" w:gutter="0"/></w:sectPr>'
)
TEXT_AREA = (9070, 13000)  # of A4
INDENT = 480
CENTRED = value("jc", "center")
HEADING_SIZES = (32, 27, 24, 22, 22, 22)

_SIDES = ("top", "left", "bottom", "right", "insideH", "insideV")
_BORDERS = "".join(f'<w:{side} w:val="single" w:sz="4" w:space="0" w:color="auto"/>' for side in _SIDES)
_MARGINS = "".join(f'<w:{side} w:w="80" w:type="dxa"/>' for side in ("left", "right"))


def _paragraph(name: str, layout: str = "", type: str = "", is_heading: bool = False) -> str:
    return (
        f'<w:style w:type="paragraph" w:styleId="{name.title().replace(" ", "")}">{value("name", name)}'
        f"{value('basedOn', 'Normal')}{value('next', 'Normal') * is_heading}<w:qFormat/>"
        f"<w:pPr>{layout}</w:pPr><w:rPr>{type}</w:rPr></w:style>"
    )


def _character(name: str, type: str) -> str:
    named = f'w:styleId="{name.title().replace(" ", "")}">{value("name", name)}'
    return f'<w:style w:type="character" {named}<w:rPr>{type}</w:rPr></w:style>'


def _heading(level: int, size: int) -> str:
    layout = f'<w:keepNext/><w:spacing w:before="240"/>{value("outlineLvl", level - 1)}'
    return _paragraph(f"heading {level}", layout, "<w:b/>" + value("sz", size), is_heading=True)


STYLES = "".join(
    [
        '<w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii="Cambria" w:hAnsi="Cambria"/><w:sz w:val="22"/></w:rPr>',
        '</w:rPrDefault><w:pPrDefault><w:pPr><w:spacing w:after="120"/></w:pPr></w:pPrDefault></w:docDefaults>',
        '<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/></w:style>',
        *(_heading(level, size) for level, size in enumerate(HEADING_SIZES, 1)),
        _paragraph("Title", '<w:spacing w:after="240"/>' + CENTRED, "<w:b/>" + value("sz", 40), is_heading=True),
        _paragraph("Author", CENTRED),
        _paragraph("Date", CENTRED),
        _paragraph("Abstract Title", "<w:keepNext/>" + CENTRED, "<w:b/>"),
        _paragraph("Abstract", f'<w:ind w:left="{INDENT}" w:right="{INDENT}"/>', value("sz", 20)),
        _paragraph("caption", CENTRED, value("sz", 20)),
        _paragraph("List Paragraph", '<w:spacing w:after="60"/>'),
        _paragraph("Bibliography", '<w:spacing w:after="60"/>'),
        _paragraph("Table Text", '<w:spacing w:before="30" w:after="30"/>'),
        _paragraph("Source Code", "", '<w:rFonts w:ascii="Courier New" w:hAnsi="Courier New"/>' + value("sz", 18)),
        _paragraph("footnote text", '<w:spacing w:after="0"/>', value("sz", 18)),
        _character("footnote reference", value("vertAlign", "superscript")),
        _character("Hyperlink", value("color", "0563C1") + value("u", "single")),
        f'<w:style w:type="table" w:styleId="TableGrid">{value("name", "Table Grid")}<w:tblPr>',
        f"<w:tblBorders>{_BORDERS}</w:tblBorders><w:tblCellMar>{_MARGINS}</w:tblCellMar></w:tblPr></w:style>",
    ]
)
