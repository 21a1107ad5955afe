"""Resolve font commands to one font for each symbol, the same for the same glyph."""

from dataclasses import dataclass
from functools import cache
from string import ascii_letters, digits

from unrender.errors import LatexError
from unrender.latex.symbols import (
    ALPHABETS,
    BOLD,
    BOLD_CALLIGRAPHIC,
    GREEK,
    GREEK_CAPITALS,
)
from unrender.latex.tree import Row, Symbol

_FOLLOWS_ALPHABET = frozenset([*ascii_letters, *digits, *GREEK_CAPITALS])
_HAS_BOLD = frozenset(
    [*GREEK, *"+-*=<>()[]|/,.:;!"]
    + r"""\nabla \partial \ell \cdot \times \prime \infty \top \perp \imath \jmath \{ \} \langle \rangle \pm
    \star \dagger \circ \bullet \otimes \oplus \to \in \sim \leq \geq \| \wedge \vee \varGamma""".split()
) - {r"\varkappa"}
_BOLD_OF = {"": BOLD, r"\mathrm": r"\mathbf", r"\mathcal": BOLD_CALLIGRAPHIC}
SWITCHES = {
    r"\rm": r"\mathrm",
    r"\bf": r"\mathbf",
    r"\it": r"\mathit",
    r"\sf": r"\mathsf",
    r"\tt": r"\mathtt",
    r"\cal": r"\mathcal",
    r"\mit": r"\mathnormal",
}


@dataclass(frozen=True, slots=True)
class Font:
    """The maths alphabet in force, and whether the bold maths version is."""

    alphabet: str = ""
    bold: bool = False

    @property
    def has_bold_accents(self) -> bool:
        return self.bold or self.alphabet == r"\mathbf"


@cache
def styled_symbol(name: str, font: Font) -> Symbol:
    """The symbol that TeX sets for `name` in `font`."""
    if name not in _FOLLOWS_ALPHABET:
        return Symbol(name, BOLD if font.bold and name in _HAS_BOLD else "")
    alphabet = font.alphabet
    if alphabet == r"\mathnormal":
        if name in digits:
            raise LatexError("unsupported: old-style digits")
        return styled_symbol(name.replace("\\", r"\var"), Font(bold=font.bold))
    if name not in ascii_letters and alphabet in ("", r"\mathrm"):
        return Symbol(name, r"\mathbf" if font.bold else "")
    if alphabet and name not in ALPHABETS[alphabet]:
        raise LatexError(f"{alphabet} has no such character")
    return Symbol(name, _BOLD_OF.get(alphabet, alphabet) if font.bold else alphabet)


def bold_accent_base(accent: str, body: Row) -> Symbol | None:
    """The symbol under an accent that can be bold with it: one that is bold, or that `\\mathbf` leaves alone."""
    if accent.startswith(r"\wide") or len(body) != 1 or not isinstance(base := body[0], Symbol):
        return None
    if base.font == BOLD:
        return base
    in_mathbf = base.font == r"\mathbf" or (not base.font and base.name in GREEK)
    return base if in_mathbf and accent != r"\vec" else None
