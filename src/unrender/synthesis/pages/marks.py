"""How a typeset page carries its labels: in the colour of each glyph and rule, and in small marker lines.

Red is the kind or the marker, green the traits, and blue the shade of grey in which the thing is to be seen.
"""

import enum

from unrender.document.ink.pieces import Kind


class Trait(enum.IntFlag):
    NONE = 0
    BOLD = 1
    ITALIC = 2
    TABLE = 4
    LOOSE = 8  # it may be prose or inline maths, as `p < 0.05` in a text's own font may
    VAGUE = 16  # it may be prose, a heading or furniture, which the layout network will tell
    UNLINED = 32  # its line is not known


class Marker(enum.IntEnum):
    """Each but BACKDROP is a line on the baseline, as long as the type is large."""

    FORMULA = 20  # one begins
    ROW = 21  # of a display
    END = 22  # of an inline formula, which may be on the next line
    BACKDROP = 23  # a shaded area behind ink


def colour(what: Kind | Marker, traits: Trait = Trait.NONE, shade: int = 0) -> str:
    """Write the PDF operators that set the colour."""
    rgb = " ".join(f"{level / 255:.4f}" for level in (what, traits, shade))
    return f"{rgb} rg {rgb} RG"


def pen(what: Kind | Marker, traits: Trait = Trait.NONE, shade: int = 0) -> str:
    """Write the TeX that labels all that follows."""
    return rf"\pdfliteral page{{{colour(what, traits, shade)}}}"


def marker(which: Marker) -> str:
    return rf"\pdfliteral{{q {colour(which)} 0 0 m \TypeSize\space 0 l S Q}}"
