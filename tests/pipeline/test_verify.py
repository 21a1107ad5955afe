import json

import pytest

from unrender.decoding.hypothesis import Answer
from unrender.latex.normalise import normal_form
from unrender.latex.tokens import to_tokens
from unrender.metrics.image_distance import Target
from unrender.pipeline.verify import verify
from unrender.reader import load_recognizer
from unrender.render.raster import as_in_paper, render

RIGHT = r"\frac{a_{i}+b}{2}=\alpha x^{3}-y"
WRONG = [RIGHT.replace(*change) for change in (("_{i}", "_{j}"), (r"\alpha ", "a"), ("^{3}", "^{8}"), ("-y", ""))]


def answer(latex, score):
    tokens = to_tokens(normal_form(latex))
    return Answer(tokens, [0.0] * len(tokens) + [score])


@pytest.mark.parametrize("dpi", [110, 450])
def test_a_wrong_symbol_is_further_from_the_picture_than_a_wrong_space(dpi):
    target = Target(render([RIGHT], dpi)[0], dpi / 6)
    spaced, *wrong = (target.distance(drawn, 50) for drawn in render([RIGHT.replace("=", r"\quad=\,"), *WRONG], 300))
    assert spaced.total < min(distance.total for distance in wrong)
    assert spaced.worst < min(distance.worst for distance in wrong)


@pytest.mark.parametrize(
    ("font", "alternatives", "score", "expected", "agrees"),
    [
        ("cm", [*WRONG[2:], RIGHT], -0.6, RIGHT, True),
        ("times", [RIGHT], -0.1, RIGHT, True),
        ("times", [RIGHT], -0.6, RIGHT, False),  # a noisier fit needs a surer model
        ("cm", WRONG[2:], -0.6, WRONG[1], False),
        ("palatino", WRONG[2:], -0.6, WRONG[1], False),
    ],
)
def test_the_candidate_that_looks_like_the_picture_is_kept(monkeypatch, font, alternatives, score, expected, agrees):
    recognizer = load_recognizer()
    reading = recognizer.read(as_in_paper(render([RIGHT], font=font)[0]))._replace(answer=answer(WRONG[1], score + 0.1))
    monkeypatch.setattr(recognizer, "alternatives", lambda *_: [answer(latex, score) for latex in alternatives])
    (verdict,) = verify(recognizer, [reading])
    assert (verdict.answer.latex, verdict.agrees) == (expected, agrees)


def test_the_flag_adds_a_field_and_a_bad_picture_stops_nothing(cli, picture, formula, tmp_path):
    picture.save(tmp_path / "a.png")
    status, out, _ = cli("absent.png", tmp_path / "a.png", "--verify", "--json")
    failed, read = map(json.loads, out.splitlines())
    assert (status, failed["verified"], read["verified"], read["latex"]) == (1, None, True, formula)


def test_without_tex_the_error_says_how_to_install_it(cli, picture, tmp_path, monkeypatch):
    picture.save(tmp_path / "a.png")
    monkeypatch.setenv("PATH", "")
    status, out, err = cli(tmp_path / "a.png", "--verify")
    assert (status, out) == (1, "")
    assert "apt-get install texlive" in err
