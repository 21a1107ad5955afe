import pytest
from msgspec.structs import replace

from unrender.document.model.blocks import (
    Caption,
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
from unrender.document.model.spans import Formula, NoteMark, Text

HOSTILE = r"\input{x} 100% $5 #1 a_b ^^M ~ & {<} -- [x] " + "\0\x1b\ud800 e\u0301 ﬁ α ≤ ж 中。한 █ 😀 \ue000"
AT = {"places": (Place(1, (0, 0, 9, 9)),)}
ADDRESS = "https://example.org/a_b?c=%20&d=~e}\\f#g"


@pytest.fixture
def hostile(page_of):
    """A page whose every kind of block holds what would be markup, or a command, in some format."""
    return replace(page_of(), tree=(*page_of().tree, *hostile_blocks()))


def hostile_blocks():
    text, link = Text(HOSTILE, bold=True), Text("a link", link=ADDRESS, struck=True)
    latex = r"\cancel{x}\text{中ж}"
    numbered = Formula(latex=latex, display=True, number="1_%}", page=1, box=(0, 0, 9, 9), confidence=1)
    nested = Display(numbered, **AT)
    for level in range(6):
        nested = List((Item("]%" * (level % 2), (Paragraph((Text("[x]"),), **AT), nested)), Item("", ())))
    rows = ((Cell((Text("[a"),), 2), Cell((text, link), 1, 2)), (Cell((Text("*"),)),), (Cell((text,), 3, 2), Cell()))
    return [
        Heading((text, link, NoteMark("³", "c")), 9, **AT),
        Paragraph((text, NoteMark("²", "a"), NoteMark("†", "b"), NoteMark("⁴", "absent")), **AT),
        nested,
        Heading((Text("2.1 "), text, link, NoteMark("⁵", "d")), 3, **AT),
        Environment("lemma", (Paragraph((Text("Lemma 1 (a]"), link, Text("). [x]"), text), **AT),)),
        Environment("input", (Paragraph((Text("Input 1. x"),), **AT),)),
        Environment("figure", (Caption((Text("Fig. 1: "), text, link, NoteMark("‡", "e")), **AT),)),
        Environment("algorithm", (Caption((Text("Algorithm 1"),), **AT), nested)),
        Environment("table", (Caption((text,), **AT), Table(rows, **AT))),
        Code(f"[a]  {HOSTILE}\n\n*\\end{{verbatim}}", **AT),
        Footnote("a", "²", (Text("First note"), link, NoteMark("²", "a")), **AT),
        Footnote("b", "†", (Text("Second note"), text), **AT),
        Footnote("c", "³", (Text("Third note"),), **AT),
        Footnote("d", "⁵", (link,), **AT),
        Footnote("e", "‡", (text,), **AT),
        Footnote("f", "%}", (Text("Without a mark"),), **AT),
        Furniture("A running head", **AT),
        Failure(HOSTILE, **AT),
    ]


@pytest.fixture
def paper(page_of):
    """Two pages of an article with one of everything that has a number."""

    def prose(*spans):
        return Paragraph(tuple(Text(span) if isinstance(span, str) else span for span in spans), **AT)

    def display(latex, *numbers):
        fields = {"number": ",".join(filter(None, numbers)), "numbers": numbers * (len(numbers) > 1)}
        return Display(Formula(latex=latex, display=True, page=1, box=(0, 0, 9, 9), confidence=1, **fields), **AT)

    def cells(*texts, **fields):
        return tuple(Cell((Text(text),), **fields) for text in texts)

    def items(*pairs):
        return List(tuple(Item(marker, (prose(text), *rest)) for marker, text, *rest in pairs))

    head = (*cells("Crop", row_span=2, is_header=True), *cells("Mass", column_span=2, is_header=True))
    table = Table((head, cells("dry", "wet", is_header=True), cells("Rye", "1", "2")), **AT)
    picture = page_of().tree[-1].picture
    first = (
        Furniture("A running head", **AT),
        Heading((Text("A Study of Rain", bold=True),), 1, **AT),
        Heading((Text("A. Gardener"),), 2, **AT),
        prose("May 4, 2020"),
        prose(Text("Abstract. ", bold=True), "We count barrels."),
        Heading((Text("1 Barrels"),), 2, **AT),
        prose(
            "See Section 2.1, Fig. 1, Table 1, Lemma 1.2 and [1, 2], but not f(1.1), (9) or Theorem 1.1 of [2, p. 5]."
        ),
        prose("It is ", Text("known", link="https://example.org/"), NoteMark("¹", "n"), " that"),
        display("t=v/r", "1.1"),
        prose("holds, and by (1.1) and (1.3)"),
        display(r"\begin{aligned}a&=b\\ c&=d\\ e&=f\end{aligned}", "1.2", "", "1.3"),
        Environment("theorem", (prose(Text("Theorem 1.1 ", bold=True), "(Full). ", Text("All fill.", italic=True)),)),
        Environment("proof", (prose(Text("Proof. ", italic=True), "Wait. □"),)),
        Environment("lemma", (prose(Text("Lemma 1.2. ", bold=True), Text("Some leak.", italic=True)),)),
        Environment("remark", (prose(Text("Remark. ", italic=True), "Slowly."),)),
        Environment("figure", (Figure(picture, **AT), Caption((Text("Figure 1: A barrel."),), **AT))),
        items(("(h)", "Oak", items(("", "Old"))), ("(i)", "Ash")),
        Footnote("n", "¹", (Text("To ", link="https://example.org/n"), Text("some.")), **AT),
    )
    second = (
        items(("(j)", "Elm")),
        Heading((Text("2 Crops"),), 2, **AT),
        prose("2.1. ", Text("Rye. ", bold=True), "It grows."),
        display("m=2", "2.1"),
        Environment("table", (Caption((Text("TABLE 1. Masses"),), **AT), table)),
        Environment(
            "algorithm", (Caption((Text("Algorithm 1 Fill"),), **AT), items(("", "1: loop", items(("", "2: pour")))))
        ),
        Heading((Text("A Proofs"),), 2, **AT),
        display("x=1", "A.1"),
        Heading((Text("References"),), 2, **AT),
        items(("[1]", "Noah."), ("[2]", "Gene Kelly.")),
    )
    return [PageResult(number=number, size=(600, 800), tree=tree) for number, tree in enumerate((first, second), 1)]
