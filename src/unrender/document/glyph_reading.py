"""Read a formula from its signs' places and sizes alone, as a witness that owes nothing to the network.

It leans on the order in which TeX draws: a numerator, its bar, its denominator; an accent, then what is under it.
Whatever does not fit is refused, and never guessed.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, pairwise, takewhile

from unrender.document.signs import AXIS, Sign, around
from unrender.errors import LatexError
from unrender.inputs.page import RULE, UNKNOWN
from unrender.latex import symbols
from unrender.latex.normalise import normal_form
from unrender.latex.tokens import MAX_TOKENS, symbol_of
from unrender.latex.tree import Kind, Row

_MATRICES = {fences: name for name, fences in symbols.FENCED_MATRICES.items()}
_ARROWS = {r"\to": "right", r"\longrightarrow": "right", r"\leftarrow": "left", r"\longleftarrow": "left"}
_WORD = re.compile(r"\\mathrm\{([a-zA-Z]+)\}")
_SMALLER = 0.88  # a script's size against its base's, at most
_LEVEL = 0.12  # ems between the axes of two signs of one row, at most
_CENTRED = 0.17  # ems


class _MisfitError(Exception):
    """The signs do not lie as any known construct sets them."""


def read_signs(signs: Sequence[Sign]) -> Row | None:
    """The formula in normal form, or None if a sign is unknown or lies where it cannot be explained."""
    if not 0 < len(signs) <= MAX_TOKENS or any(sign.latex == UNKNOWN for sign in signs):
        return None
    try:
        return normal_form(_block(list(signs), _display).latex)
    except (_MisfitError, LatexError, RecursionError):
        return None


def _block(signs: list[Sign], table: Callable[[list[list[Sign]]], str] | None = None) -> Sign:
    """Read signs as one row or, where a `table` can write them, as several."""
    if not signs:
        raise _MisfitError
    lines = _lines(_fences(_limits(_words(_accents(_bars(signs))))))
    if len(lines) == 1:
        return _row(lines[0])
    sizes = [anchor.size for anchor in map(_anchor, lines) if not anchor.is_tall]
    if not table or min(sizes, default=0) < _SMALLER * max(sizes, default=0):
        raise _MisfitError
    return around(signs, table(lines), _anchor(lines[0]))


def _bars(signs: list[Sign]) -> list[Sign]:
    """Put together fractions, roots, and what has a line or a brace over or under it; the widest first."""
    while bars := [i for i, sign in enumerate(signs) if sign.latex in (RULE, *symbols.BRACES)]:
        widest = max(signs[i].right - signs[i].left for i in bars)
        options = [
            (i, _covered(signs[i], signs[:i][::-1], -1), _covered(signs[i], signs[i + 1 :], 1))
            for i in bars
            if signs[i].right - signs[i].left > widest - 0.5
        ]
        index, above, below = max(options, key=lambda option: bool(option[1] and option[2]))
        bar, start, end = signs[index], index - above, index + 1 + below
        if index and signs[index - 1].latex == r"\sqrt":
            start = index - 1 - _root_index(signs[: index - 1], signs[index - 1])
            like = _block(signs[index + 1 : end])
            option = f"[{_block(signs[start : index - 1]).latex}]" if start < index - 1 else ""
            latex = rf"\sqrt{option}{{{like.latex}}}"
        elif bar.latex == RULE and above and below:
            upper, lower = _block(signs[start:index]), _block(signs[index + 1 : end])
            like = replace(bar, size=max(upper.size, lower.size))
            if max(abs(part.middle - bar.middle) for part in (upper, lower)) > 2 * _CENTRED * like.size:
                raise _MisfitError
            latex = rf"\frac{{{upper.latex}}}{{{lower.latex}}}"
        elif bar.latex == RULE and not (above or below):
            like = signs[index - 1]  # TeX draws an underscore as a rule
            if not index or abs(bar.axis - like.axis - AXIS * like.size) > _LEVEL * like.size:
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


def _covered(bar: Sign, signs: Sequence[Sign], down: int) -> int:
    """Count the first signs that lie within a bar's width, on one side of it and close to it or to each other."""
    level = down * (bar.box[1] + bar.box[3]) / 2
    spans = []  # how near and how far each is from the bar, with the room that it keeps clear
    for sign in signs:
        near, far = sorted(down * edge - level for edge in sign.box[1::2])
        if near < -1 or not bar.left - 1 < (sign.box[0] + sign.box[2]) / 2 < bar.right + 1:
            break
        distance, em = down * sign.axis - level, sign.size
        if not (sign.is_tall or sign.latex in (*symbols.ACCENTS, r"\sqrt")):
            near, far = min(near, distance - 0.45 * em), max(far, distance + 0.45 * em)
        spans.append((near - 0.25 * em, far))
    em = max((sign.size for sign in signs[: len(spans)]), default=0)
    reach = 0.3 * em
    for (near, far), sign in sorted(zip(spans, signs, strict=False), key=lambda pair: pair[0]):
        room = 0.5 * em * (sign.latex == RULE)
        if near - room < reach:
            reach = max(reach, far + room)
    return next((count for count, (_, far) in enumerate(spans) if far > reach), len(spans))


