"""Validate a Word file against the XML schemas of ECMA-376, first edition."""

import copy
import io
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml import etree

_XSD = "http://www.w3.org/2001/XMLSchema"
_COMPATIBILITY = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
_DRAWING = "http://schemas.openxmlformats.org/drawingml/2006/main"
_OF_XML = f"""<schema xmlns="{_XSD}" targetNamespace="http://www.w3.org/XML/1998/namespace">
<attribute name="space"/><attribute name="lang"/></schema>"""


class WordSchemas:
    def __init__(self, folder: Path, work: Path) -> None:
        """libxml2 takes one file for each namespace, so those of DrawingML's are first included in one."""
        files = [path for path in folder.resolve().glob("dml-*.xsd") if _namespace(path) == _DRAWING]
        includes = "".join(f'<include schemaLocation="{path.as_uri()}"/>' for path in sorted(files))
        (work / "dml.xsd").write_text(f'<schema xmlns="{_XSD}" targetNamespace="{_DRAWING}">{includes}</schema>')
        (work / "xml.xsd").write_text(_OF_XML)
        names = ("wml", "dml-picture", "opc-contentTypes", "opc-relationships")
        paths = [work / "xml.xsd", work / "dml.xsd", *(folder / f"{name}.xsd" for name in names)]
        imports = "".join(
            f'<import namespace="{_namespace(p)}" schemaLocation="{p.resolve().as_uri()}"/>' for p in paths
        )
        self._schema = etree.XMLSchema(etree.fromstring(f'<schema xmlns="{_XSD}">{imports}</schema>'))

    def errors(self, docx: bytes) -> Iterator[str]:
        """Check each XML part, once with each of the alternatives that it offers to programs."""
        with zipfile.ZipFile(io.BytesIO(docx)) as archive:
            for name in (name for name in archive.namelist() if name.endswith((".xml", ".rels"))):
                part = etree.fromstring(archive.read(name))
                for chosen in ("Choice", "Fallback"):
                    self._schema.validate(_with_chosen(part, chosen))
                    yield from (f"{name}: {error.message}" for error in self._schema.error_log)


def _namespace(schema: Path) -> str:
    return str(etree.parse(schema).getroot().get("targetNamespace"))


def _with_chosen(part: Any, chosen: str) -> Any:
    part = copy.deepcopy(part)
    for alternatives in part.findall(f".//{_COMPATIBILITY}AlternateContent"):
        parent = alternatives.getparent()
        at = parent.index(alternatives)
        parent[at : at + 1] = list(alternatives.find(_COMPATIBILITY + chosen))
    return part
