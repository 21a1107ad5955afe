import contextlib
import io
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from PIL import Image
from playwright.sync_api import expect

from unrender import convert
from unrender.decoding.hypothesis import Answer
from unrender.inputs import inkml
from unrender.reader import load_recognizer

expect.set_options(timeout=20_000)
SEND = """([kind, bytes]) => {
    const data = new DataTransfer();
    data.items.add(new File([new Uint8Array(bytes)], "shot.png", { type: "image/png" }));
    const options = { clipboardData: data, dataTransfer: data, bubbles: true, cancelable: true };
    document.body.dispatchEvent(kind === "paste" ? new ClipboardEvent(kind, options) : new DragEvent(kind, options));
}"""


@pytest.fixture
def home(serve):
    return f"http://colleague.test:{serve('secret', ['http://colleague.test:{port}']).base_url.port}/"


@contextlib.contextmanager
def visited(page, home):
    """The page as a colleague gets it: over plain HTTP, under another name, with a token."""
    trouble = []
    page.on("pageerror", trouble.append)
    page.on("request", lambda request: request.url.startswith((home, "blob:", "data:")) or trouble.append(request.url))
    page.on("response", lambda response: response.status in (401, 404) and trouble.append(response.url))
    page.goto(home + "?token=secret")
    assert not page.evaluate("isSecureContext")
    yield page
    assert trouble == []


@pytest.fixture
def visit(page, home):
    with visited(page, home):
        yield page


@pytest.fixture
def phone(browser, home):
    options = {"viewport": {"width": 360, "height": 600}, "has_touch": True, "is_mobile": True}
    with browser.new_context(**options) as context, visited(context.new_page(), home) as page:
        yield page


def choose(page, **files):
    page.set_input_files("#files", [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()])


def copied(page):
    page.evaluate("document.body.append(Object.assign(document.createElement('textarea'), { id: 'elsewhere' }))")
    page.press("#elsewhere", "ControlOrMeta+V")
    return page.eval_on_selector("#elsewhere", "area => (area.remove(), area.value)")


def drop(page, *paths):
    """As the desktop does it, so that a folder is a folder."""
    session, data = (
        page.context.new_cdp_session(page),
        {"items": [], "files": [*map(str, paths)], "dragOperationsMask": 1},
    )
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 50, "y": 50, "data": data})


def on_sheet(page, width, *points):
    """The places on the screen of points of a picture that is `width` wide."""
    sheet = page.locator("#sheet").bounding_box()
    return [(sheet["x"] + x * sheet["width"] / width, sheet["y"] + y * sheet["width"] / width) for x, y in points]


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end)
    page.mouse.up()


def swipe(page, start, end):
    session = page.context.new_cdp_session(page)
    for kind, points in (("touchStart", [start]), ("touchMove", [end]), ("touchEnd", [])):
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y} for x, y in points]})


def answer_with(monkeypatch, recognizer, answer, *others):
    read = recognizer.read
    monkeypatch.setattr(recognizer, "read", lambda *given, **options: read(*given, **options)._replace(answer=answer))
    monkeypatch.setattr(recognizer, "alternatives", lambda *_, **__: list(others))


def sure(tokens, score=0.0):
    return Answer(tokens.split(), [score] + [0.0] * len(tokens.split()))


@pytest.mark.parametrize("kind", ["paste", "drop"])
def test_a_picture_is_shown_above_its_typeset_answer(visit, png, formula, kind):
    visit.evaluate(SEND, [kind, list(png)])
    expect(visit.locator("#latex")).to_have_value(formula)
    assert visit.locator("#picture").bounding_box()["y"] < visit.locator("#preview .katex-html").bounding_box()["y"]


def test_a_phone_pastes_into_a_field_where_no_script_may_read_the_clipboard(phone, png, formula):
    phone.tap("#paste")
    expect(phone.locator("#paste-field")).to_be_focused()
    phone.evaluate(SEND.replace("document.body", "document.activeElement"), ["paste", list(png)])
    expect(phone.locator("#latex")).to_have_value(formula)


def test_the_paste_button_reads_the_clipboard_where_it_may(page, client, png, formula):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(str(client.base_url))
    page.evaluate("navigator.clipboard.writeText('words')")
    page.click("#paste")
    expect(page.locator("#status")).to_have_text("The clipboard holds no picture.")
    picture = "new ClipboardItem({ 'image/png': new Blob([new Uint8Array(bytes)], { type: 'image/png' }) })"
    page.evaluate(f"(bytes) => navigator.clipboard.write([{picture}])", list(png))
    page.click("#paste")
    expect(page.locator("#latex")).to_have_value(formula)


