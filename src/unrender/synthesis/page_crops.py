"""Set a formula between two lines of text, as on a page, and cut it out as a hurried person would.

Lengths are in ems, the size of the type.
"""

import random

from unrender.preprocess.ops import Pixels

_WORDS = r"""the of and is by that we for where with it follows from equation given thus obtain applying property
    Then Hence, Suppose Proof. Lemma (see [12]), quantity frequency $x$ $f(y)$ $g_j$ $\rho$ $n\geq1$ $A^{-1}$""".split()
_SIDE = 8  # from the formula to each margin
_LINE = 1.2
_BORDER = 12  # points, around everything that TeX sets for us


def on_page(formula: str, rng: random.Random, number: str = "") -> str:
    """Wrap a formula's LaTeX in two lines of text. `number`, such as `(2.4)`, goes to the right margin."""

    def line(words: int) -> str:
        return rf"\hbox to\hsize{{\strut {' '.join(rng.choices(_WORDS, k=words))}\hss}}"

    gap = rf"\kern{rng.uniform(0.25, 0.9):.2f}em"
    middle = rf"{gap}\hbox to\hsize{{\kern{_SIDE}em\box2\hfil {number}}}{gap}"
    lines = line(rng.choice((6, 12, 40, 40))) + middle + line(40)
    width = rf"\hsize\dimexpr\wd2+{2 * _SIDE}em\relax"
    return rf"\setbox2\hbox{{$\displaystyle {formula}$}}\vbox{{{width}\offinterlineskip{lines}}}"


def cut_out(page: Pixels, dpi: float, points: int, rng: random.Random, numbered: bool = False) -> Pixels:
    """Crop the formula from such a page, perhaps with slivers of the text. Its type has so many `points`, at `dpi`."""
    border, em = _BORDER * dpi / 72.27, points * dpi / 72.27
    top, bottom = (round(border + rng.uniform(least, _LINE) * em) for least in (0.5, 0.55))
    left, right = (round(border + (_SIDE - rng.uniform(0.8, 2.5)) * em) for _ in range(2))
    return page[top:-bottom, left : -round(border / 2) if numbered else -right]
