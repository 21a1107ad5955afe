"""Facts about characters."""

import unicodedata


def is_full_width(character: str) -> bool:
    """Whether it is as wide as Chinese is, which has no spaces between its words."""
    return unicodedata.east_asian_width(character) in "WF"