def _root_index(before: Sequence[Sign], root: Sign) -> int:
    """Count the signs of a root's index, which reaches over its hook."""
    if not before or not root.box[0] + 0.2 * root.size < before[-1].right < root.right:
        return 0
    if not root.box[1] - 0.3 * root.size < before[-1].axis < root.box[3] or before[-1].size > 0.65 * root.size:
        return 0
    return next((count for count, sign in enumerate(before[::-1]) if sign.size > 1.1 * before[-1].size), len(before))


def _accents(signs: list[Sign]) -> list[Sign]:
    """Put each accent on what lies under it. TeX draws that after the accent, and other programs before."""
    for index in reversed(range(len(signs))):
        accent = signs[index]
        name = rf"\over{_ARROWS[accent.latex]}arrow" if accent.latex in _ARROWS else accent.latex
        if accent.latex not in (*_ARROWS, *symbols.ACCENTS):
            continue
        if count := _accented(accent, signs[index + 1 :]):
            start, end = index, index + 1 + count
            base = _block(signs[index + 1 : end])
        elif accent.latex in _ARROWS:
            continue
        elif index and _accented(accent, signs[index - 1 : index]):
            start, end, base = index - 1, index + 1, signs[index - 1]
        else:
            raise _MisfitError
        whole = around(signs[start:end], f"{name}{{{base.latex}}}", base)
        signs = [*signs[:start], replace(whole, left=base.left, right=base.right), *signs[end:]]
    return signs


def _accented(accent: Sign, signs: Sequence[Sign]) -> int:
    """Count the first signs that an accent belongs to: one if that fits, or else those that it is best centred over."""
    left, _, right, bottom = accent.box
    middle, em = (left + right) / 2, accent.size
    if not signs or not -0.25 * em < signs[0].box[1] - bottom < 0.7 * em or signs[0].left > middle:
        return 0
    first = signs[0]
    if accent.latex in _ARROWS and (first.size < _SMALLER * em or first.left < left - 0.2 * em):
        return 0  # that is the arrow's label
    is_wide = right - left > max(0.7 * em, first.right - first.left + 0.05 * em) and accent.latex not in _ARROWS
    under = takewhile(lambda sign: sign.left >= first.left and sign.box[1] > bottom - 0.25 * em, signs)
    offsets = [abs(middle - (first.left + end) / 2) for end in accumulate((sign.right for sign in under), max)]
    if not is_wide and offsets[0] < 0.23 * em:  # TeX moves an accent along a letter's slant
        return 1
    return 1 + offsets.index(min(offsets)) if min(offsets) < 0.35 * em else 0


def _words(signs: list[Sign]) -> list[Sign]:
    """Join upright letters into words, and the slash of `\\not` to its relation."""
    joined = signs[:1]
    for sign in signs[1:]:
        last = joined[-1]
        first, second = _WORD.fullmatch(last.latex), _WORD.fullmatch(sign.latex)
        gap = (sign.left - last.right) / max(last.size, 1) if abs(sign.axis - last.axis) < 0.5 else 1
        is_limit = first and first[1] == "lim" and gap < 0.2 and second and second[1] in "si"
        if first and second and (-0.15 < gap < 0.1 or is_limit):
            joined[-1] = around([last, sign], rf"\mathrm{{{first[1]}{second[1]}}}", last)
        elif last.latex == r"\not":
            if _kind(sign) != Kind.REL and sign.left > last.left + 0.2 * last.size:
                raise _MisfitError
            joined[-1] = around([last, sign], rf"\not {sign.latex}", sign)
        else:
            joined.append(sign)
    return [replace(sign, latex=_function(sign.latex)) for sign in joined]


