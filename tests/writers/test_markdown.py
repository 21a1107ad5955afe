import json
import re
import subprocess
from html import unescape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from unrender.document.model.blocks import (
    Cell,
    Code,
    Display,
    Environment,
    Failure,
    Figure,
    Footnote,
    Furniture,
    Heading,
    Item,
    List,
    Paragraph,
    Place,
    Table,
)
from unrender.document.model.page import PageResult
from unrender.document.model.spans import Formula, NoteMark, Picture, Text
from unrender.writers import markdown
from unrender.writers.options import Options
from unrender.writers.pictures import by_name, embedded

BOX = (0, 0, 9, 9)
PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [*"ab1 .,$*_<>\\[]()#+-`~|!:&;=\n中。", "amp;", "<b>", "](x)", "1. ", "  "]
WORDS = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
LINKS = st.one_of(
    st.none(), st.sampled_from(["https://example.org/", "javascript:"]).flatmap(lambda start: WORDS.map(start.__add__))
)
TEXTS = st.builds(Text, WORDS, st.booleans(), st.booleans(), LINKS, st.booleans())
AT = {"places": (Place(1, BOX),)}
HOLDERS = {  # what puts spans in a block, and the elements that a parser should make of that
    "paragraph": (lambda spans: Paragraph(spans, **AT), "p"),
    "heading": (lambda spans: Heading(spans, 1, **AT), "h1"),
    "item": (lambda spans: List((Item("", (Paragraph(spans, **AT),)),)), "ul|li"),
    "table": (lambda spans: Table(((Cell(spans),),), **AT), "table|thead|tr|th"),
    "merged": (lambda spans: Table(((Cell(spans, column_span=2),),), **AT), 'table|tr|td|td colspan="2"|b|i'),
}


def formula(latex, **fields):
    return Formula(latex=latex, page=1, box=BOX, confidence=1, **fields)


def paragraph(*spans):
    return Paragraph(tuple(Text(span) if isinstance(span, str) else span for span in spans), **AT)


def item(marker, *blocks):
    return Item(marker, (paragraph("x"), *blocks))


def to_markdown(*pages, link=by_name):
    return "".join(markdown.write((PageResult(number=1, size=(9, 9), tree=tuple(tree)) for tree in pages), link))


@given(st.lists(TEXTS, max_size=4), st.sampled_from(list(HOLDERS)))
def test_whatever_prose_holds_a_parser_gives_it_back_as_text(texts, kind):
    holder, elements = HOLDERS[kind]
    html = PARSER.render(written := to_markdown([holder(tuple(texts))]))
    text = unescape(re.sub(f'</?({elements}|em|strong|del|a|a href="https://example.org/[^"<>]*")>', "", html))
    assert text.split() == "".join(run.text for run in texts).split()
    assert "$" not in re.sub(r"\\.", "", written)


@settings(max_examples=50)
@given(st.lists(st.sampled_from([*PIECES, "```"]), max_size=12).map("".join))
def test_whatever_a_listing_holds_stays_within_its_fence(code):
    fence, *rest = PARSER.parse(to_markdown([Code(code, **AT), paragraph("after")]))
    assert (fence.type, fence.content.split(), rest[1].content) == ("fence", code.split(), "after")


def test_a_page_is_written_as_a_person_would():
    lemma = paragraph(Text("Lemma 1. ", bold=True), Text("Let ", italic=True), formula("n>0"), ", as in [3].")
    blocks = [
        Furniture("A running head", **AT),
        Heading((Text("2 Sums", bold=True),), 2, **AT),
        Environment("lemma", (lemma, Display(formula("a=b", display=True, number="2.1"), **AT))),
        Figure(Picture(name="page 1.png", page=1, box=BOX, png=b""), **AT),
        paragraph("See ", Text("the list", link="https://example.org/a (b)"), ".", NoteMark("²", "1-5")),
        Footnote("1-5", "²", (Text(" At "), Text("example.org", link="https://example.org")), **AT),
        Failure("it is <torn>", **AT),
    ]
    assert to_markdown(blocks).split("\n\n") == [
        "## 2 Sums",
        "**Lemma 1.** *Let* $n>0$, as in [3].",
        "$$\na=b\\tag{2.1}\n$$",
        "![Figure](page%201.png)",
        "See [the list](https://example.org/a%20%28b%29).²",
        "² At example.org",
        r"> Page 1 could not be read: it is \<torn>",
        "",
    ]


def test_a_link_of_several_styles_is_one():
    spans = [Text(text, italic=text == "Apis ", link="https://example.org") for text in ("on ", "Apis ", "bees")]
    assert to_markdown([paragraph("Wow!", *spans)]) == "Wow\\![on *Apis* bees](https://example.org)\n\n"


