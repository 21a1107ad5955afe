import json
from functools import partial

import pytest

from unrender.document.model.blocks import Caption, Cell, Figure, Heading, Paragraph, Place, Table
from unrender.document.model.content import Marginal
from unrender.document.model.page import PageResult
from unrender.document.model.spans import Picture, Text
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
    assert rb"although it ends\setcounter{footnote}{1}\footnote{Its note.} here" in files.write(".tex", linked, None)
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


def outline(pages):
    return [" ".join(block.environment or block.kind for block in page.blocks) for page in link_pages(pages)]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["Lemma 1. We have", "$x\nfor all.\nProse."], ["lemma lemma lemma", "paragraph"]),
        (["Lemma 1. It is so.", "Prose."], ["lemma", "paragraph"]),
        (["Proof. One.\nTwo.", "Three.", "Four. □\nProse."], ["proof proof proof proof", "", "paragraph"]),
        (["Proof. One.", "Prose.\nLemma 2. It is so.\nProof. So. □"], ["proof", "paragraph lemma proof"]),
        (["Proof. One.", "[picture]\nFigure 1: A plot.\n\nTwo. □"], ["proof proof", "figure figure"]),
        (["Proof. One.", *["Prose."] * 5, "End. □"], ["proof", *["paragraph"] * 6]),
    ],
)
def test_a_theorem_or_a_proof_goes_on_over_the_page(typed, texts, expected):
    assert outline([typed(text, number) for number, text in enumerate(texts, 1)]) == expected


def sheets(*pages):
    """Each leaf is given as what makes it from its places, with its top and bottom on a page that is 100 high."""
    for number, leaves in enumerate(pages, 1):
        tree = tuple(make(places=(Place(number, (10, top, 40, bottom)),)) for make, top, bottom in leaves)
        yield PageResult(number=number, size=(100, 100), tree=tree)


def said(text, top=40, kind=Paragraph, **fields):
    return partial(kind, (Text(text),), **fields), top, top + 2


def table(*rows, bottom=90):
    cells = (tuple(Cell((Text(text),), is_header=not at) for text in row.split()) for at, row in enumerate(rows))
    return partial(Table, tuple(cells)), 10, bottom


@pytest.mark.parametrize(
    ("second", "rows"),
    [
        ([table("Tree Age", "elm 3")], [3]),
        ([said("Table 1 (continued)", 5, Caption), table("Tree Age", "elm 3")], [3]),
        ([table("elm 3", "ash 4")], [4]),
        ([table("Bush Height", "box 3")], [2, 2]),
        ([said("Table 2: Others", 5, Caption), table("Tree Age", "elm 3")], [2, 2]),
        ([table("Tree Age Height", "elm 3 4")], [2, 2]),
    ],
)
def test_a_table_that_goes_on_over_the_page_has_one_heading(second, rows):
    pages = list(link_pages(sheets([table("Tree Age", "oak 9")], second)))
    tables = [block.leaf for page in pages for block in page.blocks if block.kind == "table"]
    assert [len(found.rows) for found in tables] == rows
    assert all(sum(row[0].is_header for row in found.rows) == 1 for found in tables)
    assert "continued" not in Document(tuple(pages)).markdown


def test_a_table_of_many_pages_is_one_and_one_that_ends_high_on_its_page_is_whole():
    part = [table("Tree Age", "oak 9")]
    assert outline(sheets(part, part, part, [said("Prose.")])) == ["table", "", "", "paragraph"]
    assert outline(sheets([table("Tree Age", "oak 9", bottom=50)], part)) == ["table", "table"]


@pytest.mark.parametrize(
    ("first", "second", "kind"),
    [
        (said("The Orchard Review", 4), said("The Orchard Review", 4), "furniture"),
        (said("Review 2020, page 7", 94), said("Review 2020, page 8", 94), "furniture"),
        (said("Problem 7", 4), said("Problem 8", 4), "paragraph"),
        (said("The answer is 7", 94), said("The answer is 12", 94), "paragraph"),
        (said("Results", 4, Heading, level=1), said("Results", 4, Heading, level=1), "heading"),
        (said("Amid the page", 60), said("Amid the page", 60), "paragraph"),
        (said("Elsewhere", 4), said("Elsewhere", 9), "paragraph"),
    ],
)
def test_a_line_that_repeats_at_the_head_or_foot_is_written_once(first, second, kind):
    one, other = outline(sheets([first, said("One.")], [second, said("Two.")]))
    assert "furniture" not in one and other == f"{kind} paragraph"


def test_a_logo_is_shown_once_and_another_picture_in_its_place_is_kept():
    def logo(digest):
        return [(partial(Figure, Picture(name="a.png", page=1, box=(0, 0, 1, 1), png=b""), digest), 2, 10)]

    assert outline(sheets(*map(logo, ["a", "a", "b", "", ""]))) == ["figure", "furniture", *["figure"] * 3]


def test_each_style_of_heading_has_one_level_throughout_the_document():
    def heading(text, size, level=2):
        return said(text, 40, Heading, level=level, size=size)

    first = [heading("Notes", 26, 1), heading("Pumps", 14), heading("Tools", 18, 1)]
    pages = link_pages(sheets(first, [heading("Hoses", 14.3), heading("Taps", 11), heading("3.1 Rain", 18, 3)]))
    assert [block.leaf.level for page in pages for block in page.blocks] == [1, 3, 2, 3, 4, 3]