def _function(latex: str) -> str:
    word = _WORD.fullmatch(latex)
    return name if word and (name := "\\" + word[1]) in symbols.FUNCTIONS else latex


def _limits(signs: list[Sign]) -> list[Sign]:
    """Attach the smaller signs that are centred above or below another, or under two words, as under arg max."""
    index = 0
    while index < len(signs):
        for first in (index, index - 1) if index and signs[index - 1].latex == r"\arg" else (index,):
            own = signs[first : index + 1]
            base = around(own, " ".join(sign.latex for sign in own), own[-1])
            start, end = (
                first - _centred(base, signs[:first][::-1], -1),
                index + 1 + _centred(base, signs[index + 1 :], 1),
            )
            if end - start > len(own):
                sup, sub = (
                    _block(part, _substack) if part else None for part in (signs[start:first], signs[index + 1 : end])
                )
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
    is_fitted = abs(base.right - base.left - 1.64 * base.size) > 0.04 * base.size  # that is a plain long arrow's
    if base.latex in _ARROWS and is_fitted and "long" in base.latex:
        return rf"\x{_ARROWS[base.latex]}arrow[{below}]{above or '{}'}"
    latex = rf"\underset{below}{{{base.latex}}}" if sub else base.latex
    return rf"\overset{above}{{{latex}}}" if sup else latex


def _centred(base: Sign, signs: Sequence[Sign], down: int) -> int:
    """Count the first signs that make a limit on one side of `base`."""
    edge, best = base.box[2 + down], 0
    left, right, nearest = float("inf"), -float("inf"), float("inf")
    is_operator = base.latex in symbols.LARGE_OPERATORS
    for count, sign in enumerate(signs, 1):
        distance = down * (sign.box[2 - down] - edge)
        if distance < -0.03 * base.size or (
            sign.size > (1.0 if is_operator and sign.is_tall else _SMALLER) * base.size
        ):
            break
        left, right, nearest = min(left, sign.left), max(right, sign.right), min(nearest, distance)
        slant = 0.3 * (base.latex in symbols.INTEGRALS)
        if abs((left + right) / 2 - base.middle) < (_CENTRED + slant) * base.size and nearest < 0.55 * base.size:
            best = count
    return best


def _fences(signs: list[Sign]) -> list[Sign]:
    """Put together what tall delimiters enclose: a row, or a matrix, or cases."""
    for index in reversed(range(len(signs))):
        opener = signs[index]
        if not (opener.is_tall and opener.latex in (*symbols.OPENING, "|", r"\|")):
            continue
        end, slack = index + 1, 0.3 * opener.size
        while end < len(signs) and not _closes(signs[end], opener):
            if signs[end].left < opener.middle or not opener.box[1] - slack < signs[end].axis < opener.box[3] + slack:
                break
            end += 1
        closer = signs[end].latex if end < len(signs) and _closes(signs[end], opener) else "."
        lines = _lines(signs[index + 1 : end])
        if len(lines) > 1:
            latex = _fenced_table(opener, closer, lines)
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
    return fits and sign.is_tall and max(abs(sign.box[k] - opener.box[k]) for k in (1, 3)) < _LEVEL * opener.size


def _fenced_table(opener: Sign, closer: str, lines: list[list[Sign]]) -> str:
    size = max(sign.size for line in lines for sign in line)
    is_small = size < _SMALLER * opener.size and _anchor(lines[1]).axis - _anchor(lines[0]).axis < opener.size
    rows = _cells(lines, (0.25 if is_small else 0.8) * size)
    body = r"\\ ".join("{}" + "&".join(cells) for cells in rows)
    spacing = (_anchor(lines[1]).axis - _anchor(lines[0]).axis) / size
    if (opener.latex, closer, len(rows), len(rows[0])) == ("(", ")", 2, 1) and (is_small or 1.34 < spacing < 1.39):
        return rf"\binom{{{rows[0][0]}}}{{{rows[1][0]}}}"
    name = _MATRICES.get((opener.latex, closer))
    if (opener.latex, closer) == (r"\{", ".") and len(rows[0]) <= 2:
        name = "cases"
    if name and not is_small:
        return rf"\begin{{{name}}}{body}\end{{{name}}}"
    name = "smallmatrix" if is_small else "matrix"
    return rf"\left{opener.latex}\begin{{{name}}}{body}\end{{{name}}}\right{closer}"


