import base64
import io
import json
import socket
import threading
import time
import zipfile

import httpx
import pytest
from msgspec.structs import replace
from PIL import ExifTags, Image

from unrender.document.model.blocks import Place
from unrender.result import Document


def test_a_document_comes_as_markdown_blocks_and_figures(client, fake_pages, tiff_of, page_of):
    reply = client.post("/v1/document", files={"file": ("a.tif", tiff_of(3))}, data={"pages": "2-"}).json()
    assert reply["markdown"] == Document((page_of(2), page_of(3))).markdown
    assert [(block["source"], block["page"]) for block in reply["blocks"][5:7]] == [("a.tif", 2), ("a.tif", 3)]
    assert base64.b64decode(reply["figures"]["page-3-1.png"]) == page_of(3).blocks[-1].figures[0].png


def test_a_file_holds_its_figures(client, fake_pages, tiff_of):
    md, tex = (client.post("/v1/document", files={"file": tiff_of(1)}, data={"format": f}) for f in ("md", "tex"))
    assert "](data:image/png;base64," in md.text
    with zipfile.ZipFile(io.BytesIO(tex.content)) as archive:
        source, figure = archive.namelist()
        assert f"{{{figure}}}" in archive.read(source).decode()


def test_bad_requests_and_too_many_pages_are_refused_before_any_is_read(client, fake_pages, tiff_of, monkeypatch):
    monkeypatch.setattr("unrender.server.uploads.MAX_PAGES", 2)
    for fields, cause in [({}, "reads 2 at a time"), ({"pages": "9"}, "no page 9"), ({"format": "odt"}, "format")]:
        reply = client.post("/v1/document", files={"file": tiff_of(3)}, data=fields)
        assert (reply.status_code, cause in reply.json()["error"]) == (422, True)
    assert "no document" in client.post("/page/export", json={"pages": [1]}).json()["error"]
    assert fake_pages.read == []


def test_a_tree_that_is_too_deep_or_a_table_that_is_too_wide_is_refused(client):
    def refusal(block):
        body = f'{{"name": "a", "format": "md", "pages": [{{"number": 1, "size": [9, 9], "tree": [{block}]}}]}}'
        return client.post("/page/export", content=body, headers={"Content-Type": "application/json"}).json()["error"]

    assert "no document" in refusal('{"kind": "environment", "name": "a", "blocks": [' * 5000 + "]}" * 5000)
    places = [{"page": 1, "box": [0, 0, 9, 9]}]
    assert "columns" in refusal(json.dumps({"kind": "table", "rows": [[{"column_span": 10**9}]], "places": places}))


@pytest.mark.parametrize("path", ["/v1/document", "/page/document"])
def test_documents_hold_up_no_formula_and_end_when_their_clients_leave(client, fake_pages, tiff_of, png, formula, path):
    begun, ended = threading.Semaphore(0), threading.Semaphore(0)

    def wait(page):
        is_cancelled, deadline = fake_pages.is_cancelled, time.monotonic() + 30
        begun.release()
        while not is_cancelled() and time.monotonic() < deadline:
            time.sleep(0.01)
        ended.release()
        return page

    fake_pages.change, sockets = wait, []
    request = httpx.Request("POST", client.base_url.join(path), files={"file": tiff_of(1)})
    head = "".join(f"{name}: {value}\r\n" for name, value in request.headers.items())
    for _ in range(2):  # as many as the server has threads
        sockets.append(socket.create_connection((client.base_url.host, client.base_url.port)))
        sockets[-1].sendall(f"POST {path} HTTP/1.1\r\n{head}\r\n".encode() + request.read())
        assert begun.acquire(timeout=20)
    assert client.post("/v1/read", files={"file": png}).json()["latex"] == formula
    assert not ended.acquire(blocking=False)
    for connection in sockets:
        connection.close()
        assert ended.acquire(timeout=20)


def ask_mathpix(client, data, **options):
    return client.post("/v3/text", files={"file": data}, data={"options_json": json.dumps(options)}).json()


def test_no_page_of_a_tiff_is_taken_for_another(client):
    Image.new("L", (60, 80)).save(file := io.BytesIO(), "TIFF", save_all=True, append_images=[Image.new("L", (30, 20))])
    preview = client.post("/page/preview", files={"file": file.getvalue()}, data={"page": 2})
    assert [preview.headers[name] for name in ("X-Pages", "X-Width", "X-Height")] == ["2", "30", "20"]
    assert "has 2 pages" in ask_mathpix(client, file.getvalue())["error"]


