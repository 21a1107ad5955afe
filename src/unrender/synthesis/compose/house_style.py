"""A house style: the typefaces and the habits of one imagined compositor. Lengths are in ems."""

import random
from dataclasses import dataclass, replace

from unrender.synthesis.compose import typefaces
from unrender.synthesis.compose.recut import Cut, random_cut
from unrender.synthesis.compose.typefaces import Family

# Forms that some houses give a symbol, each with its share of new and of old print.
_OTHER_FORMS = (
    (r"\prime", "'", 0.15, 0.03),
    (r"\sim", "∾", 0.0, 0.2),
    (r"\nabla", "𝛻", 0.2, 0.3),
    (r"\partial", "𝜕", 0.4, 0.4),
    ("-", "-", 0.05, 0.02),
    (r"\Delta", "∆", 0.2, 0.0),
)


@dataclass(frozen=True)
class HouseStyle:
    family: Family
    maths: str  # the font of symbols
    greek: str  # from the `family`, or from `maths`: `italic`, `upright`, or `slanted` as MathType slants it
    upright: str  # the variables that are not italic: `none`, `capitals` or `all`
    is_bold: bool  # throughout, so that bold means nothing
    italic_digits: bool
    italic_greek_capitals: bool
    old_style_digits: bool
    curled_x: bool  # an italic x is two c's, back to back, as in Scotch faces
    upright_bold: bool  # bold Greek is upright, as in Word
    borrows: bool  # Σ and Π for a sum and a product, < and > for angle brackets, and I before P for a double-struck P
    other_forms: dict[str, str]  # the characters that stand for some symbols, in the place of the usual ones
    upright_negation: bool  # the stroke through = is not slanted
    cuts: tuple[Cut, Cut]  # of Latin letters and digits, and of all others
    x_height: float  # against the font's own
    is_coloured: bool  # some letters are in paler ink
    widening: float  # of every letter
    sign_widening: float  # of = and −, which metal type casts on a whole em
    sign_size: float
    tracking: float  # between any two atoms
    thin: float  # TeX's three spaces are 0.17, 0.22 and 0.28
    medium: float
    thick: float
    bracket_space: float  # before an opening bracket
    script_spacing: float  # the share of those spaces that scripts keep
    script_size: float
    rise: float  # of a superscript
    drop: float  # of a subscript
    stagger: float  # the share of a subscript's width by which a superscript is moved along
    rule: float  # a bar's thickness
    clearance: float  # between a bar and what is over or under it
    overhang: float  # of a fraction's bar
    operator_size: float  # of a sum in display style, against the font's own
    integral_size: float
    integral_shear: float
    limit_gap: float
    limit_overhang: float  # how far wide limits may reach under an operator's neighbours
    mark_gap: float  # under an accent or a line
    bevels: bool  # a symbol before a slash is raised, and one after it lowered
    small_numbers: bool  # a fraction of digits in text style is smaller still
    roundness: float  # how far a bracket is scaled before it is given a straight middle
    radical_slant: float
    radical_hook: float  # the most height of its short stroke
    radical_gap: float  # between a radical and a bar that is a piece of its own
    bare_radicals: bool  # the root of one symbol, or of a bracket, has no bar
    harpoon: bool  # a vector's arrow has half a head
    row_gap: float
    column_gap: float
    jitter: float  # of each glyph's place and size
    is_worn: bool
    unevenness: float  # of the inking, from letter to letter
    fading: float = 0.0  # the share of a stem's ink under which a stroke is lost, as hairlines are in a pale scan
    flaking: float = 0.0  # the share of each bar that has not printed
    wide_plus: bool = False  # + is as wide as =
    roman_one: bool = False  # the old-style 1 is a small I
    l_for_one: bool = False  # the typewriter has no key for 1
    overstrikes: bool = False  # it builds ≠, ≤ and ± of two keys, and its braces are hardly more than parentheses
    misfit: float = 0.0  # how far off its place and size a sign is that it lacks, and that was put in afterwards
    piece_fractions: bool = False  # 1/2 in a script is one sort, as ½ is
    script_weight: int = 0  # pixels of a mask by which scripts are thickened, since small sorts are cut sturdier
    blots: float = 0.0  # the share of equals signs between whose bars the ink has run
    text_asterisk: bool = False  # a raised asterisk is the large one of prose
    hangs_premises: bool = False  # a proof tree's bar spans only the last lines of the trees above it


