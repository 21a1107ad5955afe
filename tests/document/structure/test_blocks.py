"""The rules of structure, on pages that need neither TeX nor a network."""

import pytest

from unrender.document.model.content import Grid, GridCell, Line, Marginal, Maths, PageContent
from unrender.document.model.patterns import CAPTION
from unrender.document.model.spans import Formula, NoteMark, Text
from unrender.document.structure.blocks import build_blocks
from unrender.result import Document

BOX = 0, 0, 9, 9
FULL = "These words fill a line of the column to"


def texts(page):
    return Document((page,)).markdown.strip().split("\n\n")


def outline(page):
    """Each leaf's kind, after a dot for each list and the name of the environment that it is in."""
    return " ".join(
        "." * block.depth + (f"{block.environment}:" if block.environment else "") + block.kind for block in page.blocks
    )


@pytest.mark.parametrize(
    ("lines", "count"),
    [
        (f"{FULL}\nThe End.", 1),
        (f"{FULL}\n{FULL}\n{FULL}\n\nThe End.", 2),
        ("A short line.\nThe End.", 2),
        ("A short line, but\nthe sentence goes on.", 1),
        (f"{FULL}\n{FULL}\n+Another block.", 2),
        (f"{FULL}\n+the midst of a sentence.", 1),
        ("A narrow block has an\nend of its own there.\nIt goes on.", 1),
        ("1. Name the sum\n2. Name the product", 2),
        (f"{FULL}\n(3) is no item here.", 1),
        (f"{FULL}\n• This is one.", 2),
    ],
)
def test_what_ends_a_paragraph(typed, lines, count):
    assert len(typed(lines).blocks) == count


def test_a_paragraph_goes_on_past_a_note_a_column_and_a_figure_and_has_a_place_in_each_column(typed):
    page = typed(f"{FULL}\n\n_¹ A note.\n|\n[picture]\nFigure 1: A plot.\n\nthe end.")
    assert texts(page)[0] == f"{FULL} the end."
    assert outline(page) == "paragraph footnote figure:figure figure:caption"
    assert [place.box[0] for place in page.blocks[0].places] == [0, 220]


def test_a_paragraph_does_not_go_on_past_a_display(typed):
    assert outline(typed(f"{FULL}\n$x\nthe end.")) == "paragraph display paragraph"


def test_a_broken_word_is_mended_and_a_compound_of_the_page_is_not(typed):
    assert texts(typed("A rain-gauge is a ga-\nuge, and so is this rain-\ngauge.")) == [
        "A rain-gauge is a gauge, and so is this rain-gauge."
    ]


def test_a_headings_level_follows_its_number(typed):
    assert texts(typed("#2 Sums\n#2.1 Finite sums\n\n#REMARKS")) == ["## 2 Sums", "### 2.1 Finite sums", "## REMARKS"]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("1. One.\n   • Inner.\n   • Inner.\n2. Two.\nAfter.", ".item ..item ..item .item paragraph"),
        ("1. Show that\n$x\n   holds.\n2. Two.", ".item .display .paragraph .item"),
        ("1. One.\n$x\n2. Two.\n$x\nAfter.", ".item .display .item display paragraph"),
        ("1. One.\n   • Show that\n$x\n   Then go on.", ".item ..item ..display .paragraph"),
        ("1. Show that\n$x\nAfter.", ".item .display paragraph"),
        ("1. One.\n   • It is so.\n$x\n$y\n   • Two.", ".item ..item ..display ..display ..item"),
        ("1. One.\n\n   More of it.\n\n     A quotation.", ".item .paragraph paragraph"),
        ("#1. In the body's type\n   • Inner.", ".item ..item"),
    ],
)
def test_items_hold_lists_displays_and_the_prose_after_those(typed, lines, expected):
    assert outline(typed(lines)) == expected


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("Lemma 2. We have\n$x\nfor all.\nIt is so.", "lemma:paragraph lemma:display lemma:paragraph paragraph"),
        ("/Theorem 1 (Sums). It is so.\n/Also this.\nProse.", "theorem:paragraph theorem:paragraph paragraph"),
        ("Proof. One.\nTwo. □\nProse.", "proof:paragraph proof:paragraph paragraph"),
        ("Proof. One.\n#2 Next\nProse. □", "proof:paragraph heading paragraph"),
        ("Theorem 1.2 says so.\nExample sheets are due.", "paragraph paragraph"),
        (
            "Algorithm 1 Sum\n+Input: n.\n1: Add.\nProse.",
            "algorithm:caption algorithm:paragraph .algorithm:item paragraph",
        ),
        (
            "Algorithm 2 Sum\n1: for all\n2:     add it and\n       go on\n#3: end\nProse.",
            "algorithm:caption .algorithm:item ..algorithm:item .algorithm:item paragraph",
        ),
        ("Figure 1: Above.\n[picture]\nProse.", "figure:caption figure:figure paragraph"),
        ("Prose.\nFigure 1: Of nothing.", "paragraph caption"),
    ],
)
def test_an_environment_reaches_from_its_head_as_far_as_its_text(typed, lines, expected):
    assert outline(typed(lines)) == expected


