import json

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from unrender.document.model.blocks import Cell, Code, Footnote, Paragraph, Place, Table
from unrender.document.model.spans import NoteMark, Text

expect.set_options(timeout=20_000)
PLACES = (Place(1, (10, 20, 310, 60)),)
CORNER = {"position": {"x": 3, "y": 5}}


@pytest.fixture
def markdown(download):
    return lambda: download("md")[1]


@pytest.fixture
def show(book, fake_pages):
    """Give the web page a document of these blocks."""

    def give(*blocks):
        fake_pages.change = lambda page: replace(page, tree=blocks)
        book(1)

    return give


def select(page, text):
    page.eval_on_selector(
        "#source", "(area, t) => area.setSelectionRange(area.value.indexOf(t), area.value.indexOf(t) + t.length)", text
    )


def test_enter_leads_through_the_doubtful_formulas_and_the_count_follows(page, book, markdown):
    book()
    state = page.locator("#confidence")
    expect(state).to_have_text("3 pages, 12 formulas, 3 to check")
    assert (
        page.locator("#page-1 .original img").bounding_box()["x"] < page.locator("#page-1 .typeset").bounding_box()["x"]
    )
    page.click("#to-doubt")
    page.keyboard.type("z")
    expect(state).to_have_text("3 pages, 12 formulas, 2 to check")
    page.keyboard.press("Enter")
    expect(page.locator("#page-2 .doubtful")).to_have_attribute("aria-current", "true")
    page.click("#next-doubt")
    page.click("#is-right")
    page.keyboard.press("Enter")
    expect(page.locator("#page-2 .doubtful")).to_have_attribute("aria-current", "true")
    page.keyboard.press("Enter")
    expect(page.locator("#part-editor")).to_be_hidden()
    expect(state).to_have_text("3 pages, 12 formulas")
    assert markdown().count("$yz$") == 1


def test_prose_keeps_its_styles_links_notes_pictures_and_formulas_around_an_edit(page, show, page_of, download):
    picture, formula = page_of().blocks[-1].figures[0], page_of().blocks[1].formulas[1]
    spans = Text("Teh ", italic=True), formula, Text(" costs $5, see "), Text("here", link="https://example.org")
    note = Footnote("n", "¹", (Text("A note."),), places=PLACES)
    show(Paragraph((*spans, NoteMark("¹", "n"), picture), places=PLACES), note)
    before = json.loads(download("jsonl")[1].splitlines()[0])
    page.click(".paragraph", **CORNER)
    expect(page.locator("#source")).to_have_value(r"Teh $y$ costs \$5, see here¹▣")
    for old, new in (("eh", "he $a$ and"), ("here", "there")):
        select(page, old)
        page.keyboard.type(new)
    after = json.loads(download("jsonl")[1].splitlines()[0])
    assert after["text"] == before["text"].replace("*Teh*", "*The* $a$ *and*").replace("[here]", "[there]")
    assert after["formulas"][1] == before["formulas"][0]
    page.click(".footnote")
    page.click("#delete")
    expect(page.locator(".typeset")).not_to_contain_text("¹")


def test_text_becomes_maths_and_back(page, book, markdown):
    book(1)
    page.click("td", **CORNER)
    page.click("#to-maths")
    page.click("li .paragraph")
    page.fill("#label", "(b)")
    page.fill("#source", "a = 5% of $b$")
    select(page, "of")
    page.keyboard.press("Delete")
    page.click("#to-maths")
    expect(page.locator("#source")).to_have_value(r"a = 5\%  b")
    page.fill("#label", "(7)")
    page.click("button[aria-label='Edit x>0']")
    page.fill("#source", r"\mathrm{it}\ \alpha")
    page.click("#to-text")
    select(page, "cost")
    page.click("#to-maths")
    page.locator("button.display").first.click()
    page.fill("#source", r"\text{Proof}")
    page.click("#to-text")
    page.select_option("#level", "Heading 2")
    text = markdown()
    expected = "*Let* it α $cost$ \\$5", "## Proof (1.2)", "(b)", "$$\na = 5\\% b\\tag{7}\n$$", "| $n$ | $n^2$ |"
    assert [part for part in expected if part not in text] == []


def test_anything_can_be_deleted_and_all_is_undone_and_redone(page, book, markdown):
    book(1)
    before = markdown()
    for part in ("li .paragraph", "button.display", ".figure", ".formula.doubtful", "td"):
        page.locator(part).first.click(**CORNER)
        page.click("#delete")
    expect(page.locator("td").first).to_be_empty()
    page.locator("td").first.click()
    page.click("#delete-row")
    after = markdown()
    assert after == "# Part 1\n\n*Let* $x>0$ cost \\$5 \\<b> \\&\n\n"
    for _ in range(6):
        page.keyboard.press("ControlOrMeta+Z")
    expect(page.locator("#undo-edit")).to_be_disabled()
    assert markdown() == before
    for _ in range(6):
        page.click("#redo-edit")
    page.reload()
    assert markdown() == after


def test_escape_restores_what_was_there(page, book):
    book(1)
    page.locator(".heading").press("Enter")
    page.fill("#source", "Rain")
    expect(page.locator(".heading")).to_have_text("Rain")
    page.keyboard.press("Escape")
    expect(page.locator(".heading")).to_be_focused()
    page.reload()
    expect(page.locator(".heading")).to_have_text("Part 1")


def test_a_formula_that_does_not_typeset_is_doubtful_and_named_before_a_download(page, book, download):
    book(2)
    page.click("#page-2 button.display")
    page.fill("#source", r"\frac{a}{")
    expect(page.locator("#is-right")).to_be_hidden()
    page.keyboard.press("Enter")
    expect(page.locator("#confidence")).to_contain_text("3 to check")
    assert r"\frac{a}{\tag" in download("md", anyway=True)[1]
    page.click("#copy-markdown")
    expect(page.locator("#objections li")).to_have_text([r"A formula on page 2 does not typeset: \frac{a}{"])
    page.click("#objections li button")
    page.keyboard.type("c}")
    assert r"\frac{a}{c}" in download("md")[1]


def test_doubtful_words_and_tables_are_marked_and_checked_in_turn(page, show, page_of, markdown):
    words = Text("A ", confidence=0.95), Text("worcl", confidence=0.4), Text(" ends.", confidence=0.9)
    table = Table(((Cell((Text("n"),)),),), 0.3, page_of().blocks[-1].figures[0], places=PLACES)
    show(Paragraph(words, places=PLACES), table, Code("a = 1", places=PLACES))
    expect(page.locator(".text.doubtful")).to_have_text(["worcl"])
    page.click("#to-doubt")
    page.keyboard.type("word\n")
    expect(page.locator(".table.doubtful")).to_have_attribute("aria-current", "true")
    page.keyboard.press("Enter")
    expect(page.locator("#confidence")).to_have_text("1 page, 0 formulas")
    page.click(".code")
    page.keyboard.type("\nb = $2")
    assert markdown() == "A word ends.\n\n| n |\n| --- |\n\n```\na = 1\nb = $2\n```\n\n"


def test_a_click_on_the_picture_opens_what_lies_there(page, book):
    book(1)
    width = page.locator(".original img").bounding_box()["width"]
    for x, y, source in ((120, 30, "x>0"), (200, 50, "Part 1")):
        page.click(".original img", position={"x": x * width / 600, "y": y * width / 600})
        expect(page.locator("#source")).to_have_value(source)