def test_every_format_is_copied_as_edited(visit, png, formula):
    choose(visit, **{"a.png": png})
    expect(visit.locator("#latex")).to_have_value(formula)
    visit.fill("#latex", r"\sqrt{z}")
    expect(visit.locator("#preview annotation")).to_contain_text(r"\sqrt{z}")
    for button in visit.locator("#copies button").all():
        button.click()
        expect(visit.locator("#status")).to_contain_text(f"Copied {button.inner_text()}.")
        assert copied(visit) == convert(r"\sqrt{z}", button.get_attribute("data-format"))


def test_a_failed_copy_says_so_and_leaves_no_earlier_formula_to_paste(visit, png, formula):
    choose(visit, **{"a.png": png})
    status = visit.locator("#status")
    visit.click("#copies >> text=LaTeX")
    expect(status).to_contain_text("Copied")
    colour = status.evaluate("status => getComputedStyle(status).backgroundColor")
    assert copied(visit) == formula
    visit.fill("#latex", r"\foo")
    expect(visit.locator("#preview")).to_contain_text("Undefined control sequence")
    visit.click("text=Typst")
    expect(status).to_have_text(re.compile(r"Copying failed: .*\\foo.* is now empty"))
    expect(status).not_to_have_css("background-color", colour)
    assert copied(visit) == ""
    visit.evaluate("() => { document.execCommand = () => false }")
    visit.click("#copies >> text=LaTeX")
    expect(status).to_have_text(re.compile("Copying failed: the browser did not allow it.* still holds"))
    visit.fill("#latex", " ")
    expect(visit.locator("#copies button:enabled")).to_have_count(0)


def test_doubts_are_marked_and_another_reading_is_one_click_away(visit, recognizer, png, monkeypatch):
    answer_with(monkeypatch, recognizer, Answer(["a", "+", r"\nu"], [0, 0, -0.6, 0]), sure("a + v", -0.9))
    choose(visit, **{"a.png": png})
    expect(visit.locator("#marks mark")).to_have_text([r"\nu"])
    visit.fill("#latex", r"2a+\nu")
    expect(visit.locator("#marks mark")).to_have_text([r"\nu"])
    visit.locator("#candidates button", has_text="a+v").click()
    expect(visit.locator("#latex")).to_have_value("a+v")
    expect(visit.locator("#confidence")).to_contain_text("41%")


def test_an_edit_is_kept_when_another_reading_is_chosen(visit, recognizer, png, monkeypatch):
    monkeypatch.setattr(recognizer, "alternatives", lambda *_, **__: [Answer(["z"], [-1.0, 0.0])])
    choose(visit, **{"a.png": png})
    visit.fill("#latex", "y+1")
    visit.locator("#candidates button", has_text="z").last.click()
    visit.locator("#candidates button", has_text="y+1").click()
    expect(visit.locator("#latex")).to_have_value("y+1")


def test_names_and_latex_stay_text_and_earlier_results_come_back(visit, picture, formula):
    name, tiff = "<img src=x id=injected>.png", io.BytesIO()
    picture.save(tiff, "TIFF")
    choose(visit, **{name: b"no picture", "b.tif": tiff.getvalue()})
    expect(visit.locator("#error")).to_contain_text("Not a PNG")
    expect(visit.locator("#name")).to_have_text(name)
    visit.locator("#history button", has_text="b.tif").click()
    expect(visit.locator("#latex")).to_have_value(formula)
    expect(visit.locator("#picture")).to_have_js_property("naturalWidth", picture.width)
    visit.fill("#latex", r"\text{<b id=injected>}\href{javascript:1}{x}\htmlId{injected}{y}")
    assert visit.locator("#injected, #result a").count() == 0


def test_only_a_model_of_handwriting_gets_a_pad(visit):
    expect(visit.locator("#pad")).to_be_hidden()


def test_what_is_written_on_the_pad_is_read(page, serve, repository):
    page.goto(str(serve(recognizer=load_recognizer(repository / "models/handwriting")).base_url))
    strokes, label, *_ = inkml.parse((repository / "examples/handwriting.inkml").read_bytes())
    expect(page.locator("#read-pad")).to_be_disabled()
    pad = page.locator("#canvas").bounding_box()
    for stroke in (*strokes, [(400, 20), (420, 140)]):
        for number, (x, y) in enumerate(stroke):
            page.mouse.move(pad["x"] + 1.3 * x, pad["y"] + 1.3 * y)
            if not number:
                page.mouse.down()
        page.mouse.up()
    page.click("#undo")
    page.click("#read-pad")
    expect(page.locator("#latex")).to_have_value(label)
    expect(page.locator("#picture")).to_be_visible()
    page.click("#clear")
    expect(page.locator("#read-pad")).to_be_disabled()


