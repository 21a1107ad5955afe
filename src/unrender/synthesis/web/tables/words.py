"""Labels, names and sentences for cells, cut from the passages. All of it comes as HTML."""

import json
import lzma
import re
from html import escape
from itertools import islice
from pathlib import Path
from random import Random

from unrender.errors import UnrenderError

PASSAGES_PER_FILE = 5000
PLAIN_SENTENCE = re.compile(r"(?:^|(?<=[.?] ))[A-Z][a-z]* [A-Za-z0-9 ,;:()%'’/&-]{30,220}[.?]")
SHORT_FORMULA = re.compile(r"(?<![$\S])\$([^$\s][^$]{4,38})\$(?!\$)")
COMMAND = re.compile(r"\\([a-zA-Z]+|.)")
COMMON_COMMANDS = frozenset(
    "frac sqrt sum int cdot times leq geq le ge pm in to infty left right log ln exp sin cos hat bar mathbf mathcal "
    "mathbb mathrm alpha beta gamma delta epsilon theta lambda mu pi rho sigma tau phi omega partial , { }".split()
)
SMALL_WORDS = frozenset(
    "that this with from which these those have been were their they will than then also such each when where into "
    "there what does your more only both some would could while thus however".split()
)
UNITS = "%|n|mg/L|kg|mm|°C|s|years|m<sup>2</sup>|μg/m<sup>3</sup>|$|€m|ppm|days|ms|mmol/L|in.|cm<sup>−1</sup>|km"
BULLETS = "••••–-▪◦"


class Words:
    def __init__(self, passages: Path) -> None:
        texts: list[str] = []
        for path in sorted(passages.glob("*.jsonl.xz")):
            with lzma.open(path, "rt", encoding="utf-8") as lines:
                texts += [json.loads(line)["text"] for line in islice(lines, PASSAGES_PER_FILE)]
        self.sentences = [sentence for text in texts for sentence in PLAIN_SENTENCE.findall(text)]
        if not self.sentences:
            raise UnrenderError(f"{passages} holds no passages in Latin letters, as *.jsonl.xz")
        self.terms = sorted(set(re.findall(r"\b[a-z]{3,11}\b", " ".join(self.sentences))) - SMALL_WORDS)
        self.formulas = [
            latex
            for text in texts
            for latex in SHORT_FORMULA.findall(text)
            if COMMON_COMMANDS.issuperset(COMMAND.findall(latex)) and latex.count("{") == latex.count("}")
        ] or ["x^2"]

    def term(self, rng: Random) -> str:
        return rng.choice(self.terms).capitalize()

    def phrase(self, rng: Random, least: int, most: int) -> str:
        """About `least` to `most` words. Only the first has a capital for certain, which shows where a cell starts."""
        count = rng.randint(least, most)
        if count == 1:
            return self.term(rng)
        words = rng.choice(self.sentences).replace("(", "").replace(")", "").split()
        start = rng.randint(0, max(0, len(words) - count))
        run = words[start : start + count]
        for end in (0, -1):
            if not run[end].isalpha() or len(run[end]) < 4 or run[end].lower() in SMALL_WORDS:
                run[end] = rng.choice(self.terms)
        text = " ".join(run)
        return escape(text[0].upper() + text[1:], quote=False)

    def heading(self, rng: Random, most: int) -> str:
        text = self.phrase(rng, 1, most)
        if rng.random() < 0.2:
            text += f"{rng.choice([' ', ' ', '<br>'])}({rng.choice(UNITS.split('|'))})"
        return text + (f"<sup>{rng.choice('abc*†12')}</sup>" if rng.random() < 0.04 else "")

    def acronym(self, rng: Random) -> str:
        return rng.choice(self.terms)[: rng.randint(2, 4)].upper()

    def person(self, rng: Random) -> str:
        return f"{self.term(rng)} {rng.choice(['', '', 'A. ', 'M. '])}{self.term(rng)}"

    def prose(self, rng: Random, most: int) -> str:
        return escape(" ".join(rng.choices(self.sentences, k=rng.randint(1, most))), quote=False)

    def bullets(self, rng: Random, bullet: str) -> str:
        """A list in one cell; it is numbered if `bullet` is empty."""
        marks = [bullet or f"{number + 1}." for number in range(rng.randint(1, 4))]
        return "".join(f'<div class="item">{mark}&ensp;{self.phrase(rng, 2, 10)}</div>' for mark in marks)
