"""What a text layer knows about which of its glyphs are maths.

Some are maths by their font or their character. Digits, brackets and upright letters are often set in the font of the
prose, and are maths if they are tied to such a glyph: set close against it, or the operand of its sign.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, takewhile

import numpy as np
from numpy.typing import NDArray

from unrender.document.text_layer.drawing_order import NEARLY_LEVEL, SAME_BASELINE, gap_between
from unrender.inputs.font_encodings import is_extension, is_symbol_font
from unrender.inputs.page import RULE, Glyph
from unrender.latex.symbols import FUNCTIONS
from unrender.util.text import is_full_width

_MATHS_FONT = re.compile(
    r"math|^(cmmi|ms[ab]m|eu[rfs][mb]|rsfs|bbold|bbm|dsrom|esint|stmary|MnSymbol|MTMI|RMTMI|KaTeX|MJX)|[tp]xb?(mi|sy)|-M-"
    r"|^Adv(P4C4E(46|51|74)|PSMP|MT_SY)",
    re.I,
)
_MARKS = frozenset("•†‡§¶□■♦◊∗⋆©{}") | {RULE}  # they also mark items, notes, addresses and the end of a proof
_NAMES = frozenset([*(name[1:] for name in FUNCTIONS), "mod"])
_PUNCTUATION, _OF_PROSE = frozenset(",.;:?"), frozenset('-–—‘’“”"')
_SUFFIXES = frozenset(["s", "th", "st", "nd", "rd", "es"])
_ENDINGS = _SUFFIXES | {"a", "e", "er", "o", "os", "r", "re"}  # that are raised, as in nº
_SHORT_WORDS = frozenset("a an as at be by do if in is it of on or so to we".split())  # of theorems and algorithms
_PRODUCTS = frozenset("·⋅×")
_OPENING, _CLOSING = frozenset("([{"), frozenset(")]}")
# Ems between two pens: inside a word, after a comma, after an operator's name, beside a relation, and in a `\quad`.
_CLOSE, _THIN, _AFTER_NAME, _THICK, _QUAD = 0.1, 0.185, 0.3, 0.5, 0.8
_FAR = 2.5
_BEFORE_MOD = 1.2  # ems of space, at most
_BACK, _BACK_TO_BAR = 4, 8  # ems that the pen may go back in a formula, and from a numerator's end to its bar
_OTHER_LINE = 0.6  # ems of clear height between two glyphs
_LOWEST_EXPONENT, _HIGHEST_EXPONENT = 0.2, 0.6  # ems above the baseline
_SMALLEST_WORD = 0.78  # against the page's median size
_LARGEST_SCRIPT, _SMALLEST_SUFFIX = 0.85, 0.9  # against the size of the glyph before it
_AS_SMALL = 1.05  # a glyph of a script against the script's first, at most
_CACHED_FONTS = 1024


def is_maths(glyph: Glyph) -> bool:
    """Whether a glyph is maths wherever it stands."""
    if glyph.text in _MARKS:
        return False
    return _is_maths_font(glyph.font) or "\u2200" <= glyph.text < "\u2300" or "\U0001d400" <= glyph.text < "\U0001d800"


@lru_cache(maxsize=_CACHED_FONTS)
def _is_maths_font(font: str) -> bool:
    return bool(_MATHS_FONT.search(font)) or is_extension(font) or is_symbol_font(font)


def find_stretches(glyphs: Sequence[Glyph]) -> list[range]:
    """Find the runs of glyphs that are surely maths, and surely of one formula and one line."""
    cuts = {index for index, pair in enumerate(pairwise(glyphs), 1) if not _are_tied(*pair)}
    for word in _runs(glyphs, _are_one_word):
        if 0 < word.start < word.stop < len(glyphs) and (text := _text(glyphs, word)) in _NAMES:
            start = word.start - (glyphs[word.start - 1].text == "(" and text == "mod" and word.start > 1)
            reach = (_BEFORE_MOD, _THICK) if text == "mod" else (_THIN, _AFTER_NAME)
            for cut, most in zip((start, word.stop), reach, strict=True):
                if 0 < gap_between(glyphs[cut - 1], glyphs[cut]) < most and glyphs[cut - 1].text not in _PUNCTUATION:
                    cuts.discard(cut)
    runs = (range(*ends) for ends in pairwise([0, *sorted(cuts), len(glyphs)]))
    return [_trimmed(glyphs, run) for run in runs if _holds_maths(glyphs[run.start : run.stop])]


def goes_on(glyphs: Sequence[Glyph], evidence: NDArray[np.float32], end: int) -> bool:
    """Whether one formula may run across the place before the glyph at `end`, other than from line to line."""
    while (
        0 < end < len(glyphs) and glyphs[end].text in _PUNCTUATION and gap_between(glyphs[end - 1], glyphs[end]) < _THIN
    ):
        end += 1
    if not 0 < end < len(glyphs):
        return False
    before, after = glyphs[end - 1], glyphs[end]
    gap, is_punctuated = gap_between(before, after), before.text in _PUNCTUATION
    are_maths = evidence[end] > 0 and evidence[end - 1 - (is_punctuated and end > 1)] > 0
    if gap < -0.5 or _height_between(before, after) > _OTHER_LINE:
        return bool(are_maths and _height_between(before, after) < _FAR and not _is_sign(before))
    if gap < _THIN and all(_may_be_operand(glyph.text) for glyph in (before, after)):
        return True
    if _QUAD < gap < _FAR:
        return bool(are_maths or before.text not in ".?:" or not after.text.isalpha())
    if evidence[end] == 0 and after.text.isalpha() and not is_punctuated and gap < _THICK:
        is_letter = end + 1 == len(glyphs) or not _are_one_word(after, glyphs[end + 1])
        is_variable = (after.italic or after.bold) and is_letter  # in the prose's font
        return before.text.isdigit() or is_variable  # a digit may have a unit
    return bool(are_maths and gap < _FAR and (evidence[end - 1] > 0 or gap < _THIN))


def _may_be_operand(text: str) -> bool:
    return text == "!" or (text.isalnum() and not _is_chinese(text))


def has_open_end(glyphs: Sequence[Glyph]) -> bool:
    """Whether a formula's glyphs begin with a product's sign, or have at an end a word that may be the sentence's."""
    words = list(_runs(glyphs, _are_one_word))
    ends = ((words[0], words[0].stop), (words[-1], words[-1].start)) if words[1:] else ()
    return glyphs[0].text in _PRODUCTS or any(
        _is_plain_word(glyphs, word) and gap_between(glyphs[cut - 1], glyphs[cut]) > _THIN for word, cut in ends
    )


