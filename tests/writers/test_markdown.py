import re
from html import unescape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from unrender.document.model.blocks import Block, Figure, Formula, Text
from unrender.writers.markdown import embedded, to_markdown

BOX = (0, 0, 9, 9)
PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [*"ab1 .,$*_<>\\[]()#+-`~|!:&;=\n中。", "amp;", "<b>", "](x)", "1. ", "  "]
TEXTS = st.builds(Text, st.lists(st.sampled_from(PIECES), max_size=6).map("".join), st.booleans(), st.booleans())


def formula(latex, **fields):
    return Formula(latex=latex, page=1, box=BOX, confidence=1, **fields)


def block(kind, *spans, **fields):
    return Block(page=1, kind=kind, box=BOX, spans=tuple(Text(s) if isinstance(s, str) else s for s in spans), **fields)


@settings(max_examples=100)
@given(st.lists(TEXTS, max_size=4), st.sampled_from(["paragraph", "heading", "item", "table"]))
def test_whatever_prose_holds_a_parser_gives_it_back_as_text(texts, kind):
    written = block(kind, rows=((tuple(texts),),)) if kind == "table" else block(kind, *texts)
    html = PARSER.render(markdown := to_markdown([written]))
    own = {"paragraph": "p", "heading": "h1", "item": "ul|li", "table": "table|thead|tr|th"}[kind]
    assert unescape(re.sub(f"</?({own}|em|strong)>", "", html)).split() == "".join(t.text for t in texts).split()
    assert "$" not in re.sub(r"\\.", "", markdown)


@settings(max_examples=50)
@given(st.lists(st.sampled_from([*PIECES, "```"]), max_size=12).map("".join))
def test_whatever_a_listing_holds_stays_within_its_fence(code):
    fence, *rest = PARSER.parse(to_markdown([block("code", code), block("paragraph", "after")]))
    assert (fence.type, fence.content.split(), rest[1].content) == ("fence", code.split(), "after")


def test_a_page_is_written_as_a_person_would():
    blocks = [
        block("heading", Text("2 Sums", bold=True), level=2),
        block("paragraph", Text("Lemma 1. ", bold=True), Text("Let ", italic=True), formula("n>0"), ", as in [3]."),
        block("display", formula("a=b", display=True, number="2.1")),
        block("figure", Figure(name="page 1.png", page=1, box=BOX, png=b"")),
        block("error", error="it is <torn>"),
    ]
    assert to_markdown(blocks).split("\n\n") == [
        "## 2 Sums",
        "**Lemma 1.** *Let* $n>0$, as in [3].",
        "$$\na=b\\tag{2.1}\n$$",
        "![Figure](page%201.png)",
        r"> Page 1 could not be read: it is \<torn>",
        "",
    ]


def test_items_keep_their_printed_numbers_and_their_nesting():
    marks = [("", 2), ("1.", 0), ("", 1), ("(a)", 1), ("2.", 0), ("5.", 0), ("6.", 0)]
    markdown = to_markdown(block("item", "x", marker=marker, level=level) for marker, level in marks)
    assert markdown.split("\n\n") == ["- x", "1. x", "   - x", "   (a) x", "2. x", r"5\. x", "6. x", ""]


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
    assert to_markdown([block("paragraph", *spans)]) == expected + "\n\n"


def test_a_bar_in_a_formula_does_not_end_its_cell():
    rows = (((Text("a|b"),), ()), ((formula(r"|x|"),), (formula(r"\|y\|"),)))
    assert to_markdown([block("table", rows=rows)]).splitlines()[:3] == [
        r"| a\|b |  |",
        "| --- | --- |",
        r"| $\vert x\vert{}$ | $\Vert y\Vert{}$ |",
    ]


def test_a_figure_can_be_embedded():
    figure = Figure(name="a.png", page=1, box=BOX, png=b"\xfb\xff", reason="a table")
    assert to_markdown([block("figure", figure)], embedded) == "![Not read](data:image/png;base64,+/8=)\n\n"
