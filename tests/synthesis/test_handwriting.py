import itertools
import json
import random

import numpy as np
import pytest

import unrender
from unrender.data.build import Corpus, build, with_handwriting
from unrender.data.dataset import load
from unrender.data.formula import Formula
from unrender.data.respell import BORROWED, respell
from unrender.errors import LatexError
from unrender.latex.handwriting_form import plain_label, written_token
from unrender.latex.normalise import normal_form
from unrender.latex.tokens import has_glyph, to_tokens
from unrender.synthesis.config import DataConfig
from unrender.synthesis.handwriting.drawing import HandwritingRenderer
from unrender.synthesis.handwriting.symbol_bank import Shape
from unrender.synthesis.handwriting.tracing import traced
from unrender.synthesis.render_samples import SampleRenderer

SHAPES = {
    "x": [[(0, 3), (6, 10)], [(6, 3), (0, 10)]],
    "v": [[(0, 3), (3, 10), (6, 3)]],
    "1": [[(0, 2), (3, 0), (3, 10)]],
    "7": [[(0, 0), (6, 0), (2, 10)]],
    "+": [[(0, 6), (6, 6)], [(3, 3), (3, 9)]],
    "-": [[(0, 6), (6, 6)]],
    r"\sqrt": [[(0, 6), (2, 10), (4, 0), (9, 0)]],
}


def inkml(symbols, writer, label=None):
    traces, groups = [], ""
    for place, symbol in enumerate(symbols):
        views = ""
        for stroke in SHAPES[symbol]:
            views += f'<traceView traceDataRef="{len(traces)}"/>'
            points = ",".join(f"{x + 10 * place} {y}" for x, y in stroke)
            traces.append(f'<trace id="{len(traces)}">{points}</trace>')
        groups += f'<traceGroup><annotation type="truth">{symbol}</annotation>{views}</traceGroup>'
    notes = f'<annotation type="truth">${label or " ".join(symbols)}$</annotation>'
    notes += f'<annotation type="writer">{writer}</annotation>'
    return f"<ink>{notes}{''.join(traces)}<traceGroup>{groups}</traceGroup></ink>"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ink")
    files = {"test/a": inkml("x+7", "cy"), "train/own": inkml("777", "di"), "train/cut": "<ink><trace>1 2"}
    files["train/root"] = inkml([r"\sqrt", "x"], "al", r"\sqrt x")
    for writer, (number, symbols) in itertools.product(("al", "bo"), enumerate(itertools.product("xv", "+-", "17"))):
        files[f"train/{writer}/{number}"] = inkml(symbols, writer)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / f"{name}.inkml").write_text(text)
    (folder / "printed.txt").write_text("\\frac{a}{2}\n\\mathbf{x}\\,+7\n\\sqrt{v^{1}}\n\\binom{x}{1}\n")
    corpora = [Corpus.from_list("train", folder / "printed.txt"), Corpus.from_list("test", folder / "test")]
    build(with_handwriting(corpora, folder / "train"), folder / "set", workers=1)
    return folder


def test_every_hand_is_kept_but_no_held_out_formula_or_writer(folder):
    train, dev = load(folder / "set", "train"), load(folder / "set", "dev")
    assert [formula.source for formula in dev] == ["777"]
    assert [formula.source for formula in train].count("v-1") == 2
    assert "x+7" not in [formula.source for formula in train]
    dropped = json.loads((folder / "set/dataset.json").read_text())["dropped"]
    assert dropped == {"already in test": 3, "bad picture": 1, "cannot be handwritten": 1}


def test_printed_formulas_are_respelt_in_the_known_symbols():
    assert respell(r"\mathbf{x}\,\cdot\left(\dfrac{2}{\aleph}\right)", {*"x+7()"}) == r"x+(\frac{7}{x})"
    assert respell(r"\ln\widehat\omega", {"x"}) == r"\ln\hat{\omega}"
    with pytest.raises(LatexError, match="nobody wrote"):
        respell("x=1", {*"x1"})