def house_style(font: str, rng: random.Random) -> HouseStyle:
    """Imagine a compositor of one of the kinds in `render.fonts.COMPOSED`."""
    kind = font.removeprefix("composed-")
    is_typed = kind.endswith("typewriter")
    is_old = is_typed or kind == "metal" or (kind == "held-out" and rng.random() < 0.5)
    families, maths = _typefaces(kind, rng)
    is_sans = families in (typefaces.SANS, typefaces.HELD_OUT_SANS)

    def between(new: tuple[float, float], old: tuple[float, float] | None = None) -> float:
        return rng.uniform(*(old if is_old and old else new))

    def chance(new: float, old: float) -> bool:
        return rng.random() < (old if is_old else new)

    looseness = rng.choice((0.15, 0.5, 0.8, 1.0, 1.0, 1.3, 2.0) if is_old else (0.25, 0.7, 0.8, 1.0, 1.0, 1.2, 1.8))
    looseness *= 1.7 if is_typed else 1.0
    is_upright = chance(0.5, 0.0) if is_sans else is_typed and rng.random() < 0.9
    is_recut = chance(0.5, 0.7)
    style = HouseStyle(
        family=rng.choice(families),
        maths=rng.choice(maths),
        greek=rng.choices(("family", "italic", "upright", "slanted"), (3, 4, 1.5, 2))[0],
        upright="all" if is_upright or chance(0.03, 0.02) else "capitals" if chance(0.02, 0.12) else "none",
        is_bold=(is_bold := chance(0.12, 0.04)),
        italic_digits=chance(0.4 if is_bold else 0.05, 0.02) and not is_typed,
        italic_greek_capitals=chance(0.12, 0.3),
        old_style_digits=chance(0.03, 0.08) and not is_typed and families != typefaces.HAND_CUT,
        curled_x=kind == "metal" and families != typefaces.TIMES and rng.random() < 0.4,
        upright_bold=chance(0.4, 0.3),
        borrows=is_typed or chance(0.06, 0.2),
        other_forms={name: form for name, form, *shares in _OTHER_FORMS if chance(*shares)}
        | ({r"\prime": "'"} if is_typed else {}),
        upright_negation=chance(0.02, 0.35),
        cuts=(random_cut(rng, (-1, 0, 0, 1)), random_cut(rng, (-1, 0, 1, 2))) if is_recut else (Cut(), Cut()),
        x_height=between((0.94, 1.08), (0.9, 1.1)),
        is_coloured=chance(0.12, 0.0),
        widening=between((0.93, 1.07), (0.9, 1.12)),
        sign_widening=1.0 if is_typed else between((0.85, 1.15), (0.9, 1.55)),
        sign_size=between((0.85, 1.1), (0.8, 1.2)),
        tracking=between((-0.02, 0.04), (-0.015, 0.05)) + 0.1 * chance(0.02, 0.1) * rng.random(),
        thin=between((0.03, 0.22), (0.05, 0.35)),
        medium=0.22 * looseness * rng.uniform(0.6, 1.2),
        thick=0.28 * looseness * rng.uniform(0.7, 1.3) + 0.6 * chance(0.04, 0.15 if is_typed else 0.02),
        bracket_space=rng.uniform(0.05, 0.25) * chance(0.15, 0.3),
        script_spacing=rng.uniform(0.3, 1.0) * chance(0.25, 0.4),
        script_size=1.0 if is_typed and rng.random() < 0.7 else between((0.56, 0.78)),
        rise=between((0.34, 0.52), (0.3, 0.5)) + 0.06 * is_typed,
        drop=between((0.13, 0.28), (0.08, 0.28)) + 0.2 * is_typed,
        stagger=rng.uniform(0.5, 1.0) * chance(0.06, 0.15),
        rule=between((0.028, 0.06), (0.025, 0.07)),
        clearance=between((0.08, 0.28), (0.06, 0.3)),
        overhang=between((0.0, 0.12), (0.0, 0.22)),
        operator_size=between((1.1, 1.8), (0.8, 1.7)),
        integral_size=between((1.3, 2.2), (1.2, 2.3)),
        integral_shear=rng.uniform(0.2, 0.45) if chance(0.0, 0.25) else rng.choice((0.0, 0.0, -0.12, 0.1)),
        limit_gap=between((0.05, 0.22), (0.04, 0.28)),
        limit_overhang=0.35 * chance(0.3, 0.1),
        mark_gap=between((0.06, 0.16)) + 0.12 * chance(0.15, 0.1),
        bevels=chance(0.12, 0.04),
        small_numbers=chance(0.1, 0.5),
        roundness=rng.choice((0.45, 0.8, 1.2, 1.8, 2.6, 4.0)),
        radical_slant=between((0.12, 0.45), (0.08, 0.6)),
        radical_hook=2.0 if chance(0.02, 0.3) else 0.6,
        radical_gap=rng.uniform(0.0, 0.12) * chance(0.0, 0.5),
        bare_radicals=chance(0.0, 0.25),
        harpoon=chance(0.25, 0.05),
        row_gap=rng.uniform(-0.12, 0.1) if chance(0.12, 0.06) else between((0.15, 0.75), (0.15, 0.9)),
        column_gap=between((0.5, 1.3)) + 0.8 * chance(0.06, 0.06),
        jitter=between((0.0, 0.008), (0.004, 0.022)),
        is_worn=is_old or rng.random() < 0.08,
        unevenness=rng.uniform(0.2, 0.7) if kind == "metal" and rng.random() < 0.45 else 0.0,
        l_for_one=is_typed and rng.random() < 0.4,
        overstrikes=is_typed and rng.random() < 0.6,
        misfit=rng.uniform(0.03, 0.1) * is_typed,
        piece_fractions=chance(0.3, 0.55),
        script_weight=rng.randint(1, 4) * chance(0.05, 0.35),
        blots=rng.uniform(0.3, 0.8) * chance(0.0, 0.2),
        text_asterisk=chance(0.3, 0.7),
        hangs_premises=chance(0.7, 0.7),
    )
    return _older(style, rng) if kind == "metal" else style