@pytest.mark.parametrize(
    "text", ["Figure 2: a plot", "FIG. 12. A plot", "Table IV Results", "Fig. 2.1 Sums", "图3 曲线"]
)
def test_a_caption_is_told_from_a_sentence_about_a_figure(text):
    assert CAPTION.match(text)
    assert not any(map(CAPTION.match, ["Figure 12 shows it", "Table 2, which", "Fig. 2.1b) and", "Figures 1 to 3"]))


def test_a_footnote_is_small_type_at_the_foot_and_its_mark_refers_to_it(typed):
    page = typed("_¹ Not at the foot.\nOne¹² and two.² Again.²\n\n_2 The note.")
    assert outline(page) == "paragraph paragraph footnote"
    _, paragraph, note = page.tree
    assert [span for span in paragraph.spans if isinstance(span, NoteMark)] == [NoteMark("²", note.id)]
    assert texts(page)[1:] == ["One¹² and two.² Again.²", "2 The note."]


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ([Text("In 5 m² we saw it.²")], "In 5 m² we saw it.[²]"),
        ([Text("We saw "), Maths(tuple("4 , 2 5 0 ^{ 2 }".split()), BOX, 1)], "We saw 4,250[²]"),
        ([Text("It is "), Maths(tuple("x . ^{ 2 }".split()), BOX, 1)], "It is $x$.[²]"),
        ([Text("It is "), Maths(tuple("x ^{ 2 }".split()), BOX, 1)], "It is $x^{2}$"),
        ([Text("Of 12 seen.2 And so", confidence=0.9)], "Of 12 seen.[²] And so"),
    ],
)
def test_a_notes_mark_is_no_exponent_and_an_exponent_no_mark(parts, expected):
    paragraph, _ = laid_out(line(0, *parts), line(1, Text("²A note."), kind="footnote")).tree
    shown = {Text: "{0.text}", Formula: "${0.latex}$", NoteMark: "[{0.mark}]"}
    assert "".join(shown[type(span)].format(span) for span in paragraph.spans) == expected


def test_the_entries_of_a_bibliography_at_the_foot_are_no_footnotes():
    entries = (line(row, Text(f"[{row}] A. Writer. A book."), kind="footnote") for row in (1, 2))
    (listed,) = laid_out(*entries).tree
    assert [item.marker for item in listed.items] == ["[1]", "[2]"]


def line(row, *parts, **fields):
    box = 0, 12 * row, 100, 12 * row + 9
    return Line(parts, box, 10, box[3], (0, 200), 20, place=box, **fields)


def laid_out(*lines):
    return build_blocks(PageContent(number=1, size=(500, 700), em=10, body=lines))


def test_the_layouts_kinds_and_paragraphs_are_taken_where_it_gives_them():
    rows = [("title", 0), ("title", 0), ("text", 1), ("text", 1), ("text", 2), ("caption", 3), ("code", 4)]
    lines = (
        line(row, Text("Short"), kind=kind, block=block, is_heading=kind == "title")
        for row, (kind, block) in enumerate([*rows, ("code", 4), ("algorithm", 5), ("algorithm", 5), ("footnote", 6)])
    )
    page = laid_out(*lines)
    assert outline(page) == "heading paragraph paragraph caption code .algorithm:item .algorithm:item footnote"
    assert texts(page)[:2] == ["# Short Short", "Short Short"]


def test_a_cell_loses_the_dots_that_lead_to_the_next():
    row = tuple(GridCell(((Text(text),),)) for text in ("Wheat . . . . .", "Rye......", "And so on...", "....."))
    [table] = laid_out(Grid((row,), place=BOX)).tree
    assert [cell.spans[0].text for cell in table.rows[0]] == ["Wheat", "Rye", "And so on...", "....."]


def test_furniture_is_kept_around_the_body_and_is_not_written(typed):
    page = typed("Prose.", furniture=(Marginal("Head", place=(0, 0, 20, 3)), Marginal("7", place=(0, 90, 5, 99))))
    assert (outline(page), texts(page)) == ("furniture paragraph furniture", ["Prose."])
