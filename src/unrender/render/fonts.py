"""The fonts in which training and development pictures are set, and what sets each."""

from typing import NamedTuple


class TexFont(NamedTuple):
    preamble: str = ""
    points: int = 12  # Computer Modern has a design for each size, and scripts are of another share of each
    lacks: str = ""  # a regular expression for what it draws as a black box, without complaint


_FEWER_BOLD_FAMILIES = r"\def\bmmax{2}\def\hmmax{0}"  # TeX has room for only 16 families
_NO_BOLD_FAMILIES = r"\def\bmmax{0}\def\hmmax{0}"
# Many papers take Euler's script for \mathcal, and double strokes for \mathbb.
_OTHER_ALPHABETS = r"\usepackage{eucal,dsfont}\let\mathbb\mathds" + _FEWER_BOLD_FAMILIES
_STYLED_GREEK = r"\\(math)?(bf|it|rm|sf|tt)\b[^}]*\\(Gamma|Delta|Theta|Lambda|Xi|Pi|Sigma|Upsilon|Phi|Psi|Omega)"
_SANS = r"\renewcommand\familydefault\sfdefault"
TEX = {
    "cm": TexFont(),
    "cm-10": TexFont(points=10),
    "cm-11": TexFont(points=11),
    "times": TexFont(r"\usepackage{txfonts}"),
    "palatino": TexFont(r"\usepackage{pxfonts}"),
    "times-ptmx": TexFont(r"\usepackage{mathptmx}", lacks=_STYLED_GREEK),
    "palatino-pazo": TexFont(r"\usepackage{mathpazo}", lacks=_STYLED_GREEK),
}
MORE_TEX = {  # these need the packages in MORE_FONTS
    "cm-heavy": TexFont(r"\usepackage{mlmodern}", 10),
    "cm-alphabets": TexFont(_OTHER_ALPHABETS, 11),
    "cm-mnsymbol": TexFont(r"\usepackage{MnSymbol}" + _NO_BOLD_FAMILIES, 10),  # the symbols that go with Minion
    "times-alphabets": TexFont(r"\usepackage{mathptmx}" + _OTHER_ALPHABETS, 10, _STYLED_GREEK),
    "times-newtx": TexFont(r"\usepackage{newtxtext,newtxmath}" + _FEWER_BOLD_FAMILIES, 10),
    "stix": TexFont(r"\usepackage[notextcomp]{stix2}" + _NO_BOLD_FAMILIES, 10),
    "libertine": TexFont(r"\usepackage{libertine}\usepackage[libertine]{newtxmath}" + _FEWER_BOLD_FAMILIES, 10),
    "charter": TexFont(r"\usepackage{XCharter}\usepackage[xcharter]{newtxmath}" + _FEWER_BOLD_FAMILIES, 11),
    "charter-mathdesign": TexFont(r"\usepackage[charter]{mathdesign}" + _NO_BOLD_FAMILIES, 10),
    # As on slides. With lmodern, sfmath would take its accents from the wrong places of the font.
    "sans": TexFont(_SANS + r"\usepackage{sfmath}", 11),
    "sans-helvetica": TexFont(_SANS + r"\usepackage[scaled=.92]{helvet}\usepackage{sfmath}", 11, _STYLED_GREEK),
    "sans-bright": TexFont(r"\usepackage{cmbright}", 11),
    "euler": TexFont(r"\usepackage{eulervm}"),  # unlike all others, and kept to measure fine-tuning
    "utopia": TexFont(r"\usepackage{fourier}", 11),
    "kepler": TexFont(r"\usepackage{kpfonts}" + _FEWER_BOLD_FAMILIES, 11),
}
MORE_FONTS = "texlive-fonts-extra texlive-latex-extra texlive-plain-generic tex-gyre fonts-texgyre-math lmodern"
TEX |= MORE_TEX

# Set by Chromium: KaTeX in its own fonts, or MathML in an OpenType font, which is laid out as Word does it.
BROWSER = {
    "katex": "",
    "mathml-modern": "latinmodern-math.otf",
    "mathml-stix": "STIXTwoMath-Regular.otf",
    "mathml-termes": "texgyretermes-math.otf",
    "mathml-pagella": "texgyrepagella-math.otf",
    "mathml-schola": "texgyreschola-math.otf",
    "mathml-bonum": "texgyrebonum-math.otf",
    "mathml-libertinus": "LibertinusMath-Regular.otf",
    "mathml-charter": "XCharter-Math.otf",  # of the free fonts, the nearest to Word's Cambria
    "mathml-dejavu": "texgyredejavu-math.otf",
    "mathml-fira": "FiraMath-Regular.otf",
}
# Typed as text on a slide or a web page: upright letters from a font of the system, and the rest as in mathml-fira.
TYPED = {"typed-arial": "Liberation Sans", "typed-calibri": "Carlito", "typed-verdana": "DejaVu Sans"}
TYPED_PACKAGES = "fonts-liberation2 fonts-crosextra-carlito fonts-dejavu-core"
BROWSER |= dict.fromkeys(TYPED, BROWSER["mathml-fira"])
# Set by LibreOffice Math, after these words.
OFFICE = {"office": "", "office-sans": "font sans"}
OFFICE_PACKAGES = "libreoffice-writer libreoffice-math fonts-liberation2"
# Set by matplotlib, as in the labels of a figure.
MATHTEXT = {"mathtext-sans": "dejavusans", "mathtext-stix": "stix", "mathtext-cm": "cm"}

# Composed glyph by glyph, each formula in another house style: as metal type, Word or MathType, or a typewriter set it.
COMPOSED = tuple(
    f"composed-{kind}" for kind in "metal office sans typewriter held-out held-out-sans held-out-typewriter".split()
)
COMPOSED_PACKAGES = (
    f"{MORE_FONTS} {TYPED_PACKAGES} fonts-crosextra-caladea fonts-freefont-otf fonts-urw-base35 fonts-dejavu-extra"
    " fonts-noto-cjk fonts-arphic-gbsn00lp fonts-arphic-gkai00mp fonts-wqy-zenhei fonts-wqy-microhei fonts-lxgw-wenkai"
)

HANDWRITING = "handwriting"  # set in the handwritten symbols of the data set
WORKSHEET = "worksheet"  # composed print, with one part in those symbols

FONTS = (*TEX, *BROWSER, *OFFICE, *MATHTEXT, *COMPOSED, HANDWRITING, WORKSHEET)
FOR_DEVELOPMENT = ("utopia", "kepler")  # no recipe of ours trains on them, or on those composed as held-out
