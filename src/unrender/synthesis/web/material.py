"""The words on the pages: real passages, and names, dates and references made up from `phrases.toml`."""

import html
import random
import re
import string
import tomllib
from pathlib import Path

from unrender.synthesis.pages.passages import Passages
from unrender.synthesis.web.tables import Tables

_SENTENCE = re.compile(r"(?:^|(?<=[.?] ))[A-Z][^$*#\\<>&\n.?]{25,300}[.?](?= |$)")
_SLOT = re.compile(r"\{([^{}]*)\}")
_RANGE = re.compile(r"(\d+)-(\d+)")
_CASES = {"words": str.lower, "Words": str.capitalize, "Title": str.title, "WORDS": str.upper}


class Material:
    def __init__(self, data: Path) -> None:
        self.passages = Passages(data / "passages")
        self.tables = Tables(data)
        self._phrases: dict[str, list[str]] = {
            name: choices.split() if isinstance(choices, str) else choices
            for name, choices in tomllib.loads(Path(__file__).with_name("phrases.toml").read_text("utf-8")).items()
        }
        self._phrases |= {"A": list(string.ascii_uppercase), "a": list(string.ascii_lowercase)}

    def sentences(self, rng: random.Random, length: int) -> str:
        """Write about that many characters of prose without maths."""
        text = ""
        while len(text) < length:
            found = _SENTENCE.findall(rng.choice(rng.choice(self.passages.latin)))
            for sentence in found or [self.phrase(rng, "{Words 6-20}.")] * (rng.random() < 0.05):
                text += f" {sentence}" * (len(text) < length)
        return html.escape(text.strip(), quote=False)

    def phrase(self, rng: random.Random, template: str) -> str:
        """Fill the slots of a template: `{name}` of a list of phrases, `{1-9}`, `{this|that}` or `{Words 2-5}`."""

        def fill(slot: re.Match[str]) -> str:
            name, _, count = slot[1].partition(" ")
            if "|" in slot[1]:
                return rng.choice(slot[1].split("|"))
            if bounds := _RANGE.fullmatch(count or name):
                number = rng.randint(int(bounds[1]), int(bounds[2]))
                return _CASES[name](" ".join(self.passages.words(rng, number))) if count else str(number)
            return rng.choice(self._phrases[name])

        while _SLOT.search(template):
            template = _SLOT.sub(fill, template)
        return template
