"""How a bar that blacks out text is written."""

from itertools import groupby

from unrender.document.geometry.boxes import Indices
from unrender.document.ink.pieces import Ink
from unrender.document.model.content import Maths
from unrender.errors import UnrenderError
from unrender.latex.tokens import Role, role

BAR = "█"
_IN_FORMULA = rf"\text{{{BAR}}}"
_SQUARES = (r"\blacksquare", r"\square", r"\Box", r"\bullet")  # what the network may take a bar's square for


def with_bars_written(maths: Maths, pieces: Indices, ink: Ink) -> Maths:
    """Raises `UnrenderError` if a formula's reading does not show where its bars are."""
    if not (bars := len(set(ink.bars).intersection(pieces.tolist()))):
        return maths
    if sum(token in _SQUARES for token in maths.tokens) != bars:
        raise UnrenderError("a part of it is blacked out")
    tokens: list[str] = []
    for is_gap, run in groupby(maths.tokens, lambda token: role(token) == Role.SPACE or token in _SQUARES):
        found = list(run)  # the spaces beside a square are the rest of its bar
        tokens += [_IN_FORMULA for token in found if is_gap and token in _SQUARES] or found
    return maths._replace(tokens=tuple(tokens), verified=None)
