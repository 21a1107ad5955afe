"""On random pages that hide and add words in every way: what cannot be seen is not written, and all else is."""

import random
import re

import pytest

from unrender.inputs.pages import Pages

WORDS = "the rain fell on our orchard for nine days and every barrel that stood under its eaves was soon full".split()
SECRETS = "quince walnut juniper medlar hazel damson poplar spruce willow cypress myrtle laurel".split()
SIZE, PITCH, LEADING, LEFT, TOP = 11, 6.6, 17, 50, 330  # points; the font is Courier


def text(word, x, y):
    return f"BT /F {SIZE} Tf {x:.1f} {y} Td ({word}) Tj ET "


def box(word, x, y):
    return f"{x - 1:.1f} {y - 3} {PITCH * len(word) + 2:.1f} 13 re"


def rect(word, x, y):
    return f"/Rect [{x - 1:.1f} {y - 3} {x + PITCH * len(word) + 1:.1f} {y + 10}]"


class Sheet:
    def __init__(self):
        self.content, self.annotations, self.looks = "", [], []

    def draw(self, content):
        self.content += f"q {content} Q\n"

    def annotate(self, fields, word, x, y, look=None):
        """A look is drawn in the page's own coordinates."""
        if look:
            frame = rect(word, x, y).replace("Rect", "BBox")
            self.looks.append(stream(f"/Subtype /Form {frame} /Resources << /Font << /F 5 0 R >> >>", look))
            fields += f" /AP << /N {6 + len(self.looks)} 0 R >>"
        self.annotations.append(f"<< /Type /Annot {rect(word, x, y)} {fields} >>")

    def pdf(self, unit=1):
        resources = "/Font << /F 5 0 R >> /Properties << /Off 6 0 R >> /ExtGState << /Clear << /ca 0 >> >>"
        page = f"/MediaBox [0 0 {480 / unit} {380 / unit}] /UserUnit {unit} /Annots [{' '.join(self.annotations)}]"
        objects = [
            "<< /Type /Catalog /Pages 2 0 R /OCProperties << /OCGs [6 0 R] /D << /OFF [6 0 R] >> >> >>",
            "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
            f"<< /Type /Page /Parent 2 0 R {page} /Contents 4 0 R /Resources << {resources} >> >>",
            stream("", f"{1 / unit} 0 0 {1 / unit} 0 0 cm {self.content}"),
            "<< /Type /Font /Subtype /Type1 /BaseFont /Courier >>",
            "<< /Type /OCG /Name (answers) >>",
            *self.looks,
        ]
        body = "".join(f"{number} 0 obj {fields} endobj\n" for number, fields in enumerate(objects, 1))
        return f"%PDF-1.6\n{body}trailer << /Root 1 0 R >>\n%%EOF".encode()


def stream(fields, content):
    return f"<< {fields} /Length {len(content)} >> stream\n{content}\nendstream"


def under_annotation(sheet, *at):
    sheet.draw(text(*at))
    sheet.annotate("/Subtype /Square /IC [0 0 0] /C [0 0 0]", *at)


