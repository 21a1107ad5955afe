"""A program that was written against the first release works unchanged."""

import inspect
import json

import numpy as np
import pytest
from starlette.testclient import TestClient

import unrender
from unrender.compat import LatexOCR
from unrender.reader import load_recognizer
from unrender.server.access import Access
from unrender.server.app import create_app

READING = "--json --tokens --verify --format -o --output --clipboard --page --region --shard --version"
MODEL = "--model --beam --threads"
FLAGS = {
    "": f"{READING} {MODEL}",
    "serve": f"--host --port --token --allow-origin {MODEL}",
    "explain": f"-o --output --page --region {MODEL}",
    "eval": f"--predictions --pictures --screenshots --lines --verify --report --sample --json --workers {MODEL}",
    "dataset": "-o --output --dev --test --im2latex --handwriting --no-compile --shard --workers",
    "train": "--data -o --output --minutes --init --workers",
    "finetune": "-o --output --model --minutes --workers",
}
SELECTION = "*page=None *region=None *verify=False"
SIGNATURES = {
    unrender.read: f"picture {SELECTION}",
    unrender.convert: "latex format",
    unrender.Reader: "model=None *beam=None *threads=None",
    unrender.Reader.read: f"self picture {SELECTION}",
    unrender.Reader.read_many: f"self pictures {SELECTION}",
    unrender.Result: "*source=None *latex=None *confidence=None *error=None *verified=None *tokens=()",
    LatexOCR: "arguments=None",
    LatexOCR.__call__: "self img=None resize=True",
}
ROUTES = "/health /v1/read /v1/convert /predict/ /bytes/ /pix2text /v3/text"


@pytest.mark.parametrize("function", SIGNATURES, ids=lambda function: function.__qualname__)
def test_each_released_call_keeps_its_arguments_and_new_ones_are_optional_keywords(function):
    released, found = SIGNATURES[function].split(), []
    for name, own in inspect.signature(function).parameters.items():
        default = "" if own.default is own.empty else f"={own.default}"
        found.append("*" * (own.kind == own.KEYWORD_ONLY) + name + default)
    assert [text for text in found if text in released or not (text.startswith("*") and "=" in text)] == released


@pytest.mark.parametrize("command", FLAGS)
def test_each_released_flag_is_still_offered(cli, command):
    status, out, _ = cli(*command.split(), "--help")
    assert (status, set(FLAGS[command].split()) - set(out.replace(",", " ").split())) == (0, set())


def test_each_released_route_is_still_served():
    client = TestClient(create_app(load_recognizer(), Access("", frozenset()), 1), "http://localhost")
    assert set(ROUTES.split()) <= client.get("/openapi.json").json()["paths"].keys()


def test_a_program_of_the_first_release_runs(cli, picture, png, formula, tmp_path):
    picture.save(path := tmp_path / "a.png")
    reader = unrender.Reader(model=None, beam=None, threads=None)
    assert {unrender.read(source).latex for source in (path, str(path), png, picture, np.asarray(picture))} == {formula}
    assert reader.read(path, page=1, region=(0, 0, *picture.size), verify=True).verified
    good, bad = reader.read_many([path, "absent.png"])
    assert (good.source, good.error, bad.latex, bool(bad.error)) == (str(path), None, None, True)
    with pytest.raises(unrender.UnrenderError):
        reader.read("absent.png")
    assert (LatexOCR()(picture), unrender.convert("a+b", "typst").replace(" ", "")) == (formula, "a+b")
    record = json.loads(cli(path, "--json")[1])
    assert list(record.items())[:4] == list(vars(good).items())[:4]
