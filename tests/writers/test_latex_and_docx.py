import io
import re
import subprocess
import zipfile
from dataclasses import replace
from xml.etree import ElementTree

import pypdfium2
import pytest

from unrender.document.model.blocks import Block, Formula, Text
from unrender.outputs.document import files
from unrender.outputs.document.figures import FigureFolder
from unrender.util.files import write_atomically

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
HOSTILE = r"\input{x} 100% $5 #1 a_b ^^M ~ & {<} -- [x] " + "\0\x1b\ud800 e\u0301 ﬁ α ≤ ж 中。한 😀 \ue000"


def block(kind, *spans, **fields):
    return Block(page=1, kind=kind, box=(0, 0, 9, 9), spans=spans, **fields)


def with_blocks(page, *blocks):
    return [("a.pdf", replace(page, blocks=page.blocks + blocks))]


def hostile_blocks():
    text = Text(HOSTILE, bold=True)
    latex = r"\cancel{x}\text{中ж}"
    numbered = Formula(latex=latex, display=True, number="1_%}", page=1, box=(0, 0, 9, 9), confidence=1)
    return [
        *(block(kind, text, level=9) for kind in ("heading", "paragraph")),
        *(block("item", Text("[x]"), level=level, marker="]%" * (level % 2)) for level in (2, 0, 1, 2, 3, 4, 5, 1)),
        block("table", rows=(((Text("[a"),), (text,), (text,)), ((Text("*"),), (), ()), ((), (), ()))),
        block("display", numbered),
        block("code", Text(f"[a]  {HOSTILE}\n\n*\\end{{verbatim}}")),
        block("error", error=HOSTILE),
    ]


@pytest.mark.parametrize("has_fonts", [True, False])
def test_the_tex_file_compiles_whatever_the_prose_holds(page_of, tmp_path, has_fonts):
    ranges = [(0x20, 0x500), (0x1E00, 0x2400), (0x3000, 0x3020), (0xFB00, 0xFB07), (0xFF01, 0xFF20), (0x1D400, 0x1D800)]
    codes = [code for first, end in ranges for code in range(first, end, 7)]
    every = block("paragraph", Text(" ".join(map(chr, codes))))
    link = FigureFolder("my 100%.tex", lambda name, png: write_atomically(tmp_path / name, png))
    source = files.write(".tex", with_blocks(page_of(), *hostile_blocks(), every), link)
    (tmp_path / "a.tex").write_bytes(source if has_fonts else re.sub(rb"Exists{(t2a|c70)", b"Exists{absent", source))
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "a.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
    assert run.returncode == 0, run.stdout[-600:]
    first = pypdfium2.PdfDocument(tmp_path / "a.pdf")[0]
    text = " ".join(first.get_textpage().get_text_range().split())
    assert all(part in text for part in (r"\input{x} 100% $5 #1 a_b ^^M ~ & {<} --", "α ≤", "[U+D55C]", "(1.2)"))
    assert ("[U+4E2D]" in text, "[U+0436]" in text) == (not has_fonts, not has_fonts)
    assert len(list(first.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))) == 1


def test_the_tex_file_loads_the_packages_of_its_formulas(page_of, tmp_path):
    maths = Formula(latex=r"\cancel{v}_{\text{平均}}", page=1, box=(0, 0, 9, 9), confidence=1)
    link = FigureFolder("a.tex", lambda name, png: write_atomically(tmp_path / name, png))
    (tmp_path / "a.tex").write_bytes(files.write(".tex", with_blocks(page_of(), block("display", maths)), link))
    subprocess.run(["pdflatex", "-halt-on-error", "a.tex"], cwd=tmp_path, capture_output=True, timeout=120, check=True)
    assert "平均" in pypdfium2.PdfDocument(tmp_path / "a.pdf")[0].get_textpage().get_text_range()


def test_word_gets_prose_as_prose_and_a_comment_on_each_doubtful_or_unconverted_formula(page_of):
    unknown = Formula(latex=r"\foo<", page=1, box=(0, 0, 9, 9), confidence=1)
    written = files.write(".docx", with_blocks(page_of(), block("paragraph", unknown)), None)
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
