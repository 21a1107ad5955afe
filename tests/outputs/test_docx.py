import io
import subprocess
import sys
import zipfile
from types import SimpleNamespace
from xml.etree import ElementTree

import pypdfium2
from PIL import Image

from unrender.outputs import docx
from unrender.outputs.records import record_of
from unrender.reader import Result

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def rows(file):
    """For each row of the table: its text, its fill, the sizes of its pictures and how many equations it has."""
    with zipfile.ZipFile(file) as archive:
        links = ElementTree.fromstring(archive.read("word/_rels/document.xml.rels"))
        sizes = {link.get("Id"): Image.open(archive.open("word/" + link.get("Target"))).size for link in links}
        document = ElementTree.fromstring(archive.read("word/document.xml"))
    return [
        (
            "".join(text.text for text in row.iter(W + "t")),
            next(row.iter(W + "shd")).get(W + "fill"),
            [sizes[link] for blip in row.findall(".//{*}blip") for link in blip.attrib.values()],
            len(row.findall(".//{*}oMath")),
        )
        for row in document.iter(W + "tr")
    ]


def written(*results, image=None):
    return docx.write([record_of(result, "omml") for result in results], lambda _: image)


def test_each_picture_stands_beside_its_own_equation(cli, tmp_path, picture, png, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=io.BytesIO(png)))
    (tmp_path / "empty").mkdir()
    (tmp_path / "broken.png").write_bytes(b"no")
    (large := picture.resize((picture.width * 2, picture.height * 2))).save("large.png")
    cli("broken.png", "empty", "large.png", "-", "-o", "out.docx")
    found = rows("out.docx")
    assert [text.partition(":")[0] for text, *_ in found[::2]] == ["broken.png", "empty", "large.png", "-"]
    assert [row[2:] for row in found[1::2]] == [([], 0), ([], 0), ([large.size], 1), ([picture.size], 1)]


def test_doubtful_and_failed_answers_are_marked():
    sure, unsure = (Result(source="a", latex="x", confidence=confidence) for confidence in (0.9, 0.3))
    unverified = {**record_of(sure, "omml"), "verified": False}
    found = rows(io.BytesIO(written(sure, unsure, Result(source="a", error="bad"))))[::2]
    assert [text for text, *_ in found] == ["a", "a: check this answer; its confidence is only 0.30", "a: bad"]
    assert len({fill for _, fill, *_ in found}) == 3
    assert rows(io.BytesIO(docx.write([unverified], lambda _: None)))[0][1] == found[1][1]


def test_a_long_equation_goes_below_its_picture():
    document = written(Result(source="a", latex="x+" * 40, confidence=1), image=Image.new("L", (3200, 40)))
    assert [row[2:] for row in rows(io.BytesIO(document))[1:]] == [([(1600, 20)], 0), ([], 1)]


def test_libreoffice_shows_the_equations_as_they_are_meant(tmp_path, picture):
    formulas = [r"\frac{\sin x}{\sqrt2}", r"a\,\mathrm{and}\,b\sup A", r"\boxed{y}\cancel{z}\tag{2.14}"]
    formulas += [r"\left]\frac12\right[\xrightarrow[a]{b}/\backslash"]
    results = (Result(source="<i>&.png", latex=latex, confidence=1) for latex in formulas)
    (tmp_path / "out.docx").write_bytes(written(*results, image=picture))
    command = ["soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless", "--convert-to"]
    for kind in ("fodt", "pdf"):
        subprocess.run([*command, kind, "out.docx"], cwd=tmp_path, check=True, timeout=120)
    opened = ElementTree.parse(tmp_path / "out.fodt")
    sources = [" ".join(source.text.split()) for source in opened.findall(".//{*}annotation")]
    assert "sin {x}" in sources[0] and "over" in sources[0]
    assert all(word in sources[2] for word in ("overline", "underline", "lline", "overstrike"))
    text = pypdfium2.PdfDocument(tmp_path / "out.pdf")[0].get_textpage().get_text_range()
    assert all(word in text for word in ("<i>&.png", "and", "sup", "(2.14)"))
    assert "¿" not in text  # its mark of an error
