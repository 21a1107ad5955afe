"""MathML, by math-core. Its output is meant for a browser; here it is made plain XML that Word reads too."""

import re
import unicodedata
from functools import cache, lru_cache
from html import unescape
from itertools import pairwise
from string import ascii_letters
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import math_core

from unrender.errors import LatexError
from unrender.formats.common import NOT
from unrender.latex import symbols
from unrender.latex.printer import to_latex
from unrender.latex.tokens import from_tokens, to_tokens
from unrender.latex.tree import Command, Row, Symbol

_NAMESPACE = "http://www.w3.org/1998/Math/MathML"
_MISSING = {
    "substack": r"\begin{subarray}{c}#1\end{subarray}",
    "pmb": r"\boldsymbol{#1}",
    "varinjlim": r"\mathop{\underrightarrow{\lim}}",
    "varprojlim": r"\mathop{\underleftarrow{\lim}}",
    "smallsetminus": r"\setminus",
    "centerdot": r"\cdot",
    "shortparallel": r"\parallel",
    "thicksim": r"\sim",
    "thickapprox": r"\approx",
    "varpropto": r"\propto",
    "smallfrown": r"\frown",
    "smallsmile": r"\smile",
}
_RESPELT = {
    r"\begin{smallmatrix}": r"\begin{subarray}{c}",
    r"\end{smallmatrix}": r"\end{subarray}",
    r"}\nolimits": "}{}",  # after a brace
    r"\surd": r"\text{√}",  # math-core makes it a bar
}
_STRIKABLE = frozenset([*symbols.RELATIONS, *ascii_letters]) - {NOT}  # before anything else, \not is just a slash
_VARIANTS = {"b": "bold", "i": "italic", "code": "monospace"}
_LOW_LINE = "\u0332"  # math-core draws both lines with it; Word would put both below
_INVISIBLE = re.compile("[\u2063\ufe00\ufe01]")  # an absent delimiter, and selectors of a glyph's variant


@cache
def _converter() -> math_core.LatexToMathML:
    return math_core.LatexToMathML(macros=_MISSING, allow_unreliable_rendering=True, fancy_error=False)


def _as_characters(latex: str) -> str:
    """Spell out the letters that math-core gets wrong: it takes a Fraktur I for ℍ, and has no bold script."""

    def bold_script(found: re.Match[str]) -> str:
        return "{" + "".join(unicodedata.lookup(f"MATHEMATICAL BOLD SCRIPT CAPITAL {c}") for c in found[1]) + "}"

    latex = re.sub(r"\\mathfrak\{\w+\}", lambda word: word[0].replace("I", "ℑ"), latex)
    return re.sub(r"\\boldsymbol\{\\mathcal\{([A-Z]+)\}\}", bold_script, latex)


def _converted(latex: str) -> Element:
    for spelling, known in _RESPELT.items():
        latex = latex.replace(spelling, known)
    latex = re.sub(r"(\\[a-zA-Z]+)\*", r"\1 *", latex)  # or `\phi*` is taken for one command
    try:
        markup = _converter().convert_with_local_state(_as_characters(latex), displaystyle=True)
    except math_core.LatexError as error:
        raise LatexError(str(error).partition(": ")[2]) from error
    markup = re.sub(r"&(?!lt|gt|amp|quot)\w+;", lambda entity: unescape(entity[0]), markup)
    return ElementTree.fromstring(_INVISIBLE.sub("", markup))


@lru_cache(maxsize=4096)
def character(name: str) -> str:
    """The Unicode text of a symbol of the normal form."""
    return "".join(_converted(rf"\text{{{name}}}" if name in (r"\AA", *"'`\"") else name).itertext()).strip("\u2061")


def struck_out(command: Command) -> str | None:
    """The one character for `\\not` and a relation, if Unicode has one."""
    if command.name != NOT or not isinstance(base := command.args[0][0], Symbol) or base.name not in _STRIKABLE:
        return None
    text = unicodedata.normalize("NFC", character(base.name) + "\u0338")
    return text if len(text) == 1 else None


def write(row: Row) -> str:
    tokens = ["/" if a == NOT and b not in _STRIKABLE else a for a, b in pairwise([*to_tokens(row), ""])]
    root = _converted(to_latex(from_tokens(tokens)))
    for element in list(root.iter()):
        _make_plain(element)
    if len(root) > 1:  # LibreOffice would put each child on a line of its own
        whole = Element("mrow")
        whole[:], root[:] = list(root), [whole]
    root.attrib = {"xmlns": _NAMESPACE, **root.attrib}
    return ElementTree.tostring(root, "unicode")


def _make_plain(element: Element) -> None:
    """Say in MathML's own attributes what math-core says in HTML and CSS."""
    if element.tag == "mtext" and len(element):
        if element[0].tag in _VARIANTS:
            element.set("mathvariant", _VARIANTS[element[0].tag])
        element.text, element[:] = "".join(element.itertext()), []
    elif element.tag == "mtd" and (side := re.search(r"text-align: (\w+)", element.get("style", ""))):
        element.set("columnalign", side[1])
    elif element.tag in ("mover", "munder") and element[1].text == _LOW_LINE:
        element[1].text = "\u00af" if element.tag == "mover" else "_"
    elif element.tag == "mrow" and len(element) == 2 and element[0].tag == "mspace" and not element[0].attrib:
        word = element[1]  # which the empty space keeps a browser from spacing as an operator
        element.tag, element.attrib, element.text, element[:] = word.tag, word.attrib, word.text, list(word)
    elif element.tag == "mrow" and len(element) > 1 and all(map(_is_fence, (element[0], element[-1]))):
        for fence, form in ((element[0], "prefix"), (element[-1], "postfix")):
            fence.attrib |= {"fence": "true", "stretchy": "true", "form": form}


def _is_fence(element: Element) -> bool:
    """math-core leaves it to the browser to know that a delimiter stretches, and says so only if it does not."""
    is_delimiter = not element.text or element.text in map(character, symbols.DELIMITERS)
    return element.tag == "mo" and is_delimiter and not {"stretchy", "minsize"} & set(element.attrib)
