import io
import threading
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageOps

import unrender
from unrender.document import read
from unrender.document.model.page import PageResult
from unrender.document.recognition.formulas import FormulaReader
from unrender.errors import TooLongError
from unrender.inputs.page import UNKNOWN
from unrender.inputs.pages import Pages
from unrender.pipeline.budget import never
from unrender.reader import load_recognizer
from unrender.result import Document
from unrender.runtime import ocr

ARTICLE = r"""
\documentclass[twocolumn]{article}
\usepackage{amsmath,tikz}\usepackage[paperwidth=19cm,paperheight=15cm,margin=2cm]{geometry}
\raggedbottom\pagestyle{myheadings}\markright{A running head}
\begin{document}
\section{Sums of squares}
Every student learns early that the square of a sum is not the sum of the squares, since
\begin{align}(a+b)^2&=a^2+2ab+b^2\notag\\&\geq4ab.\end{align}
It holds in any ring, and so we have $x+y+z=\linebreak u+v$ for the numbers that
interest us in the fol-\linebreak lowing sections.

Two facts will be used again and again:
\begin{enumerate}\item squares are never negative;\item roots are monotone.\end{enumerate}
This paragraph starts at the foot of the first column of the page and it goes on at the\pagebreak\linebreak
top of the second without any pause.
\begin{center}\begin{tabular}{lll}\hline Shape&Area&Corners\\\hline square&$s^2$&four\\disc&$\pi r^2$&none\\\hline
\end{tabular}\end{center}
The curve below has nothing to do with the rest of this page, but it is pretty.
\begin{center}\tikz{\draw(0,0)--(4,0)(0,0)--(0,2);\draw(0,0)..controls(1,4)and(2,-1)..(4,2);}\end{center}
That is all there is to say about it.
\end{document}
"""


@pytest.fixture(scope="module")
def article(compile_latex):
    return compile_latex(ARTICLE)


@pytest.fixture(scope="module")
def document(reader, article):
    return reader.read_document(article)


@pytest.fixture(scope="module")
def drawn(article):
    with Pages(article) as pages:
        return pages.load(1)


@pytest.fixture(scope="module")
def screenshot(drawn, document):
    """The first paragraph and its display."""
    first, display = document.blocks[3:5]
    box = np.array([first.box[0] - 8, first.box[1] - 4, first.box[2] + 6, display.box[3] + 4])
    return drawn.image.convert("L").crop(tuple(box * drawn.scale))


def test_blocks_come_in_reading_order_and_the_running_head_is_kept_but_not_written(document):
    kinds = "heading paragraph display paragraph paragraph item item paragraph table paragraph figure paragraph"
    assert [block.kind for block in document.blocks] == ["furniture"] * 2 + kinds.split()
    assert document.markdown.startswith("## 1 Sums of squares\n\nEvery student")
    assert {block.leaf.text for block in document.blocks[:2]} == {"A running head", "1"}
    assert "running head" not in document.markdown
    assert "1. squares are never negative;\n\n2. roots are monotone." in document.markdown


def test_what_breaks_across_lines_or_columns_is_joined(document):
    assert "we have $x+y+z=u+v$ for the numbers that interest us in the following sections." in document.markdown
    assert "it goes on at the top of the second" in document.markdown


def test_a_display_of_two_rows_is_one_formula_with_its_number(document):
    formula = document.formulas[0]
    assert (formula.display, formula.number, formula.page, formula.verified) == (True, "1", 1, True)
    assert formula.latex == r"\begin{aligned}(a+b)^{2}&=a^{2}+2ab+b^{2}\\ &\geq4ab.\end{aligned}"


def test_a_formulas_box_is_a_region_that_reads_as_it(reader, article, document):
    left, top, right, bottom = document.formulas[-1].box
    assert reader.read(article, region=(left - 1, top - 1, right + 1, bottom + 1)).latex == r"\pi r^{2}"


def test_a_table_has_its_formulas_and_a_figure_its_picture(document):
    assert "| square | $s^{2}$ | four |\n| disc | $\\pi r^{2}$ | none |" in document.markdown
    (figure,) = document.figures
    assert figure.reason is None
    assert 4 < Image.open(io.BytesIO(figure.png)).width / 200 * 2.54 < 4.5  # cm


