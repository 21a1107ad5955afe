"""Respell a page's words in another script. They mean nothing there, but have its look."""

import random
import re

_WORDS = re.compile(r'<(svg|style).*?</\1>|<span class="tex.*?</span>|<[^>]*>|&#?\w+;|(?P<word>[A-Za-z\xad]+ ?)', re.S)
# The first and last letter, how many stand for one of Latin, and what parts the words.
_SCRIPTS = (
    *[("一", "龥", 0.35, "")] * 4,
    ("가", "힣", 0.45, " "),
    ("а", "я", 1, " "),
    ("α", "ω", 1, " "),
    ("क", "ह", 0.7, " "),
    ("ก", "ฮ", 0.9, " "),
)
_IN_USE = 300  # letters of a script, at most


def in_other_script(rng: random.Random, stories: list[list[str]]) -> list[list[str]]:
    first, last, share, space = rng.choice(_SCRIPTS)
    letters = [chr(rng.randint(ord(first), ord(last))) for _ in range(_IN_USE)]

    def respelt(found: re.Match[str]) -> str:
        if len(word := found["word"] or "") < 3:  # markup, an item's letter or a short word
            return found[0]
        spelt = "".join(rng.choices(letters, k=round(share * len(word.strip())) or 1))
        return (spelt.capitalize() if word[0].isupper() else spelt) + space * word.endswith(" ")

    return [[_WORDS.sub(respelt, block) for block in story] for story in stories]