def test_items_keep_their_printed_numbers_and_their_nesting():
    items = item(""), item("1.", List((item(""), item("(a)")))), item("2."), item("5."), item("6.")
    assert to_markdown([List(items)]).split("\n\n") == [
        "- x",
        "1. x",
        "   - x",
        "   (a) x",
        "2. x",
        r"5\. x",
        "6. x",
        "",
    ]
    assert to_markdown([List((item("1."),))], [List((item("3."),))]) == "1. x\n\n3\\. x\n\n"


def test_a_display_stays_within_its_item():
    display = Display(formula("a=b", display=True), **AT)
    html = PARSER.render(to_markdown([List((item("9.", display, paragraph("holds")), item("10.", display)))]))
    assert [part.count("a=b") for part in html.split("<li>")] == [0, 1, 1]
    assert html.count("<ol") == 1 and html.endswith("</li>\n</ol>\n")


def test_a_table_with_merged_cells_is_html():
    head = Cell((Text("Sum"),), 2, is_header=True), Cell((formula("a<b"),), 1, 2, True)
    rows = head, (Cell((Text("$1"),)),), (Cell(), Cell(), Cell((Text("z"),), row_span=9))
    assert to_markdown([Table(rows, **AT)]).split() == [
        "<table>",
        *'<tr><th rowspan="2">Sum</th><th colspan="2">$a< b$</th></tr>'.split(),
        "<tr><td>&#36;1</td><td></td></tr>",
        *'<tr><td></td><td></td><td rowspan="9">z</td></tr>'.split(),
        "</table>",
    ]


@pytest.mark.parametrize(
    ("spans", "expected"),
    [
        ([formula("a"), formula("b")], "$a$ $b$"),
        ([formula("a<b"), " ", formula("a<1")], "$a< b$ $a<1$"),
        ([formula("a%note\n+5\\%\\ ")], r"$a +5\%\ {}$"),
        (["x", formula(" ")], "x"),
    ],
)
def test_a_formula_stays_between_its_own_dollars(spans, expected):
    assert to_markdown([paragraph(*spans)]) == expected + "\n\n"


@pytest.mark.parametrize(
    ("spans", "expected"),
    [(["0.31** and 2*"], "0.31** and 2*"), (["2* a *b"], r"2* a \*b"), ([Text("a", italic=True), " 2*"], r"*a* 2\*")],
)
def test_stars_of_significance_are_escaped_only_where_they_might_be_markup(spans, expected):
    assert to_markdown([paragraph(*spans)]) == expected + "\n\n"


def test_a_bar_in_a_formula_does_not_end_its_cell():
    rows = (((Text("a|b"),), ()), ((formula(r"|x|"),), (formula(r"\|y\|"),)))
    assert to_markdown([Table(tuple(tuple(map(Cell, row)) for row in rows), **AT)]).splitlines()[:3] == [
        r"| a\|b |  |",
        "| --- | --- |",
        r"| $\vert x\vert{}$ | $\Vert y\Vert{}$ |",
    ]


def test_a_figure_can_be_embedded():
    picture = Picture(name="a.png", page=1, box=BOX, png=b"\xfb\xff", reason="a table")
    assert to_markdown([Figure(picture, **AT)], link=embedded) == "![Not read](data:image/png;base64,+/8=)\n\n"


@pytest.mark.parametrize(
    ("maths", "reader"),
    [("dollars", "markdown"), ("github", "gfm"), ("brackets", "markdown+tex_math_single_backslash")],
)
def test_pandoc_reads_every_formula_of_each_dialect(maths, reader):
    formulas = [r"a_{1}*b_{2}*\{c\}", r"x< y", r"\begin{matrix}a&b\\ c&d\end{matrix}", "z"]
    line = (Text("At $5 "), *(span for latex in formulas for span in (formula(latex), Text("2[1]"))), formula("w"))
    display = Display(formula("d", display=True), **AT)
    tables = Table(((Cell(line),),), **AT), Table(((Cell(line, column_span=2),),), **AT)
    linked = paragraph(Text("[a]", link="https://example.org/"))
    page = PageResult(number=7, size=(9, 9), tree=(paragraph(*line), linked, List((item("1.", display),)), *tables))
    [text] = markdown.write([page], options=Options(maths=maths, page_markers=True))
    found = []

    def note(node):
        """A Pandoc before 3.1.9 takes GitHub's maths for code, which it keeps as it is."""
        found.extend([node["c"][1].strip()] if node.get("t") in ("Math", "Code", "CodeBlock") else [])

    read = subprocess.run(["pandoc", "-f", reader, "-t", "json"], input=text.encode(), capture_output=True, check=True)
    json.loads(read.stdout, object_hook=note)
    assert text.startswith("<!-- page 7 -->\n\n")
    assert found == [*formulas, "w", "d", *formulas, "w", *formulas, "w"]
