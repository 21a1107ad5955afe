import pytest

from unrender.writers.html_page import html_page


@pytest.fixture
def opened(page, tmp_path):
    """Open some pages in a browser, and check that nothing else was fetched or complained of."""
    fetched, complaints = [], []
    page.on("request", lambda request: fetched.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))

    def run(pages):
        (file := tmp_path / "a.html").write_bytes(html_page(pages))
        page.goto(file.as_uri())
        assert ([url for url in fetched if not url.startswith("data:")], complaints) == ([file.as_uri()], [])
        return page

    return run


def test_a_screen_reader_finds_the_structure_and_the_maths_of_a_paper(opened, paper):
    page = opened(paper)
    assert page.title() == "A Study of Rain"
    levels = [page.get_by_role("heading", level=level).all_inner_texts() for level in (1, 2, 3)]
    assert levels == [["A Study of Rain"], ["Abstract", "1 Barrels", "2 Crops", "A Proofs", "References"], ["2.1. Rye"]]
    assert page.get_by_role("math").count() == 4
    assert page.get_by_role("columnheader").all_inner_texts() == ["Crop", "Mass", "dry", "wet"]
    assert page.get_by_role("figure", name="Figure 1: A barrel.").get_by_role("img").evaluate("img => img.naturalWidth")
    assert page.locator("math mtext").all_text_contents() == ["(1.2)", "(1.3)"]
    targets = page.eval_on_selector_all("a[href^='#']", "links => links.map(a => a.hash.slice(1))")
    assert len(targets) == 10 and [page.locator(f"[id='{target}']").count() for target in targets] == [1] * 10
    assert page.locator("footer").inner_text().split() == ["1", "To", "some."]


def test_prose_stays_text_and_a_formula_of_a_line_stays_in_it(opened, hostile):
    page = opened([hostile])
    text = page.locator("body").inner_text()
    assert r"\input{x} 100% $5 #1 a_b ^^M ~ & {<} -- [x]" in text and "cost $5 <b> &" in text
    assert [text.count(part) for part in ("First note", "Without a mark", "running head")] == [1, 1, 0]
    assert page.locator("math[alttext='x>0']").get_attribute("display") == "inline"
