"""A formula of a data set."""

from typing import NamedTuple

from unrender.data import photograph
from unrender.inputs import inkml
from unrender.latex.tokens import Role, is_spacing, role


class Formula(NamedTuple):
    corpus: str
    source: str  # as its author wrote it
    tokens: str  # its normal form, separated by blanks
    picture: str = ""  # a path, if it has a picture or strokes of its own; stored relative to the data set

    @property
    def is_handwritten(self) -> bool:
        return self.picture.lower().endswith(inkml.SUFFIX)

    @property
    def is_photographed(self) -> bool:
        return self.picture.endswith(photograph.SUFFIX)

    @property
    def inked(self) -> tuple[str, ...]:
        """The tokens, without spaces and alignment."""
        return tuple(token for token in self.tokens.split() if not is_spacing(token))


def dedup_key(tokens: str) -> str:
    """Reduce tokens to a key that is equal for formulas that differ only in spaces or final punctuation."""
    inked = [token for token in tokens.split() if role(token) != Role.SPACE]
    return " ".join(inked[:-1] if len(inked) > 1 and inked[-1] in ".,;" else inked)
