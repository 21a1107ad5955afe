"""The typefaces that composed formulas are set in, and their glyphs. Lengths are in ems."""

import os
import shutil
import subprocess
from functools import cache
from pathlib import Path
from typing import NamedTuple

from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

from unrender.errors import UnrenderError
from unrender.render.fonts import COMPOSED_PACKAGES

FOLDER_VARIABLE = "UNRENDER_FONTS"  # of the environment: a folder with the font files, in the place of the system's
_MASTER = 96  # pixels to the em
CAP_HEIGHT = 0.68  # to which every face is scaled, so that letters from one fit symbols from another


class Family(NamedTuple):
    """The names of its font files."""

    roman: str
    italic: str
    bold: str
    bold_italic: str


def _families(table: str) -> list[Family]:
    """Each line has a pattern, and what `*` stands for in each style, if that is not the usual."""
    families = []
    for pattern, *styles in map(str.split, table.strip().splitlines()):
        styles = styles or ["Regular", "Italic", "Bold", "BoldItalic"]
        families.append(Family(*(pattern.replace("*", style.strip(".")) for style in styles)))
    return families


TIMES = _families("""
    LiberationSerif-*.ttf
    NimbusRoman-*.otf
    XITS-*.otf
    FreeSerif*.otf . Italic Bold BoldItalic
    Tempora-*.otf
    STEP-*.otf
""")
MODERN = _families("""
    OldStandard-*.otf
    OldStandard-*.otf
    C059-*.otf Roman Italic Bold BdIta
    LibreBodoni-*.otf
    GFSBodoni*.otf . It Bold BoldIt
    cmun*.otf rm ti bx bi
    NewCM10-*.otf Book BookItalic Bold BoldItalic
""")
OLD_STYLE = _families("""
    BaskervilleF-*.otf
    Baskervaldx-*.otf Reg Ita Bol BolIta
    EBGaramond-*.otf
    GaramondLibre-*.otf
    Cochineal-*.otf Roman Italic Bold BoldItalic
    P052-*.otf Roman Italic Bold BoldItalic
    URWBookman-*.otf Light LightItalic Demi DemiItalic
    IbarraRealNova-*.otf
    LibertinusSerif-*.otf
    CrimsonPro-*.ttf
""")
HAND_CUT = _families("""
    *.otf IMFeENrm28P IMFeENit28P LibreCaslonText-Bold LibreCsln-BoldItalic
    PlayfairDisplay-*.otf
""")  # they have old-style digits of their own
SCREEN_SERIF = _families("""
    Caladea-*.ttf
    Caladea-*.ttf
    XCharter-*.otf Roman Italic Bold BoldItalic
    STIXTwoText-*.otf
    IBMPlexSerif-*.otf
    Merriweather-*.otf
    DejaVuSerifCondensed*.ttf . -Italic -Bold -BoldItalic
""")
SANS = _families("""
    LiberationSans-*.ttf
    Carlito-*.ttf
    SourceSansPro-*.otf Regular RegularIt Bold BoldIt
    LiberationSans-*.ttf
    FiraSans-*.otf
    Roboto-*.otf
    DejaVuSans*.ttf . -Oblique -Bold -BoldOblique
""")
TYPEWRITER = _families("""
    NimbusMonoPS-*.otf
    Courier10PitchBT-*.otf Roman Italic Bold BoldItalic
    UMTypewriter-*.otf
    cmun*.otf tt it tb tx
    LiberationMono-*.ttf
""")
HELD_OUT = _families("""
    fbb-*.otf
    Spectral-*.ttf
    clara*.otf r i b bi
    SourceSerifPro-*.otf Regular RegularIt Bold BoldIt
""")
HELD_OUT_SANS = _families("""
    LibreFranklin-*.otf
    Rosario-*.otf
""")
HELD_OUT_TYPEWRITER = _families("""
    GoMono-*.ttf Regular Regular-Italic Bold Bold-Italic
    IBMPlexMono-*.otf
""")
_SONG, _HEI = "NotoSerifCJK-Regular.ttc", "NotoSansCJK-Regular.ttc"
CHINESE = (*("gbsn00lp.ttf", _SONG) * 3, _HEI, _HEI, "wqy-zenhei.ttc", "gkai00mp.ttf")
BOLD_CHINESE = ("NotoSerifCJK-Bold.ttc", "NotoSansCJK-Bold.ttc")
HELD_OUT_CHINESE = ("LXGWWenKai-Regular.ttf", "wqy-microhei.ttc")
TIMES_MATHS = ("XITSMath-Regular.otf", "texgyretermes-math.otf", "STIXTwoMath-Regular.otf")
SANS_MATHS = ("FiraMath-Regular.otf", "texgyredejavu-math.otf")
MATHS = (
    *TIMES_MATHS,
    "NewCMMath-Book.otf",
    "texgyreschola-math.otf",
    "texgyrepagella-math.otf",
    "texgyrebonum-math.otf",
    "LibertinusMath-Regular.otf",
    "XCharter-Math.otf",
    "Garamond-Math.otf",
    "Concrete-Math.otf",
)
# These have every symbol, and a calligraphic and a script alphabet.
COMPLETE, CALLIGRAPHIC, SCRIPT = "XITSMath-Regular.otf", "NewCMMath-Book.otf", "XITSMath-Regular.otf"


