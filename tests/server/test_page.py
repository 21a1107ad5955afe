import io
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from unrender import convert
from unrender.decoding.hypothesis import Answer
from unrender.inputs import inkml
from unrender.pipeline.recognizer import Reading, Recognizer

expect.set_options(timeout=20_000)
SEND = """([kind, bytes]) => {
    const data = new DataTransfer();
    data.items.add(new File([new Uint8Array(bytes)], "shot.png", { type: "image/png" }));
    const options = { clipboardData: data, dataTransfer: data, bubbles: true, cancelable: true };
    document.body.dispatchEvent(kind === "paste" ? new ClipboardEvent(kind, options) : new DragEvent(kind, options));
}"""


@pytest.fixture
def visit(page, serve):
    """The page as a colleague gets it: over plain HTTP, under another name, with a token."""
    port = serve("secret", ["http://colleague.test:{port}"]).base_url.port
    trouble, home = [], f"http://colleague.test:{port}/"
    page.on("pageerror", trouble.append)
    page.on("request", lambda request: request.url.startswith((home, "blob:", "data:")) or trouble.append(request.url))
    page.on("response", lambda response: response.status in (401, 404) and trouble.append(response.url))
    page.goto(home + "?token=secret")
    assert not page.evaluate("isSecureContext")
    yield page
    assert trouble == []


def choose(page, **files):
    page.set_input_files("#files", [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()])


def copied(page):
    page.evaluate("document.body.append(Object.assign(document.createElement('textarea'), { id: 'elsewhere' }))")
    page.press("#elsewhere", "ControlOrMeta+V")
    return page.eval_on_selector("#elsewhere", "area => (area.remove(), area.value)")


@pytest.mark.parametrize("kind", ["paste", "drop"])
def test_a_picture_is_shown_above_its_typeset_answer(visit, png, formula, kind):
    visit.evaluate(SEND, [kind, list(png)])
    expect(visit.locator("#latex")).to_have_value(formula)
    assert visit.locator("#picture").bounding_box()["y"] < visit.locator("#preview .katex-html").bounding_box()["y"]


def test_every_format_is_copied_as_edited(visit, png, formula):
    choose(visit, **{"a.png": png})
    expect(visit.locator("#latex")).to_have_value(formula)
    visit.fill("#latex", r"\sqrt{z}")
    expect(visit.locator("#preview annotation")).to_contain_text(r"\sqrt{z}")
    for button in visit.locator("#copies button").all():
        button.click()
        expect(visit.locator("#status")).to_contain_text(f"Copied {button.inner_text()}.")
        assert copied(visit) == convert(r"\sqrt{z}", button.get_attribute("data-format"))
    visit.fill("#latex", r"\foo")
    expect(visit.locator("#preview")).to_contain_text("Undefined control sequence")
    visit.click("text=Typst")
    expect(visit.locator("#status")).to_contain_text(r"\foo")


def test_doubts_are_marked_and_another_reading_is_one_click_away(visit, recognizer, png, monkeypatch):
    monkeypatch.setattr(recognizer, "read", lambda *_: Reading(Answer(["a", "+", r"\nu"], [0, 0, -0.6, 0]), None))
    monkeypatch.setattr(recognizer, "alternatives", lambda *_: [Answer(["a", "+", "v"], [0, 0, -0.9, 0])])
    choose(visit, **{"a.png": png})
    expect(visit.locator("#marks mark")).to_have_text([r"\nu"])
    visit.fill("#latex", r"2a+\nu")
    expect(visit.locator("#marks mark")).to_have_text([r"\nu"])
    visit.locator("#candidates button", has_text="a+v").click()
    expect(visit.locator("#latex")).to_have_value("a+v")
    expect(visit.locator("#confidence")).to_contain_text("41%")


def test_an_edit_is_kept_when_another_reading_is_chosen(visit, recognizer, png, monkeypatch):
    monkeypatch.setattr(recognizer, "alternatives", lambda _: [Answer(["z"], [-1.0, 0.0])])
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
    page.goto(str(serve(recognizer=Recognizer(repository / "models/handwriting")).base_url))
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


def test_a_box_is_dragged_on_a_page_of_a_pdf(visit, paper, formula):
    choose(visit, **{"paper.pdf": paper.read_bytes()})
    visit.click("#next")
    expect(visit.locator("#page")).to_have_value("2")
    visit.eval_on_selector("#viewport", "view => view.scrollTo(0, 150)")
    sheet = visit.locator("#sheet").bounding_box()
    scale = sheet["width"] / 600  # the page is about as many points wide
    visit.mouse.move(sheet["x"] + 410 * scale, sheet["y"] + 260 * scale)
    visit.mouse.down()
    visit.mouse.move(sheet["x"] + 200 * scale, sheet["y"] + 200 * scale)
    visit.mouse.up()
    expect(visit.locator("#latex")).to_have_value(formula)
    expect(visit.locator("#name")).to_have_text("paper.pdf, page 2")


def test_the_keyboard_alone_chooses_a_file_and_a_box(visit, paper, formula):
    with visit.expect_file_chooser() as chooser:
        visit.keyboard.press("Tab")
        expect(visit.locator("#choose")).to_be_focused()
        visit.keyboard.press("Enter")
    chooser.value.set_files(paper)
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
