"""Facts about characters."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_IN_FORMULAS = ("CJK", "ALEF SYMBOL", "BET SYMBOL", "GIMEL SYMBOL", "DALET SYMBOL")
_QUOTES = "「」『』《》【】"


def is_full_width(character: str) -> bool:
    """Whether it is as wide as Chinese is, which has no spaces between its words. Korean has them."""
    return unicodedata.east_asian_width(character) in "WF" and not _name(character).startswith("HANGUL")


@lru_cache(maxsize=4096)
def is_only_of_prose(character: str) -> bool:
    """Whether no formula has it: a letter of any script without capitals but Chinese, or such a quotation mark."""
    if character in _QUOTES:
        return True
    return (
        unicodedata.category(character) in ("Lo", "Mc")
        and character > "\u04ff"
        and not _name(character).startswith(_IN_FORMULAS)
    )


def is_right_to_left(character: str) -> bool:
    return unicodedata.bidirectional(character) in ("R", "AL")


def _name(character: str) -> str:
    return unicodedata.name(character, "")


def runs_right_to_left(text: Iterable[str]) -> bool:
    """Whether most of its letters do."""
    return sum(1 if is_right_to_left(letter) else -1 for letter in text if letter.isalpha()) > 0