def test_a_box_is_dragged_on_a_page_of_a_pdf(visit, fake_pages, paper, formula):
    choose(visit, **{"paper.pdf": paper.read_bytes()})
    visit.click("#crop")
    visit.click("#next")
    expect(visit.locator("#page")).to_have_value("2")
    visit.eval_on_selector("#viewport", "view => view.scrollTo(0, 150)")
    drag(visit, *on_sheet(visit, 600, (410, 260), (200, 200)))  # the page is about as many points wide
    expect(visit.locator("#latex")).to_have_value(formula)
    expect(visit.locator("#name")).to_have_text("paper.pdf, page 2")


def test_the_keyboard_alone_chooses_a_file_and_a_box(visit, fake_pages, paper, formula):
    with visit.expect_file_chooser() as chooser:
        visit.keyboard.press("Tab")
        expect(visit.locator("#choose")).to_be_focused()
        visit.keyboard.press("Enter")
    chooser.value.set_files(paper)
    visit.locator("#crop:visible").press("Enter")
    expect(visit.locator("#sheet")).to_be_focused()
    for key in [*["Shift+Tab"] * 4, "Enter"]:
        visit.keyboard.press(key)
    expect(visit.locator("#page")).to_have_value("2")
    visit.focus("#sheet")
    for key in [*["ArrowDown"] * 30, "Shift+ArrowDown", "Enter"]:
        visit.keyboard.press(key)
    expect(visit.locator("#latex")).to_have_value(formula)


def test_it_fits_a_phone_and_follows_dark_mode(visit, png, formula):
    visit.set_viewport_size({"width": 340, "height": 640})
    visit.emulate_media(color_scheme="dark")
    choose(visit, **{"a" * 80 + ".png": png, "b.png": png})
    expect(visit.locator("#latex")).to_have_value(formula)
    visit.fill("#latex", formula * 6)
    assert visit.evaluate("document.documentElement.scrollWidth") <= 340
    expect(visit.locator("body")).to_have_css("background-color", "rgb(20, 22, 26)")


def test_another_site_cannot_make_a_visitor_read_a_picture(page, client, recognizer, png, tmp_path, monkeypatch):
    asked = []
    monkeypatch.setattr(recognizer, "read", lambda *given: asked.append(given))
    send = """async ([url, bytes]) => {
        const body = new FormData();
        body.append("file", new Blob([new Uint8Array(bytes)]));
        return (await fetch(url, { method: "POST", mode: "no-cors", body })).type;
    }"""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{site.server_port}/")
        site.shutdown()
    assert page.evaluate(send, [f"{client.base_url}/v1/read", list(png)]) == "opaque"  # so the server did answer
    assert asked == []


def test_only_readings_with_another_symbol_are_offered_and_it_is_marked(visit, recognizer, png, monkeypatch):
    others = sure(r"\bigl( a \, \bigr)"), sure(r"\left( \alpha \right)"), sure(r"\left[ a \right)")
    answer_with(monkeypatch, recognizer, sure("( a )"), *others)
    choose(visit, **{"a.png": png})
    offered = visit.locator("#candidates button:visible")
    expect(offered.locator("mark")).to_have_text([r"\alpha", "["])
    expect(offered.locator(".differs")).to_have_text(["α"])
    expect(offered.locator(".katex")).to_have_count(2)
    offered.first.dblclick()
    expect(visit.locator("#latex")).to_have_value(r"\left(\alpha\right)")
    offered.last.dblclick()
    expect(visit.locator("#latex")).to_have_value("(a)")


@pytest.mark.parametrize(
    ("name", "box", "latex"),
    [
        ("transp.png", ((110, 370), (300, 430)), "F=ma"),
        ("window-shadow.png", ((400, 260), (630, 326)), r"\int_{-\infty}^{\infty}e^{-x^{2}}dx=\sqrt{\pi}"),
    ],
)
def test_the_box_is_read_in_a_picture_with_a_transparent_margin(visit, repository, name, box, latex):
    path = repository / "tests/faults/page" / name
    visit.set_viewport_size({"width": 1000, "height": 1000})
    visit.set_input_files("#files", path)
    visit.click("#crop")
    expect(visit.locator("#sheet")).to_be_focused()
    with Image.open(path) as image:
        drag(visit, *on_sheet(visit, image.width, *box))
    expect(visit.locator("#answer")).to_be_visible()
    assert visit.input_value("#latex").replace(r"\,", "") == latex