def _older(style: HouseStyle, rng: random.Random) -> HouseStyle:
    """Give some houses the habits of the journals of 1900, or of the books of 1750, and the state of their scans."""
    if (era := rng.random()) < 0.2:
        style = replace(style, tracking=rng.uniform(0.06, 0.2), drop=rng.uniform(0.22, 0.42))
    elif era < 0.32:
        style = replace(
            style,
            upright="capitals" if style.upright == "none" and rng.random() < 0.6 else style.upright,
            old_style_digits=style.family not in typefaces.HAND_CUT,
            roman_one=rng.random() < 0.7,
            sign_widening=rng.uniform(1.4, 2.2),
            wide_plus=rng.random() < 0.8,
            script_size=rng.uniform(0.54, 0.68),
        )
    fading, flaking = (rng.uniform(0.2, 0.7) * (rng.random() < 0.16) for _ in range(2))
    return replace(style, fading=fading, flaking=flaking)


def _typefaces(kind: str, rng: random.Random) -> tuple[list[Family], tuple[str, ...]]:
    """Choose the families for letters and the fonts for symbols."""
    times, other = (typefaces.TIMES, typefaces.TIMES_MATHS), typefaces.MATHS
    modern, old_style = (typefaces.MODERN, other), (typefaces.OLD_STYLE, other)
    if kind == "metal":
        return rng.choices((times, modern, old_style, (typefaces.HAND_CUT, other)), (4, 5.5, 2, 1))[0]
    screen, sans = (typefaces.SCREEN_SERIF, other), (typefaces.SANS, (*typefaces.SANS_MATHS, *times[1]))
    if kind.endswith("sans"):
        return sans if kind == "sans" else (typefaces.HELD_OUT_SANS, sans[1])
    if kind == "office":
        return rng.choices((times, screen, sans, modern, old_style), (9, 5, 3, 1, 2))[0]
    held_out = typefaces.HELD_OUT_TYPEWRITER if kind.endswith("typewriter") else typefaces.HELD_OUT
    return typefaces.TYPEWRITER if kind == "typewriter" else held_out, other
