"""Have Tesseract read the lines whose script the recogniser lacks, and choose its language if none is named."""

import re
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from unrender.document.recognition.direction import as_seen
from unrender.document.recognition.strips import Strip
from unrender.runtime import tesseract
from unrender.runtime.backend import Character

# Its languages for each such script. The commoner come first.
_SCRIPTS = (
    "rus ukr bul srp bel mkd kaz kir mon tgk tat",
    "ell grc",
    "ara fas urd pus",
    "kor",
    "hin mar nep san",
    "heb yid",
    *"tha ben tam tel kat hye guj kan mal pan sin amh khm lao mya bod ori".split(),
)
_MOST_TRIES, _SAMPLE = 8, 3  # languages for a page, and the lines that each reads
_LEGIBLE, _LIKELY, SURE = 0.5, 0.7, 0.85  # its mean confidence: in a line, and in a language that is chosen
_LATIN_WORD = re.compile("[A-Za-z][a-z]{3}")
_MICRO = re.compile("µ(?=[ά-ώ])|(?<=[Ά-ώ])µ")  # the sign of units, which it writes for the Greek letter
_SURE_LETTER = 0.9  # by the recogniser
_SLACK = 0.35  # ems between the places that the two give one character
_MARGIN = 10  # pixels of paper


def choose_language(strips: Sequence[Strip]) -> str | None:
    """Find the installed language that reads the longest lines most surely: first its script, then among that's."""
    sample = sorted(strips, key=lambda strip: -strip.length)[:_SAMPLE]
    installed = ([name for name in script.split() if name in tesseract.languages()] for script in _SCRIPTS)
    scripts = {names[0]: names[1:] for names in installed if names}
    scores: dict[str, float] = {}

    def attempt(language: str) -> float:
        if len(scores) < _MOST_TRIES:
            scores[language] = confidence([read for line in _read(sample, language) for read in line])
        return scores.get(language, 0.0)

    for language in scripts:
        if attempt(language) > SURE:
            break
    if max(scores.values(), default=0) < _LEGIBLE:
        return None
    for language in scripts[max(scores, key=scores.__getitem__)]:
        attempt(language)
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] > _LIKELY else None


def read_strips(strips: Sequence[Strip], language: str) -> dict[Strip, list[Character]]:
    """Give the characters of each line, or none if it is not legible. English is added for one with Latin words."""
    may_add = "eng" in tesseract.languages() and "eng" not in language.split("+")
    mixed = [strip for strip in strips if may_add and _has_latin_word(strip)]
    plain = [strip for strip in strips if strip not in mixed]
    lines = zip([*plain, *mixed], [*_read(plain, language), *_read(mixed, f"{language}+eng")], strict=True)
    return {strip: line if confidence(line) > _LEGIBLE else [] for strip, line in lines}


def with_sure_words(characters: Sequence[Character], latin: Sequence[Character], em: float) -> list[Character]:
    """Keep the recogniser's reading of each word that it is sure of, on a line that is mostly in its script."""
    found: list[Character] = []
    for is_space, run in groupby(characters, lambda read: read.text == " "):
        word = list(run)
        seen = [
            read for read in latin if read.text != " " and word[0].x - _SLACK * em < read.x < word[-1].x + _SLACK * em
        ]
        is_sure = not is_space and len(seen) == len(word) and all(read.probability > _SURE_LETTER for read in seen)
        found += seen if is_sure else word
    return found


def confidence(characters: Sequence[Character]) -> float:
    return float(np.mean([read.probability for read in characters if read.text != " "] or [0]))


def _has_latin_word(strip: Strip) -> bool:
    sure = (read.text if read.probability > _SURE_LETTER else " " for read in strip.characters)
    return bool(_LATIN_WORD.search("".join(sure)))


def _read(strips: Sequence[Strip], language: str) -> list[list[Character]]:
    found = tesseract.read_lines([np.pad(strip.shown, _MARGIN, constant_values=255) for strip in strips], language)
    return [strip.placed(_spread(words)) for strip, words in zip(strips, found, strict=True)]


def _spread(words: Sequence[tesseract.Found]) -> list[Character]:
    """Lay each word's characters evenly over its box, from left to right, with a space after it."""
    return [
        Character(letter, word.left - _MARGIN + (word.right - word.left) * (index + 0.5) / len(text), word.confidence)
        for word in sorted(words, key=lambda word: word.left + word.right)
        if (text := as_seen(_MICRO.sub("μ", word.text).replace("‚", ",")))
        for index, letter in enumerate(text + " ")
    ]
