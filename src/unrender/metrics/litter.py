"""Litter: spaces that no author would have typed."""

import re

_SPACE = r"(?:(?<!\\)\\[,;:! ]|~)"
_SIGN = r"(?:[=+<>]|\\(?:[lg]eq(?:slant)?|neq|in|to|sim|approx|equiv|times|cdot)(?![a-z]))"
_LITTER = re.compile(rf"{_SPACE} ?(?:{_SPACE}|{_SIGN})|{_SIGN} ?{_SPACE}")


def is_littered(formula: str) -> bool:
    """Whether a formula has two small spaces in a row, or one beside a sign that TeX spaces by itself."""
    return bool(_LITTER.search(formula))