def _cells(lines: list[list[Sign]], gap: float) -> list[list[str]]:
    """Cut rows at the gaps that run through them all."""
    cuts, reach = [], None
    for sign in sorted((sign for line in lines for sign in line), key=lambda sign: sign.left):
        if reach is None or sign.left > reach + gap:
            cuts.append(sign.left)
        reach = max(sign.right, reach or sign.right)
    columns = list(pairwise([*cuts, float("inf")]))
    parts = [[[sign for sign in line if left <= sign.left < right] for left, right in columns] for line in lines]
    return [[_row(cell).latex if cell else "" for cell in cells] for cells in parts]


def _substack(lines: list[list[Sign]]) -> str:
    return r"\substack{" + r"\\ {}".join(_row(line).latex for line in lines) + "}"


def _display(lines: list[list[Sign]]) -> str:
    """Write rows as `aligned`, at the first relation that lies under another, or else by their left edges."""
    em = _anchor(lines[0]).size
    relations = [
        [sign.left for sign in line if _kind(sign) == Kind.REL and _is_level(sign, _anchor(line))] for line in lines
    ]
    starts = [line[0].left for line in lines]
    places = sorted(x for own in relations for x in own)
    place = max(places, key=lambda x: sum(abs(x - other) < 0.05 * em for other in places), default=0)
    is_shared = sum(abs(place - other) < 0.05 * em for other in places) > 1
    if not is_shared:
        middles = [(line[0].left + line[-1].right) / 2 for line in lines]
        if max(middles) - min(middles) < 0.3 * em:
            return r"\begin{gathered}" + r"\\ {}".join(_row(line).latex for line in lines) + r"\end{gathered}"
        place = max((x for x in relations[0][:1] if x < min(starts[1:]) + 0.5 * em), default=min(starts))
    rows = []
    for line in lines:
        cut = next(
            (i for i, sign in enumerate(line) if sign.left > place - 0.1 * em and _is_level(sign, _anchor(line))),
            len(line),
        )
        rows.append("&".join(_row(part).latex if part else "" for part in (line[:cut], line[cut:])))
    return r"\begin{aligned}{}" + r"\\ {}".join(rows) + r"\end{aligned}"


def _lines(signs: list[Sign]) -> list[list[Sign]]:
    """Cut signs into rows, where one goes down by more than a subscript does."""
    lines: list[list[Sign]] = []
    last = None  # the latest sign that lies on the row
    for sign in signs:
        if last and sign.axis - last.axis > 0.7 * last.size:
            is_full = not (sign.is_tall or last.is_tall) and sign.size > _SMALLER * last.size
            if is_full or sign.left < last.left + 0.2 * last.size or sign.box[1] > last.box[3] + 0.1 * last.size:
                last = None
        if not last:
            lines.append([])
        if (
            not last
            or _is_level(sign, last)
            or (len(lines[-1]) < 4 and not last.is_tall and not sign.is_tall and last.size < _SMALLER * sign.size)
        ):
            last = sign
        lines[-1].append(sign)
    return lines


def _anchor(line: Sequence[Sign]) -> Sign:
    """The first sign of a row that is no script."""
    size = max((sign.size for sign in line if not sign.is_tall), default=0)
    return next(sign for sign in line if sign.is_tall or sign.size > _SMALLER * size)


def _is_level(sign: Sign, anchor: Sign) -> bool:
    return abs(sign.axis - anchor.axis) < (_LEVEL + 0.05 * (sign.is_tall or anchor.is_tall)) * max(
        anchor.size, sign.size
    )


