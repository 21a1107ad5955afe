"""Tell an equation's number, such as `(2.14)`, from its formula.

One that stands far apart is cut from the image and read alone, as it may lie beside several rows. A nearer one is read
with the formula, and split from the tokens. Lengths are in ems, the size of the type.
"""

import re
from collections.abc import Callable, Sequence

from unrender.decoding.hypothesis import Answer, EquationNumber
from unrender.latex import symbols
from unrender.latex.grammar import depths
from unrender.latex.spacing import kind_of
from unrender.latex.tokens import CLOSE, ROW, is_spacing, symbol_of
from unrender.latex.tree import Kind
from unrender.preprocess.ink import INKED
from unrender.preprocess.ops import Pixels, runs

# No comma: `(1,3)` is a point or an interval.
_NUMBER = re.compile(r"\((?!0\))((?:[A-Z]{1,3}[.-]?)?\d+(?:[.-]\d+)*[.-]?[a-h]?'*|\*+)\)")
_PRIME = re.compile(r"\^\{((?:\\prime)+)\}")
_MARKUP = re.compile(r"\\(?:math[a-z]+|text[a-z]*|boldsymbol|left|right|big[lr])|[{} ]")
_FAR, _NARROWEST, _WIDEST, _TALLEST = 1.4, 0.9, 5.0, 1.4
_LONGEST = 14  # tokens
_ROWS = (r"\begin{aligned}", r"\begin{gathered}")
_NEAR, _CLEAR = 5, 15  # mu: the least space beside a number, and that which leaves no doubt
_NEAR_TRUST = 0.8  # that `(1)` after less than a clear space is a number, and not an argument or a factor


def cut_number(pixels: Pixels, em: float, read: Callable[[Pixels], list[str]]) -> tuple[Pixels, EquationNumber | None]:
    """Cut off a number at either margin, or one for each row. `read` gives the tokens of a piece."""
    pieces = runs(pixels.min(0) < INKED, _FAR * em)
    if len(pieces) < 2:
        return pixels, None

    def numbers_in(start: int, end: int) -> str | None:
        rows = runs(pixels[:, start:end].min(1) < INKED)
        if not (_NARROWEST * em < end - start < _WIDEST * em and all(b - a < _TALLEST * em for a, b in rows)):
            return None
        found = []
        for top, bottom in rows:
            if not (text := _number_in(read(pixels[max(top - 1, 0) : bottom + 1, max(start - 1, 0) : end + 1]))):
                return None
            found.append(text)
        return ", ".join(found)

    left, right = numbers_in(*pieces[0]), numbers_in(*pieces[-1])
    if right and not left:  # with both, the formula is a list of such things
        return pixels[:, : pieces[-2][1] + 1], EquationNumber(right)
    if left and not right:
        return pixels[:, pieces[1][0] - 1 :], EquationNumber(left, is_left=True)
    return pixels, None


def split_number(answer: Answer) -> Answer:
    """Move a number that begins or ends the answer, or its rows, from the tokens to `number`."""
    tokens = answer.tokens
    levels = depths(tokens)
    has_rows = tokens[0] in _ROWS and tokens[-1] == CLOSE and all(levels[:-1])
    ends = [i for i, token in enumerate(tokens) if token == ROW and levels[i] == 1] if has_rows else []
    starts = [int(has_rows), *(end + 1 for end in ends)]
    rows = list(map(range, starts, [*ends, len(tokens) - has_rows]))
    left, right = ([found for row in rows if (found := _at_end(tokens, row[::way], way))] for way in (-1, 1))
    if bool(left) == bool(right):
        return answer
    texts, spans, trusts = zip(*left or right, strict=True)
    kept = [i for i in range(len(tokens)) if not any(i in span for span in spans)]
    scores = [answer.scores[i] for i in (*kept, len(tokens))]
    number = EquationNumber(", ".join(texts), is_left=bool(left))
    return answer._replace(
        tokens=[tokens[i] for i in kept], scores=scores, number=number, trust=answer.trust * min(trusts)
    )


def _at_end(tokens: Sequence[str], row: range, way: int) -> tuple[str, range, float] | None:
    """Find a number at the end of a row, which runs either way: its text, its tokens, and the trust in it."""
    for length in range(3, min(_LONGEST, len(row) - 2) + 1):
        own, before = row[-length:], row[:-length]
        follows_gap = is_spacing(tokens[before[-1]]) and not is_spacing(tokens[own[0]])
        if follows_gap and (text := _number_in([tokens[i] for i in own[::way]])):
            break
    else:
        return None
    rest = before[: max((count for count, i in enumerate(before, 1) if not is_spacing(tokens[i])), default=0)]
    space = symbols.width_of(tokens[i] for i in before[len(rest) :])
    if not rest or space < _NEAR or _needs_operand(tokens[rest[-1]], way):
        return None
    if space >= _CLEAR:
        return text, row[len(rest) :], 1.0
    relations = {tokens[i] for i in rest if kind_of(symbol_of(tokens[i])) == Kind.REL}
    is_equation = relations and r"\equiv" not in relations  # after a congruence it is the modulus
    return (text, row[len(rest) :], _NEAR_TRUST) if is_equation else None


def _needs_operand(token: str, way: int) -> bool:
    """Whether the formula, without the number, would end or begin with a sign or a function's name."""
    kind = kind_of(symbol_of(token))
    return kind in (Kind.BIN, Kind.REL, Kind.OP) if way > 0 else kind in (Kind.BIN, Kind.REL) and token != "-"


def _number_in(tokens: Sequence[str]) -> str | None:
    """Return what stands in the parentheses, if the tokens are a number and nothing else."""
    if any(depths(tokens)[-1:]):
        return None
    text = "".join(token for token in tokens if not is_spacing(token)).replace(r"\ast", "*")
    text = _PRIME.sub(lambda primes: "'" * primes[1].count("\\"), text)
    return (match := _NUMBER.fullmatch(_MARKUP.sub("", text))) and match[1]