@pytest.mark.parametrize("has_text_layer", [True, False])
def test_a_dropped_capital_begins_its_word(reader, compile_latex, has_text_layer):
    text = "is an old custom to open a chapter with a large letter, which stands beside the first two lines of it, " * 3
    body = rf"\pagestyle{{empty}}\begin{{document}}\lettrine{{T}}{{}}here {text}and so on.\end{{document}}"
    pdf = compile_latex(r"\documentclass{article}\usepackage{times,lettrine}" + body)
    with Pages(pdf) as pages:
        found = reader.read_document(pdf if has_text_layer else pages.load(1).image)
    assert found.markdown == f"There {text}and so on.\n\n"


@pytest.mark.parametrize(("capital", "opening"), [("M", "Many"), ("T", "These"), ("A", "A National")])
def test_a_magazines_tall_coloured_capital_does_so_too(reader, compile_latex, capital, opening):
    text = " festival is held in the town each year, and the whole family comes to see the stalls and the ships" * 5
    initial = rf"\lettrine[lines=5]{{\color[rgb]{{.3,.7,.3}}\sffamily\bfseries {capital}}}{{}}{opening[1:].strip()}"
    preamble = r"\documentclass[12pt]{article}\usepackage{times,lettrine,color}\pagestyle{empty}\hyphenpenalty=10000"
    pdf = compile_latex(rf"{preamble}\begin{{document}}{initial}{text}.\end{{document}}")
    assert reader.read_document(pdf).markdown == f"{opening}{text}.\n\n"


def test_small_capitals_in_a_picture_are_read_as_they_were_typed(reader, compile_latex):
    text = r"The tensor of \textsc{Riemann} and \textsc{Christoffel} is no use to NASA, or for PDEs and ReLU nets."
    pdf = compile_latex(rf"\documentclass{{article}}\pagestyle{{empty}}\begin{{document}}{text}\end{{document}}")
    with Pages(pdf) as pages:
        found = reader.read_document(pages.load(1).image)
    assert found.markdown.strip() == text.replace(r"\textsc{", "").replace("}", "")


QUIZ = r"""
\documentclass{article}\usepackage{amsmath,times}\pagestyle{empty}\begin{document}
\noindent Name: \underline{\hspace{5cm}} \quad Date: \underline{\hspace{2cm}}
\begin{enumerate}
\item If $2x+3=7$, then $x=\underline{\hspace{1.5cm}}$.
\item The derivative of $\sin x$ is \underline{\hspace{2cm}}, and its integral is \rule{2cm}{.4pt} plus a constant.
\item Please \underline{underline} the value of the limit.\footnote{See page 11.}

(A) $x^2$ \qquad (B) $\sqrt2$ \qquad (C) $\pi$ \qquad (D) $\frac12$
\end{enumerate}
\end{document}
"""


@pytest.mark.parametrize("has_text_layer", [True, False])
def test_a_quiz_keeps_its_blanks_and_its_choices_apart(reader, compile_latex, has_text_layer):
    with Pages(pdf := compile_latex(QUIZ)) as pages:
        text = reader.read_document(pdf if has_text_layer else pages.load(1).image).markdown.replace(r"\_" * 4, "…")
    assert text.startswith("Name: … Date: …")
    assert r"then $x=\underline{\qquad}$." in text
    assert "is …, and its integral is … plus a constant." in text
    assert "Please underline the value of the limit." + "¹" * has_text_layer in text
    assert r"(A) $x^{2}$ (B) $\sqrt{2}$ (C) $\pi$ (D) $\frac{1}{2}$" in text


