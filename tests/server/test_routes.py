import io
import json
import tempfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from unrender import convert
from unrender.render.raster import as_in_paper, render


def test_read_answers_with_the_fields_of_json(client, cli, png, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "é.png").write_bytes(png)
    assert client.post("/v1/read", files={"file": ("é.png", png)}).json() == json.loads(cli("é.png", "--json")[1])


def test_a_format_is_a_form_field_or_in_the_query(client, png, formula):
    assert client.post("/v1/read", files={"file": png}, data={"format": "omml"}).json()["omml"] == convert(
        formula, "omml"
    )
    assert client.post("/v1/read?format=inline", files={"file": png}).json()["inline"] == f"${formula}$"
    assert client.post("/v1/convert", json={"latex": r"\frac12", "format": "typst"}).json() == {"typst": "frac(1, 2)"}


def test_a_place_in_a_pdf_is_read(client, paper, formula):
    reply = client.post("/v1/read", files={"file": paper.read_bytes()}, data={"page": 2, "region": "200,200,410,260"})
    assert reply.json()["latex"] == formula


def test_details_add_other_candidates_and_leave_the_answer_alone(client, png):
    plain, detailed = (
        client.post("/v1/read", files={"file": png}, data={"details": on}).json() for on in (False, True)
    )
    assert plain.items() < detailed.items()
    assert plain["latex"] not in [candidate["latex"] for candidate in detailed["candidates"]]


@pytest.mark.parametrize(
    ("path", "request_", "cause"),
    [
        ("/v1/read", {"files": {"file": b"text"}}, "not a PNG"),
        ("/v1/read", {"files": {"file": b""}}, "empty"),
        ("/v1/read", {"files": {"other": b"x"}}, "file: Field required"),
        ("/v1/read", {"data": {"file": "text"}}, "file must be a file"),
        ("/v1/read", {"files": {"file": b"x"}, "data": {"format": "word"}}, "format must be"),
        ("/v1/read", {"files": {"file": b"x"}, "data": {"page": "two"}}, "page: "),
        ("/v1/read", {"files": {"file": b"x"}, "data": {"region": "1,2"}}, "region must be"),
        ("/v1/read", {"content": b"--a\r\nx", "headers": {"Content-Type": "multipart/form-data"}}, "boundary"),
        ("/v1/convert", {"json": {"latex": r"\foo", "format": "mathml"}}, r"\foo"),
        (
            "/v1/convert",
            {"content": b'{"latex": "\\ud800", "format": "typst"}', "headers": {"Content-Type": "application/json"}},
            "",
        ),
        ("/v1/convert", {"content": b"{", "headers": {"Content-Type": "application/json"}}, "JSON"),
        ("/predict/", {"files": {"file": b"text"}}, "not a PNG"),
        ("/pix2text", {"files": {"file": b"text"}}, "image: Field required"),
        ("/nowhere", {}, "Not Found"),
    ],
)
def test_bad_input_gets_a_4xx_with_its_cause(client, path, request_, cause):
    reply = client.post(path, **request_)
    assert 400 <= reply.status_code < 500
    assert cause in reply.json()["error"]


def test_health_and_docs_need_no_internet(client):
    assert client.get("/health").json() == {"status": "ok"}
    assert {"/v1/read", "/predict/", "/bytes/", "/pix2text", "/v3/text"} <= set(
        client.get("/openapi.json").json()["paths"]
    )
    docs = client.get("/docs").text
    assert "POST /v1/read" in docs
    assert "region" in docs
    assert "://" not in docs


def test_a_large_picture_is_not_written_to_disk(client, picture, formula, monkeypatch):
    monkeypatch.setattr(tempfile.SpooledTemporaryFile, "rollover", lambda _: pytest.fail("written to disk"))
    sheet, file = Image.new("L", (2000, 2000), 255), io.BytesIO()
    sheet.paste(picture)
    sheet.save(file, "BMP")
    assert client.post("/predict/", files={"file": file.getvalue()}).json() == formula


def test_each_of_many_clients_gets_its_own_answer(client):
    def read(latex_and_pixels):
        file = io.BytesIO()
        Image.fromarray(as_in_paper(latex_and_pixels[1])).save(file, "PNG")
        return client.post("/v1/read", files={"file": file.getvalue()}).json()["latex"]

    formulas = [f"x+{number}=y" for number in range(20, 52)]
    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(read, zip(formulas, render(formulas), strict=True))) == formulas


@pytest.mark.parametrize("path", ["/predict/", "/bytes/", "/predict"])
def test_pix2tex_gets_a_bare_json_string_on_one_line(client, png, formula, path):
    assert client.post(path, files={"file": png}).text == json.dumps(formula)


@pytest.mark.parametrize(
    ("fields", "form"), [({"file_type": "formula"}, "%s"), ({}, "$$\n%s\n$$"), ({"isolated_sep": r"\[,\]"}, r"\[%s\]")]
)
def test_pix2text_gets_results(client, png, formula, fields, form):
    reply = client.post("/pix2text", files={"image": png}, data={"resized_shape": 768, **fields})
    assert reply.json() == {"status_code": 200, "results": form % formula, "output_dir": None}


def test_the_root_is_pix2texs_health_check_for_a_client_that_asks_for_json(serve):
    client, token = serve("secret"), {"Authorization": "Bearer secret"}
    reply = client.get("/", headers=token | {"Accept": "application/json, text/plain, */*"})
    assert reply.json() == {"message": "OK", "status-code": 200, "data": {}}
    assert "Accept" in reply.headers["Vary"]
    for accepted in ("*/*", "text/html,application/json;q=0.9"):
        assert "<title>" in client.get("/t/secret/", headers={"Accept": accepted}).text


def test_a_message_names_no_flag_of_the_command_line(client, paper):
    error = client.post("/v1/read", files={"file": paper.read_bytes()}).json()["error"]
    assert ("choose a page" in error, "--" in error) == (True, False)
