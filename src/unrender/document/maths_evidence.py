"""What a text layer knows about which of its glyphs are maths.

Some are maths by their font or their character. Digits, brackets and upright letters are often set in the font of the
prose, and are maths if they are tied to such a glyph: set close against it, or the operand of its sign.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from unrender.inputs.font_encodings import is_extension, is_symbol_font
from unrender.inputs.page import RULE, Glyph
from unrender.latex.symbols import FUNCTIONS

_MATHS_FONT = re.compile(
    r"math|^(cmmi|ms[ab]m|eu[rfs][mb]|rsfs|bbold|bbm|dsrom|esint|stmary|MnSymbol|MTMI|RMTMI)|[tp]xb?(mi|sy)|-M-", re.I
)
_MARKS = frozenset("•†‡§¶□■♦◊∗⋆©") | {RULE}  # they also mark items, notes and the end of a proof
_NAMES = frozenset([*(name[1:] for name in FUNCTIONS), "mod"])
_PUNCTUATION, _OF_PROSE = frozenset(",.;:?"), frozenset('-–—‘’“”"')
_OPENING, _CLOSING = frozenset("([{"), frozenset(")]}")
_CLOSE, _THIN, _THICK = 0.1, 0.19, 0.5  # ems between two pens: inside a word, after `\sin`, and beside a relation


def is_maths(glyph: Glyph) -> bool:
    """Whether a glyph is maths wherever it stands."""
    if glyph.text in _MARKS:
        return False
    if _MATHS_FONT.search(glyph.font) or is_extension(glyph.font) or is_symbol_font(glyph.font):
        return True
    return "\u2200" <= glyph.text < "\u2300" or "\U0001d400" <= glyph.text < "\U0001d800"


def find_stretches(glyphs: Sequence[Glyph]) -> list[range]:
    """Find the runs of glyphs that are surely maths, and surely of one formula and one line."""
    runs = (run for run in _runs(glyphs, _are_tied) if any(is_maths(glyphs[index]) for index in run))
    return [_trimmed(glyphs, run) for run in runs]


def maths_evidence(glyphs: Sequence[Glyph], stretches: Sequence[range]) -> NDArray[np.float32]:
    """1 for each glyph of maths; -1 for the letters of a word that stands free, and for its kind of commas; else 0."""
    evidence = np.zeros(len(glyphs), np.float32)
    smallest = 0.78 * np.median([glyph.size for glyph in glyphs])  # a word in a script is smaller
    for word in _runs(glyphs, _are_one_word):
        first, after = glyphs[word[0]], glyphs[min(word.stop, len(glyphs) - 1)]
        text = "".join(glyphs[index].text for index in word)
        is_word = len(text) > 2 and text[1:].islower() and text not in _NAMES and first.size > smallest
        is_applied = is_maths(after) and -1 < _gap(glyphs[word[-1]], after) < _THIN  # as an operator's name is
        if is_word and first.spaced and (after.spaced or after.text in _PUNCTUATION) and not is_applied:
            evidence[word] = -1
    if any(glyph.text == "," and is_maths(glyph) for glyph in glyphs):
        evidence[[index for index, glyph in enumerate(glyphs) if glyph.text == ","]] = -1
    for stretch in stretches:
        evidence[stretch] = 1
    return evidence


def _runs(glyphs: Sequence[Glyph], go_together: Callable[[Glyph, Glyph], bool]) -> Iterator[range]:
    cuts = [index for index, pair in enumerate(pairwise(glyphs), 1) if not go_together(*pair)]
    return (range(*ends) for ends in pairwise([0, *cuts, len(glyphs)]))


def _gap(first: Glyph, second: Glyph) -> float:
    return (second.x - first.x - first.advance) / max(first.size, second.size, 1)


def _are_one_word(first: Glyph, second: Glyph) -> bool:
    is_level = abs(first.baseline - second.baseline) < 0.1 * first.size
    return is_level and first.font == second.font and not second.spaced and (first.text + second.text).isalpha()


def _are_tied(first: Glyph, second: Glyph) -> bool:
    em, gap = max(first.size, second.size), _gap(first, second)
    is_apart = max(first.box[1], second.box[1]) - min(first.box[3], second.box[3]) > 0.6 * em
    if is_apart or gap < -4 or first.text in _OF_PROSE or second.text in _OF_PROSE:
        return False
    if first.text in _PUNCTUATION:
        return gap < (_THIN if is_maths(first) or first.text == ";" else _CLOSE)
    return gap < (_THICK if _is_sign(first) or _is_sign(second) else _CLOSE)


def _is_sign(glyph: Glyph) -> bool:
    """Whether a glyph is a relation or an operation."""
    return len(glyph.text) == 1 and unicodedata.category(glyph.text) == "Sm" and glyph.text not in "|‖∣∥∞∅∂∇∀∃⊥⊤∗⋆"


def _trimmed(glyphs: Sequence[Glyph], run: range) -> range:
    """Cut from a run's ends what may be the sentence's: punctuation, brackets, and a word, as in "$n$th"."""
    while not (is_maths(glyphs[run[0]]) and is_maths(glyphs[run[-1]])):
        texts = [glyphs[index].text for index in run]
        depths = np.cumsum([(text in _OPENING) - (text in _CLOSING) for text in texts])
        size = max(glyphs[index].size for index in run)
        first, last = glyphs[run[0]], glyphs[run[-1]]
        is_word = last.text.isalpha() and last.size > 0.9 * size and not last.bold
        is_unopened = last.text in _CLOSING and (depths[-1] < 0 or depths[:-1].min() > 0)
        if not is_maths(last) and (last.text in _PUNCTUATION or is_unopened or is_word):
            run = run[:-1]
        elif not is_maths(first) and ((first.text in _OPENING and depths.min() > 0) or _leads_in(glyphs, run)):
            run = run[1:]
        else:
            break
    return run


def _leads_in(glyphs: Sequence[Glyph], run: range) -> bool:
    """Whether a run begins with a word that only a sign ties to it, as in "for ±x" or "has length ≤ 2"."""
    word = next(_runs(glyphs[run.start : run.stop], _are_one_word))
    after = run.start + len(word)
    return glyphs[run[0]].text.isalpha() and after < run.stop and _gap(glyphs[after - 1], glyphs[after]) > _CLOSE
