"""Draw formulas as matplotlib does in a figure. It knows only a part of LaTeX."""

import contextlib
import logging
from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.mathtext import MathTextParser

from unrender.preprocess.ops import Pixels
from unrender.render import fonts

_LONGEST = 160  # characters; its parser is slow, and a figure's labels are short
logging.getLogger("matplotlib.mathtext").setLevel(logging.ERROR)


def draw(formulas: Sequence[str], font: str, ems: Sequence[float]) -> Iterator[tuple[int, Pixels]]:
    """Draw each formula that can be drawn, and yield it with its index. `ems` are their font sizes, in pixels."""
    parser, style = MathTextParser("agg"), FontProperties(size=12, math_fontfamily=fonts.MATHTEXT[font])
    for index, (formula, em) in enumerate(zip(formulas, ems, strict=True)):
        if len(formula) <= _LONGEST:
            with contextlib.suppress(ValueError, RecursionError):
                # Its \frac is small, as in a line of text, yet that is what its users write.
                source = formula.replace(r"\frac", r"\dfrac") if index % 2 else formula
                yield (
                    index,
                    np.pad(255 - np.asarray(parser.parse(f"${source}$", 6 * em, style).image), 4, constant_values=255),
                )