BLACKED_OUT = {
    "under a bar": lambda sheet, *at: sheet.draw(f"{text(*at)} {box(*at)} f"),
    "on a bar": lambda sheet, *at: sheet.draw(f"{box(*at)} f {text(*at)}"),
    "under an annotation": under_annotation,
}
UNSEEN = {  # which leave no trace, so that they may lie anywhere
    "white": lambda sheet, *at: setattr(sheet, "content", f"q 1 g {text(*at)} Q {sheet.content}"),
    "patched": lambda sheet, *at: setattr(sheet, "content", f"q {text(*at)} 1 g {box(*at)} f Q {sheet.content}"),
    "invisible": lambda sheet, *at: sheet.draw(f"3 Tr {text(*at)}"),
    "transparent": lambda sheet, *at: sheet.draw(f"/Clear gs {text(*at)}"),
    "clipped": lambda sheet, *at: sheet.draw(f"0 0 9 9 re W n {text(*at)}"),
    "in a layer that is off": lambda sheet, *at: sheet.draw(f"/OC /Off BDC {text(*at)} EMC"),
    "in a hidden annotation": lambda sheet, *at: sheet.annotate("/Subtype /FreeText /F 2", *at, text(*at)),
    "in one that is only printed": lambda sheet, *at: sheet.annotate("/Subtype /FreeText /F 36", *at, text(*at)),
    "in a sticky note": lambda sheet, *at: sheet.annotate(f"/Subtype /Text /Contents ({at[0]})", *at),
}
ADDED = {
    "typed on": lambda sheet, *at: sheet.annotate("/Subtype /FreeText", *at, text(*at)),
    "in a field": lambda sheet, *at: sheet.annotate(f"/Subtype /Widget /FT /Tx /V ({at[0]})", *at, text(*at)),
    "highlighted": lambda sheet, *at: sheet.draw(f"1 1 0 rg {box(*at)} f 0 g {text(*at)}"),
    "very pale": lambda sheet, *at: sheet.draw(f"0.87 g {text(*at)}"),
    "white on black": lambda sheet, *at: sheet.draw(f"{box(*at)} f 1 g {text(*at)}"),
}


def random_page(seed):
    """Return a sheet, its plain words in order, the words that it adds and hides, and its number of bars."""
    rng, sheet, plain, added, hidden, bars = random.Random(seed), Sheet(), [], [], [], 0
    for row, secret in enumerate(rng.sample(SECRETS, len(SECRETS))):
        x, y, place = LEFT, TOP - LEADING * row, rng.randrange(1, 6)
        for index, word in enumerate(rng.choices(WORDS, k=9)):
            way = rng.choice([*BLACKED_OUT, *UNSEEN, *ADDED]) if index == place else None
            if way in UNSEEN:
                UNSEEN[way](sheet, secret, x + rng.uniform(-9, 9), y + rng.randint(-3, 3))
                hidden.append(secret)
            if way in BLACKED_OUT or way in ADDED:
                (BLACKED_OUT | ADDED)[way](sheet, word := secret, x, y)
                (added if way in ADDED else hidden).append(secret)
                bars += way in BLACKED_OUT
            else:
                sheet.draw(text(word, x, y))
                plain.append(word)
            x += PITCH * (len(word) + 1)
    return sheet, plain, added, hidden, bars


@pytest.mark.parametrize("seed", range(40))
def test_the_glyphs_that_count_are_those_that_can_be_seen(seed):
    sheet, plain, added, _, _ = random_page(seed)
    with Pages(sheet.pdf()) as pages:
        seen = "".join(glyph.text for glyph in pages.load(1).glyphs if not glyph.hidden)
    assert sorted(seen) == sorted("".join(plain + added))


@pytest.mark.parametrize("seed", range(8))
def test_no_hidden_word_is_written_and_no_visible_one_is_lost(reader, seed):
    sheet, plain, added, hidden, bars = random_page(seed)
    markdown = reader.read_document(sheet.pdf()).markdown
    words = re.findall("[a-z]+", markdown)
    assert (set(words) & set(hidden), markdown.count("█")) == (set(), bars)
    assert ([word for word in words if word not in added], set(added) - set(words)) == (plain, set())


def test_a_page_with_a_larger_unit_is_read_and_measured_in_points(reader):
    sheet = Sheet()
    sheet.draw(text("the rain fell on our orchard", LEFT, 200))
    plain, scaled = (reader.read_document(sheet.pdf(unit)) for unit in (1, 10))
    assert (scaled.markdown, scaled.pages[0].size) == (plain.markdown, plain.pages[0].size)
    assert "orchard" in plain.markdown and scaled.blocks[0].box == pytest.approx(plain.blocks[0].box, abs=1)
