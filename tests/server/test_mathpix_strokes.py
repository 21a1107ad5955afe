import io
import json

import numpy as np
import pytest

from unrender import Reader
from unrender.inputs import inkml
from unrender.inputs.image import open_opaque
from unrender.reader import load_recognizer


@pytest.fixture
def pen(serve, repository):
    return serve(recognizer=load_recognizer(repository / "models/handwriting"))


def body(x, y, **options):
    return {"strokes": {"strokes": {"x": x, "y": y}}, **options}


def test_strokes_read_as_their_inkml_does(pen, repository):
    path = repository / "examples/handwriting.inkml"
    strokes = inkml.parse(path.read_bytes()).strokes
    x, y = ([stroke[:, axis].tolist() for stroke in strokes] + [[]] for axis in (0, 1))
    options = {"math_inline_delimiters": ["$", "$"], "include_line_data": True}
    reply = pen.post("/v3/strokes", json=body(x, y, **options)).json()
    latex = Reader(repository / "models/handwriting").read(path).latex
    assert (reply["latex_styled"], reply["text"], reply["is_handwritten"]) == (latex, f"${latex}$", True)
    assert np.allclose(np.min(reply["line_data"][0]["cnt"], 0), np.concatenate(strokes).min(0), atol=1)


def test_bad_strokes_get_an_error_in_mathpixs_form(pen):
    for expected, request in [
        ("strokes_missing", {}),
        ("strokes_missing", body([[]], [[]])),
        ("strokes_syntax_error", body([[1, 2]], [[1]])),
        ("strokes_syntax_error", body([[0, 0], [1e9, 1e9]], [[0, 1], [1e9, 1e9 + 1]])),
        ("json_syntax", body([1, 2], [1, 2])),
        ("json_syntax", body([[1, float("nan")]], [[1, 2]])),
        ("sys_request_too_large", body([[1.25] * 10**6], [[]])),
    ]:
        reply = pen.post("/v3/strokes", content=json.dumps(request))
        assert (reply.status_code, reply.json()["error_info"]["id"]) == (200, expected)


def test_a_server_for_print_names_the_model_that_strokes_need(client):
    assert (
        "pip install ./models/handwriting" in client.post("/v3/strokes", json=body([[0, 9]], [[0, 9]])).json()["error"]
    )


def test_with_the_package_one_server_reads_print_pictures_of_handwriting_and_strokes(
    with_handwriting, serve, repository, png
):
    client = serve(recognizer=load_recognizer())
    open_opaque(repository / "examples/handwriting.inkml").save(written := io.BytesIO(), "PNG")
    replies = [client.post("/v3/text", files={"file": data}) for data in (png, written.getvalue())]
    replies.append(client.post("/v3/strokes", json=body([[0, 0]], [[0, 40]])))
    assert [reply.json()["is_handwritten"] for reply in replies] == [False, True, True]
    assert '"pad-title">' in client.get("/").text