class Glyph(NamedTuple):
    mask: Image.Image  # cut to its ink
    left: float
    top: float  # y runs down from the baseline
    width: float
    height: float
    advance: float


@cache
def glyph_of(file: str, character: str) -> Glyph | None:
    """Draw a character of a font file; None if it has none."""
    font, codes, em = _opened(file)
    if ord(character) not in codes:
        return None
    canvas = Image.new("L", (4 * _MASTER, 4 * _MASTER))
    ImageDraw.Draw(canvas).text((_MASTER, 2 * _MASTER), character, 255, font, "ls")
    if not (box := canvas.getbbox()):
        return None
    left, top, right, bottom = box
    sizes = left - _MASTER, top - 2 * _MASTER, right - left, bottom - top, font.getlength(character)
    return Glyph(canvas.crop(box), *(size / em for size in sizes))


@cache
def _opened(file: str) -> tuple[ImageFont.FreeTypeFont, frozenset[int], float]:
    """Open a font, and return it with its characters and its em in pixels."""
    path = path_of(file)
    font = ImageFont.truetype(path, _MASTER, layout_engine=ImageFont.Layout.BASIC)
    with TTFont(path, fontNumber=0, lazy=True) as tables:
        codes = frozenset(tables.getBestCmap())
    return font, codes, -font.getbbox("H", anchor="ls")[1] / CAP_HEIGHT


def all_files() -> tuple[set[str], set[str], set[str]]:
    """Name the font files of text, of maths and of Chinese."""
    families = *TIMES, *MODERN, *OLD_STYLE, *HAND_CUT, *SCREEN_SERIF, *SANS, *TYPEWRITER
    families += *HELD_OUT, *HELD_OUT_SANS, *HELD_OUT_TYPEWRITER
    chinese = {*CHINESE, *BOLD_CHINESE, *HELD_OUT_CHINESE}
    return {file for family in families for file in family}, {*MATHS, *SANS_MATHS}, chinese


def path_of(file: str) -> Path:
    if path := _installed(os.environ.get(FOLDER_VARIABLE)).get(file):
        return path
    raise UnrenderError(f"{file} is not installed; on Debian or Ubuntu: apt-get install {COMPOSED_PACKAGES}")


@cache
def _installed(folder: str | None) -> dict[str, Path]:
    """Find the font files in a folder, or else TeX's and the system's, which are preferred."""
    if folder:
        return {path.name: path for path in Path(folder).iterdir()}
    commands = ["kpsewhich", *set().union(*all_files())], ["fc-list", "--format", "%{file}\n"]
    runs = (
        subprocess.run(own, capture_output=True, text=True, check=False) for own in commands if shutil.which(own[0])
    )
    return {Path(line).name: Path(line) for run in runs for line in run.stdout.splitlines()}
