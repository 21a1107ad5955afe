"""The letters beyond ASCII that `\\text` may hold, and the tokens that the network writes for them.

It writes one token, `FOREIGN`, for every Chinese, Japanese or Korean character, and a Latin letter for a Cyrillic one
of the same shape. So it has few shapes to learn, and never two names for one.
"""

import re
from collections.abc import Sequence
from itertools import groupby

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


def with_cyrillic(tokens: Sequence[str]) -> list[str]:
    """If a formula has Cyrillic, respell its upright words whose Latin letters all look Cyrillic."""
    if _CYRILLIC_TOKENS.isdisjoint(tokens):
        return list(tokens)
    respelt: list[str] = []
    for _, grouped in groupby(tokens, lambda token: token.startswith(r"\mathrm{") or token in _LETTER_TOKENS):
        word = list(grouped)
        is_russian = not _CYRILLIC_TOKENS.isdisjoint(word)
        twins = [(_RESEMBLED if is_russian else _CYRILLIC_OF).get(token, token) for token in word]
        # A lone letter is as likely an index or the number e, and capitals are as likely chemistry.
        is_word = is_russian or (len(word) > 1 and twins[-1].islower())
        respelt += twins if is_word and _CYRILLIC_TOKENS.issuperset(twins) else word
    return respelt


def network_token(token: str) -> str:
    """Return the token that the network writes for one of the normal form."""
    if token.isascii():
        return token
    character = token.removeprefix(r"\text{").removesuffix("}")
    if twin := LATIN_TWINS.get(character):
        return str(letter(twin) or Symbol(twin, r"\mathrm"))
    return FOREIGN if is_cjk(character) else token


_LETTER_TOKENS = frozenset(rf"\text{{{own}}}" for own in LETTERS)
_CYRILLIC_TOKENS = frozenset(rf"\text{{{own}}}" for own in CYRILLIC)
_CYRILLIC_OF = {network_token(token): token for token in _CYRILLIC_TOKENS}
# In a word that has Cyrillic, a Latin letter that is merely like one was misread.
_RESEMBLED = _CYRILLIC_OF | {rf"\mathrm{{{pair[0]}}}": rf"\text{{{pair[1]}}}" for pair in "rг nп uи bь kк wш".split()}
