import json
import threading
import zipfile

import pytest
from playwright.sync_api import expect

expect.set_options(timeout=20_000)


@pytest.fixture
def book(page, client, fake_pages, tiff_of):
    """Give the page a file of three pages, when it is called."""
    errors = []
    page.on("pageerror", errors.append)
    page.goto(str(client.base_url))
    yield lambda: page.set_input_files("#files", {"name": "my.book.tif", "mimeType": "", "buffer": tiff_of(3)})
    assert errors == []


def downloaded(page, label):
    with page.expect_download() as download:
        page.click(f"#downloads .download:text-is('{label}')")
    return download.value.suggested_filename, download.value.path()


def test_a_formula_is_edited_in_place_and_every_download_has_the_edit(page, book):
    book()
    expect(page.locator("#confidence")).to_have_text("3 pages, 12 formulas, 3 to check")
    first = page.locator("#sheets article").first
    assert first.locator(".original img").bounding_box()["x"] < first.locator(".typeset").bounding_box()["x"]
    expect(first.locator(".typeset > .paragraph")).to_contain_text("cost $5 <b> &")
    first.locator("button.display").click()
    expect(page.locator("#formula")).to_have_value(r"\frac{a}{b}")
    page.fill("#formula", r"\sqrt{q}")
    expect(first.locator("button.display annotation")).to_contain_text(r"\sqrt{q}")
    page.click("#next-doubt")
    expect(page.locator("#sheets article").nth(1).locator(".doubtful")).to_have_attribute("aria-current", "true")
    page.keyboard.type("z")
    page.click("#next-doubt")
    page.click("#is-right")
    page.keyboard.press("Enter")
    expect(page.locator("#formula-editor")).to_be_hidden()
    page.reload()
    expect(page.locator("#confidence")).to_have_text("3 pages, 12 formulas, 1 to check")
    name, path = downloaded(page, "Markdown")
    assert name == "my.book.md" and r"\sqrt{q}\tag{1.2}" in path.read_text() and "$yz$" in path.read_text()
    assert (
        json.loads(downloaded(page, "JSON Lines")[1].read_text().splitlines()[2])["formulas"][0]["latex"] == r"\sqrt{q}"
    )
    for label, suffix, part, edit in [
        ("LaTeX", "zip", "document.tex", rb"\sqrt{q}"),
        ("Word", "docx", "word/document.xml", b"<m:rad>"),
    ]:
        name, path = downloaded(page, label)
        with zipfile.ZipFile(path) as archive:
            assert name == f"my.book.{suffix}" and edit in archive.read(part)
            assert sum(name.endswith(".png") for name in archive.namelist()) == 3


def test_pages_are_shown_as_they_come_and_stay_when_reading_is_cancelled(page, book, fake_pages):
    release = threading.Event()
    fake_pages.change = lambda found: (found.number == 1 or release.wait(30)) and found
    page.set_viewport_size({"width": 340, "height": 640})
    book()
    expect(page.locator("#confidence")).to_have_text("Reading page 2 of 3…")
    page.locator("button.display").click()
    page.fill("#formula", "a+" * 11 + "a")
    page.wait_for_function("() => document.querySelector('button.display > span').style.fontSize")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    page.click("#cancel")
    release.set()
    expect(page.locator("#confidence")).to_contain_text("1 of 3 pages")
    page.fill("#chosen", "2-")
    page.press("#chosen", "Enter")
    expect(page.locator("#sheets h3")).to_have_text(["Page 2", "Page 3"])
    page.fill("#chosen", "7")
    page.press("#chosen", "Enter")
    expect(page.locator("#error")).to_have_text("There is no page 7: the document has 3.")


def test_the_page_recognises_prose_by_itself_and_can_be_overruled(page, client, fake_pages, screenshot):
    page.goto(str(client.base_url))
    page.set_input_files("#files", {"name": "shot.png", "mimeType": "image/png", "buffer": screenshot})
    expect(page.locator("#confidence")).to_contain_text("1 page, 4 formulas")
    page.click("#as-formula")
    expect(page.locator("#document")).to_be_hidden()
    page.click("#as-document")
    expect(page.locator("#sheets .heading")).to_have_text("Part 1")
