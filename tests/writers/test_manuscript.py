import io
import re
import zipfile
from itertools import count
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unrender.document.model.blocks import (
    Caption,
    Cell,
    Environment,
    Footnote,
    Heading,
    Item,
    List,
    Paragraph,
    Place,
    Table,
)
from unrender.document.model.page import PageResult
from unrender.document.model.spans import NoteMark, Text
from unrender.writers import files
from unrender.writers.manuscript.build import Manuscript
from unrender.writers.manuscript.parts import Section, Title

AT = {"places": (Place(1, (0, 0, 9, 9)),)}
OPENINGS = """|1 |2.1. |A |I. |Appendix B: |Abstract|Abstract. |References|[1] |[Ab9] |1: |Theorem 1 (|Lemma 2. |
Proof. |Proof of |Figure 1: |Table A|May 4, 2020|by (1) and [1, 2], |Section 1 |²""".replace("\n", "").split("|")
MARKERS = ["", "1.", "2.", "(i)", "[1]", "[2]", "☐", "%1", "0.", "٣."]
ENVIRONMENTS = ["theorem", "lemma", "proof", "figure", "table", "algorithm", "other"]


@st.composite
def documents(draw):
    """Pages of blocks that look like titles, heads and entries, in any nesting; and the count of words to keep."""
    words, notes = count(), []

    def spans():
        opening = Text(draw(st.sampled_from(OPENINGS)), bold=draw(st.booleans()))
        if not (kind := draw(st.integers(0, 3))):
            return (opening,)
        if kind == 1:
            notes.append(Footnote(str(len(notes)), draw(st.sampled_from("¹²†")), (Text(f"word{next(words)}x"),), **AT))
        mark = [NoteMark(notes[-1].mark, notes[-1].id)] if kind == 1 else []
        return opening, Text(f"({draw(st.sampled_from('[]).'))}) " * (kind == 2) + f"word{next(words)}x. "), *mark

    def block(depth):
        match draw(st.integers(0, 4 + 2 * (depth < 3))):
            case 0:
                return Heading(spans(), draw(st.integers(1, 4)), **AT)
            case 1:
                return Caption(spans(), **AT)
            case 2:
                return Table(((Cell(spans(), draw(st.integers(1, 2)), is_header=True),), (Cell(spans()),)), **AT)
            case 5:
                return List(
                    tuple(
                        Item(marker, blocks(depth + 1))
                        for marker in draw(st.lists(st.sampled_from(MARKERS), max_size=2))
                    )
                )
            case 6:
                return Environment(draw(st.sampled_from(ENVIRONMENTS)), blocks(depth + 1))
        return Paragraph(spans(), **AT)

    def blocks(depth):
        return tuple(block(depth) for _ in range(draw(st.integers(0, 3 if depth else 7))))

    size, pages = draw(st.sampled_from([(600, 800), (400, 300)])), []
    for number in (1, 2):
        notes.clear()
        pages.append(PageResult(number=number, size=size, tree=(*blocks(0), *notes)))
    return pages, next(words)


@given(documents())
@settings(max_examples=150, derandomize=True, deadline=None)
def test_each_word_is_written_once_whatever_it_lies_in(document):
    pages, words = document
    tex, html, docx = (files.write(suffix, [(None, p) for p in pages], None) for suffix in (".tex", ".html", ".docx"))
    with zipfile.ZipFile(io.BytesIO(docx)) as archive:
        word = "".join(
            text for name in archive.namelist() for text in ElementTree.fromstring(archive.read(name)).itertext()
        )
    for text in (tex.decode(), html.decode().partition("<main>")[2], word):
        assert sorted(map(int, re.findall(r"word(\d+)x", text))) == list(range(words))


@pytest.mark.parametrize(
    ("headings", "expected"),
    [
        ("1:A Tale|2:1 One|3:1.1 Two|3:Aside|2:Thanks|2:A Proofs|3:A.1 More", "title|1:1|2:1.1|2:|1:|1:A|2:A.1"),
        ("2:I. One|3:A. Two|3:B. Three|3:C. Four|2:II. Five|3:A. Six", "1:I|2:A|2:B|2:C|1:II|2:A"),
        ("2:A Note|3:On This|2:2020 in Brief", "1:|2:|1:"),
        ("1:one.pdf|2:1 Rain|1:two.pdf", "1:|1:1|1:"),
    ],
)
def test_a_heading_has_its_depth_and_its_number(headings, expected):
    tree = tuple(Heading((Text(heading[2:]),), int(heading[0]), **AT) for heading in headings.split("|"))
    parts = Manuscript([PageResult(number=1, size=(600, 800), tree=tree)]).parts
    assert {type(part) for part in parts} <= {Title, Section}
    assert "|".join("title" if isinstance(p, Title) else f"{p.depth}:{p.head.number}" for p in parts) == expected


def test_a_bold_line_is_a_title_only_if_an_abstract_or_a_date_bears_it_out():
    def first_part(*lines):
        tree = tuple(Paragraph((Text(line, bold=not index),), **AT) for index, line in enumerate(lines))
        return Manuscript([PageResult(number=1, size=(600, 800), tree=tree)]).parts[0]

    assert first_part("ON RAIN", "A. GARDENER", "Abstract. We count.").authors == ((Text("A. GARDENER"),),)
    assert isinstance(first_part("Warning", "Wet floor"), Paragraph)


def test_a_number_that_two_things_have_is_not_referred_to():
    lines = "Lemma 1. One.", "Lemma 1. Other.", "Lemma 2. By Lemmas 1 and 2."
    tree = tuple(Environment("lemma", (Paragraph((Text(line),), **AT),)) for line in lines)
    assert rb"By Lemmas 1 and~\ref{lemma:2}." in files.write(
        ".tex", [(None, PageResult(number=1, size=(6, 8), tree=tree))], None
    )
