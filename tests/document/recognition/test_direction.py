"""Seeded lines in scripts that are not drawn as they are read. The browser's own layout is the reference."""

import random

import pytest

from unrender.document.model.content import Maths
from unrender.document.model.spans import Text
from unrender.document.recognition.clusters import with_clusters
from unrender.document.recognition.direction import as_read, as_seen, in_reading_order
from unrender.document.recognition.words import words_of
from unrender.inputs.pages import Pages

ARABIC = "لا يمكن للطلاب الآن دخول المختبر إلا بإذن الله الحالات كَتَبَ الوَلَدُ".split()
HEBREW = "הגשם ירד על הפרדס במשך תשעה ימים".split()
HINDI = "किसान ने पिछले वर्ष खेत में विद्यार्थी प्रतिदिन हिन्दी पुस्तक स्थिति शक्ति".split()
THAI = "นักเรียน ที่นี่ ดื่มน้ำ ทุกวัน ตั้งแต่เช้า ผู้ใหญ่ ทำงาน เพื่อ เก็บเงิน".split()
INSERTS = ["12", "3.5", "2019-04", "Python Tools", "({})", "[{}]", "«{}»", "{},"]


def sentence(words, seed):
    """Words, with numbers, Latin words and brackets between them."""
    chosen = random.Random(seed)
    pairs = [f"{chosen.choice(INSERTS).format(chosen.choice(words))} {chosen.choice(words)}" for _ in range(3)]
    return " ".join([*chosen.choices(words, k=6), *pairs])


@pytest.mark.parametrize(
    ("words", "font", "direction"),
    [
        (ARABIC, "Noto Naskh Arabic", "rtl"),
        (ARABIC, "DejaVu Sans", "rtl"),
        (HEBREW, "DejaVu Sans", "rtl"),
        (HINDI, "Noto Sans Devanagari", "ltr"),
        (THAI, "Noto Sans Thai", "ltr"),
    ],
    ids=["Arabic", "Arabic with ligatures", "Hebrew", "Hindi", "Thai"],
)
def test_a_printed_line_is_read_as_it_was_typed(browser, words, font, direction):
    typed = [sentence(words, seed) for seed in range(12)]
    with browser.new_page() as shown:
        style = f"font: 11pt/40pt '{font}'; white-space: nowrap; margin: 20pt"
        shown.set_content(f'<div dir="{direction}" style="{style}">{"<br>".join(typed)}</div>')
        with Pages(shown.pdf(), 1) as opened:
            page = with_clusters(opened.load(1))
    first, read = page.glyphs[0].baseline, []
    for row in range(len(typed)):
        line = words_of(
            [g for g in page.glyphs if not g.hidden and round((g.baseline - first) / page.scale / 40) == row]
        )
        read.append(as_read("".join(" " * word.spaced + word.text for word in line).strip()))
    assert read == typed


@pytest.mark.parametrize("word", [*ARABIC, "שנת2019", "plain"])
def test_a_word_that_is_laid_out_is_read_back(word):
    assert as_read(as_seen(word)) == word


def test_a_formula_keeps_its_place_between_the_words():
    formula = Maths(("x",), (0, 0, 1, 1), 1.0)
    seen = Text(HEBREW[1][::-1] + " "), formula, Text(" " + HEBREW[0][::-1])
    assert in_reading_order(seen) == (Text(HEBREW[0] + " "), formula, Text(" " + HEBREW[1]))


def test_furniture_is_in_reading_order(browser, reader):
    body = "<p>" + " ".join(HEBREW * 12) + "</p>"
    with browser.new_page() as shown:
        head = f'<div style="font-size: 8pt; margin-bottom: 50pt">{HEBREW[0]} {HEBREW[1]} 12</div>'
        shown.set_content(f"<body dir=rtl style=\"font: 11pt 'DejaVu Sans'; margin: 20pt 60pt\">{head}{body * 4}")
        found = reader.read_document(shown.pdf())
    assert [block.leaf.text for block in found.blocks if block.kind == "furniture"] == [f"{HEBREW[0]} {HEBREW[1]} 12"]
