import json
import pickle

import pytest
from msgspec.structs import replace

from unrender import UnrenderError
from unrender.document.model.blocks import Cell, Furniture, Place, Table
from unrender.document.model.spans import Text
from unrender.result import Document
from unrender.writers.files import SUFFIXES

AT = {"places": (Place(1, (0, 0, 9, 9)),)}


@pytest.fixture
def document(page_of):
    first = replace(page_of(1), tree=(Furniture("A head", **AT), *page_of(1).tree))
    return Document([first, page_of(2)], "a.pdf")


def test_pages_and_blocks_have_markdown_and_plain_text(document):
    assert "".join(page.markdown for page in document.pages) == document.markdown
    head, heading, prose, display, item, table, figure = document.pages[0].blocks
    assert (heading.markdown, prose.markdown) == ("# Part 1", r"*Let* $x>0$ cost \$5 \<b> & $y$")
    texts = ["Part 1", "Let $x>0$ cost $5 <b> & $y$", r"$$\frac{a}{b}\tag{1.2}$$", "(a) one", "n\t$n^2$"]
    assert [block.text for block in (head, heading, prose, display, item, table, figure)] == ["A head", *texts, ""]
    assert document.pages[0].text == "\n\n".join(texts)
    assert document.text == "\n\n".join(page.text for page in document.pages)
    assert pickle.loads(pickle.dumps(document)).text == document.text


def test_a_table_has_rows_of_one_length_and_cells_with_their_places(page_of):
    a, b, c = (Cell((Text(text),), *spans) for text, *spans in (("a", 2, 1, True), ("b", 1, 2, True), ("c", 5)))
    [table] = Document([replace(page_of(), tree=(Table(((a, b), (c,)), **AT),))]).tables
    assert table.rows == [["a", "b", ""], ["", "c", ""]]
    places = [(cell.row, cell.column, cell.row_span, cell.column_span, cell.is_header) for cell in table.cells]
    assert places == [(0, 0, 2, 1, True), (0, 1, 1, 2, True), (1, 1, 1, 1, False), (1, 2, 1, 1, False)]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_document_is_saved_as_the_command_line_writes_it(cli, fake_pages, page_of, tiff_of, tmp_path, suffix):
    (source := tmp_path / "a.tiff").write_bytes(tiff_of(2))
    assert cli("--document", source, "-o", tmp_path / f"cli/a{suffix}")[0] == 0
    Document([page_of(1, 2), page_of(2, 2)], str(source)).save(tmp_path / f"saved/a{suffix}")
    written, saved = (
        {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}
        for folder in (tmp_path / "cli", tmp_path / "saved")
    )
    assert saved == written != {}


def test_saving_takes_the_options_of_the_command_line(document, tmp_path):
    document.save(tmp_path / "a.md", maths="brackets", page_markers=True, furniture=True)
    assert (tmp_path / "a.md").read_text().startswith("<!-- page 1 -->\n\nA head\n\n# Part 1\n\n*Let* \\(x>0\\) cost")
    document.save(tmp_path / "a.jsonl", maths="github")
    assert json.loads((tmp_path / "a.jsonl").read_text().splitlines()[3])["text"].startswith("```math\n")


@pytest.mark.parametrize(
    ("name", "options", "cause"), [("a.pdf", {}, "must end in"), ("a.md", {"maths": "x"}, "github")]
)
def test_a_bad_choice_is_refused_before_anything_is_written(document, tmp_path, name, options, cause):
    with pytest.raises(UnrenderError, match=cause):
        document.save(tmp_path / name, **options)
    assert not list(tmp_path.iterdir())
