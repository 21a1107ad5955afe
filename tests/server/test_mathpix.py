import base64
import io
from importlib.metadata import version
from xml.etree import ElementTree

import pytest
from mpxpy.errors import MathpixClientError
from mpxpy.mathpix_client import MathpixClient
from PIL import ExifTags, Image

from unrender import convert
from unrender.reader import load_recognizer


def data_uri(data):
    return "data:image/png;base64," + base64.b64encode(data).decode()


def ask(client, data, **options):
    return client.post("/v3/text", json={"src": data_uri(data), **options}).json()


def test_mathpixs_own_client_works_with_the_token_as_its_key(serve, png, formula, tmp_path, monkeypatch):
    monkeypatch.setenv("MATHPIX_URL", str(serve(token="secret").base_url))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    (path := tmp_path / "formula.png").write_bytes(png)
    mathpix = MathpixClient(app_id="any", app_key="secret")
    image = mathpix.image_new(file_path=str(path), formats=["text", "data"], data_options={"include_asciimath": True})
    assert (image.latex_styled(), image.mmd()) == (formula, rf"\( {formula} \)")
    assert image.results()["data"] == [{"type": "asciimath", "value": convert(formula, "asciimath")}]
    assert 0 < image.results()["confidence"] <= image.results()["confidence_rate"] <= 1
    assert mathpix.image_new(url=data_uri(png), math_inline_delimiters=("$", "$")).mmd() == f"${formula}$"
    with pytest.raises(MathpixClientError, match="image_decode_error"):
        mathpix.image_new(url=data_uri(b"text"))
    with pytest.raises(ValueError, match="401"):
        MathpixClient(app_id="any", app_key="wrong").image_new(file_path=str(path))


def test_mathpixs_errors_come_in_its_own_form(client, png):
    corner = {"top_left_x": 0, "top_left_y": 0, "width": 2, "height": 2}
    requests = {
        "json_syntax": {"content": b"{"},
        "image_missing": {"json": {}},
        "image_download_error": {"json": {"src": f"{client.base_url}/static/icon.svg"}},
        "image_decode_error": {"json": {"src": "data:image/png;base64,é"}},
        "image_no_content": {"json": {"src": data_uri(png), "region": corner}},
        "math_confidence": {"files": {"file": png}, "data": {"options_json": '{"confidence_threshold": 1}'}},
        "image_max_size": {"content": bytes(21_000_000)},
    }
    for expected, request in requests.items():
        reply = client.post("/v3/text", **request)
        assert (reply.status_code, reply.json()["error_info"]["id"]) == (200, expected)
        assert reply.json()["error"]


@pytest.mark.parametrize("empty", [{}, []])
def test_an_empty_option_is_an_absent_one(client, png, formula, empty):
    assert ask(client, png, region=empty, formats=empty, data_options=empty)["text"] == rf"\( {formula} \)"
    assert "region height" in ask(client, png, region={"top_left_x": 0, "top_left_y": 0, "width": 9})["error"]


def test_the_threshold_of_the_rate_is_obeyed(client, png):
    rate = ask(client, png)["confidence_rate"]
    assert "error" not in ask(client, png, confidence_rate_threshold=rate)
    assert ask(client, png, confidence_rate_threshold=rate + 1e-4)["error_info"]["id"] == "math_confidence"


def test_the_reply_describes_the_picture_and_the_model(serve, png, picture, repository):
    reply = ask(serve(), png)
    assert (reply["image_width"], reply["image_height"]) == picture.size
    assert (reply["is_printed"], reply["is_handwritten"]) == (True, False)
    assert reply["version"] == f"unrender-{version('unrender')}"
    client = serve(recognizer=load_recognizer(repository / "models/handwriting"))
    reply = ask(client, (repository / "examples/handwriting.inkml").read_bytes())
    assert (reply["is_printed"], reply["is_handwritten"]) == (False, True)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
def test_the_region_and_the_size_are_in_pixels_as_stored_whatever_exif_says(client, picture, formula, format):
    sideways, stored, file = picture.rotate(90, expand=True), Image.new("L", (900, 600), 255), io.BytesIO()
    stored.paste(sideways, (700, 20))
    (exif := Image.Exif())[ExifTags.Base.Orientation] = 6
    stored.save(file, format, exif=exif, quality=98)
    region = {"top_left_x": 700, "top_left_y": 20, "width": sideways.width, "height": sideways.height}
    reply = ask(client, file.getvalue(), region=region)
    assert (reply["latex_styled"], reply["image_width"], reply["image_height"]) == (formula, 900, 600)


@pytest.mark.parametrize(
    ("kinds", "tags"),
    [
        ([], ["math"]),
        (["asciimath"], ["asciimath"]),
        (["latex", "mathml"], ["mathml", "latex"]),
        (["latex", "svg"], ["latex", "math"]),
    ],
)
def test_html_holds_what_the_data_options_ask_for(client, png, kinds, tags):
    reply = ask(client, png, formats=["html", "data"], data_options={f"include_{kind}": True for kind in kinds})
    span = ElementTree.fromstring(reply["html"]).find("span[@class='math-inline']")
    assert [part.tag.rpartition("}")[2] for part in span] == tags
    for entry in reply["data"]:
        assert span.findtext(entry["type"]) == entry["value"] or entry["value"] in reply["html"]


@pytest.mark.parametrize(("wanted", "text"), [("false", r"\( y=kx+b \)"), ("true", "\\[\ny=kx+b\\tag{2}\n\\]")])
def test_an_equations_number_is_written_only_if_it_is_asked_for(client, repository, wanted, text):
    picture = (repository / "tests/faults/ink/near-number-2.png").read_bytes()
    options = {"options_json": f'{{"include_equation_tags": {wanted}}}'}
    assert client.post("/v3/text", files={"file": picture}, data=options).json()["text"] == text
