import numpy as np
import pytest

from unrender import Reader
from unrender.inputs import inkml
from unrender.inputs.image import open_opaque
from unrender.pipeline.print_or_hand import PrintOrHand
from unrender.reader import load_recognizer
from unrender.runtime.manifest import SHIPPED


@pytest.fixture(scope="module")
def strokes(repository):
    return repository / "examples/handwriting.inkml"


@pytest.fixture(scope="module")
def pixels(strokes):
    return np.asarray(open_opaque(strokes))


def test_each_picture_goes_to_its_model(with_handwriting, strokes, pixels, picture, formula):
    label = inkml.parse(strokes.read_bytes()).label
    results = list(Reader().read_many([strokes, picture, pixels]))
    assert [(result.latex, result.warning) for result in results] == [(label, None), (formula, None), (label, None)]


def test_print_never_loads_the_other_model(monkeypatch, picture, formula):
    monkeypatch.setattr("unrender.runtime.handwriting.installed_folder", pytest.fail)
    assert Reader().read(picture).latex == formula


def test_strokes_are_handwriting_however_like_print(with_handwriting):
    plus = b"<ink><trace>0 20, 40 20</trace><trace>20 0, 20 40</trace></ink>"
    recognizer = load_recognizer()
    assert recognizer.read(plus).answer.is_handwritten
    assert not recognizer.read(np.asarray(open_opaque(plus))).answer.is_handwritten


def test_a_named_model_reads_everything(with_handwriting, strokes):
    answer = load_recognizer(SHIPPED).read(strokes).answer
    assert (answer.is_handwritten, answer.warning) == (False, None)


def test_without_the_package_handwriting_gets_its_install_command(monkeypatch, strokes, picture):
    pen = np.random.default_rng(0).normal((2, 0), (5, 9), (8, 6, 2)).cumsum(1) + np.arange(8)[:, None, None] * (40, 0)
    traces = "".join(f"<trace>{', '.join(f'{x:.0f} {y:.0f}' for x, y in stroke)}</trace>" for stroke in pen)
    pixels = np.asarray(open_opaque(f"<ink>{traces}</ink>".encode()))
    monkeypatch.setattr("unrender.runtime.handwriting.installed_folder", lambda: None)
    written, drawn, printed = (result.warning for result in Reader().read_many([strokes, pixels, picture]))
    assert "pip install ./models/handwriting" in written
    assert "if it is handwritten" in drawn
    assert printed is None


def test_alternatives_and_explain_use_the_model_that_read(with_handwriting, cli, repository, strokes, tmp_path):
    folder = repository / "models/handwriting"
    either, hand = load_recognizer(), load_recognizer(folder)
    scrawl = b"<ink><trace>0 0, 20 40, 5 30, 25 5</trace></ink>"
    assert either.alternatives(either.read(scrawl)) == hand.alternatives(hand.read(scrawl)) != []
    cli("explain", strokes, "-o", tmp_path / "found.png")
    cli("explain", strokes, "-o", tmp_path / "named.png", "--model", folder)
    assert (tmp_path / "found.png").read_bytes() == (tmp_path / "named.png").read_bytes()


def test_doubtful_handwriting_is_read_in_several_views_and_doubtful_print_is_not(with_handwriting):
    scrawl = b"<ink><trace>0 0, 20 40, 5 30, 25 5</trace></ink>"
    written, printed = load_recognizer().read(scrawl), load_recognizer(SHIPPED).read(scrawl)
    assert written.trace[-1].stage == "several_views" and written.trace[-1].outcome.tokens == written.answer.tokens
    assert written.second_opinion.scores != written.answer.scores
    assert printed.answer.probability < 0.9 and "several_views" not in [tried.stage for tried in printed.trace]


@pytest.mark.parametrize(
    ("printed", "written", "kept"),
    [(0.2, 0.1, "xx"), (0.2, 0.03, "ab"), (0.5, 0.6, "ab"), (0.5, 0.8, "xx"), (0.85, 0.8, "ab"), (0.85, 0.9, "xx")],
)
def test_a_hand_gets_leeway_only_where_print_is_lost(scripted, hatching, printed, written, kept):
    hand = scripted(lambda ink: ("xx", written))
    either = PrintOrHand(scripted(lambda ink: ("ab", printed)).backend, 1, None, lambda: hand)
    assert either.read(hatching()).answer.latex == kept


@pytest.mark.parametrize(("printed", "kept"), [(0.85, 0.85), (0.5, 0.9)])
def test_hesitant_print_keeps_an_answer_that_a_hand_only_confirms(scripted, hatching, printed, kept):
    hand = scripted(lambda ink: ("ab", 0.9))
    either = PrintOrHand(scripted(lambda ink: ("ab", printed)).backend, 1, None, lambda: hand)
    assert either.read(hatching()).answer.probability == pytest.approx(kept, abs=0.01)


@pytest.mark.parametrize(("printed", "written", "views"), [(0.5, 0.8, True), (0.85, 0.9, False)])
def test_only_what_print_stumbles_on_is_worth_more_views(scripted, hatching, monkeypatch, printed, written, views):
    hand, asked = scripted(lambda ink: ("xx", written)), []
    monkeypatch.setattr(hand, "reconsidered", lambda first, _: asked.append(first) or first)
    either = PrintOrHand(scripted(lambda ink: ("ab", printed)).backend, 1, None, lambda: hand)
    assert (either.read(hatching()).answer.latex, bool(asked)) == ("xx", views)
