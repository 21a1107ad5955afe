"""What the lines say: prose, references, the cells of tables, other languages, and characters at random."""

import gettext
import html
import random
import re
from contextlib import suppress
from pathlib import Path

from unrender.runtime.line_network import ALPHABET
from unrender.synthesis.web.material import Material

GAP = "\t"  # stands for a wiped formula, or the blank between two cells
_CATALOGUES = Path("/usr/share/locale")  # whose translated messages are text in many languages
_LATIN = "de de de fr fr fr es es it pt pt_BR nl pl cs sv da fi tr id ro hu ca hr vi".split()
_OTHER_SCRIPTS = "ru ru uk bg el el zh_CN zh_CN ja ko".split()
_PHRASES = ("{reference}",) * 8 + tuple(
    "{imprint} {stamp} {running} {affiliation} {email} {doi} {citation} {statement} {table_note} {folio} {date}".split()
)
_SIGNS = "αβγδεθλμπρστφχωΔΣΩ≤≥≈→∞∈′″·‡¶®™½¼√∑∫ℓ÷■□●○▶✓əɪʃŋːˈ¥¢¡¿"
_FORMULA = re.compile(r"\$\$.+?\$\$|\$.+?\$", re.DOTALL)
_MARKUP = re.compile(r"<(style).*?</\1>|<[^>]*>|%[-\d$.l]*[a-z]|\\[a-z]+", re.DOTALL)
_QUOTES = ((r"(?<![\w.,])'", "‘"), ("'", "’"), (r'(?<![\w.,?])"', "“"), ('"', "”"))


class Texts:
    def __init__(self, data: Path) -> None:
        self._material = Material(data)
        self._messages = {language: _messages(language) for language in {*_LATIN, *_OTHER_SCRIPTS}}

    def sample(self, rng: random.Random, length: int) -> str:
        """Write at least so many characters, of one kind."""
        kinds = {self._prose: 52, self._phrase: 15, self._cells: 11, self._latin: 13, self._other: 3, self._random: 6}
        kind, text = rng.choices(list(kinds), list(kinds.values()))[0], ""
        while len(text) < length:
            text += kind(rng) + " "
        text = rng.choices((str, str.upper, str.title), (91, 5, 4))[0](text)
        for pattern, curly in _QUOTES if rng.random() < 0.8 else ():
            text = re.sub(pattern, curly, text)
        return re.sub(r"\s+", lambda blank: GAP if GAP in blank[0] else " ", text).strip()

    def _prose(self, rng: random.Random) -> str:
        def left_of(formula: re.Match[str]) -> str:
            plain = re.sub(r"\\[a-zA-Z]+", lambda _: rng.choice(_SIGNS), re.sub(r"[${}^_ ]", "", formula[0]))
            return plain[:5] if rng.random() < 0.2 else GAP

        text = _FORMULA.sub(left_of, rng.choice(rng.choice(self._material.passages.latin)))
        text = re.sub(
            ", ", lambda _: rng.choices((", ", "; ", "—", " – ", ": ", "? ", "! "), (80, 7, 4, 3, 3, 2, 1))[0], text
        )
        return re.sub("[*#]", "", text[rng.randrange(len(text)) * (rng.random() < 0.5) :][:200])

    def _phrase(self, rng: random.Random) -> str:
        return html.unescape(_MARKUP.sub("", self._material.phrase(rng, rng.choice(_PHRASES))))

    def _cells(self, rng: random.Random) -> str:
        table = re.sub("</t[dh]>", GAP, self._material.tables.html(rng, 60, 8))
        return html.unescape(_MARKUP.sub("", table))

    def _latin(self, rng: random.Random) -> str:
        return " ".join(rng.choices(self._messages[rng.choice(_LATIN)] or [self._prose(rng)], k=3))

    def _other(self, rng: random.Random) -> str:
        return " ".join(rng.choices(self._messages[rng.choice(_OTHER_SCRIPTS)] or [self._random(rng)], k=3))

    def _random(self, rng: random.Random) -> str:
        """So that no character is only guessed from its neighbours."""
        pool = rng.choice((ALPHABET[3:], ALPHABET[3:65], ALPHABET[3:29], (*ALPHABET[3:], *_SIGNS)))
        return "".join(rng.choices(pool, k=rng.randint(1, 8)))


def _messages(language: str) -> list[str]:
    found: list[str] = []
    for path in sorted((_CATALOGUES / language).glob("LC_MESSAGES/*.mo")):
        with suppress(OSError, ValueError, LookupError), path.open("rb") as file:
            found += list(vars(gettext.GNUTranslations(file))["_catalog"].values())[1:2000]
    return [_MARKUP.sub("", " ".join(message.split()))[:200] for message in found if "--" not in message]
