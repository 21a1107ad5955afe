"""No ink of a line is lost, and none is read as what it is not."""

import random
import subprocess
from dataclasses import replace
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from unrender.document.read import read_page
from unrender.document.recognition import two_readers
from unrender.document.recognition.chinese import Chinese
from unrender.document.recognition.other_scripts import choose_language
from unrender.document.recognition.scripts import ILLEGIBLE, OTHER_SCRIPT
from unrender.document.recognition.strips import Strip
from unrender.errors import UnrenderError
from unrender.inputs.pages import Pages
from unrender.reader import load_recognizer
from unrender.result import Document
from unrender.runtime import line_network, ocr, tesseract
from unrender.runtime.backend import Character
from unrender.synthesis.compose.typefaces import path_of

FONT = ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSerif.ttf"), 24)
ENGLISH = ["The gardener watered the plants every morning, and", "wrote down how much each of the trees had needed."]
RUSSIAN = ["Старые деревья нужно поливать реже, чем молодые,", "потому что их корни уходят гораздо глубже в землю."]
GREEK = ["Ο κηπουρός πότιζε τα φυτά κάθε πρωί και έγραφε στο", "τετράδιο πόσο νερό χρειάστηκε για κάθε δέντρο."]


def scan(lines):
    image = Image.new("L", (820, 80 + 36 * len(lines)), 255)
    for row, line in enumerate(lines):
        ImageDraw.Draw(image).text((40, 40 + 36 * row), line, font=FONT)
    return image


@pytest.fixture
def installed(monkeypatch):
    return lambda *names: monkeypatch.setattr(tesseract, "languages", lambda: names)


@pytest.mark.parametrize(("lines", "words"), [(RUSSIAN, "деревья нужно поливать"), (GREEK, "τα φυτά κάθε πρωί")])
def test_tesseract_reads_another_script_in_the_language_that_suits(reader, installed, lines, words):
    installed("ell", "eng", "rus")
    found = reader.read_document(scan(ENGLISH + lines))
    assert " ".join(ENGLISH) in found.markdown and words in found.markdown
    assert not (found.warnings or found.figures)


@pytest.mark.parametrize("languages", [(), ("ell", "eng")])
def test_without_its_language_each_line_is_one_picture_and_the_page_warns_once(reader, installed, languages):
    installed(*languages)
    found = reader.read_document(scan(ENGLISH + RUSSIAN))
    assert " ".join(ENGLISH) in found.markdown
    assert [figure.reason for figure in found.figures] == [OTHER_SCRIPT] * 2
    assert all(figure.box[2] - figure.box[0] > 600 for figure in found.figures)
    assert found.warnings == [OTHER_SCRIPT]


def test_one_foreign_word_is_a_picture_in_its_sentence_unless_its_language_is_named(reader):
    page = scan([*ENGLISH, "His friend wrote дневник on the door of the shed."])
    found = reader.read_document(page)
    assert "His friend wrote ![" in found.markdown and ") on the door" in found.markdown
    assert [figure.reason for figure in found.figures] == [ILLEGIBLE] and not found.warnings
    named = reader.read_document(page, language="rus").markdown
    assert " ".join(ENGLISH) in named and "wrote дневник on the door" in named


