from pathlib import Path

import matplotlib
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image, ImageDraw, ImageFont

from unrender.document.model.content import OBJECT
from unrender.document.recognition.strips import Strip, blackened
from unrender.document.recognition.two_readers import read_line
from unrender.runtime import line_network, ocr

FONT = ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSerif.ttf"), 24)
PLAIN, MIXED = "Hence all 12 roots agree, as we saw.", "The gardener found that β was larger than the others were"


def line_of(text, pen=0):
    image = Image.new("L", (round(FONT.getlength(text)) + 10, 34), 255)
    ImageDraw.Draw(image).text((5, 24), text, pen, FONT, anchor="ls")
    return np.asarray(image)


def text_of(characters):
    return " ".join("".join(read.text for read in characters).split())


@pytest.fixture
def shown(monkeypatch):
    """The widths of what the recogniser is shown."""
    widths, real = [], ocr.read_line
    monkeypatch.setattr(ocr, "read_line", lambda pixels, *rest: widths.append(pixels.shape[1]) or real(pixels, *rest))
    return widths


def test_the_network_reads_a_line_with_each_characters_place():
    characters = line_network.read_line(line_of(PLAIN))
    assert text_of(characters) == PLAIN
    for index, read in enumerate(characters):
        assert FONT.getlength(PLAIN[:index]) - 8 < read.x - 5 < FONT.getlength(PLAIN[: index + 1]) + 8


def test_the_recogniser_is_not_asked_for_clean_print(shown):
    assert text_of(read_line(line_of(PLAIN), bool)) == PLAIN and not shown


def test_it_is_shown_only_the_words_around_a_doubt(shown):
    assert text_of(read_line(pixels := line_of(MIXED), bool)) == MIXED
    assert 0 < sum(shown) < pixels.shape[1] / 2


def test_what_is_not_in_the_alphabet_is_marked_when_the_page_cannot_afford_to_ask(shown):
    assert text_of(read_line(line_of(MIXED), lambda _: False)) == MIXED.replace("β", OBJECT) and not shown


def test_pale_print_is_read_as_black_print_is():
    assert text_of(Strip(blackened(line_of(PLAIN, pen=170)), 24, 24).characters) == PLAIN


@settings(max_examples=25, deadline=None)
@given(arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=60)))
def test_any_picture_gives_characters_in_order_and_within_bounds(pixels):
    characters = read_line(pixels, bool)
    assert [read.x for read in characters] == sorted(read.x for read in characters)
    assert all(-1e-3 <= read.probability <= 1.001 for read in characters)


def test_a_space_that_the_recogniser_drops_is_kept(monkeypatch):
    def read_without_spaces(pixels, *_):
        return [read for read in line_network.read_line(pixels) if read.text != " "]

    monkeypatch.setattr("unrender.document.recognition.two_readers._MOST_ASKED", -1)
    monkeypatch.setattr(ocr, "is_installed", lambda: True)
    monkeypatch.setattr(ocr, "read_line", read_without_spaces)
    assert "".join(read.text for read in read_line(line_of(PLAIN), bool)) == PLAIN
