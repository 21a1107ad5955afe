import io
import json
import time
import zipfile

import pytest
from mpxpy.errors import ConversionIncompleteError, MathpixClientError
from mpxpy.mathpix_client import MathpixClient

from unrender.document.model.page import PageResult
from unrender.server.mathpix import shelf


@pytest.fixture
def mathpix(serve, monkeypatch):
    monkeypatch.setenv("MATHPIX_URL", str(serve(token="secret").base_url))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    return MathpixClient(app_id="any", app_key="secret")


@pytest.fixture
def send(client, tiff_of):
    def post(count=1, **options):
        return client.post("/v3/pdf", files={"file": tiff_of(count)}, data={"options_json": json.dumps(options)})

    return post


def status_when(client, id, holds):
    deadline = time.monotonic() + 30
    while not holds(status := client.get(f"/v3/pdf/{id}").json()):
        assert time.monotonic() < deadline, status
        time.sleep(0.01)
    return status


def ended(client, reply):
    id = reply.json()["pdf_id"]
    return id, status_when(client, id, lambda status: status["status"] in ("completed", "error"))


def test_mathpixs_own_client_has_a_pdf_read_and_converted(mathpix, notes):
    wanted = {"convert_to_docx": True, "convert_to_tex_zip": True, "convert_to_md": True}
    pdf = mathpix.pdf_new(file_path=str(notes), page_ranges="1", include_equation_tags=True, **wanted)
    assert pdf.wait_until_complete(timeout=120)
    assert pdf.pdf_conversion_status()["conversion_status"].keys() == {"docx", "tex.zip", "md"}
    mmd = pdf.to_mmd_text()
    assert mmd.startswith(r"\section*{The Gaussian integral}") and "$a>0$" in mmd and "\\tag{1}\n\\]" in mmd
    assert "# The Gaussian integral" in pdf.to_md_text() and "<math" in pdf.to_html_bytes().decode()
    assert b"<m:oMath" in zipfile.ZipFile(io.BytesIO(pdf.to_docx_bytes())).read("word/document.xml")
    for data in (pdf.to_tex_zip_bytes(), pdf.to_mmd_zip_bytes(), pdf.to_md_zip_bytes()):
        text, figure = (archive := zipfile.ZipFile(io.BytesIO(data))).namelist()
        assert figure in archive.read(text).decode()
    (page,) = pdf.to_lines_json()["pages"]
    assert "".join(line["text_display"] for line in page["lines"]).strip() == mmd.strip()
    assert all(0 < x < page["page_width"] for line in page["lines"] for x, _ in line["cnt"])
    with pytest.raises(ConversionIncompleteError):
        pdf.to_xlsx_bytes()  # it has no table
    assert "deleted_at" in mathpix.pdf_delete(pdf.pdf_id)
    with pytest.raises(MathpixClientError, match="not found"):
        mathpix.pdf_delete(pdf.pdf_id)


def test_the_status_counts_pages_and_no_file_comes_before_the_last(client, send, gate):
    gate.last = 2
    id = send(5, page_ranges="2 - -2", include_page_breaks=True, conversion_formats={"md": True}).json()["pdf_id"]
    status = status_when(client, id, lambda status: status["num_pages_completed"])
    assert (status["status"], status["num_pages"], status["percent_done"]) == ("split", 3, 33.33)
    assert client.get(f"/v3/converter/{id}").json()["conversion_status"] == {"md": {"status": "processing"}}
    assert client.get(f"/v3/pdf/{id}.md").status_code == 404
    gate.last = 5
    status_when(client, id, lambda status: status["status"] == "completed")
    pages = client.get(f"/v3/pdf/{id}.mmd").text.split("\\pagebreak")
    assert [page.split("}")[0][-1] for page in pages] == ["2", "3", "4", "\n"]


def test_what_cannot_be_done_is_refused_before_anything_is_read(client, send, fake_pages):
    for reply, cause in [
        (client.post("/v3/pdf", json={"url": str(client.base_url)}), "fetches nothing"),
        (client.post("/v3/pdf", files={"file": b"%PDF-1.4"}), "damaged"),
        (send(callback_url=str(client.base_url)), "calls nobody"),
        (send(conversion_formats={"pptx": True}), "not pptx"),
        (send(page_ranges="2"), "no page 2"),
        (send(page_ranges="-3"), "from 1"),
        (send(page_ranges="a"), "page_ranges"),
        (client.get("/v3/pdf/none.mmd"), "no such document"),
    ]:
        assert reply.is_client_error and cause in reply.json()["error_info"]["message"]
    assert fake_pages.read == []


def test_a_page_that_fails_is_named_and_a_document_fails_only_with_all(client, send, fake_pages):
    fake_pages.change = lambda page: PageResult.failed(1, "it is torn") if page.number == 1 else page
    id, status = ended(client, send(2))
    assert (status["status"], status["warnings"]) == ("completed", ["page 1 could not be read: it is torn"])
    assert client.get(f"/v3/pdf/{id}.mmd").text.startswith("Page 1 could not be read: it is torn")
    assert "it is torn" in ended(client, send(1))[1]["error"]


@pytest.mark.parametrize("limit", ["MAX_DOCUMENTS", "MAX_BYTES"])
def test_only_a_result_that_has_been_fetched_makes_way(client, send, fake_pages, tiff_of, monkeypatch, limit):
    monkeypatch.setattr(shelf, limit, 1 if limit == "MAX_DOCUMENTS" else len(tiff_of(1)) + 1)
    id, _ = ended(client, send())
    assert send().status_code == 429
    assert client.get(f"/v3/pdf/{id}.md").is_success and send().is_success
    assert client.get(f"/v3/pdf/{id}").status_code == 404


def test_a_result_is_bounded_in_size_and_in_time(client, send, fake_pages, monkeypatch):
    monkeypatch.setattr(shelf, "MAX_RESULT", 10)
    assert "choose fewer pages" in ended(client, send(3))[1]["error"]
    assert fake_pages.read == [1]
    monkeypatch.setattr(shelf, "KEPT_SECONDS", 0.01)
    status_when(client, send().json()["pdf_id"], lambda status: "no such document" in status.get("error", ""))


@pytest.mark.parametrize("is_deleted", [True, False])
def test_reading_ends_when_the_document_is_deleted_or_the_server_stops(client, send, gate, fake_pages, is_deleted):
    id = send(2).json()["pdf_id"]
    status_when(client, id, lambda status: status["num_pages_completed"])
    if is_deleted:
        client.delete(f"/v3/pdf/{id}")
        assert client.get(f"/v3/pdf/{id}").status_code == 404
    else:
        client.stop()
    assert fake_pages.is_cancelled()