@pytest.mark.parametrize("seed", range(10))
def test_synthetic_handwriting_puts_each_glyph_where_its_token_says(folder, seed):
    tokens = to_tokens(normal_form(r"x_{1}^{7}+\frac{\sqrt{v}}{1}"))
    hands = HandwritingRenderer(load(folder / "set", "train"), 0)
    pixels, points, _ = hands.synthetic(Formula("", "", " ".join(tokens)), random.Random(seed))
    assert (~np.isnan(points[:, 0])).tolist() == [has_glyph(token) or token == r"\sqrt{" for token in tokens]
    x, seven, one, plus, root, v, below = points[~np.isnan(points[:, 0])]
    assert seven[0] < x[0] < one[0]
    assert v[0] < plus[0] < below[0]
    assert x[1] < seven[1] < plus[1] < root[1] < v[1]
    for row, column in np.array([x, plus], int):
        assert pixels[row - 3 : row + 4, column - 3 : column + 4].min() == 0


def written(folder, latex, seed):
    """The picture of a formula, and the y and x of each of its glyphs."""
    hands = HandwritingRenderer(load(folder / "set", "train"), 0)
    formula = Formula("", latex, " ".join(to_tokens(normal_form(latex))))
    pixels, points, _ = hands.synthetic(formula, random.Random(seed))
    return pixels, points[~np.isnan(points[:, 0])].astype(int)


@pytest.mark.parametrize("seed", range(5))
def test_a_written_table_has_rows_and_columns_and_its_brace(folder, seed):
    pixels, (x, one, v, seven) = written(folder, r"\begin{cases}x&1\\v&7\end{cases}", seed)
    assert max(x[0], one[0]) < min(v[0], seven[0])
    assert max(x[1], v[1]) < min(one[1], seven[1])
    assert (pixels[x[0] + 10 : v[0] - 10, : min(x[1], v[1]) - 12].min(1) == 0).all()


@pytest.mark.parametrize("accent", ["bar", "hat", "tilde", "vec", "dot", "ddot"])
def test_an_accent_is_written_above_its_letter(folder, accent):
    _, (bare,) = written(folder, "x", 0)
    pixels, (x,) = written(folder, rf"\{accent}{{x}}", 0)
    assert x[0] > bare[0] + 4
    assert (pixels[16 : x[0]].min(1) == 255).any()  # a gap between the two


def test_a_function_that_nobody_wrote_is_spelt_and_is_one_glyph(folder):
    word, glyphs = written(folder, r"\arccos", 0)
    assert len(glyphs) == 1
    assert word.shape[1] > 2 * written(folder, "c", 0)[0].shape[1]


def test_every_borrowed_symbol_can_be_traced_and_keeps_its_place_on_the_line():
    shapes = {name: traced(name, random.Random(0)) for name in BORROWED}
    feet = {name: top + shape.extent[1] for name, (shape, top) in shapes.items()}
    assert feet[r"\eta"] > feet[r"\omega"] + 0.12
    assert shapes["D"][1] < shapes[r"\omega"][1] - 0.12
    assert [len(shapes[name][0].strokes) for name in ("O", ":", r"\equiv")] == [1, 2, 3]


@pytest.mark.parametrize("font", ["handwriting", "worksheet"])
def test_a_photograph_has_ink_where_its_glyphs_are_and_little_elsewhere(folder, font):
    config = DataConfig(fonts={font: 1}, photographed=1, read_at=(140, 190))
    renderer = SampleRenderer(config, [], load(folder / "set", "train"))
    formula = Formula("", r"x+v\approx x+x", "x + v \\approx x + x")
    pictures = list(renderer.pictures([formula] * 80, font, random.Random(0)))
    assert len(pictures) > 20
    hits, shares = [], []
    for shown, (ink, points, _) in pictures:
        assert len(points) == len(shown.tokens.split())
        crosses = points[[token in "x+" for token in shown.tokens.split()]].astype(int)
        hits += [ink[max(y - 2, 0) : y + 3, max(x - 2, 0) : x + 3].max(initial=0) > 0.2 for y, x in crosses]
        shares.append((ink > 0.2).mean())
    assert np.mean(hits) > 0.9
    assert np.median(shares) < 0.35


