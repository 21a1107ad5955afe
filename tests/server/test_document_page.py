import random

from msgspec.structs import replace
from playwright.sync_api import expect

from unrender.document.model.blocks import Paragraph
from unrender.document.model.spans import Text

expect.set_options(timeout=20_000)


def rename(page, number, title):
    page.click(f"#page-{number} .heading")
    page.fill("#source", title)


def test_pages_are_shown_as_they_come_and_keep_their_edits_when_others_are_chosen(page, book, gate):
    page.set_viewport_size({"width": 340, "height": 640})
    book()
    expect(page.locator("#confidence")).to_have_text("Reading page 2 of 3…")
    page.locator("button.display").click()
    page.fill("#source", "a+" * 11 + "a")
    page.wait_for_function("() => document.querySelector('button.display > span').style.fontSize")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    page.click("#cancel")
    gate.last = 3
    expect(page.locator("#confidence")).to_contain_text("1 of 3 pages")
    page.fill("#chosen", "2-")
    page.press("#chosen", "Enter")
    expect(page.locator("#sheets h3")).to_have_text(["Page 2", "Page 3"])
    page.fill("#chosen", "7")
    page.press("#chosen", "Enter")
    expect(page.locator("#error")).to_have_text("There is no page 7: the document has 3.")
    page.fill("#chosen", "1,3")
    page.press("#chosen", "Enter")
    expect(page.locator("#sheets h3")).to_have_text(["Page 1", "Page 3"])
    expect(page.locator("#page-1 button.display")).to_contain_text("a+a+a")


def test_a_download_during_reading_says_what_it_lacks(page, book, gate, download):
    book()
    page.click("[data-format='docx']")
    expect(page.locator("#objections li")).to_have_text(["So far, pages 2–3 are missing."])
    page.click("#not-yet")
    name, text = download("md", anyway=True)
    assert name == "my.book (incomplete).md" and "pages 2–3 are missing" in text


def test_a_paragraph_that_reading_broke_off_in_is_whole_in_a_download(page, book, gate, fake_pages, download):
    halves, wait = ["This sentence is long enough to go on over the", "end of its page."], fake_pages.change
    fake_pages.change = lambda found: replace(
        wait(found), tree=(Paragraph((Text(halves[found.number - 1]),), places=found.tree[0].places),)
    )
    book(2)
    expect(page.locator("#page-1")).to_contain_text(halves[0])
    page.reload()
    gate.last = 2
    expect(page.locator("#confidence")).to_contain_text("2 pages")
    assert download("md")[1].strip() == " ".join(halves)


def test_markdown_is_copied_without_base64_and_in_the_chosen_dialect(page, book):
    page.context.grant_permissions(["clipboard-read"])
    book(2)
    page.click("summary")
    page.select_option("#maths", "github")
    page.click("#copy-markdown")
    expect(page.locator("#status")).to_contain_text("It only names its 2 pictures")
    text = page.evaluate("navigator.clipboard.readText()")
    assert "$`x>0`$" in text and "(page-2-1.png)" in text and "base64" not in text


def test_large_documents_are_all_kept_until_each_is_forgotten(page, book, fake_pages):
    def with_large_figure(found):
        *rest, figure = found.tree
        picture = replace(figure.picture, png=figure.picture.png + random.Random(0).randbytes(4_000_000))
        return replace(found, tree=(*rest, replace(figure, picture=picture)))

    fake_pages.change = with_large_figure
    for title in ("Rain", "Snow"):
        book(1)
        expect(page.locator(".heading")).to_have_text("Part 1")
        rename(page, 1, title)
    page.reload()
    expect(page.locator(".heading")).to_have_text("Snow")
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#forget-one")
    expect(page.locator("#status")).to_have_text("Forgotten.")
    page.reload()
    expect(page.locator(".heading")).to_have_text("Rain")
    expect(page.locator(".original img")).to_have_js_property("naturalWidth", 60)


def test_two_tabs_share_a_document_and_neither_overwrites_the_others_edits(page, book, gate):
    book(2)
    rename(page, 1, "Rain")
    other = page.context.new_page()
    other.goto(page.url)
    other.locator("#page-1 td").first.click()
    other.fill("#source", "count")
    expect(page.locator("#page-1 td").first).to_have_text("count")
    gate.last = 2
    rename(page, 2, "Snow")
    expect(other.locator(".heading")).to_have_text(["Rain", "Snow"])
    other.close()
    page.reload()
    expect(page.locator(".heading")).to_have_text(["Rain", "Snow"])
    expect(page.locator("#page-1 td").first).to_have_text("count")


def test_a_box_on_a_later_page_is_read_as_one_formula_on_that_page(page, client, prose, paper, formula):
    page.goto(str(client.base_url))
    page.set_input_files("#files", paper)
    page.click("#crop")
    page.click("#next")
    expect(page.locator("#page")).to_have_value("2")
    page.focus("#sheet")
    for key in [*["ArrowDown"] * 30, "Shift+ArrowDown", "Enter"]:
        page.keyboard.press(key)
    page.click("#as-formula")
    expect(page.locator("#latex")).to_have_value(formula)


def test_the_cropper_turns_a_tiffs_pages_keeps_its_size_and_goes_with_its_file(page, book, gate, png):
    page.set_viewport_size({"width": 1400, "height": 900})
    gate.last = 0
    book()
    page.click("#crop")
    page.click("#next")
    expect(page.locator("#page")).to_have_value("2")
    before = page.locator("#viewport").bounding_box()
    gate.last = 3
    expect(page.locator("#confidence")).to_contain_text("3 pages")
    assert page.locator("#viewport").bounding_box() == before
    assert page.locator("#result").bounding_box()["width"] > 1300
    page.set_input_files("#files", {"name": "a.png", "mimeType": "image/png", "buffer": png})
    expect(page.locator("#cropper")).to_be_hidden()


def test_the_page_recognises_prose_by_itself_and_can_be_overruled(page, client, fake_pages, screenshot):
    page.goto(str(client.base_url))
    page.set_input_files("#files", {"name": "shot.png", "mimeType": "image/png", "buffer": screenshot})
    expect(page.locator("#confidence")).to_contain_text("1 page, 4 formulas")
    page.click("#as-formula")
    expect(page.locator("#document")).to_be_hidden()
    page.click("#as-document")
    expect(page.locator("#sheets .heading")).to_have_text("Part 1")
