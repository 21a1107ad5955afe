import pytest

from unrender.document.model.blocks import Block, PageResult, Text
from unrender.document.structure.page_breaks import CAPTION
from unrender.outputs.document import files
from unrender.outputs.document.folder import MarkdownFolder
from unrender.result import Document

BEGUN = "This paragraph begins at the foot of a page, al-"


def page(number, *texts, kind="paragraph"):
    blocks = (Block(page=number, kind=kind, box=(0, 0, 9, 9), spans=(Text(text),)) for text in texts)
    return PageResult(number=number, total=3, size=(9, 9), blocks=tuple(blocks))


PAGES = (
    page(1, "First.", BEGUN, "¹ A note."),
    page(2, "Figure 2: A caption.", "though it ends here.", "And one more runs over the next turn, as was said by"),
    page(3, "Euler."),
)
WHOLE = (
    "First.\n\nThis paragraph begins at the foot of a page, although it ends here.\n\n¹ A note.\n\n"
    "Figure 2: A caption.\n\nAnd one more runs over the next turn, as was said by Euler.\n\n"
)


def test_a_paragraph_is_joined_past_notes_and_captions():
    assert Document(PAGES).markdown == WHOLE
    assert b"although it ends" in files.write(".tex", [(None, own) for own in PAGES], None)
    assert files.write(".jsonl", [(None, own) for own in PAGES], None).count(b"\n") == 7


@pytest.mark.parametrize("end", ["(e.g.", "i.e.", "see Fig.", "cf."])
def test_an_abbreviation_does_not_end_the_paragraph(end):
    pages = page(1, f"It has been found in plants and in animals, {end}"), page(2, "Hayes 2009.")
    assert Document(pages).markdown.count("\n\n") == 1


@pytest.mark.parametrize(
    "pages",
    [
        (page(1, BEGUN), page(3, "though a page lies between.")),
        (page(1, BEGUN), page(2, "a heading", kind="heading")),
        (page(1, "This paragraph is long enough, and it has ended."), page(2, "van Dyck is next.")),
        (page(1, "A Title That Is Long Enough To Be A Paragraph"), page(2, "The text begins.")),
    ],
)
def test_other_blocks_stay_apart(pages):
    assert Document(pages).markdown.count("\n\n") == 2


def test_only_the_open_paragraph_waits_for_the_next_page():
    def pages():
        yield None, PAGES[0]
        raise AssertionError("the next page was asked for")

    assert next(files.stream(".md", pages(), None)) == "First.\n\n"


@pytest.mark.parametrize("stops_after", [1, 2, 3])
def test_a_folder_joins_them_too_and_loses_no_word_if_it_is_interrupted(tmp_path, stops_after):
    for part in (PAGES[:stops_after], PAGES[stops_after:]):
        entry = MarkdownFolder(tmp_path, [("a.pdf", b"a")], {}).entry(b"a")
        for own in part:
            entry.add(own)
    entry.finish()
    written = (tmp_path / "a.md").read_text()
    assert sorted(filter(str.isalnum, written)) == sorted(filter(str.isalnum, WHOLE))
    assert (written == WHOLE) == (stops_after == 3)


@pytest.mark.parametrize(
    "text", ["Figure 2: a plot", "FIG. 12. A plot", "Table IV Results", "Fig. 2.1 Sums", "图3 曲线"]
)
def test_a_caption_is_told_from_a_sentence_about_a_figure(text):
    assert CAPTION.match(text)
    assert not any(map(CAPTION.match, ["Figure 12 shows it", "Table 2, which", "Fig. 2.1b) and", "Figures 1 to 3"]))