def test_an_exercise_book_takes_its_corpus_from_any_font_and_keeps_the_glyphs_in_place(folder):
    config = DataConfig(fonts={"worksheet": 1}, exercise_book={"pupils": 1}, read_at=(140, 190))
    renderer = SampleRenderer(config, [], load(folder / "set", "train"))
    formula = Formula("pupils", "x+x+x", "x + x + x")
    shown, images = zip(*renderer.pictures([formula] * 60, "worksheet", random.Random(0)), strict=True)
    assert len(shown) > 50 and set(shown) == {formula}  # a worksheet would have put sums in its place
    crosses = [(ink, y, x) for ink, points, _ in images for y, x in points.astype(int)]
    assert np.mean([ink[max(y - 2, 0) : y + 3, max(x - 2, 0) : x + 3].max() > 0.2 for ink, y, x in crosses]) > 0.9


def test_a_pupil_writes_closer_than_a_hand_on_a_tablet(folder):
    hands, formula = HandwritingRenderer(load(folder / "set", "train"), 0), Formula("", "", "x + x + x + x")
    tablet, paper = (
        np.mean([hands.synthetic(formula, random.Random(seed), is_on_paper).pixels.shape[1] for seed in range(30)])
        for is_on_paper in (False, True)
    )
    assert paper < 0.9 * tablet


def test_a_system_with_circled_numbers_gets_the_tokens_that_the_model_writes():
    label = plain_label(r"\left\{ \begin{matrix} x \geqslant 1 \textcircled { 1 } \\ a \bot b \end{matrix} \right.")
    tokens = " ".join(map(written_token, to_tokens(normal_form(label))))
    assert tokens == r"\begin{cases} x \geq 1 \textcircled{1} \\ a \perp b }"
    assert plain_label(r"\begin{matrix}a\\b\end{matrix}") == r"\begin{gathered}a\\ b\end{gathered}"


def test_a_swapped_symbol_changes_the_label_with_the_picture(folder):
    train = load(folder / "set", "train")
    hands, formula = HandwritingRenderer(train, 1), next(formula for formula in train if formula.source == "v-1")
    found = {}
    for seed in range(1500):  # one in forty gives an x
        varied, (pixels, points, _) = hands.real(formula, random.Random(seed))
        row, column = points[0].astype(int)
        feet = np.flatnonzero(pixels[row + 9 :, : column + 16].min(0) == 0)
        found.setdefault(varied.tokens[0], []).append(np.ptp(feet) < 17)
    assert np.mean(found.pop("v")) > 0.9 > 0.2 > np.mean(found.pop("x"))  # only an x has its feet apart
    assert not found


def test_a_model_of_handwriting_is_trained_read_with_and_scored(cli, recipe, folder, tmp_path):
    more = "[data]\nread_at = [140, 190]\ncalibration_formulas = 5\nfonts = { handwriting = 1 }"
    recipe.write_text(recipe.read_text().replace("[data]", more) + "epochs = 3\nprior_steps = 2\n")
    assert cli("train", recipe, "--data", folder / "set", "-o", tmp_path, "--workers", 1)[0] == 0
    assert json.loads((tmp_path / "model/model.json").read_text())["handwriting"]
    (tmp_path / "answers.tsv").write_text("a.inkml\tx+7\n")
    assert (
        json.loads(cli("eval", folder / "test", "--predictions", tmp_path / "answers.tsv", "--json")[1])["exact"] == 100
    )
    assert json.loads(cli("eval", folder / "test", "--model", tmp_path / "model", "--json")[1])["scored"] == 1
    assert unrender.Reader(tmp_path / "model").read(folder / "test/a.inkml").latex

    recipe.write_text(recipe.read_text().replace("epochs = 3\nprior_steps = 2", "epochs = 0.1"))
    words = "--init", tmp_path / "model", "-o", tmp_path / "more", "--workers", 1
    assert cli("train", recipe, "--data", folder / "set", *words)[0] == 0
    assert (tmp_path / "more/model/prior.onnx").read_bytes() == (tmp_path / "model/prior.onnx").read_bytes()


@pytest.mark.parametrize("seed", range(5))
def test_a_bent_symbol_keeps_its_strokes_and_stays_near_its_shape(seed):
    strokes = [np.array(stroke) / 10 for stroke in SHAPES["x"]]
    bent = Shape.of(strokes).bent(random.Random(seed)).strokes
    moves = np.concatenate(bent) - np.concatenate(strokes)
    assert [len(stroke) for stroke in bent] == [2, 2]
    assert 0 < np.abs(moves - moves.mean(0)).max() < 0.3
