"""Check the network's reading of a formula against the PDF's own glyphs, and mend it by them. It needs no TeX.

A formula is verified when two witnesses agree on its symbols and its structure: the network's first answer, unmended,
which comes from the pixels alone, and `read_signs`, which sees only the glyphs' names, sizes and places. A row of
symbols and scripts is hard to misplace, so the network is not asked about one whose glyphs it has all read before.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import chain
from typing import NamedTuple

from unrender.decoding.hypothesis import Answer
from unrender.document.recognition.glyphs.doubts import is_ambiguous
from unrender.document.recognition.glyphs.misnamed import contradicted_font
from unrender.document.recognition.glyphs.reading import read_signs
from unrender.document.recognition.glyphs.signs import Sign, signs_of
from unrender.document.recognition.glyphs.trust import Trust
from unrender.errors import UnrenderError
from unrender.inputs.page import RULE, UNKNOWN, Glyph
from unrender.latex import symbols
from unrender.latex.families import family_of
from unrender.latex.skeleton import is_mark, key_of, skeleton
from unrender.latex.tokens import ROW, Role, from_tokens, has_glyph, role, to_tokens
from unrender.pipeline.equation_number import split_number

_AGREED, _MENDED, _UNCONFIRMED, _REFUTED = 0.99, 0.95, 0.9, 0.4  # confidences
_NO_SYMBOLS = (RULE, UNKNOWN, r"\sqrt", *symbols.BRACES)
_RARE = ("{}", r"\overset{", r"\underset{", r"\underline{", ROW)  # in formulas, but not in misread glyphs
_PLAIN = (Role.SYMBOL, Role.SPACE, Role.SUP, Role.SUB, Role.CLOSE)


class Checked(NamedTuple):
    answer: Answer
    verified: bool | None  # None if the glyphs neither confirm nor refute it
    misnamed: str | None = None  # a font whose names are wrong, so that nothing can be settled by them


def check(
    candidates: Iterable[Answer], glyphs: Sequence[Glyph], is_whole: bool = True, trust: Trust | None = None
) -> Checked:
    """Settle on a formula, given the network's answers, which are taken best first and only as needed.

    `is_whole` says that the glyphs account for all its ink. The network's error is raised only if they fail too.
    `trust` learns from the first answer which glyphs bear their true names.
    """
    trust, others = trust or Trust(), iter(candidates)
    signs = trust.applied(signs_of(glyphs))
    by_glyphs = _read(signs) if is_whole else None
    if by_glyphs and trust.vouches_for(signs) and _is_plain(by_glyphs.tokens):
        return _agreed(by_glyphs, by_glyphs, signs)
    try:
        first = next(others)
        refuted = trust.learn(first, _wanted(by_glyphs, signs), signs, is_ordered=bool(by_glyphs))
        if font := contradicted_font(refuted):
            return Checked(first, None, font)
        if refuted:
            signs, by_glyphs = trust.applied(signs), None
        if by_glyphs and _agree(first, by_glyphs):
            return _agreed(first, by_glyphs, signs)
        return _nearest(chain([first], others), by_glyphs, signs, is_whole)
    except UnrenderError:
        if not by_glyphs:
            raise
        return Checked(by_glyphs, None)


def _read(signs: Sequence[Sign]) -> Answer | None:
    row = read_signs(signs)
    return split_number(_answer(to_tokens(row), _UNCONFIRMED)) if row else None


def _wanted(by_glyphs: Answer | None, signs: Sequence[Sign]) -> list[str]:
    return by_glyphs.tokens if by_glyphs else [sign.token for sign in signs]


def _nearest(candidates: Iterable[Answer], by_glyphs: Answer | None, signs: Sequence[Sign], is_whole: bool) -> Checked:
    """Mend the answers by the signs, and choose among them and the glyphs' reading. None of this verifies."""
    tried: list[tuple[int, Answer]] = []
    for candidate in candidates:
        answer = candidate._replace(tokens=_mended(candidate.tokens, _wanted(by_glyphs, signs)))
        if by_glyphs and _agree(answer, by_glyphs):
            return Checked(_merged(answer, by_glyphs, _MENDED), None)
        tried.append((_faults(answer, signs, is_whole), answer))
        if not (by_glyphs or tried[-1][0]):
            break
    faults, answer = min(tried, key=lambda pair: pair[0])
    if by_glyphs and (faults or sum(map(by_glyphs.tokens.count, _RARE)) <= sum(map(answer.tokens.count, _RARE))):
        return Checked(by_glyphs, None)
    if faults and _leaves_out_a_part(answer, signs):
        raise UnrenderError("no reading of it has all its symbols")
    if faults:
        return Checked(answer._replace(calibrated=min(answer.confidence, _REFUTED / faults), trust=1.0), False)
    return Checked(answer, None)


def _is_plain(tokens: Sequence[str]) -> bool:
    return all(role(token) in _PLAIN and token not in _RARE for token in tokens)


def _agree(one: Answer, other: Answer) -> bool:
    return skeleton(from_tokens(one.tokens)) == skeleton(from_tokens(other.tokens))


def _agreed(seen: Answer, by_glyphs: Answer, signs: Sequence[Sign]) -> Checked:
    is_open = by_glyphs.number or is_ambiguous(seen.tokens, by_glyphs.tokens, signs)
    return Checked(_merged(seen, by_glyphs, _AGREED), None if is_open else True)


def _merged(seen: Answer, by_glyphs: Answer, confidence: float) -> Answer:
    """Of two readings that agree, the network's knows more of sizes and spaces. But it misses those in italic text."""
    has_text = any(token.startswith(r"\mathit") for token in by_glyphs.tokens)
    return _answer((by_glyphs if has_text else seen).tokens, confidence)._replace(number=by_glyphs.number)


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


def _difference(answer: Answer, signs: Sequence[Sign]) -> tuple[Counter[str], Counter[str]]:
    """The symbols that the answer lacks and those that it adds, wherever they lie."""
    written = Counter(part for part in skeleton(from_tokens(answer.tokens)) if not is_mark(part))
    named = [sign.latex for sign in signs if sign.latex not in (*_NO_SYMBOLS, *symbols.ACCENTS)]
    drawn = Counter(skeleton(from_tokens(named)))
    return drawn - written, written - drawn


def _faults(answer: Answer, signs: Sequence[Sign], is_whole: bool) -> int:
    """Count the symbols that the answer lacks or adds. An unknown sign may be any, also one that is struck through."""
    lacking, added = _difference(answer, signs)
    unknown = sum(sign.latex == UNKNOWN for sign in signs)
    extra = added.total() - unknown - min(added[key_of(r"\not")], unknown) if is_whole else 0
    return max(lacking.total() - (len(answer.number.text) + 2 if answer.number else 0), extra, 0)


def _leaves_out_a_part(answer: Answer, signs: Sequence[Sign]) -> bool:
    """Whether the network has passed over some ink, and letters or digits are missing for it."""
    lacking = sum(count for key, count in _difference(answer, signs)[0].items() if key[-1].isalnum())
    return bool(answer.unread) and lacking - (len(answer.number.text) if answer.number else 0) > 1