def test_a_dark_and_tilted_screenshot_is_read_from_its_pixels(reader, screenshot, document):
    tilted = screenshot.rotate(3, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    found = reader.read_document(ImageOps.invert(tilted))
    assert found.markdown.startswith("Every student learns early that the square of a sum is not")
    assert [(own.latex, own.number, own.verified) for own in found.formulas] == [
        (document.formulas[0].latex, "1", None)
    ]


def test_a_word_that_the_pdf_does_not_name_is_read_by_ocr(drawn):
    start = "".join(glyph.text[0] for glyph in drawn.glyphs).index("student")
    glyphs = [glyph._replace(text=UNKNOWN) if 0 <= k - start < 4 else glyph for k, glyph in enumerate(drawn.glyphs)]
    page = read.read_page(load_recognizer(None, None), replace(drawn, glyphs=tuple(glyphs)), never)
    assert "Every student learns" in Document((page,)).markdown


def test_clean_print_needs_no_extra(reader, screenshot, monkeypatch):
    expected = reader.read_document(screenshot).markdown
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    found = reader.read_document(screenshot)
    assert (found.markdown, found.warnings) == (expected, [])
    assert [(r"\geq4ab" in formula.latex, formula.number) for formula in found.formulas] == [(True, "1")]


def test_without_the_extra_chinese_is_kept_as_pictures_and_the_page_says_what_to_install(
    reader, repository, monkeypatch
):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    found = reader.read_document(repository / "tests/documents/pages/chinese-photo.jpg")
    assert found.figures and ocr.INSTALL in found.warnings


def test_a_formula_that_cannot_be_read_is_kept_as_a_picture(reader, screenshot, monkeypatch):
    def refuse(*_):
        raise TooLongError("too long")

    monkeypatch.setattr(FormulaReader, "read", refuse)
    assert [figure.reason for figure in reader.read_document(screenshot).figures] == ["too long"]


@pytest.mark.parametrize("size", [(1, 1), (300, 200)])
def test_a_blank_picture_has_no_blocks(size):
    [page] = unrender.read_document(Image.new("L", size, 255)).pages
    assert (page.number, page.total, page.size, page.tree, page.warnings) == (1, 1, size, (), ())


def blank_pages(count):
    file, page = io.BytesIO(), Image.new("L", (40, 40), 255)
    page.save(file, "TIFF", save_all=True, append_images=[page] * (count - 1))
    return file.getvalue()


def test_pages_are_read_at_once_and_come_in_order_and_a_bad_one_costs_only_itself(monkeypatch):
    third_began = threading.Event()

    def read_page(_, page, *__):
        if page.number == 3:
            third_began.set()
        if page.number == 2:
            raise ValueError("odd page")
        assert third_began.wait(60)
        return PageResult(number=page.number, size=(1, 1), tree=())

    monkeypatch.setattr(read, "read_page", read_page)
    pages = list(read.read_pages(None, blank_pages(5), "1-4", threads=2))
    assert [(page.number, page.total, len(page.blocks)) for page in pages] == [(n, 4, n == 2) for n in range(1, 5)]
    assert pages[1].blocks[0].kind == "error"
    assert "odd page" in pages[1].blocks[0].error


def test_only_a_few_pages_are_read_ahead(monkeypatch):
    seen = []
    monkeypatch.setattr(read, "read_page", lambda _, page, *__: seen.append(page.number) or PageResult.failed(1, ""))
    stream = read.read_pages(None, blank_pages(100), threads=2)
    next(stream)
    stream.close()
    assert len(seen) < 20


def test_a_large_title_is_one_heading_and_a_full_numbered_line_is_a_display(reader, compile_latex):
    prose = "Some words of running text fill the lines of this page. " * 5
    source = rf"""\documentclass{{article}}\usepackage{{amsmath}}\setlength\textwidth{{75mm}}
    \title{{Sums of squares:\\ a guide}}\date{{}}\begin{{document}}\maketitle {prose} It is:
    \begin{{equation}}S=\sum_{{i=1}}^n(1-q_i)+a+b,\text{{ where }}q_i=\frac{{x+y}}{{n}}+c.\end{{equation}}
    {prose}\end{{document}}"""
    document = reader.read_document(compile_latex(source))
    assert document.markdown.startswith("# Sums of squares: a guide\n")
    assert [formula.number for formula in document.formulas] == ["1"]


def test_a_display_across_two_columns_keeps_its_number_and_a_note_its_mark(reader, compile_latex):
    prose = "Some words of running text fill the lines of this page. " * 6
    source = rf"""\documentclass{{article}}\usepackage{{multicol}}\pagestyle{{empty}}\multicolsep=2pt\begin{{document}}
    \begin{{multicols}}2 {prose}\end{{multicols}}\begin{{equation}}a+b+c+d+e+f=x^2+y^2+z^2+u+v+w\end{{equation}}
    \begin{{multicols}}2 {prose} It holds for carbon\textsuperscript{{a}} too. {prose}\end{{multicols}}
    \end{{document}}"""
    document = reader.read_document(compile_latex(source))
    assert [formula.number for formula in document.formulas] == ["1"] and "carbonᵃ too" in document.markdown
