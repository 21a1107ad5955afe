import numpy as np

from unrender.document.text_layer.drawing_order import line_numbers, rows_of
from unrender.inputs.pages import Pages

SOURCE = r"""\documentclass{article}\pagestyle{empty}\parindent=0pt\begin{document}
One line of prose holds a fraction $\frac{A}{B}$ and goes on for a while\\
and the next line, which lies right beneath it, has a $C_D$ in it.\\[30pt]
Then a line far below ends with E.
\end{document}"""


def test_scripts_and_fractions_stay_in_their_line_and_only_the_next_differs_by_one(compile_latex):
    with Pages(compile_latex(SOURCE)) as pages:
        glyphs = pages.load(1).glyphs
    numbers = line_numbers(glyphs, rows_of(glyphs), np.array([glyph.text.islower() for glyph in glyphs]))
    assert {glyph.text: number for glyph, number in zip(glyphs, numbers, strict=True) if glyph.text.isupper()} == (
        dict.fromkeys("OAB", 0) | dict.fromkeys("CD", 1) | dict.fromkeys("TE", 3)
    )