def test_a_batch_is_summed_up_in_view_and_its_failure_is_a_click_away(phone, png):
    Image.new("L", (99, 99), 255).save(blank := io.BytesIO(), "PNG")
    choose(phone, **{"1.png": png, "2.png": png, "3.png": blank.getvalue(), "4.png": png, "5.png": png})
    expect(phone.locator("#tally")).to_have_text("5 pictures: 4 read, 1 failed")
    expect(phone.locator("#tally")).to_be_in_viewport(ratio=1)
    phone.tap("#to-failed")
    expect(phone.locator("#error")).to_contain_text("blank")
    expect(phone.locator("#crop")).to_be_visible()
    phone.tap("#to-next")
    expect(phone.locator("#name")).to_have_text("4.png")


def test_the_pictures_in_a_dropped_folder_are_read(visit, png, tmp_path):
    (tmp_path / "crops/more").mkdir(parents=True)
    (tmp_path / "empty").mkdir()
    for name in ("10.png", "2.png", "more/a.PNG", "notes.txt", ".hidden.png"):
        (tmp_path / "crops" / name).write_bytes(png)
    drop(visit, tmp_path / "empty")
    expect(visit.locator("#status")).to_have_text("The folder holds no picture.")
    drop(visit, tmp_path / "crops")
    expect(visit.locator("#status")).to_have_text("Passed over 1 file of other kinds.")
    expect(visit.locator("#tally")).to_have_text("3 pictures: 3 read")
    expect(visit.locator("#history small")).to_have_text(["a.PNG", "10.png", "2.png"])
    (tmp_path / "crops/2.png").unlink()
    visit.click("#crop")
    expect(visit.locator("#error")).to_contain_text("The file cannot be opened")


def test_a_reopened_result_shows_its_warning_on_a_phone(phone, recognizer, png, monkeypatch):
    answer_with(monkeypatch, recognizer, sure("a", -2), *(sure(rf"\frac{{ {letter} }}{{ 2 }}") for letter in "bcd"))
    choose(phone, **{"a.png": png, "b.png": png})
    expect(phone.locator("#tally")).to_contain_text("2 to check")
    phone.locator("#history button", has_text="b.png · Confidence 14%: check it").tap()
    assert phone.locator("#result").bounding_box()["height"] > 600
    expect(phone.locator("#confidence")).to_be_in_viewport(ratio=1)


def test_a_finger_moves_a_box_and_its_corners(phone, repository):
    phone.set_input_files("#files", repository / "tests/faults/page/transp.png")
    phone.tap("#crop")
    expect(phone.locator("#sheet")).to_be_focused()
    assert phone.locator("#sheet").bounding_box()["width"] < 360
    for points, latex in [
        (((100, 110), (305, 165)), "a^{2}+b^{2}=c^{2}"),
        (((305, 165), (221, 165)), "a^{2}+b^{2}"),
        (((160, 138), (160, 268)), re.compile("^E=")),
    ]:
        swipe(phone, *on_sheet(phone, 406, *points))
        expect(phone.locator("#latex")).to_have_value(latex)
        expect(phone.locator("#box")).to_be_in_viewport(ratio=1)


def test_an_answer_does_not_move_the_page_during_a_drag(phone, held_reads, formula):
    choose(phone, **{"a.png": held_reads.picture})
    phone.tap("#crop")
    expect(phone.locator("#sheet")).to_be_focused()
    phone.tap("#whole")
    before = phone.locator("#sheet").bounding_box()
    phone.mouse.move(before["x"] + 5, before["y"] + 5)
    phone.mouse.down()
    held_reads.release.set()
    expect(phone.locator("#latex")).to_have_value(formula)
    assert phone.locator("#sheet").bounding_box() == before


def test_every_quick_press_turns_a_page(visit, fake_pages):
    file, pages = io.BytesIO(), [Image.new("L", (99, 99), 255)] * 6
    pages[0].save(file, "PDF", save_all=True, append_images=pages[1:])
    choose(visit, **{"a.pdf": file.getvalue()})
    visit.click("#crop")
    expect(visit.locator("#pages")).to_have_text("6")
    visit.evaluate("for (const id of ['next', 'next', 'next', 'next', 'previous']) document.getElementById(id).click()")
    expect(visit.locator("#page")).to_have_value("4")


