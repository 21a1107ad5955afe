import contextlib
import itertools
import json
import lzma
import math
import random

import numpy as np
import pypdfium2 as pdfium
import pytest
import torch

from unrender.document.ink.finder import WEIGHTS, label
from unrender.document.ink.pieces import Kind
from unrender.errors import UnrenderError
from unrender.nn.finder import Finder
from unrender.render.tex import run_pdflatex
from unrender.synthesis.pages import sheets, styles
from unrender.synthesis.pages.marks import Marker, marker, pen
from unrender.synthesis.pages.passages import Passages, Role, spans_of
from unrender.synthesis.pages.views import random_views
from unrender.training import finder
from unrender.training.export.lone_graph import load_weights
from unrender.training.feed import drawn_endlessly

TEXTS = [
    r"Let $f$ be a smooth function on the interval $[0,1]$, and suppose that its mean $\int f(x)\,dx$ is zero.",
    r"By the last lemma we have $$\sum_{k=1}^n \log k \le n \log n,$$ which is all that the *next* step needs of $n$.",
    r"The two sides agree, since $$\begin{aligned}a&=b+c\\&=\max(d,e)\end{aligned}$$ holds whenever $\det A>0$.",
]


@pytest.fixture(scope="module")
def views(tmp_path_factory):
    folder = tmp_path_factory.mktemp("passages")
    (folder / "own.jsonl.xz").write_bytes(lzma.compress("\n".join(json.dumps({"text": t}) for t in TEXTS).encode()))
    rng = random.Random(0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sheets, "random_fonts", lambda *_: styles.Fonts(styles.preamble("", "reqno"), False, False))
        return [view for sheet in sheets.typeset_sheets(rng, Passages(folder), 3) for view in random_views(sheet, rng)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("so $x=1.$ Now", ["so ", "$x=1", ". Now"]),
        (r"in $7$ rooms, $\text{at most}$", ["in 7 rooms, at most"]),
        ("of CO$_2$ and *x*", ["of ", r"$\mathrm{CO}_2", " and ", "$x"]),
        ("$a$ $=$ $b$", ["$a {}= {}b"]),
        ("so x = 1 and $y$", []),
        (r"see $\input{secret}$", []),
    ],
)
def test_a_passage_is_labelled_as_it_looks_or_left_out(text, expected):
    assert ["$" * (role is Role.INLINE) + text for role, text in spans_of(text)] == expected


def test_a_formula_that_breaks_keeps_its_number_and_takes_each_lines_baseline():
    formula = rf"{pen(Kind.INLINE)}{marker(Marker.FORMULA)}$x^2=\break\frac{{a}}{{b}}${marker(Marker.END)}"
    body = rf"\pagestyle{{empty}}\begin{{document}}\noindent{pen(Kind.PROSE)}So {formula}{pen(Kind.PROSE)} holds"
    _, data = run_pdflatex({"job.tex": styles.preamble("", "reqno") + body + r"\end{document}"}, "pdf", 120)
    with pdfium.PdfDocument(data) as pdf:
        marks = sheets.read_sheet(pdf[0]).marks
    prose, maths = marks[marks["kind"] == Kind.PROSE], marks[marks["kind"] == Kind.INLINE]
    assert np.diff(prose["baseline"]) == pytest.approx([12], abs=0.1)
    assert maths["baseline"].tolist() == [prose["baseline"][0]] * 3 + [prose["baseline"][1]] * 3
    assert set(maths["formula"]) == {1}


@pytest.mark.parametrize(("is_small", "least"), [(False, 0.93), (True, 0.86)], ids=["usual type", "small type"])
def test_the_shipped_finder_agrees_with_the_labels_of_new_pages(views, is_small, least):
    """Small type is a known miss: on these pages the finder has 87% of its pieces right."""
    chosen = [view for view in views if (view.ink.em < 17) == is_small]
    truth = np.concatenate([view.marks["kind"] for view in chosen])
    assert {Kind.PROSE, Kind.INLINE, Kind.DISPLAY} <= set(truth)
    assert (np.concatenate([label(view.ink).kinds for view in chosen]) == truth).mean() > least


def test_training_lowers_the_loss_and_the_export_answers_alike(views, tmp_path, monkeypatch):
    monkeypatch.setattr(finder, "_BATCH", 1)
    view = min((view for view in views if len(view.ink) > 60), key=lambda view: len(view.ink))
    example = finder.example_of(view)
    torch.manual_seed(0)
    network = Finder()
    before = finder.losses(network, [example])["kind"].mean().item()
    finder.train(network, itertools.repeat(example), 12, math.inf, random.Random(0))
    (path := tmp_path / "finder.onnx").write_bytes(finder.export(network))
    after = finder.losses(load_weights(Finder(), path), [example])["kind"].mean().item()
    assert after < 0.7 * before
    with torch.no_grad():
        scores = network(*map(torch.from_numpy, example.graph), torch.ones(1, len(view.ink)))
    assert np.allclose(label(view.ink, path).chances, scores.kinds.softmax(1), atol=0.01)


def test_pictures_in_one_batch_do_not_see_each_other(views, monkeypatch):
    monkeypatch.setattr(finder, "has_bf16", lambda _: False)
    network, examples = load_weights(Finder(), WEIGHTS), [finder.example_of(view) for view in views[1:3]]
    alone = torch.cat([finder.losses(network, [example])["kind"] for example in examples])
    assert torch.allclose(finder.losses(network, examples)["kind"], alone, atol=1e-2)


def test_a_folder_without_passages_is_refused(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(finder, "tune_process", lambda: None)
    with pytest.raises(SystemExit):
        finder.main([str(tmp_path), "-o", str(tmp_path / "finder.onnx")])
    assert "holds no passages" in capsys.readouterr().err


def test_each_process_draws_other_examples_and_an_error_keeps_its_message():
    def draw(rng):
        yield rng.random()
        raise UnrenderError("no fonts")

    drawn = drawn_endlessly(draw, random.Random(0), 2)
    assert next(drawn) != next(drawn)
    with pytest.raises(UnrenderError, match=r"^no fonts$"):
        next(drawn)
    assert next(drawn_endlessly(draw, random.Random(0), 0)) == random.Random(0).random()


def test_the_losses_are_computed_on_the_networks_device(views, monkeypatch):
    """A tensor that was left on the processor would clash with these, which have no values."""
    monkeypatch.setattr(torch, "autocast", lambda *_: contextlib.nullcontext())
    parts = finder.losses(Finder().to("meta"), [finder.example_of(view) for view in views[:2]])
    assert {part.device.type for part in parts.values()} == {"meta"}