def test_mathpix_gives_prose_as_text_and_as_lines_that_add_up_to_it(client, prose, png):
    options = {"formats": ["text", "data", "html"], "data_options": {"include_latex": True}}
    reply = ask_mathpix(client, png, include_line_data=True, **options)
    assert reply["text"].split("\n") == [
        r"\section*{Part 1}",
        r"Let \( x>0 \) cost \$5 \<b> \& \( y \)",
        *(r"\[", r"\frac{a}{b}", r"\]"),
        "(a) one",
        *(r"\begin{tabular}{|l|l|}", r"\hline n & \( n^2 \) \\", r"\hline", r"\end{tabular}"),
    ]
    lines = reply["line_data"]
    assert [line["type"] for line in lines] == ["section_header", "text", "math", "text", "table", "diagram"]
    assert "".join(line["text"] for line in lines if line["conversion_output"]) == reply["text"]
    assert [entry["value"] for entry in reply["data"]] == ["x>0", "y", r"\frac{a}{b}", "n^2"]
    assert "$5 &lt;b&gt; &amp; <span" in reply["html"] and "latex_styled" not in reply
    assert (reply["confidence"], lines[1]["confidence"]) == (0.1458, 0.18)
    assert ask_mathpix(client, png, confidence_threshold=0.5)["error_info"]["id"] == "math_confidence"
    dollars = {"math_display_delimiters": ["$$", "$$"], "include_equation_tags": True}
    assert r"$$\frac{a}{b}\tag{1.2}$$" in ask_mathpix(client, png, **dollars)["text"]


@pytest.mark.parametrize("orientation", range(1, 9))
def test_mathpixs_lines_lie_in_the_picture_as_stored(client, prose, page_of, monkeypatch, orientation):
    def around_the_ink(job, opened):
        image = opened.load(1).image
        block = replace(page.tree[0], places=(Place(1, image.point(lambda level: 255 - level).getbbox()),))
        return [replace(page, size=image.size, tree=(block,))]

    page = page_of()
    monkeypatch.setattr("unrender.server.jobs.Job.read_pages", around_the_ink)
    stored, exif = Image.new("L", (200, 100), 255), Image.Exif()
    stored.paste(0, (30, 20, 70, 30))
    exif[ExifTags.Base.Orientation] = orientation
    stored.save(file := io.BytesIO(), "PNG", exif=exif)
    region = {"top_left_x": 10, "top_left_y": 5, "width": 999, "height": 80}
    (line,) = ask_mathpix(client, file.getvalue(), region=region, include_line_data=True)["line_data"]
    assert line["cnt"] == [[30, 20], [70, 20], [70, 30], [30, 30]]


def test_one_formula_is_one_line_of_mathpixs_if_lines_are_asked_for(client, png):
    plain, lined = ask_mathpix(client, png), ask_mathpix(client, png, include_line_data=True)
    assert "line_data" not in plain
    assert [(line["type"], line["text"]) for line in lined["line_data"]] == [("math", plain["text"])]


def test_pix2text_gives_prose_as_plain_text_and_a_page_as_markdown(client, prose, png, formula):
    def ask(**fields):
        return client.post("/pix2text", files={"image": png}, data=fields).json()["results"]

    assert ask() == "Part 1\nLet $x>0$ cost $5 <b> & $y$\n$$\n\\frac{a}{b}\\tag{1.2}\n$$\n(a) one\nn $n^2$"
    assert r"Let \(x>0\) cost" in ask(embed_sep=r"\(,\)")
    assert ask(file_type="page").startswith("# Part 1\n\n*Let* $x>0$ cost \\$5")
    assert ask(file_type="formula") == formula


def test_a_part_that_is_left_out_of_the_text_is_named(client, prose, fake_pages, png):
    def unread(page):
        *_, block = page.tree
        return replace(page, tree=(replace(block, picture=replace(block.picture, reason="it is smudged")),))

    fake_pages.change = unread
    replies = ask_mathpix(client, png), client.post("/pix2text", files={"image": png}).json()
    assert [reply["warnings"] for reply in replies] == [["a part was not read: it is smudged"]] * 2


def test_a_screenshot_of_prose_is_recognised_as_that(client, screenshot):
    text = ask_mathpix(client, screenshot)["text"]
    assert "no elementary antiderivative" in text and r"\( a>0 \)" in text
