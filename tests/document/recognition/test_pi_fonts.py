from dataclasses import replace

from unrender.document.recognition.pi_fonts import with_signs_named
from unrender.inputs.pages import Pages

LINE = r"""\documentclass{article}\pagestyle{empty}
\begin{document}A mass of $0.19\pm0.07$ and an $F$ value\end{document}"""


def test_a_sign_that_a_pi_font_names_as_a_digit_gets_its_name_and_a_letter_keeps_its_own(compile_latex):
    with Pages(compile_latex(LINE)) as pages:
        page = pages.load(1)
    names = {"±": "6", "F": "F"}
    glyphs = (
        glyph._replace(text=names[glyph.text], font="AdvPS586B") if glyph.text in names else glyph
        for glyph in page.glyphs
    )
    named = with_signs_named(replace(page, glyphs=tuple(glyphs)))
    assert [glyph.text for glyph in named.glyphs] == [glyph.text for glyph in page.glyphs]
