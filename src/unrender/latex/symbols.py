"""The symbols, commands and environments of the normal form."""

from collections.abc import Iterable
from string import ascii_letters, ascii_uppercase, digits

from unrender.latex.tree import Kind, Style


def _commands(names: str) -> list[str]:
    return ["\\" + name for name in names.split()]


GREEK = _commands(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda mu nu xi"
    " pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega"
)
GREEK_CAPITALS = _commands("Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega")
INTEGRALS = _commands("int oint iint iiint oiint oiiint")
LARGE_OPERATORS = INTEGRALS + _commands(
    "sum prod coprod bigcup bigcap bigoplus bigotimes bigodot bigwedge bigvee bigsqcup biguplus"
)
_LIMIT_FUNCTIONS = _commands("lim limsup liminf max min sup inf det gcd Pr varprojlim varinjlim")
FUNCTIONS = _LIMIT_FUNCTIONS + _commands(
    "sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan exp log ln lg arg deg dim hom ker"
)
BRACES = _commands("underbrace overbrace")
# Operators whose scripts go above and below in display style.
TAKES_LIMITS = frozenset(LARGE_OPERATORS + _LIMIT_FUNCTIONS) - frozenset(INTEGRALS)

OPENING = ["(", "[", *_commands("{ langle lfloor lceil")]
CLOSING = [")", "]", *_commands("} rangle rfloor rceil")]
DELIMITERS = [*OPENING, *CLOSING, "|", "/", *_commands("| backslash uparrow downarrow Uparrow Downarrow")]
BIG_SIZES = _commands("big Big bigg Bigg")

RELATIONS = [*"=<>:"] + _commands(
    "leq geq neq in notin ni to leftarrow leftrightarrow Rightarrow Leftarrow Leftrightarrow longrightarrow"
    " longleftarrow longleftrightarrow Longrightarrow Longleftarrow Longleftrightarrow mapsto longmapsto"
    " hookrightarrow hookleftarrow uparrow downarrow updownarrow Uparrow Downarrow Updownarrow nearrow"
    " searrow swarrow nwarrow sim simeq approx equiv cong propto subset supset subseteq supseteq subsetneq"
    " supsetneq sqsubset sqsupset sqsubseteq sqsupseteq perp parallel mid nmid ll gg lll ggg prec succ"
    " preceq succeq leqslant geqslant leqq geqq lesssim gtrsim lessapprox gtrapprox lessgtr gtrless"
    " triangleq doteq asymp vdash dashv models vDash Vdash nvdash nvDash smile frown bowtie not precsim"
    " succsim preccurlyeq succcurlyeq rightharpoonup rightharpoondown leftharpoonup leftharpoondown"
    " rightleftharpoons leftrightharpoons rightleftarrows leftrightarrows rightrightarrows"
    " twoheadrightarrow twoheadleftarrow rightarrowtail rightsquigarrow dashrightarrow curvearrowright"
    " circlearrowright circlearrowleft looparrowright upharpoonright upharpoonleft because therefore"
    " vartriangleleft vartriangleright trianglelefteq trianglerighteq vartriangle shortparallel nsubseteq"
    " nsupseteq nleq ngeq nless ngtr nleqslant ngeqslant nsim ncong nparallel nrightarrow nRightarrow"
    " thicksim thickapprox approxeq backsim backsimeq multimap Subset Supset varpropto doteqdot circeq"
    " subsetneqq supsetneqq varsubsetneq varsubsetneqq smallfrown smallsmile Vvdash leftleftarrows upuparrows"
    " downdownarrows downharpoonright downharpoonleft leftarrowtail Lsh Rsh leftrightsquigarrow looparrowleft"
    " eqslantless eqslantgtr curlyeqprec curlyeqsucc risingdotseq fallingdotseq between blacktriangleright"
    " blacktriangleleft eqcirc lesseqgtr gtreqless lesseqqgtr gtreqqless Rrightarrow Lleftarrow subseteqq supseteqq"
    " bumpeq Bumpeq pitchfork nprec nsucc lneqq gneqq lneq gneq npreceq nsucceq precnsim succnsim lnsim gnsim nleqq"
    " ngeqq precneqq succneqq precnapprox succnapprox lnapprox gnapprox nsubseteqq nsupseteqq nVdash nVDash"
    " ntrianglerighteq ntrianglelefteq ntriangleleft ntriangleright nleftarrow nLeftarrow nLeftrightarrow"
    " nleftrightarrow eqsim succapprox precapprox curvearrowleft backepsilon dashleftarrow lvertneqq gvertneqq"
    " varsupsetneq varsupsetneqq shortmid nshortmid nshortparallel"
)
BINARIES = [*"+-*"] + _commands(
    "cdot times pm mp div otimes oplus odot ominus oslash circ bullet star dagger ddagger cap cup sqcap"
    " sqcup uplus wedge vee setminus smallsetminus amalg diamond wr bigcirc bigtriangledown triangleleft"
    " triangleright boxtimes boxplus boxminus boxdot rtimes ltimes intercal circledast circledcirc"
    " centerdot curlywedge curlyvee barwedge lessdot gtrdot bmod veebar doublebarwedge Cup Cap leftthreetimes"
    " rightthreetimes dotplus circleddash divideontimes"
)
_ORDINARY = [*ascii_letters, *digits, *GREEK, *GREEK_CAPITALS, *"./|@", "{}"] + _commands(
    "varGamma varDelta varTheta varLambda varXi varPi varSigma varUpsilon varPhi varPsi varOmega digamma"
    " infty partial nabla ell hbar hslash imath jmath wp Re Im aleph beth eth mho Bbbk prime forall exists"
    " nexists neg emptyset varnothing top bot angle measuredangle sphericalangle triangle triangledown"
    " square blacksquare lozenge blacklozenge blacktriangle blacktriangledown bigstar sharp flat natural"
    " clubsuit diamondsuit heartsuit spadesuit checkmark complement surd diagdown diagup backslash | % # &"
    " _ $ S P pounds vdots colon hline backprime circledS circledR Finv Game gimel daleth yen maltese"
)


