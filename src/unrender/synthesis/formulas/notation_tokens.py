"""The tokens that `notation` uses and that papers seldom do, each with a common one as which it begins."""

import unicodedata

from unrender.latex.languages import ACCENTED, FOREIGN

_SYMBOLS = r"""
    \leq: lneq lneqq lvertneqq eqslantless lesseqgtr lesseqqgtr lnsim lnapprox nleqq nless lll
    \geq: gneq gneqq gvertneqq eqslantgtr gtreqless gtreqqless gnsim gnapprox ngeqq ngeq ngtr ngeqslant ggg gtrdot
    \preceq: curlyeqprec nprec npreceq precnsim precneqq precnapprox precapprox
    \succeq: curlyeqsucc nsucc nsucceq succnsim succneqq succnapprox succapprox
    \subseteq: subseteqq nsubseteqq
    \supseteq: supseteqq nsupseteqq supsetneqq varsupsetneq varsupsetneqq Supset sqsupseteq
    \doteq: risingdotseq fallingdotseq eqcirc bumpeq Bumpeq eqsim
    \leftarrow: leftleftarrows leftarrowtail looparrowleft nleftarrow curvearrowleft dashleftarrow leftharpoonup
    \leftrightarrow: leftrightsquigarrow nleftrightarrow leftrightharpoons leftharpoondown rightharpoondown
    \Rightarrow: Rrightarrow nRightarrow
    \Leftrightarrow: Lleftarrow nLeftarrow nLeftrightarrow Longleftarrow
    \uparrow: upuparrows Lsh Rsh updownarrow
    \downarrow: downdownarrows downharpoonright downharpoonleft swarrow
    \vdash: Vvdash nVdash nVDash
    \triangleleft: blacktriangleleft ntriangleleft ntrianglelefteq
    \triangleright: blacktriangleright ntriangleright ntrianglerighteq trianglerighteq
    \mid: shortmid
    \nmid: nshortmid nshortparallel nparallel between pitchfork
    \vee: veebar curlyvee
    \wedge: doublebarwedge leftthreetimes rightthreetimes
    \cup: Cup smallsmile
    \cap: Cap
    \oplus: circleddash circledS circledR dotplus divideontimes maltese
    \exists: Finv Game backepsilon gimel daleth
    \prime: backprime
    \Xi: varXi
    \Upsilon: varUpsilon yen
    /: diagup
    S: S $
    \oint: oiint oiiint
    \ddot{: ddddot{
    \overline{: cancel{ bcancel{ xcancel{
    \xrightarrow{: xlongequal{ xrightleftharpoons{
    \xrightarrow[: xlongequal[ xrightleftharpoons[
"""
_DIAGRAMS = r"""\begin{CD} \begin{matrix}, @>>> \longrightarrow, @<<< \longleftarrow, @= =, @VVV \downarrow,
    @AAA \uparrow, @| \|, @. &, @? \searrow"""
_CYRILLIC = dict(
    zip(
        "бвгджзийклмнптфцчшщъыьэюяБГДЁЖЗИЙЛПУФЦЧШЩЪЫЬЭЮЯ",
        "bBrAxsuukAMHnTpuqwwbbbeoRBFAEXSNNAHYOUYWWbbbCOR",
        strict=True,
    )
)
_LATIN = {letter: unicodedata.normalize("NFD", letter)[0] for letter in ACCENTED} | dict(
    zip("æøßœłØ", "aoBolO", strict=True)
)

LOOK_ALIKES = {
    FOREIGN: r"\mathrm{M}",
    **dict(map(str.split, _DIAGRAMS.split(","))),
    **{rf"\text{{{letter}}}": rf"\mathrm{{{known}}}" for letter, known in (_LATIN | _CYRILLIC).items()},
    **{
        "\\" + name: known.removesuffix(":")
        for known, *names in map(str.split, _SYMBOLS.strip().splitlines())
        for name in names
    },
}
