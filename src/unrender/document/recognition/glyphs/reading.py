"""Read a formula from its signs' places and sizes alone, as a witness that owes nothing to the network.

It leans on the order in which TeX draws: a numerator, its bar, its denominator; an accent, then what is under it.
Whatever does not fit is refused, and never guessed. Lengths are in ems.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from unrender.document.recognition.glyphs import reach, tables
from unrender.document.recognition.glyphs.rows import LEVEL, WORD, anchor_of, is_level, space_between, spelt, split_rows
from unrender.document.recognition.glyphs.signs import ARROWS, AXIS, SMALLER, Sign, around
from unrender.errors import LatexError
from unrender.inputs.page import RULE, UNKNOWN
from unrender.latex import symbols
from unrender.latex.normalise import normal_form
from unrender.latex.tokens import MAX_TOKENS
from unrender.latex.tree import Row

_OFF_CENTRE = 0.34  # by which a numerator may miss the middle of its bar
_LEAST_DESCENT = 0.6  # from the axis of a table's row to the next's
_KERN, _IN_WORD, _AFTER_LIM = 0.15, 0.1, 0.2  # the most overlap and gap between a word's letters, and gap in lim sup
_ARROW_OVERLAP = 0.1  # of lim and the arrow under it
_LONG_ARROW, _LONG_ARROW_SLACK = 1.64, 0.04  # the width of one that is not stretched to fit its label
_PAST_FENCE = 0.3  # by which a sign's axis may lie above or below its delimiter
_LARGEST_SCRIPT = 1.02  # against its row's size
_ATTACHED, _FARTHEST_SCRIPT = 0.3, 0.8  # the gap before a script of the sign before it, and before any script
_STACKED = 0.1  # the least overlap in width of one base's two scripts
_LIMITS_OF_ARROWS = {"right": r"\varinjlim", "left": r"\varprojlim"}


class _MisfitError(Exception):
    """The signs do not lie as any known construct sets them."""


def read_signs(signs: Sequence[Sign]) -> Row | None:
    """The formula in normal form, or None if a sign is unknown or lies where it cannot be explained."""
    if not 0 < len(signs) <= MAX_TOKENS or any(sign.latex == UNKNOWN for sign in signs):
        return None
    if any(sign.size <= 0 and sign.latex != RULE for sign in signs):
        return None
    try:
        return normal_form(_block(list(signs), tables.display).latex, own_commands=True)
    except (_MisfitError, LatexError, RecursionError):
        return None


def _block(signs: list[Sign], table: Callable[[list[list[Sign]], tables.Write], str] | None = None) -> Sign:
    """Read signs as one row or, where a `table` can write them, as several."""
    if not signs:
        raise _MisfitError
    lines = split_rows(_fences(_limits(_words(_accents(_bars(signs))))))
    if len(lines) == 1:
        return _row(lines[0])
    anchors = [anchor_of(line) for line in lines]
    sizes = [anchor.size for anchor in anchors if not anchor.is_tall]
    descends = all(below.axis > above.axis + _LEAST_DESCENT * above.size for above, below in pairwise(anchors))
    if not (table and descends) or min(sizes, default=0) < SMALLER * max(sizes, default=0):
        raise _MisfitError
    return around(signs, table(lines, _written), anchors[0])


def _bars(signs: list[Sign]) -> list[Sign]:
    """Put together fractions, roots, and what has a line or a brace over or under it; the widest first."""
    while bars := [i for i, sign in enumerate(signs) if sign.latex in (RULE, *symbols.BRACES)]:
        widest = max(signs[i].right - signs[i].left for i in bars)
        options = [
            (i, reach.of_bar(signs[i], signs[:i][::-1], -1), reach.of_bar(signs[i], signs[i + 1 :], 1))
            for i in bars
            if signs[i].right - signs[i].left > widest - 0.5
        ]
        index, above, below = max(options, key=lambda option: bool(option[1] and option[2]))
        bar, start, end = signs[index], index - above, index + 1 + below
        if index and signs[index - 1].latex == r"\sqrt":
            start = index - 1 - reach.of_root(signs[: index - 1], signs[index - 1])
            like = _block(signs[index + 1 : end])
            option = f"[{_block(signs[start : index - 1]).latex}]" if start < index - 1 else ""
            latex = rf"\sqrt{option}{{{like.latex}}}"
        elif bar.latex == RULE and above and below:
            upper, lower = _block(signs[start:index]), _block(signs[index + 1 : end])
            like = replace(bar, size=max(upper.size, lower.size))
            if max(abs(part.middle - bar.middle) for part in (upper, lower)) > _OFF_CENTRE * like.size:
                raise _MisfitError
            latex = rf"\frac{{{upper.latex}}}{{{lower.latex}}}"
        elif bar.latex == RULE and not (above or below):
            like = signs[index - 1]  # TeX draws an underscore as a rule
            if not index or abs(bar.axis - like.axis - AXIS * like.size) >= LEVEL * like.size:
                raise _MisfitError
            latex = r"\_"
        else:
            is_under = bar.latex == r"\underbrace" or (bar.latex == RULE and above)
            start, end = (start, index + 1) if is_under else (index, end)
            like = _block(signs[start:index] if is_under else signs[index + 1 : end])
            name = bar.latex if bar.latex != RULE else r"\underline" if is_under else r"\overline"
            latex = f"{name}{{{like.latex}}}"
        signs = [*signs[:start], around(signs[start:end], latex, like), *signs[end:]]
    return signs


def _accents(signs: list[Sign]) -> list[Sign]:
    """Put each accent on what lies under it. TeX draws that after the accent, and other programs before."""
    for index in reversed(range(len(signs))):
        accent = signs[index]
        name = rf"\over{ARROWS[accent.latex]}arrow" if accent.latex in ARROWS else accent.latex
        if accent.latex not in (*ARROWS, *symbols.ACCENTS):
            continue
        if count := reach.of_accent(accent, signs[index + 1 :]):
            start, end = index, index + 1 + count
            base = _block(signs[index + 1 : end])
        elif accent.latex in ARROWS:
            continue
        elif index and reach.of_accent(accent, signs[index - 1 : index]):
            start, end, base = index - 1, index + 1, signs[index - 1]
        else:
            raise _MisfitError
        whole = around(signs[start:end], f"{name}{{{base.latex}}}", base)
        signs = [*signs[:start], replace(whole, left=base.left, right=base.right), *signs[end:]]
    return signs


def _words(signs: list[Sign]) -> list[Sign]:
    """Join upright letters into words, and the slash of `\\not` to its relation."""
    joined = signs[:1]
    for sign in signs[1:]:
        last = joined[-1]
        first, second = WORD.fullmatch(last.latex), WORD.fullmatch(sign.latex)
        gap = (sign.left - last.right) / max(last.size, 1) if abs(sign.axis - last.axis) < 0.5 else 1
        is_lim = last.latex == r"\mathrm{lim}"
        reaches = -_KERN < gap < (_AFTER_LIM if is_lim and second and second[2] in "si" else _IN_WORD)
        if first and second and first[1] == second[1] and reaches:
            joined[-1] = around([last, sign], f"{first[1]}{{{first[2]}{second[2]}}}", last)
        elif is_lim and sign.latex in ARROWS and sign.box[1] > last.box[3] - _ARROW_OVERLAP * last.size:
            joined[-1] = around([last, sign], _LIMITS_OF_ARROWS[ARROWS[sign.latex]], last)
        elif last.latex == r"\not":
            joined[-1] = around([last, sign], rf"\not {sign.latex}", sign)
        else:
            joined.append(sign)
    return [replace(sign, latex=_function(sign.latex)) for sign in joined]


def _function(latex: str) -> str:
    word = WORD.fullmatch(latex)
    return name if word and word[1] == r"\mathrm" and (name := "\\" + word[2]) in symbols.FUNCTIONS else latex


def _limits(signs: list[Sign]) -> list[Sign]:
    """Attach the smaller signs that are centred above or below another, or under two words, as under arg max."""
    index = 0
    while index < len(signs):
        for first in (index, index - 1) if index and signs[index - 1].latex in (r"\arg", r"\mathbf{arg}") else (index,):
            parts = signs[first : index + 1]
            base = around(parts, " ".join(sign.latex for sign in parts), parts[-1])
            start = first - reach.of_limit(base, signs[:first][::-1], -1)
            end = index + 1 + reach.of_limit(base, signs[index + 1 :], 1)
            if end - start > len(parts):
                limits = signs[start:first], signs[index + 1 : end]
                sup, sub = (_block(limit, tables.substack) if limit else None for limit in limits)
                whole = around(signs[start:end], _with_limits(base, sup, sub), base)
                signs, index = [*signs[:start], whole, *signs[end:]], start
                break
        index += 1
    return signs


def _with_limits(base: Sign, sup: Sign | None, sub: Sign | None) -> str:
    above, below = (f"{{{limit.latex}}}" if limit else "" for limit in (sup, sub))
    scripts = (below and "_" + below) + (above and "^" + above)
    if base.latex in (*symbols.LARGE_OPERATORS, *symbols.FUNCTIONS):
        return rf"{base.latex}\limits{scripts}"
    if base.latex.startswith(tuple(symbols.BRACES)):
        return base.latex + scripts
    is_fitted = abs(base.right - base.left - _LONG_ARROW * base.size) > _LONG_ARROW_SLACK * base.size
    if base.latex in ARROWS and is_fitted and "long" in base.latex:
        return rf"\x{ARROWS[base.latex]}arrow[{below}]{above or '{}'}"
    latex = rf"\underset{below}{{{base.latex}}}" if sub else base.latex
    return rf"\overset{above}{{{latex}}}" if sup else latex


def _fences(signs: list[Sign]) -> list[Sign]:
    """Put together what tall delimiters enclose: a row, or a matrix, or cases."""
    for index in reversed(range(len(signs))):
        opener = signs[index]
        if not (opener.is_tall and opener.latex in (*symbols.OPENING, "|", r"\|")):
            continue
        end, slack = index + 1, _PAST_FENCE * opener.size
        while end < len(signs) and not _closes(signs[end], opener):
            if signs[end].left < opener.middle or not opener.box[1] - slack < signs[end].axis < opener.box[3] + slack:
                break
            end += 1
        closer = signs[end].latex if end < len(signs) and _closes(signs[end], opener) else "."
        lines = split_rows(signs[index + 1 : end])
        if len(lines) > 1:
            latex = tables.fenced(opener, closer, lines, _written)
        elif lines and closer != ".":
            latex = rf"\left{opener.latex} {_row(lines[0]).latex}\right{closer}"
        else:
            continue
        end += closer != "."
        signs = [*signs[:index], around(signs[index:end], latex, opener), *signs[end:]]
    return signs


def _closes(sign: Sign, opener: Sign) -> bool:
    is_bar = opener.latex in ("|", r"\|")
    fits = sign.latex == opener.latex if is_bar else sign.latex in symbols.CLOSING
    return fits and sign.is_tall and max(abs(sign.box[k] - opener.box[k]) for k in (1, 3)) < LEVEL * opener.size


def _written(line: list[Sign]) -> str:
    return _row(line).latex if line else ""


def _row(line: list[Sign]) -> Sign:
    """Write one row, with its scripts and its wider spaces."""
    anchor = anchor_of(line)
    level = [sign for sign in line if is_level(sign, anchor) and not sign.is_tall]
    # In a script, `\left` and `\right` may take a delimiter from a larger font.
    like = anchor_of([sign for sign in level if sign.latex not in symbols.DELIMITERS] or level or [anchor])
    pieces: list[str] = []
    base: Sign | None = None
    scripts: list[Sign] = []
    for sign in line:
        is_smaller = not sign.is_tall and sign.size < SMALLER * like.size
        is_prime = sign.latex == r"\prime" and base and base.latex != r"\prime" and sign.box[3] < like.axis
        if not is_level(sign, like) or (is_smaller and scripts) or is_prime:
            scripts.append(sign)
            continue
        before = [earlier for earlier in (base, *scripts) if earlier]
        gap = (sign.left - max(earlier.right for earlier in before)) / max(like.size, 1) if before else 0.0
        if any(sign.middle < earlier.middle for earlier in before):
            raise _MisfitError
        pieces += [
            *_scripts(base, scripts, like),
            space_between(base, sign, gap) if base else "",
            spelt(sign, gap, base),
        ]
        base, scripts = sign, []
    return around(line, " ".join([*pieces, *_scripts(base, scripts, like)]), like)


def _scripts(base: Sign | None, signs: list[Sign], like: Sign) -> Iterator[str]:
    """Write the signs between two of a row as scripts. A smaller one is on the side of the one before it."""
    size = max((sign.size for sign in signs if not sign.is_tall), default=0)
    sides: list[bool] = []
    for before, sign in zip([None, *signs], signs, strict=False):
        follows = before and not sign.is_tall and sign.size < SMALLER * size and sign.left > before.left
        sides.append(sides[-1] if follows else sign.box[3] < like.axis or sign.axis < like.axis)
    right, used = base.right if base else None, 0
    for is_sup, group in groupby(zip(sides, signs, strict=True), lambda pair: pair[0]):
        script = _block([sign for _, sign in group], tables.substack)
        is_small = script.is_tall or like.is_tall or script.size < _LARGEST_SCRIPT * like.size
        top, bottom = (base or like).box[1::2]
        is_far = base and (
            script.left < base.left or (not used and script.left > base.right + _FARTHEST_SCRIPT * like.size)
        )
        if is_far or not is_small or script.box[3] < top - like.size or script.box[1] > bottom + like.size:
            raise _MisfitError
        is_apart = right is None or script.left > right + (-_STACKED if used else _ATTACHED) * like.size or used > 1
        yield "{}" * is_apart + ("^" if is_sup else "_") + f"{{{script.latex}}}"
        right, used = script.right, 1 if is_apart else used + 1
