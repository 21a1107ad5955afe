import json

import pytest

from unrender.document.model.content import Marginal
from unrender.document.structure.page_breaks import link_pages
from unrender.outputs.folder import MarkdownFolder
from unrender.result import Document
from unrender.writers import files

BEGUN = "This paragraph begins at the foot of a page, al-"
WHOLE = (
    "First.\n\nThis paragraph begins at the foot of a page, although it ends² here.\n\n¹ A note.\n\n² Its note.\n\n"
    "Figure 2: A caption.\n\nAnd one more runs over the next turn, as was said by Euler.\n\n"
)


@pytest.fixture
def pages(typed):
    second = "Figure 2: A caption.\nthough it ends² here.\nAnd one more runs over the next turn, as was said by"
    return (
        typed(f"First.\n{BEGUN}\n_¹ A note.", 1, (Marginal("1", place=(0, 90, 5, 99)),)),
        typed(f"{second}\n_² Its note.", 2),
        typed("Euler.", 3),
    )


def markdown_of(pages):
    return Document(tuple(link_pages(pages))).markdown


def test_a_paragraph_is_joined_past_notes_and_captions_for_every_output(pages):
    assert markdown_of(pages) == WHOLE
    linked = [(None, page) for page in link_pages(pages)]
    assert rb"although it ends\footnote[2]{Its note.} here" in files.write(".tex", linked, None)
    record = json.loads(files.write(".jsonl", linked, None).splitlines()[1])
    assert "although" in record["text"] and [place["page"] for place in record["places"]] == [1, 2]
    assert (record["page"], record["box"]) == (1, record["places"][0]["box"])


def test_an_item_goes_on_over_the_page(typed):
    assert markdown_of([typed(f"1. {BEGUN}", 1), typed("though.\n2. Next.", 2)]).endswith("although.\n\n2. Next.\n\n")


@pytest.mark.parametrize("end", ["(e.g.", "i.e.", "see Fig.", "cf."])
def test_an_abbreviation_does_not_end_the_paragraph(typed, end):
    pages = typed(f"It has been found in plants and in animals, {end}", 1), typed("Hayes 2009.", 2)
    assert markdown_of(pages).count("\n\n") == 1


@pytest.mark.parametrize(
    ("first", "second", "number"),
    [
        (BEGUN, "though a page lies between.", 3),
        (BEGUN, "#a heading", 2),
        (BEGUN, "Lemma 1. It is so.", 2),
        ("This paragraph is long enough, and it has ended.", "van Dyck is next.", 2),
        ("A Title That Is Long Enough To Be A Paragraph", "The text begins.", 2),
    ],
)
def test_other_blocks_stay_apart(typed, first, second, number):
    assert markdown_of([typed(first, 1), typed(second, number)]).count("\n\n") == 2


def test_only_a_page_with_an_open_paragraph_waits_and_only_for_the_next(typed):
    pages = [typed(text, number) for number, text in enumerate(["Whole.", BEGUN, f"though.\n{BEGUN}", "though."], 1)]
    asked = []
    seen = [len(asked) for _ in link_pages(asked.append(page) or page for page in pages)]
    assert seen == [1, 3, 4, 4]


@pytest.mark.parametrize("stops_after", [1, 2, 3])
def test_a_folder_joins_them_too_wherever_it_is_interrupted(pages, tmp_path, stops_after):
    for part in (pages[:stops_after], pages[stops_after:]):
        entry = MarkdownFolder(tmp_path, [("a.pdf", b"a")], {"pages": None}).entry(b"a")
        for page in part:
            entry.add(page)
    entry.finish()
    assert (tmp_path / "a.md").read_text() == WHOLE
