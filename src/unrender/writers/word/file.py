"""What every Word file needs: its archive, pictures and equations."""

import io
import re
import zipfile
from html import escape

from unrender.formats import convert, omml
from unrender.latex.katex import shown_form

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
_WORD_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml"
_MATH_FONT = '<w:rFonts w:ascii="Cambria Math" w:hAnsi="Cambria Math"/>'
_EMU = 635  # how many of a drawing's units make one of ours


class WordFile:
    def __init__(self) -> None:
        self._file = io.BytesIO()
        self._archive = zipfile.ZipFile(self._file, "w")
        self._links: list[tuple[str, str]] = []  # the kind and the name of each part or address that is referred to

    def picture(self, data: bytes, suffix: str, width: float, height: float, description: str = "") -> str:
        """Store a PNG or a JPEG, and return the run that shows it."""
        number = len(self._links) + 1
        self._links.append(("image", f"media/image{number}.{suffix}"))
        self._store(f"word/{self._links[-1][1]}", data)
        size = 'cx="{}" cy="{}"'.format(*(max(round(side * _EMU), 1) for side in (width, height)))
        name = f'id="{number}" name="Picture {number}"'
        return (
            f'<w:r><w:drawing><wp:inline><wp:extent {size}/><wp:docPr {name} descr="{escape(description)}"/>'
            f'<a:graphic><a:graphicData uri="{_NAMESPACES["pic"]}"><pic:pic>'
            f"<pic:nvPicPr><pic:cNvPr {name}/><pic:cNvPicPr/></pic:nvPicPr>"
            f'<pic:blipFill><a:blip r:embed="rId{number}"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>'
            f'<pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext {size}/></a:xfrm><a:prstGeom prst="rect"/></pic:spPr>'
            "</pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r>"
        )

    def hyperlink(self, address: str, runs: str) -> str:
        self._links.append(("hyperlink", address))
        return f'<w:hyperlink r:id="rId{len(self._links)}">{runs}</w:hyperlink>'

    def finished(self, body: str, **parts: str) -> bytes:
        """The file's bytes. `parts` holds the content of further parts, such as `styles` and `comments`."""
        names = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in _NAMESPACES.items())
        types = f'<Override PartName="/word/document.xml" ContentType="{_WORD_TYPE}.document.main+xml"/>'
        for kind, content in {"document": f"<w:body>{body}</w:body>", **parts}.items():
            self._store(f"word/{kind}.xml", f"<w:{kind} {names}>{content}</w:{kind}>")
        if "footnotes" in parts:  # which has its own list, of the same links and pictures
            self._store("word/_rels/footnotes.xml.rels", _relationships(self._links))
        for kind in parts:
            self._links.append((kind, f"{kind}.xml"))
            types += f'<Override PartName="/word/{kind}.xml" ContentType="{_WORD_TYPE}.{kind}+xml"/>'
        self._store("[Content_Types].xml", _content_types(types))
        self._store("_rels/.rels", _relationships([("officeDocument", "word/document.xml")]))
        self._store("word/_rels/document.xml.rels", _relationships(self._links))
        self._archive.close()
        return self._file.getvalue()

    def _store(self, name: str, content: str | bytes) -> None:
        data = _XML + content if isinstance(content, str) else content
        self._archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)


def equation(latex: str, side: str | None = None) -> str:
    """An equation within a line or, with a `side` such as "center", on a line of its own. May raise `UnrenderError`.

    Word takes the first of two alternatives, as it knows its own namespace; LibreOffice takes the second.
    """
    forms = convert(latex, "omml"), omml.write(shown_form(latex), for_libreoffice=True)
    first, second = (_placed(form, side) for form in forms)
    if first == second:
        return first
    choices = f'<mc:Choice Requires="m">{first}</mc:Choice><mc:Fallback>{second}</mc:Fallback>'
    return f"<mc:AlternateContent>{choices}</mc:AlternateContent>"


def _placed(form: str, side: str | None) -> str:
    form = re.sub("(?<!</w:rPr>)(?=<m:t[ >])", "<w:rPr></w:rPr>", form).replace("<w:rPr>", "<w:rPr>" + _MATH_FONT)
    return f'<m:oMathPara><m:oMathParaPr><m:jc m:val="{side}"/></m:oMathParaPr>{form}</m:oMathPara>' if side else form


def _content_types(overrides: str) -> str:
    return (
        f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        '<Default Extension="png" ContentType="image/png"/><Default Extension="jpeg" ContentType="image/jpeg"/>'
        f"{overrides}</Types>"
    )


def _relationships(links: list[tuple[str, str]]) -> str:
    entries = (
        f'<Relationship Id="rId{number}" Type="{_RELATIONSHIPS}/{kind}" Target="{escape(target)}" '
        + f'TargetMode="{"External" if kind == "hyperlink" else "Internal"}"/>'
        for number, (kind, target) in enumerate(links, 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{"".join(entries)}</Relationships>'
