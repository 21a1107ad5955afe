"""Printed numbers, such as `2.3`, `A.1`, `IV` and `(b)`, as the counts that they stand for."""

import re
from typing import Literal, NamedTuple

Style = Literal["arabic", "alph", "Alph", "roman", "Roman"]  # LaTeX's names

_NUMERALS = {"l": 50, "xl": 40, "x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
_HIGHEST_ROMAN = 89
_COUNTED = re.compile(r"(?P<before>.{0,24}?)(?P<count>(?<![0-9])(?:[1-9][0-9]{0,5}|0)|[a-z]+|[A-Z]+)(?P<after>\W*)")


class Form(NamedTuple):
    """How the numbers of one series look."""

    before: str = ""
    style: Style = "arabic"
    after: str = ""


class Count(NamedTuple):
    form: Form
    value: int

    @property
    def next(self) -> "Count":
        return Count(self.form, self.value + 1)


def _roman(value: int) -> str:
    letters, worth = next((item for item in _NUMERALS.items() if item[1] <= value), ("", 0))
    return letters and letters + _roman(value - worth)


_ROMAN = {_roman(value): value for value in range(1, _HIGHEST_ROMAN + 1)}


def count_of(number: str, expected: Count | None = None) -> Count | None:
    """Read the last count in a number. `i` or `v` is letter or numeral as `expected`, or else the lower count."""
    if not (found := _COUNTED.fullmatch(number)):
        return None
    count, readings = found["count"], list[tuple[Style, int]]()
    if count.isdigit():
        readings.append(("arabic", int(count)))
    if count.lower() in _ROMAN:
        readings.append(("roman" if count.islower() else "Roman", _ROMAN[count.lower()]))
    if len(count) == 1 and count.isalpha():
        readings.append(("alph" if count.islower() else "Alph", ord(count.lower()) - ord("a") + 1))
    counts = [Count(Form(found["before"], style, found["after"]), value) for style, value in readings]
    return expected if expected in counts else min(counts, key=lambda count: count.value, default=None)
