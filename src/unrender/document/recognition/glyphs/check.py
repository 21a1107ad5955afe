"""Check the network's reading of a formula against the PDF's own glyphs, and mend it by them. It needs no TeX.

A formula is verified when two witnesses agree on its symbols and its structure: the network, which sees only pixels,
and `read_signs`, which sees only the glyphs' names, sizes and places. A row of symbols and scripts is hard to
misplace, so the network is not asked about one whose glyphs it has all confirmed in other formulas.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from unrender.decoding.hypothesis import Answer
from unrender.document.recognition.glyphs.misnamed import contradicted_font
from unrender.document.recognition.glyphs.reading import read_signs
from unrender.document.recognition.glyphs.signs import Sign, signs_of
from unrender.errors import UnrenderError
from unrender.inputs.page import RULE, UNKNOWN, Glyph
from unrender.latex import symbols
from unrender.latex.families import family_of
from unrender.latex.skeleton import is_mark, key_of, skeleton
from unrender.latex.tokens import ROW, Role, from_tokens, has_glyph, role, to_tokens
from unrender.pipeline.equation_number import split_number

_AGREED, _UNCONFIRMED, _REFUTED = 0.99, 0.9, 0.4  # confidences
_NO_SYMBOLS = (RULE, UNKNOWN, r"\sqrt", *symbols.BRACES)
_RARE = ("{}", r"\overset{", r"\underset{", r"\underline{", ROW)  # in formulas, but not in misread glyphs
_PLAIN = (Role.SYMBOL, Role.SPACE, Role.SUP, Role.SUB, Role.CLOSE)

Confirmed = set[tuple[str, str]]  # the font and the text of glyphs that look as the PDF names them


class Checked(NamedTuple):
    answer: Answer
    verified: bool | None  # None if the glyphs neither confirm nor refute it
    misnamed: str | None = None  # a font whose names are wrong, so that nothing can be settled by them


def check(
    candidates: Iterable[Answer], glyphs: Sequence[Glyph], is_whole: bool = True, confirmed: Confirmed | None = None
) -> Checked:
    """Settle on a formula, given the network's answers, which are taken best first and only as needed.

    `is_whole` says that the glyphs account for all its ink. The network's error is raised only if they fail too.
    The glyphs of a verified formula are added to `confirmed`.
    """
    signs = signs_of(glyphs)
    row = read_signs(signs) if is_whole else None
    by_glyphs = split_number(_answer(to_tokens(row), _UNCONFIRMED)) if row else None
    names, confirmed = {(glyph.font, glyph.text) for glyph in glyphs}, set() if confirmed is None else confirmed
    if by_glyphs and names <= confirmed and _is_plain(by_glyphs.tokens):
        return _agreed(by_glyphs.tokens, by_glyphs)
    wanted = by_glyphs.tokens if by_glyphs else [sign.latex + "{" * (sign.latex in symbols.ACCENTS) for sign in signs]
    tried: list[tuple[int, Answer]] = []
    try:
        for candidate in candidates:
            answer = candidate._replace(tokens=_mended(candidate.tokens, wanted))
            if font := contradicted_font(candidate, answer.tokens, glyphs):
                return Checked(candidate, None, font)
            if by_glyphs and skeleton(from_tokens(answer.tokens)) == skeleton(from_tokens(by_glyphs.tokens)):
                # The network misses the spaces in italic text.
                has_text = any(token.startswith(r"\mathit") for token in by_glyphs.tokens)
                confirmed |= names
                return _agreed(by_glyphs.tokens if has_text else answer.tokens, by_glyphs)
            tried.append((_faults(answer, signs, is_whole), answer))
            if not (by_glyphs or tried[-1][0]):
                break
    except UnrenderError:
        if not by_glyphs:
            raise
        return Checked(by_glyphs, None)
    faults, answer = min(tried, key=lambda pair: pair[0])
    if by_glyphs and (faults or sum(map(by_glyphs.tokens.count, _RARE)) <= sum(map(answer.tokens.count, _RARE))):
        return Checked(by_glyphs, None)
    if faults:
        return Checked(answer._replace(calibrated=min(answer.confidence, _REFUTED / faults), trust=1.0), False)
    return Checked(answer, None)


def _is_plain(tokens: Sequence[str]) -> bool:
    return all(role(token) in _PLAIN and token not in _RARE for token in tokens)


def _agreed(tokens: list[str], by_glyphs: Answer) -> Checked:
    return Checked(_answer(tokens, _AGREED)._replace(number=by_glyphs.number), None if by_glyphs.number else True)


def _answer(tokens: list[str], confidence: float) -> Answer:
    return Answer(tokens, [0.0] * (len(tokens) + 1), calibrated=confidence)


def _mended(tokens: Sequence[str], wanted: Sequence[str]) -> list[str]:
    """Replace each symbol or accent that stands where another is `wanted`. The structure stays as it is."""
    places = [index for index, token in enumerate(tokens) if _is_drawn(token)]
    wanted = [token for token in wanted if _is_drawn(token) and token != RULE]
    written, drawn = [key_of(tokens[index]) for index in places], list(map(key_of, wanted))
    # Symbols that are only drawn in another order are right as they are.
    surplus, lacking = Counter(written) - Counter(drawn), Counter(drawn) - Counter(written)
    mended = list(tokens)
    for change, start, end, first, last in SequenceMatcher(None, written, drawn, False).get_opcodes():
        if change == "replace" and end - start == last - first:
            for index, token in zip(places[start:end], wanted[first:last], strict=True):
                fits = role(token) == role(tokens[index]) in (Role.SYMBOL, Role.COMMAND) and token not in _NO_SYMBOLS
                if fits and key_of(tokens[index]) in surplus and key_of(token) in lacking:
                    mended[index] = token
    return mended


def _is_drawn(token: str) -> bool:
    return has_glyph(token) or family_of(token) == "accent"


def _faults(answer: Answer, signs: Sequence[Sign], is_whole: bool) -> int:
    """Count the symbols that the answer lacks or adds, wherever they lie. An unknown sign may be any."""
    written = Counter(part for part in skeleton(from_tokens(answer.tokens)) if not is_mark(part))
    named = [sign.latex for sign in signs if sign.latex not in (*_NO_SYMBOLS, *symbols.ACCENTS)]
    drawn = Counter(skeleton(from_tokens(named)))
    lacking = (drawn - written).total() - (len(answer.number.text) + 2 if answer.number else 0)
    added = (written - drawn).total() - sum(sign.latex == UNKNOWN for sign in signs) if is_whole else 0
    return max(lacking, added, 0)
