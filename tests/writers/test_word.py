import io
import re
import subprocess
import zipfile
from urllib.parse import unquote
from xml.etree import ElementTree

from msgspec.structs import replace

from unrender.document.model.blocks import (
    Paragraph,
    Place,
)
from unrender.document.model.spans import Formula
from unrender.writers.word.body import word_document

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
AT = {"places": (Place(1, (0, 0, 9, 9)),)}


def test_pandoc_finds_the_lists_notes_links_and_tables_of_a_paper(paper):
    command = ["pandoc", "-f", "docx", "-t", "html", "--wrap=none", "--mathjax"]
    html = subprocess.run(command, input=word_document(paper), capture_output=True, check=True).stdout.decode()
    html = re.sub(r"\n|</?(p|span|strong)\b[^>]*>", "", html)
    for part in (
        '<ol start="8" type="a"><li>Oak<ul><li>Old</li></ul></li><li>Ash</li><li>Elm</li></ol>',
        '<a href="https://example.org/">known</a><a href="#fn1"',
        '<a href="https://example.org/n">To</a> some.',
        '<th rowspan="2">Crop</th><th colspan="2">Mass</th>',
        "Rye</h2>",
    ):
        assert part in html


def test_word_counts_for_itself_and_shows_the_printed_numbers(paper, tmp_path):
    without_appendix = replace(paper[1], tree=paper[1].tree[:6] + paper[1].tree[8:])
    (tmp_path / "a.docx").write_bytes(word_document([paper[0], without_appendix]))
    with zipfile.ZipFile(tmp_path / "a.docx") as archive:
        body = ElementTree.fromstring(archive.read("word/document.xml"))
    typed = ["".join(text.text or "" for text in line.iter(W + "t")) for line in body.iter(W + "p")]
    assert {"Barrels", "Rye", "Ash", "pour", "Noah."} <= set(typed)
    fields = " ".join(code.text for code in body.iter(W + "instrText"))
    targets = {*re.findall(r"REF (\S+)", fields), *(link.get(W + "anchor") for link in body.iter(W + "hyperlink"))}
    assert len(targets) == 9 and targets - {None} <= {mark.get(W + "name") for mark in body.iter(W + "bookmarkStart")}
    assert re.findall(r"SEQ (\w+)", fields) == ["Figure", "Table", "Algorithm"]
    shown = " ".join(by_libreoffice(tmp_path, "txt").read_text().split())
    printed = "1 Barrels|2.1. Rye|Fig. 1, Table 1|known1|Figure 1: A barrel.|(j) Elm|TABLE 1. Masses|2: pour|[2] Gene"
    assert [part for part in printed.split("|") if part not in shown] == []


def by_libreoffice(folder, suffix):
    command = ["soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless", "--convert-to"]
    subprocess.run([*command, suffix, "a.docx"], cwd=folder, check=True, timeout=120)
    return folder / f"a.{suffix}"


def test_word_gets_prose_as_prose_and_a_comment_on_each_doubtful_or_unconverted_formula(page_of):
    unknown = Formula(latex=r"\foo<", page=1, box=(0, 0, 9, 9), confidence=1)
    written = word_document([replace(page_of(), tree=(*page_of().tree, Paragraph((unknown,), **AT)))])
    with zipfile.ZipFile(io.BytesIO(written)) as archive:
        body, comments = (ElementTree.fromstring(archive.read(f"word/{name}.xml")) for name in ("document", "comments"))
    heading, prose, *_ = body.iter(W + "p")
    assert heading.find(f".//{W}pStyle").get(W + "val") == "Title"
    assert [text.text for text in prose.iter(W + "t")] == ["Let ", " cost $5 <b> & "]
    assert [maths.find(f".//{W}shd") is not None for maths in prose.findall("{*}oMath")] == [False, True]
    doubt, failure = ("".join(comment.itertext()) for comment in comments)
    assert "only 0.20" in doubt and r"\foo" in failure
    assert r"\foo<" in "".join(body.itertext())


def test_libreoffice_opens_the_word_file_with_all_its_parts(hostile, tmp_path):
    (tmp_path / "a.docx").write_bytes(word_document([hostile]))
    opened = ElementTree.parse(by_libreoffice(tmp_path, "fodt")).find(".//{*}body")
    counts = [len(opened.findall(f".//{{*}}{name}")) for name in ("h", "math", "table", "creator", "note")]
    assert counts == [2, 6, 2, 1, 5]
    assert r"\input{x} 100% $5" in "".join(opened.itertext())
    assert "running head" not in "".join(opened.itertext())
    addresses = {value for link in opened.findall(".//{*}a") for name, value in link.items() if name.endswith("href")}
    assert set(map(unquote, addresses)) == {r"https://example.org/a_b?c= &d=~e}\f#g"}
    merged = {name.partition("}")[2] for cell in opened.findall(".//{*}table-cell") for name in cell.attrib}
    assert {"number-rows-spanned", "number-columns-spanned"} <= merged
