import io
import re
import subprocess
import zipfile
from urllib.parse import unquote
from xml.etree import ElementTree

import pypdfium2
import pytest
from msgspec.structs import replace

from unrender.document.model.blocks import (
    Caption,
    Cell,
    Code,
    Display,
    Environment,
    Failure,
    Footnote,
    Furniture,
    Heading,
    Item,
    List,
    Paragraph,
    Place,
    Table,
)
from unrender.document.model.spans import Formula, NoteMark, Text
from unrender.util.files import write_atomically
from unrender.writers import files
from unrender.writers.figure_folder import FigureFolder

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
HOSTILE = r"\input{x} 100% $5 #1 a_b ^^M ~ & {<} -- [x] " + "\0\x1b\ud800 e\u0301 ﬁ α ≤ ж 中。한 █ 😀 \ue000"
AT = {"places": (Place(1, (0, 0, 9, 9)),)}
ADDRESS = "https://example.org/a_b?c=%20&d=~e}\\f#g"


def with_blocks(page, *blocks):
    return [("a.pdf", replace(page, tree=page.tree + blocks))]


def hostile_blocks():
    text, link = Text(HOSTILE, bold=True), Text("a link", link=ADDRESS, struck=True)
    latex = r"\cancel{x}\text{中ж}"
    numbered = Formula(latex=latex, display=True, number="1_%}", page=1, box=(0, 0, 9, 9), confidence=1)
    nested = Display(numbered, **AT)
    for level in range(6):
        nested = List((Item("]%" * (level % 2), (Paragraph((Text("[x]"),), **AT), nested)), Item("", ())))
    rows = ((Cell((Text("[a"),), 2), Cell((text, link), 1, 2)), (Cell((Text("*"),)),), (Cell((text,), 3, 2), Cell()))
    return [
        Heading((text, link, NoteMark("³", "c")), 9, **AT),
        Paragraph((text, NoteMark("²", "a"), NoteMark("†", "b"), NoteMark("⁴", "absent")), **AT),
        nested,
        Environment("table", (Caption((text,), **AT), Table(rows, **AT))),
        Code(f"[a]  {HOSTILE}\n\n*\\end{{verbatim}}", **AT),
        Footnote("a", "²", (Text("First note"), link, NoteMark("²", "a")), **AT),
        Footnote("b", "†", (Text("Second note"), text), **AT),
        Footnote("c", "³", (Text("Third note"),), **AT),
        Furniture("A running head", **AT),
        Failure(HOSTILE, **AT),
    ]


@pytest.mark.parametrize("has_fonts", [True, False])
def test_the_tex_file_compiles_whatever_the_prose_holds(page_of, tmp_path, has_fonts):
    ranges = [(0x20, 0x500), (0x1E00, 0x2400), (0x3000, 0x3020), (0xFB00, 0xFB07), (0xFF01, 0xFF20), (0x1D400, 0x1D800)]
    codes = [code for first, end in ranges for code in range(first, end, 7)]
    every = Paragraph((Text(" ".join(map(chr, codes))),), **AT)
    link = FigureFolder("my 100%.tex", lambda name, png: write_atomically(tmp_path / name, png))
    source = files.write(".tex", with_blocks(page_of(), *hostile_blocks(), every), link)
    (tmp_path / "a.tex").write_bytes(source if has_fonts else re.sub(rb"Exists{(t2a|c70)", b"Exists{absent", source))
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "a.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
    assert run.returncode == 0, run.stdout[-600:]
    pdf = pypdfium2.PdfDocument(tmp_path / "a.pdf")
    first, text = pdf[0], " ".join(word for page in pdf for word in page.get_textpage().get_text_range().split())
    assert [text.count(part) for part in ("First note", "Second note", "Third note", "running head")] == [1, 1, 1, 0]
    assert rb"\footnote[2]{First note" in source and rb"\multicolumn{2}" in source and rb"\multirow{2}" in source
    assert all(part in text for part in (r"\input{x} 100% $5 #1 a_b ^^M ~ & {<} --", "α ≤", "[U+D55C]", "(1.2)"))
    assert ("[U+4E2D]" in text, "[U+0436]" in text) == (not has_fonts, not has_fonts)
    assert len(list(first.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))) == 1


def test_the_tex_file_loads_the_packages_of_its_formulas(page_of, tmp_path):
    maths = Formula(latex=r"\cancel{v}_{\text{平均}}", page=1, box=(0, 0, 9, 9), confidence=1)
    link = FigureFolder("a.tex", lambda name, png: write_atomically(tmp_path / name, png))
    (tmp_path / "a.tex").write_bytes(files.write(".tex", with_blocks(page_of(), Display(maths, **AT)), link))
    subprocess.run(["pdflatex", "-halt-on-error", "a.tex"], cwd=tmp_path, capture_output=True, timeout=120, check=True)
    assert "平均" in pypdfium2.PdfDocument(tmp_path / "a.pdf")[0].get_textpage().get_text_range()


def test_word_gets_prose_as_prose_and_a_comment_on_each_doubtful_or_unconverted_formula(page_of):
    unknown = Formula(latex=r"\foo<", page=1, box=(0, 0, 9, 9), confidence=1)
    written = files.write(".docx", with_blocks(page_of(), Paragraph((unknown,), **AT)), None)
    with zipfile.ZipFile(io.BytesIO(written)) as archive:
        body, comments = (ElementTree.fromstring(archive.read(f"word/{name}.xml")) for name in ("document", "comments"))
    heading, prose, *_ = body.iter(W + "p")
    assert heading.find(f".//{W}pStyle").get(W + "val") == "Heading1"
    assert [text.text for text in prose.iter(W + "t")] == ["Let ", " cost $5 <b> & "]
    assert [maths.find(f".//{W}shd") is not None for maths in prose.findall("{*}oMath")] == [False, True]
    doubt, failure = ("".join(comment.itertext()) for comment in comments)
    assert "only 0.20" in doubt and r"\foo" in failure
    assert r"\foo<" in "".join(body.itertext())


def test_libreoffice_opens_the_word_file_with_all_its_parts(page_of, tmp_path):
    (tmp_path / "a.docx").write_bytes(files.write(".docx", with_blocks(page_of(), *hostile_blocks()), None))
    command = ["soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless", "--convert-to"]
    subprocess.run([*command, "fodt", "a.docx"], cwd=tmp_path, check=True, timeout=120)
    opened = ElementTree.parse(tmp_path / "a.fodt").find(".//{*}body")
    counts = [len(opened.findall(f".//{{*}}{name}")) for name in ("h", "math", "table", "creator")]
    assert counts == [2, 5, 2, 1]
    assert r"\input{x} 100% $5" in "".join(opened.itertext())
    assert "running head" not in "".join(opened.itertext())
    addresses = {value for link in opened.findall(".//{*}a") for name, value in link.items() if name.endswith("href")}
    assert set(map(unquote, addresses)) == {unquote(ADDRESS)}
    merged = {name.partition("}")[2] for cell in opened.findall(".//{*}table-cell") for name in cell.attrib}
    assert {"number-rows-spanned", "number-columns-spanned"} <= merged
