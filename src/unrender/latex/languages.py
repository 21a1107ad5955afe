"""The letters beyond ASCII that `\\text` may hold, and the tokens that the network writes for them.

It writes one token, `FOREIGN`, for every Chinese, Japanese or Korean character, and a Latin letter for a Cyrillic one
of the same shape. So it has few shapes to learn, and never two names for one.
"""

import re

from unrender.latex.tree import Symbol

ACCENTED = "àáâãäåæçèéêëìíîïñòóôõöøùúûüýßœćčěğłńőřśşšűźżžÀÁÄÇÉÖØÜ"
CYRILLIC = "абвгдеёжзийклмнопрстуфхцчшщъыьэюяАБВГДЕЁЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯ"
LETTERS = frozenset(ACCENTED + CYRILLIC)
LATIN_TWINS = dict(zip("аеёорсухАВЕКМНОРСТХ", "aeëopcyxABEKMHOPCTX", strict=True))
GETA = "〓"  # what printers set in the place of a character that they lack
FOREIGN = rf"\text{{{GETA}}}"
FULL_WIDTH = dict(zip("，。：；（）？！", ",.:;()?!", strict=True))
_CJK = re.compile("[①-⑳、〓々ぁ-ヿ㐀-䶿一-鿿가-힣]")


def is_cjk(character: str) -> bool:
    return bool(_CJK.fullmatch(character))


def letter(character: str, face: str = r"\text") -> Symbol | None:
    """Return the symbol of a letter beyond ASCII; None for any other character."""
    if is_cjk(character):
        return Symbol(character, r"\text")
    return Symbol(character, face) if character in LETTERS else None


def network_token(token: str) -> str:
    """Return the token that the network writes for one of the normal form."""
    if token.isascii():
        return token
    character = token.removeprefix(r"\text{").removesuffix("}")
    if twin := LATIN_TWINS.get(character):
        return str(letter(twin) or Symbol(twin, r"\mathrm"))
    return FOREIGN if is_cjk(character) else token
