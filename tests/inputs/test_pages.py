import io

import numpy as np
import pypdfium2
import pytest
from PIL import Image

from unrender import UnrenderError
from unrender.inputs import pages as module
from unrender.inputs import worker
from unrender.inputs.font_encodings import character_of
from unrender.inputs.page import RULE, UNKNOWN
from unrender.inputs.pages import BadPage, Pages, chosen_pages


def saved(document, *arguments, **options):
    document.save(file := io.BytesIO(), *arguments, **options)
    return file.getvalue()


def tiff_of(*levels):
    first, *rest = (Image.new("L", (30, 20), level) for level in levels)
    return saved(first, "TIFF", save_all=True, append_images=rest)


def test_a_pdf_is_drawn_by_one_worker_with_boxes_in_the_units_of_region(paper, monkeypatch):
    started, start = [], worker.subprocess.Popen
    monkeypatch.setattr(worker.subprocess, "Popen", lambda *a, **k: started.append(start(*a, **k)) or started[-1])
    with Pages(paper) as pages:
        first, second = pages
    assert len(started) == 1 and started[0].poll() is not None
    assert "".join(" " * glyph.spaced + glyph.text for glyph in first.glyphs).startswith("Some words of running")
    left, top, right, bottom = second.region(next(glyph.box for glyph in second.glyphs if glyph.text == RULE))
    assert 200 < left < right < 410 and 200 < top < bottom < 260


@pytest.mark.parametrize("rotation", [0, 90])
def test_glyphs_lie_on_their_ink_on_a_cropped_and_rotated_page(paper, rotation):
    document = pypdfium2.PdfDocument(paper)
    document[0].set_cropbox(100, 600, 300, 760)
    document[0].set_rotation(rotation)
    with Pages(saved(document), 1) as pages:
        (page,) = pages
    ink = page.pixels < 128
    assert ink.any() and {glyph.upright for glyph in page.glyphs} == {not rotation}
    for glyph in page.glyphs:
        left, top, right, bottom = (max(round(edge), 1) for edge in glyph.box)
        ink[top - 1 : bottom + 1, left - 1 : right + 1] = False
    assert not ink.any()


def test_a_page_that_runs_out_of_time_costs_only_itself(paper, monkeypatch):
    with Pages(paper) as pages:
        with monkeypatch.context() as patch:
            patch.setattr(worker, "SECONDS", 0)
            assert "seconds to draw" in str(pages.load(1).error)
        assert pages.load(2).glyphs


def test_a_long_pdf_is_read_past_the_point_where_the_worker_reopens_it():
    document = pypdfium2.PdfDocument.new()
    for number in range(1, 31):
        document.new_page(36, 36 * number)
    with Pages(saved(document)) as pages:
        assert [round(page.image.height / 100) for page in pages] == list(range(1, 31))


@pytest.mark.parametrize(("scanned_at", "drawn_at"), [(240, 240), (600, 300), (72, 150)])
def test_a_scan_is_drawn_at_its_own_resolution_within_limits(scanned_at, drawn_at):
    with Pages(saved(Image.new("L", (600, 600), 255), "PDF", resolution=scanned_at)) as pages:
        assert round(pages.load(1).dpi) == drawn_at


def test_each_frame_of_a_tiff_is_a_page():
    data = tiff_of(10, 20, 30)
    for source in (data, io.BytesIO(data), Image.open(io.BytesIO(data))):
        assert [(page.number, page.pixels[0, 0]) for page in list(Pages(source, "1,3"))] == [(1, 10), (3, 30)]


def test_a_tiff_that_is_cut_off_keeps_its_first_pages():
    first, second = Pages(tiff_of(10, 20)[:-300])
    assert first.pixels[0, 0] == 10 and isinstance(second, BadPage)


def test_a_picture_is_one_page_in_its_own_pixels():
    (page,) = Pages(np.zeros((20, 30), np.uint8))
    assert (page.glyphs, page.region((1, 2, 3, 4))) == ((), (1, 2, 3, 4))


@pytest.mark.parametrize(("dot", "mode"), [((9, 9, 9), "L"), ((9, 9, 10), "RGB")])
def test_a_page_is_kept_in_grey_only_if_no_pixel_has_a_colour(dot, mode):
    image = Image.new("RGB", (30, 20), "white")
    image.putpixel((29, 19), dot)
    (page,) = Pages(image)
    assert (page.image.mode, page.image.convert("RGB").tobytes()) == (mode, image.tobytes())


@pytest.mark.parametrize(
    ("choice", "numbers"), [("7, 1-3,2", [1, 2, 3, 7]), ("8-", [8, 9]), (4, [4]), (range(2, 4), [2, 3])]
)
def test_pages_are_chosen_in_order_and_once(choice, numbers):
    assert chosen_pages(choice, 9) == numbers


@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        ("3-1", "whole numbers"),
        ("a", "whole"),
        ([0], "whole"),
        ([1.5], "whole"),
        ([], "no page is"),
        (10, "no page 10"),
    ],
)
def test_a_bad_choice_is_named(choice, cause):
    with pytest.raises(UnrenderError, match=cause):
        chosen_pages(choice, 9)


def test_too_many_pages_are_refused_at_opening_but_a_part_of_them_is_read(paper, monkeypatch):
    monkeypatch.setattr(module, "MAX_PAGES", 1)
    with pytest.raises(UnrenderError, match="at most 1 pages"):
        Pages(paper)
    assert chosen_pages("2", 10**9) == [2]


@pytest.mark.parametrize(
    ("font", "code", "is_mapped", "character"),
    [
        ("CMEX10", 88, False, "∑"),
        ("CMEX10", ord("P"), True, "∑"),
        ("CMEX10", 0, True, "("),
        ("CMSY7", 104, False, "⟨"),
        ("CMMI10", 23, False, "ν"),
        ("MSAM10", 54, False, "⩽"),
        ("TeX-matha10", ord("ď"), True, "≤"),
        ("AdvP4C4E74", ord("¼"), True, "="),
        ("LASY10", ord("✁"), True, UNKNOWN),
        ("Arial", 17, False, UNKNOWN),
    ],
)
def test_maths_fonts_that_name_no_characters_or_wrong_ones_are_known(font, code, is_mapped, character):
    assert character_of(font, code, is_mapped) == character


def test_a_negative_size_under_a_half_turn_is_upright(drawn_pdf):
    with Pages(drawn_pdf("BT /F -12 Tf -1 0 0 -1 50 300 Tm (Plain words) Tj ET")) as pages:
        glyphs = pages.load(1).glyphs
    assert "".join(glyph.text for glyph in glyphs) == "Plainwords"
    assert all(glyph.upright and not glyph.turns and glyph.advance > 0 for glyph in glyphs)


def test_an_upright_font_that_is_flagged_as_italic_stays_upright_and_seen(compile_latex):
    start = r"\pdfobjcompresslevel=0\documentclass{article}\usepackage{helvet}\pagestyle{empty}\begin{document}"
    pdf = compile_latex(start + r"\sffamily All rural mills\end{document}").read_bytes()
    assert b"/ItalicAngle 0\n" in pdf
    with Pages(pdf.replace(b"/ItalicAngle 0\n", b"/ItalicAngle-9\n")) as pages:
        assert {(glyph.italic, glyph.hidden) for glyph in pages.load(1).glyphs} == {(False, False)}