def _is_plain_word(glyphs: Sequence[Glyph], word: range) -> bool:
    text, first = _text(glyphs, word), glyphs[word.start]
    return len(text) > 1 and text.islower() and text not in _NAMES and not (first.italic or is_maths(first))


def maths_evidence(glyphs: Sequence[Glyph], stretches: Sequence[range]) -> NDArray[np.float32]:
    """1 for each glyph of maths; -1 for code, a word that stands free, and its kind of commas; else 0."""
    evidence = -np.array([glyph.monospaced for glyph in glyphs], np.float32)
    smallest = _SMALLEST_WORD * np.median([glyph.size for glyph in glyphs])  # a word in a script is smaller
    has_maths_italics = any(glyph.text.isascii() and glyph.text.islower() and is_maths(glyph) for glyph in glyphs)
    for word in _runs(glyphs, _are_one_word):
        first, after = glyphs[word[0]], glyphs[min(word.stop, len(glyphs) - 1)]
        text = _text(glyphs, word)
        is_styled = (first.italic and has_maths_italics) or (first.bold and len(text) > 1)
        is_short_word = is_styled and text.lower() in _SHORT_WORDS and not is_maths(first)
        is_word = (
            is_short_word or (len(text) > 2 and text[1:].islower() and text not in _NAMES)
        ) and first.size > smallest
        is_applied = is_maths(after) and -1 < gap_between(glyphs[word[-1]], after) < _THIN  # as an operator's name is
        if is_word and first.spaced and (after.spaced or after.text in _PUNCTUATION) and not is_applied:
            evidence[word] = -1
        if _is_chinese(text) and first.size > smallest and (len(text) > 2 or text in "，。；：、"):
            evidence[word] = -1
    if any(glyph.text == "," and is_maths(glyph) for glyph in glyphs):
        evidence[[index for index, glyph in enumerate(glyphs) if glyph.text == ","]] = -1
    for stretch in stretches:
        evidence[stretch] = 1
    return evidence


def _holds_maths(glyphs: Sequence[Glyph]) -> bool:
    """Whether one of some tied glyphs is maths, or they are an equation or have a script in the prose's fonts."""
    if _has_script(glyphs):
        return True
    has_variable = any(glyph.italic and glyph.text.isalpha() for glyph in glyphs)
    relations = (glyph.text in "=<>" and not glyph.italic for glyph in glyphs)
    return any(map(is_maths, glyphs)) or (has_variable and any(relations))