def test_a_named_language_needs_no_other_recogniser(reader, monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    assert "деревья нужно поливать" in reader.read_document(scan(RUSSIAN), language="rus").markdown


@pytest.mark.parametrize("language", ["", "rus+", "klingon", "rus+--help", "../rus", 7])
def test_a_language_is_checked_before_anything_is_opened(reader, language):
    with pytest.raises(UnrenderError, match="Tesseract"):
        reader.read_pages("no such file", language=language)


def test_a_tesseract_that_hangs_costs_only_its_lines(reader, installed, monkeypatch):
    def hang(command, timeout, **_):
        raise subprocess.TimeoutExpired(command, timeout)

    installed("rus")
    monkeypatch.setattr(subprocess, "run", hang)
    found = reader.read_document(scan(ENGLISH + RUSSIAN))
    assert ENGLISH[0] in found.markdown and len(found.figures) == 2
    assert "Tesseract took over" in found.warnings[0]


@pytest.mark.parametrize(("best", "chosen"), [("ukr", "ukr"), ("tha", None)])
def test_only_a_few_languages_are_tried(installed, monkeypatch, best, chosen):
    def read_lines(lines, language):
        tried.append(language)
        return [[tesseract.Found("a", 10, 20, 0.95 if language == best else 0.9 * (language + best == "rusukr"))]]

    tried = []
    installed(*"rus ukr ell ara kor hin heb ben tam tel kat hye fra".split())
    monkeypatch.setattr(tesseract, "read_lines", read_lines)
    assert choose_language([Strip(np.asarray(scan(RUSSIAN[:1])), 24, 62)]) == chosen
    assert len(tried) <= 8 and "fra" not in tried


@pytest.mark.parametrize("seed", range(3))
def test_words_that_a_text_layer_lacks_stand_in_their_place(compile_latex, monkeypatch, seed):
    words = " ".join(ENGLISH).split()
    pdf = compile_latex(
        rf"\documentclass{{article}}\pagestyle{{empty}}\begin{{document}}{' '.join(words)}\end{{document}}"
    )
    with Pages(pdf, 1) as opened:
        page = opened.load(1)
    chosen = random.Random(seed).choice([k for k, word in enumerate(words[:12]) if word.isalpha()])
    start = len("".join(words[:chosen]))
    page = replace(page, glyphs=page.glyphs[:start] + page.glyphs[start + len(words[chosen]) :])
    assert Document((read_page(load_recognizer(), page),)).markdown.split()[:13] == words[:13]
    monkeypatch.setattr(two_readers, "read_line", lambda *_: [])
    found = Document((read_page(load_recognizer(), page),))
    assert [figure.reason for figure in found.figures] == [ILLEGIBLE]
    assert found.markdown.split()[chosen].startswith("![")


def characters(text, confidence=1.0):
    return [Character(letter, 20.0 * place, confidence) for place, letter in enumerate(text)]


@pytest.mark.parametrize(
    ("read", "is_main", "is_present"),
    [
        (characters("解由减法公式得 P"), True, True),
        (characters("a" * 200) + characters("浇水"), False, True),
        (characters("a" * 200) + characters("品召", 0.6), False, False),
        (characters("a" * 200) + characters("一十口"), False, False),
        (characters("卫君") + characters("召舍叫时亡司引", 0.5), False, False),
    ],
    ids=["Chinese", "a word in English", "noise", "signs", "Korean"],
)
def test_chinese_is_believed_as_far_as_its_page_bears_it_out(read, is_main, is_present):
    found = Chinese.among(read)
    assert (found.is_main, found.is_present) == (is_main, is_present)


def test_chinese_that_is_made_of_noise_is_read_again(reader, monkeypatch):
    def with_noise(pixels, squeeze=1.0, only=None):
        found = real(pixels, squeeze, only)
        return found if only else [Character("品", read.x, 0.6) if read.text == "g" else read for read in found]

    real = ocr.read_line
    monkeypatch.setattr(line_network, "read_line", lambda pixels: [])
    monkeypatch.setattr(ocr, "read_line", with_noise)
    assert reader.read_document(scan(ENGLISH)).markdown.strip() == " ".join(ENGLISH)


@pytest.mark.parametrize(
    ("tracking", "text"),
    [(1.7, "Notice of public hearing"), (1.7, "SUMMARY"), (3.5, "FLAT PANEL DISPLAY"), (0, "A B C D E F G H")],
)
def test_spread_letters_make_words(reader, drawn_pdf, tracking, text):
    assert text in reader.read_document(drawn_pdf(f"BT /F 10 Tf {tracking} Tc 50 200 Td ({text}) Tj ET")).markdown


def test_kana_that_pass_for_a_script_capital_stay_text(reader, monkeypatch):
    def stretches(self, line, *_):
        seventh = self.between(40 + 6 * 32, 40 + 7 * 32, line.pieces)
        return [(False, np.setdiff1d(line.pieces, seventh)), (True, seventh)]

    text, image = "これは研究所の記録である", Image.new("L", (560, 110), 255)
    ImageDraw.Draw(image).text((40, 36), text, 0, ImageFont.truetype(path_of("wqy-microhei.ttc"), 32))
    monkeypatch.setattr("unrender.document.ink.labelled.LabelledInk.stretches", stretches)
    assert text in reader.read_document(image).markdown
