import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from unrender.document.geometry.boxes import members
from unrender.document.ink.pieces import find_ink
from unrender.document.prepare.deskew import find_skew, turned, turned_back
from unrender.document.prepare.legibility import legibility
from unrender.document.prepare.page import prepare
from unrender.inputs.page import Page
from unrender.inputs.pages import Pages

SENTENCE = r"Every student learns early that the square of a sum $a+b$ is not the sum of the squares. "
PROSE = rf"""
\documentclass{{article}}\usepackage[paperwidth=13cm,paperheight=8cm,margin=1cm]{{geometry}}\pagestyle{{empty}}
\begin{{document}}\noindent {SENTENCE * 9}\end{{document}}
"""


@pytest.fixture(scope="module")
def picture(compile_latex):
    with Pages(compile_latex(PROSE)) as pages:
        return pages.load(1).image.convert("L")


def extent(image):
    ink = find_ink(np.asarray(image))
    return ink.box(np.arange(len(ink)))


def labelled(page):
    prepared = prepare(page)
    return prepared.view, prepared.labelled, prepared.text_layer


def whole(view, found):
    return view.region(found.ink.box(np.arange(len(found.ink))))


def test_a_level_page_is_left_as_it_is(picture):
    view, _, layer = labelled(Page(1, picture))
    assert view.page.image is picture
    assert layer is None


def test_a_large_and_regular_page_shows_no_skew():
    tile = Image.new("L", (3000, 26), 255)
    ImageDraw.Draw(tile).text((4, 4), "some words in small type, " * 14, 0, ImageFont.load_default(20))
    assert find_skew(find_ink(np.tile(np.asarray(tile), (173, 1)))) == 0


def test_skew_is_found_and_boxes_are_turned_back(picture):
    tilted = Page(1, picture.rotate(4, Image.Resampling.BICUBIC, True, fillcolor=255))
    angle = find_skew(find_ink(tilted.pixels))
    assert angle == pytest.approx(-4, abs=0.15)
    marked = Image.new("L", tilted.image.size)
    marked.paste(255, (300, 200, 304, 204))
    box = marked.rotate(angle, expand=True).getbbox()
    assert turned_back(box, turned(tilted, angle), tilted, angle) == pytest.approx((300, 200, 304, 204), abs=2)


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_turned_page_is_righted_and_its_boxes_stay_in_its_own_pixels(picture, angle):
    given = picture.rotate(angle, expand=True)
    view, found, _ = labelled(Page(1, given))
    assert view.page.image.tobytes() == picture.tobytes()
    assert whole(view, found) == pytest.approx(extent(given), abs=2)


@pytest.mark.parametrize("angle", [0, 180])
def test_a_page_is_turned_the_way_that_it_reads_best_whatever_the_finder_says(picture, angle, monkeypatch):
    def doubt(found):
        return 0.5 if legibility(found) > 0.7 else 0.1

    monkeypatch.setattr("unrender.document.prepare.page._doubt", doubt)
    monkeypatch.setattr("unrender.document.prepare.page._LEGIBLE", 2.0)
    view, _, _ = labelled(Page(1, picture.rotate(angle)))
    assert view.page.image.tobytes() == picture.tobytes()


def test_lines_that_curve_into_the_binding_are_straightened(picture):
    rows, columns = np.indices(picture.size[::-1])
    sunk = (rows / picture.height - 0.4) * 120 * np.exp(-columns / 250)
    curved = Image.fromarray(np.asarray(picture)[(rows + sunk).round().astype(int).clip(0, rows.max()), columns])
    view, found, _ = labelled(Page(1, curved))
    lines = [line for line in members(np.arange(len(found.ink)), found.lines) if len(line) > 30]
    assert len(lines) >= 9
    assert max(np.ptp(np.percentile(found.labels.baselines[line], [5, 95])) for line in lines) < 0.25 * found.em
    assert whole(view, found) == pytest.approx(extent(curved), abs=found.em)


def test_a_shadow_hides_no_letters_and_figures_are_cut_from_the_original(picture):
    light = np.where(np.arange(picture.width) < 0.7 * picture.width, 0.4, 0.8)
    noise = np.random.default_rng(0).normal(0, 2, picture.size[::-1])
    photo = Image.fromarray(((80 + 0.68 * np.asarray(picture)) * light + noise).astype(np.uint8))
    view, found, _ = labelled(Page(1, photo))
    assert len(found.ink) == pytest.approx(len(find_ink(np.asarray(picture))), rel=0.1)
    assert view.page.image is photo