def test_a_stalled_read_holds_up_no_other_and_can_be_cancelled(visit, held_reads, png, formula):
    choose(visit, **{"slow.png": held_reads.picture, "a.png": png, "b.png": png, "c.png": png})
    expect(visit.locator("#tally")).to_have_text("4 pictures: 3 read, 1 to go")
    with visit.expect_event("requestfailed"):
        visit.dblclick("#cancel")  # "Read again" takes its place
    expect(visit.locator("#tally")).to_have_text("4 pictures: 3 read, 1 cancelled")
    visit.click("#again")
    visit.click("#cancel-all")
    held_reads.release.set()
    expect(visit.locator("#error")).to_have_text("Reading was cancelled.")
    visit.click("#again")
    expect(visit.locator("#latex")).to_have_value(formula)


def test_the_browser_keeps_its_results_and_edits_until_they_are_forgotten(visit, held_reads, png, picture, formula):
    choose(visit, **{"slow.png": held_reads.picture, "a.png": png, "b.png": png})
    expect(visit.locator("#tally")).to_contain_text("2 read")
    visit.click("#to-next")
    visit.fill("#latex", "y+1")
    visit.reload()
    expect(visit.locator("#latex")).to_have_value("y+1")
    visit.click("footer a")
    visit.go_back()
    expect(visit.locator("#latex")).to_have_value("y+1")
    expect(visit.locator("#picture")).to_have_js_property("naturalWidth", picture.width)
    held_reads.release.set()
    visit.locator("#history button", has_text="slow.png").click()
    expect(visit.locator("#latex")).to_have_value(formula)
    visit.once("dialog", lambda dialog: dialog.accept())
    visit.click("#forget")
    expect(visit.locator("#status")).to_have_text("Forgotten.")
    visit.reload()
    expect(visit.locator("#history li")).to_have_count(0)


def test_when_the_browser_has_no_room_pictures_make_way_for_edits(visit, png, formula):
    refuse = """(times) => {
        const { put } = IDBObjectStore.prototype;
        IDBObjectStore.prototype.put = function (...given) {
            if (times-- > 0) throw new DOMException("", "QuotaExceededError");
            return put.apply(this, given);
        };
    }"""
    choose(visit, **{"a.png": png})
    expect(visit.locator("#latex")).to_have_value(formula)
    visit.evaluate(refuse, 1)
    other = visit.context.new_page()
    other.goto(visit.url)
    visit.fill("#latex", "y+1")
    expect(other.locator("#latex")).to_have_value("y+1")  # so it has been written
    visit.reload()
    expect(visit.locator("#latex")).to_have_value("y+1")
    expect(visit.locator("#picture")).to_be_hidden()
    visit.evaluate(refuse, 2)
    visit.fill("#latex", "y+{")
    expect(visit.locator("#confidence")).to_have_text("Edited: it does not typeset")
    expect(visit.locator("#status")).to_contain_text("a reload will lose them")


def test_a_phone_pastes_into_a_field_over_plain_http(phone, png, formula):
    phone.tap("#paste")
    expect(phone.locator("#paste-field")).to_be_focused()
    phone.evaluate(SEND.replace("document.body", "document.activeElement"), ["paste", list(png)])
    expect(phone.locator("#latex")).to_have_value(formula)


def test_a_button_pastes_where_the_browser_allows_it(page, client, png, formula):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(str(client.base_url))
    item = "new ClipboardItem({ 'image/png': new Blob([new Uint8Array(bytes)], { type: 'image/png' }) })"
    page.evaluate(f"bytes => navigator.clipboard.write([{item}])", list(png))
    page.click("#paste")
    expect(page.locator("#latex")).to_have_value(formula)


def test_an_equations_number_is_shown_beside_the_answer(visit, repository):
    visit.set_input_files("#files", repository / "tests/faults/equation-number.png")
    expect(visit.locator("#number")).to_have_text("Equation (2.14)")
    assert "2.14" not in visit.input_value("#latex")


def test_a_picture_that_the_browser_will_not_let_a_script_copy_is_still_answered(visit):
    svg = b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><foreignObject width="5" height="5"/></svg>'
    visit.set_input_files("#files", {"name": "a.svg", "mimeType": "image/svg+xml", "buffer": svg})
    expect(visit.locator("#error")).to_be_visible()
