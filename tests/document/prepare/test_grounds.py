"""Words on grounds that are not plain paper."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from unrender.document.ink.pieces import find_ink
from unrender.document.prepare.deskew import find_skew
from unrender.document.prepare.page import prepare
from unrender.document.prepare.screens import without_screens
from unrender.inputs.page import Page

LINES = ["The garden was sown in March.", "Nothing grew in the shaded part.", "We counted 245 beans in July."]


def shaded(grey):
    image = Image.new("L", (1400, 600), 255)
    draw = ImageDraw.Draw(image)
    draw.rectangle((60, 230, 1340, 330), grey)
    for number, line in enumerate(LINES):
        draw.text((100, 140 + 110 * number), line, 0, ImageFont.load_default(46))
    return image


def screened(image):
    rows, columns = np.indices(image.size[::-1])
    levels = 127 + 63 * (np.cos(1.2 * (rows + columns) / 2**0.5) + np.cos(1.2 * (rows - columns) / 2**0.5))
    return Image.fromarray((np.asarray(image) > levels) * np.uint8(255))


@pytest.mark.parametrize("grey", [235, 200])
@pytest.mark.parametrize("dotted", [lambda image: image.convert("1"), screened], ids=["dithered", "screened"])
def test_words_on_a_shade_of_dots_are_read(reader, grey, dotted):
    markdown = reader.read_document(dotted(shaded(grey))).markdown
    assert " ".join(markdown.replace("*", "").replace("#", "").split()) == " ".join(LINES)


def test_a_plain_page_has_no_screen():
    image = shaded(220)
    assert without_screens(image, find_ink(np.asarray(image))) is None


def test_the_dots_of_a_halftone_make_few_pieces_and_stay_in_the_page_that_figures_are_cut_from():
    pixels = np.array(shaded(255))
    plain = find_ink(pixels)
    pixels[450::3, ::3] = 0
    prepared = prepare(Page(1, image := Image.fromarray(pixels)))
    assert len(plain) <= len(prepared.labelled.ink) <= len(plain) + 2
    assert prepared.labelled.ink.em == pytest.approx(plain.em, rel=0.15)
    assert prepared.view.page.image is image


def test_a_form_with_few_words_is_levelled_by_its_frame():
    image = Image.new("L", (1500, 1200), 255)
    draw = ImageDraw.Draw(image)
    for row in range(12):
        draw.rectangle((100, 100 + 80 * row, 1400, 180 + 80 * row), None, 0, 2)
        draw.text((120, 120 + 80 * row), "Day", 0, ImageFont.load_default(28))
    tilted = image.rotate(0.7, Image.Resampling.BICUBIC, fillcolor=255)
    assert find_skew(find_ink(np.asarray(tilted))) == pytest.approx(-0.7, abs=0.1)


def test_a_pdfs_light_words_on_a_gradient_are_read_in_their_place(reader, drawn_pdf):
    bands = "".join(f"{0.05 + step / 200:.3f} g {40 + 4 * step} 225 5 70 re f " for step in range(100))
    text = "".join(
        f"{int(number == 1)} g BT /F 20 Tf 60 {330 - 75 * number} Td ({line}) Tj ET "
        for number, line in enumerate(LINES)
    )
    document = reader.read_document(drawn_pdf(bands + text))
    assert [line for line in document.markdown.replace("# ", "").replace("#", "").splitlines() if line] == LINES