def _has_script(glyphs: Sequence[Glyph]) -> bool:
    """Whether a glyph has a subscript, or an exponent that cannot be a note's mark or the ending of an ordinal."""
    for index, (base, after) in enumerate(pairwise(glyphs)):
        if 0.5 * base.size < after.size < _LARGEST_SCRIPT * base.size and (
            base.text.isalnum() or base.text in _CLOSING
        ):
            drop = (after.baseline - base.baseline) / base.size
            script = "".join(glyph.text for glyph in _as_small(glyphs[index + 1 :]))
            is_variable = base.text.isalpha() and not (index and glyphs[index - 1].text.isalpha())
            is_signed = script[0] in "+-–−" or script[-1] in "+-–−"
            is_exponent = is_signed or (is_variable and script.isalnum() and script.lower() not in _ENDINGS)
            if SAME_BASELINE < drop < 0.5 or (-_HIGHEST_EXPONENT < drop < -_LOWEST_EXPONENT and is_exponent):
                return True
    return False


def _as_small(glyphs: Sequence[Glyph]) -> Iterator[Glyph]:
    return takewhile(lambda glyph: glyph.size < _AS_SMALL * glyphs[0].size, glyphs)


def _is_chinese(text: str) -> bool:
    return min(text) >= "\u3000" and all(map(is_full_width, text))


def _runs(glyphs: Sequence[Glyph], go_together: Callable[[Glyph, Glyph], bool]) -> Iterator[range]:
    cuts = [index for index, pair in enumerate(pairwise(glyphs), 1) if not go_together(*pair)]
    return (range(*ends) for ends in pairwise([0, *cuts, len(glyphs)]))


def _text(glyphs: Sequence[Glyph], run: range) -> str:
    return "".join(glyphs[index].text for index in run)


def _height_between(first: Glyph, second: Glyph) -> float:
    return (max(first.box[1], second.box[1]) - min(first.box[3], second.box[3])) / max(first.size, second.size, 1)


def _are_one_word(first: Glyph, second: Glyph) -> bool:
    is_level = abs(first.baseline - second.baseline) < NEARLY_LEVEL * first.size
    return is_level and first.font == second.font and not second.spaced and (first.text + second.text).isalpha()


def _are_tied(first: Glyph, second: Glyph) -> bool:
    gap = gap_between(first, second)
    back = -_BACK_TO_BAR if RULE in (first.text, second.text) else -_BACK
    if (
        _height_between(first, second) > _OTHER_LINE
        or gap < back
        or first.text in _OF_PROSE
        or second.text in _OF_PROSE
    ):
        return False
    changes_writing = _is_chinese(first.text) != _is_chinese(second.text)
    if changes_writing and abs(first.baseline - second.baseline) < SAME_BASELINE * first.size:
        return False
    if first.text in _PUNCTUATION and not (is_maths(first) or _is_sign(first)):
        return gap < (_THIN if first.text in ",;" else _CLOSE)
    if _is_sign(first) or _is_sign(second):
        return gap < _THICK
    return gap < (_THIN if is_maths(first) or is_maths(second) or (first.italic and first.text.isupper()) else _CLOSE)


def _is_sign(glyph: Glyph) -> bool:
    """Whether a glyph is a relation or an operation."""
    if glyph.text == ":":
        return glyph.spaced
    return len(glyph.text) == 1 and unicodedata.category(glyph.text) == "Sm" and glyph.text not in "|‖∣∥∞∅∂∇∀∃⊥⊤∗⋆"


def _trimmed(glyphs: Sequence[Glyph], run: range) -> range:
    """Cut from a run's ends what may be the sentence's: punctuation, brackets, and a word, as in "$n$th"."""
    while True:
        kept = glyphs[run.start : run.stop]
        depths = np.cumsum([(glyph.text in _OPENING) - (glyph.text in _CLOSING) for glyph in kept])
        words = list(_runs(kept, _are_one_word))
        first, last = words[0], words[-1]
        if len(words) == 1:
            return run
        is_unopened = kept[-1].text in _CLOSING and (depths[-1] < 0 or depths[:-1].min() > 0)
        is_suffix = (
            _text(kept, last) in _SUFFIXES
            and kept[-1].size > _SMALLEST_SUFFIX * kept[last.start - 1].size
            and not kept[-1].italic
        )
        if not is_maths(kept[-1]) and (
            kept[-1].text in _PUNCTUATION or is_unopened or is_suffix or _is_loose(kept, last, last.start)
        ):
            run = run[: last.start]
        elif not is_maths(kept[0]) and (
            (kept[0].text in _OPENING and depths.min() > 0) or _is_loose(kept, first, first.stop)
        ):
            run = run[first.stop :]
        else:
            return run


def _is_loose(glyphs: Sequence[Glyph], word: range, cut: int) -> bool:
    """Whether a word is tied at `cut` only by a sign that prose may speak of, as in "the product ⊗ is"."""
    text, (before, after) = _text(glyphs, word), glyphs[cut - 1 : cut + 1]
    is_word = text.isalpha() and text not in _NAMES and (len(text) > 1 or text == "a") and text[1:] == text[1:].lower()
    return is_word and gap_between(before, after) > _THIN and "=" not in (before.text, after.text)