def sized(size: str, delimiter: str) -> str:
    """The one spelling of a delimiter in a fixed size: `\\bigl(`, `\\bigr)` or `\\big|`."""
    return size + ("l" if delimiter in OPENING else "r" if delimiter in CLOSING else "") + delimiter


KINDS: dict[str, Kind] = {
    name: kind
    for kind, names in {
        Kind.ORD: _ORDINARY,
        Kind.OP: LARGE_OPERATORS + FUNCTIONS,
        Kind.BIN: BINARIES,
        Kind.REL: RELATIONS,
        Kind.OPEN: OPENING + _commands("ulcorner llcorner"),
        Kind.CLOSE: [*CLOSING, "!", "?", *_commands("urcorner lrcorner")],
        Kind.PUNCT: [",", ";"],
        Kind.INNER: _commands("ldots cdots ddots"),
    }.items()
    for name in names
}
SIZED: dict[str, Kind] = {
    sized(size, name): KINDS[name] if name in OPENING + CLOSING else Kind.ORD
    for size in BIG_SIZES
    for name in DELIMITERS
}
MIDDLES = [r"\middle" + name for name in ("|", r"\|", "/")]
SPACES = {r"\,": 3.0, r"\;": 5.0, r"\!": -3.0}  # in mu
QUADS = {r"\quad": 1, r"\qquad": 2}


def width_of(tokens: Iterable[str]) -> float:
    """Add up the spaces among some tokens, in mu."""
    return sum(SPACES.get(token, 0) + 18 * QUADS.get(token, 0) for token in tokens)


# The characters that each font command changes. `\boldsymbol` changes almost every symbol.
_TEXT_FACE = frozenset([*ascii_letters, *digits, *GREEK_CAPITALS])
ALPHABETS: dict[str, frozenset[str]] = {
    r"\mathrm": frozenset(ascii_letters),
    r"\mathbf": _TEXT_FACE,
    r"\mathit": _TEXT_FACE,
    r"\mathsf": _TEXT_FACE,
    r"\mathtt": _TEXT_FACE,
    r"\mathfrak": frozenset(ascii_letters + digits),
    r"\mathcal": frozenset(ascii_uppercase),
    r"\mathbb": frozenset(ascii_uppercase),
    r"\mathscr": frozenset(ascii_uppercase),
}
BOLD = r"\boldsymbol"
BOLD_CALLIGRAPHIC = r"\boldsymbol{\mathcal"

ACCENTS = _commands("hat tilde bar vec dot ddot check breve acute grave mathring widehat widetilde")
_WRAPPERS = _commands(
    "dddot ddddot overline underline overrightarrow overleftarrow overleftrightarrow underrightarrow sqrt boxed pmb"
    " pmod"
)
CANCELS = _commands("cancel bcancel xcancel")
ARROWS = _commands("xrightarrow xleftarrow xlongequal xrightleftharpoons")
# A generalised fraction in the style around it, in display style and in text style.
FRACTIONS = {
    r"\frac": (r"\dfrac", r"\tfrac"),
    r"\binom": (r"\dbinom", r"\tbinom"),
}
FIXED_FRACTIONS = {
    fixed: (name, style)
    for name, pair in FRACTIONS.items()
    for fixed, style in zip(pair, (Style.DISPLAY, Style.TEXT), strict=True)
}
ATOP = r"\genfrac{}{}{0pt}{}"
STACKS = _commands("overset underset")
BRACED = ""  # plain braces, kept where they lift or lower a script: `{x'}^{2}`
ARITY: dict[str, int] = {
    BRACED: 1,
    **dict.fromkeys(ACCENTS + _WRAPPERS + CANCELS + BRACES + ARROWS, 1),
    **dict.fromkeys([*FRACTIONS, *FIXED_FRACTIONS, r"\cfrac", ATOP, *STACKS], 2),
    **dict.fromkeys([name + "[" for name in (r"\sqrt", *ARROWS)], 2),
}