def _row(line: list[Sign]) -> Sign:
    """Write one row, with its scripts and its wider spaces."""
    anchor = _anchor(line)
    level = [sign for sign in line if _is_level(sign, anchor) and not sign.is_tall]
    like = _anchor(level) if level else anchor
    pieces: list[str] = []
    base: Sign | None = None
    scripts: list[Sign] = []
    for sign in line:
        is_smaller = not sign.is_tall and sign.size < _SMALLER * like.size
        is_prime = sign.latex == r"\prime" and base and base.latex != r"\prime" and sign.box[3] < like.axis
        if not _is_level(sign, like) or (is_smaller and scripts) or is_prime:
            scripts.append(sign)
            continue
        before = [own for own in (base, *scripts) if own]
        gap = (sign.left - max(own.right for own in before)) / max(like.size, 1) if before else 0.0
        if base and sign.middle < base.middle:
            raise _MisfitError
        pieces += [*_scripts(base, scripts, like), _space(base, sign, gap) if base else "", _spelt(sign, gap, base)]
        base, scripts = sign, []
    return around(line, " ".join([*pieces, *_scripts(base, scripts, like)]), like)


def _scripts(base: Sign | None, signs: list[Sign], like: Sign) -> Iterator[str]:
    """Write the signs between two of a row as scripts. A smaller one is on the side of the one before it."""
    size = max((sign.size for sign in signs if not sign.is_tall), default=0)
    sides: list[bool] = []
    for before, sign in zip([None, *signs], signs, strict=False):
        follows = before and not sign.is_tall and sign.size < _SMALLER * size and sign.left > before.left
        sides.append(sides[-1] if follows else sign.box[3] < like.axis or sign.axis < like.axis)
    reach, used = base.right if base else None, 0
    for is_sup, group in groupby(zip(sides, signs, strict=True), lambda pair: pair[0]):
        script = _block([sign for _, sign in group], _substack)
        is_small = script.is_tall or like.is_tall or script.size < 1.02 * like.size
        top, bottom = (base or like).box[1::2]
        if not is_small or script.box[3] < top - like.size or script.box[1] > bottom + like.size:
            raise _MisfitError
        is_apart = reach is None or script.left > reach + (-0.1 if used else 0.3) * like.size or used > 1
        yield "{}" * is_apart + ("^" if is_sup else "_") + f"{{{script.latex}}}"
        reach, used = script.right, 1 if is_apart else used + 1


def _kind(sign: Sign) -> Kind:
    if sign.latex.startswith((r"\not ", r"\xright", r"\xleft")):
        return Kind.REL
    return symbols.KINDS.get(symbol_of(sign.latex.partition(r"\limits")[0]).name, Kind.ORD)


def _spelt(sign: Sign, gap: float, before: Sign | None) -> str:
    """Tell apart the signs that share a glyph, by their size or by the space before them."""
    if sign.is_tall and sign.latex in symbols.DELIMITERS:
        steps = round(((sign.box[3] - sign.box[1]) / sign.size - 1.2) / 0.6)
        return symbols.sized(symbols.BIG_SIZES[min(max(steps, 0), 3)], sign.latex)
    is_spaced = gap > 0.2 and before and _kind(before) in (Kind.ORD, Kind.CLOSE)
    return {"|": r"\mid", r"\backslash": r"\setminus"}.get(sign.latex, sign.latex) if is_spaced else sign.latex


def _space(before: Sign, after: Sign, gap: float) -> str:
    """The space between two signs, where it is more than TeX would leave."""
    kinds = {_kind(before), _kind(after)}
    if gap > 0.85 + 0.25 * (Kind.REL in kinds):
        return r"\qquad" if gap > 1.8 else r"\quad"
    if (
        kinds & {Kind.REL, Kind.BIN, Kind.OP, Kind.INNER}
        or after.latex in ("|", r"\backslash")
        or before.latex in ("|", r"\backslash")
    ):
        return ""
    if _kind(before) == Kind.PUNCT:
        return r"\;" if gap > 0.4 else ""
    has_word = _WORD.fullmatch(before.latex) or _WORD.fullmatch(after.latex)
    if before.is_tall or after.is_tall:
        return r"\;" if has_word and gap > 0.35 else ""
    return r"\;" if gap > 0.24 else r"\," if gap > 0.15 else ""
