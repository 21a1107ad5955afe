"""How a bar that blacks out text is written."""

from unrender.document.geometry.boxes import Indices
from unrender.document.ink.pieces import Ink
from unrender.document.model.content import Maths
from unrender.errors import UnrenderError

BAR = "█"
_IN_FORMULA = rf"\text{{{BAR}}}"
_SQUARES = (r"\blacksquare", r"\square", r"\Box", r"\bullet")  # what the network may take a bar's square for


def with_bars_written(maths: Maths, pieces: Indices, ink: Ink) -> Maths:
    """Raises `UnrenderError` if a formula's reading does not show where its bars are."""
    if not (bars := len(set(ink.bars).intersection(pieces.tolist()))):
        return maths
    if sum(token in _SQUARES for token in maths.tokens) != bars:
        raise UnrenderError("a part of it is blacked out")
    return maths._replace(
        tokens=tuple(_IN_FORMULA if token in _SQUARES else token for token in maths.tokens), verified=None
    )