FENCED_MATRICES = {
    "pmatrix": ("(", ")"),
    "bmatrix": ("[", "]"),
    "Bmatrix": (r"\{", r"\}"),
    "vmatrix": ("|", "|"),
    "Vmatrix": (r"\|", r"\|"),
}
DIAGRAM = "CD"
LEVEL_ARROWS, UPRIGHT_ARROWS, NO_ARROW = ("@>>>", "@<<<", "@="), ("@VVV", "@AAA", "@|"), "@."
ARROW_OF_SIGN = {arrow[1]: arrow for arrow in (*LEVEL_ARROWS, *UPRIGHT_ARROWS, NO_ARROW)}
OTHER_ARROW = "@?"  # no LaTeX: the network's word for an arrow that CD lacks
DIAGRAM_ARROWS = frozenset([*ARROW_OF_SIGN.values(), OTHER_ARROW])
MATRIX_COLUMNS = 10  # amsmath sets no more, so a wider matrix is printed as an array
# For each table, the style of its cells and the most columns that it takes.
TABLES: dict[str, tuple[Style, int]] = {
    "aligned": (Style.DISPLAY, 40),
    "gathered": (Style.DISPLAY, 1),
    "array": (Style.TEXT, 40),
    "cases": (Style.TEXT, 2),
    "matrix": (Style.TEXT, 40),
    **dict.fromkeys(FENCED_MATRICES, (Style.TEXT, 40)),
    "smallmatrix": (Style.SCRIPT, 40),
    "substack": (Style.SCRIPT, 1),
    DIAGRAM: (Style.TEXT, 1),
}


def _signs(table: str) -> dict[str, str]:
    return {"\\" + name: sign for name, sign in (pair.split(":") for pair in table.split())}


# For conversions to other formats, which also take commands that have no normal form.
ALL_BRACES = BRACES + _commands("underbracket overbracket")
ALL_ARROWS = _signs(
    """xrightarrow:→ xleftarrow:← xRightarrow:⇒ xLeftarrow:⇐ xleftrightarrow:↔ xLeftrightarrow:⇔ xhookleftarrow:↩
    xhookrightarrow:↪ xmapsto:↦ xlongequal:= xrightharpoondown:⇁ xrightharpoonup:⇀ xleftharpoondown:↽ xleftharpoonup:↼
    xrightleftharpoons:⇌ xleftrightharpoons:⇋ xtwoheadrightarrow:↠ xtwoheadleftarrow:↞ xtofrom:⇄ xrightleftarrows:⇄
    xrightequilibrium:⇌ xleftequilibrium:⇋"""
)
# What is set over or under an argument. These stretch with it, but for `FIXED_MARKS`.
FIXED_MARKS = _signs(
    "hat:ˆ tilde:˜ bar:¯ vec:→ dot:˙ ddot:¨ dddot:… ddddot:···· check:ˇ breve:˘ acute:´ grave:` mathring:˚"
)
MARKS_BELOW = _signs(
    """underline:_ underbrace:⏟ underbracket:⎵ undergroup:⏝ underlinesegment:⎵ underrightarrow:→ underleftarrow:←
    underleftrightarrow:↔ utilde:~"""
)
MARKS = (
    FIXED_MARKS
    | MARKS_BELOW
    | _signs(
        """widehat:ˆ widetilde:~ widecheck:ˇ overline:¯ overbrace:⏞ overbracket:⎴ overgroup:⏜ overlinesegment:⎴
    overrightarrow:→ overleftarrow:← overleftrightarrow:↔ Overrightarrow:⇒ overleftharpoon:↼ overrightharpoon:⇀"""
    )
)
# What is drawn around or through an argument, by its name in MathML.
ENCLOSURES = _signs(
    """boxed:box not:updiagonalstrike cancel:updiagonalstrike bcancel:downdiagonalstrike sout:horizontalstrike
    angl:actuarial phase:phasorangle textcircled:circle"""
) | {r"\xcancel": "updiagonalstrike downdiagonalstrike"}
