"""Settle, from all that OCR has made of a page, which of it to believe and what reads the rest.

The recogniser knows Latin and Chinese. For other scripts it gives blanks and a few look-alikes, so they show as ink
that no character accounts for. Lengths are in ems.
"""

from collections.abc import Sequence

from unrender.document.recognition.chinese import Chinese
from unrender.document.recognition.other_scripts import SURE, choose_language, confidence, read_strips, with_sure_words
from unrender.document.recognition.strips import Strip
from unrender.errors import UnrenderError
from unrender.runtime import tesseract
from unrender.runtime.backend import Character

ILLEGIBLE = "it is not legible as prose"
OTHER_SCRIPT = f"prose in another script than Latin or Chinese is kept as pictures; {tesseract.INSTALL}"

_LOST_SHARE, _LEAST_LOST = 0.25, 2.0  # of a line's ink: if more is unread, the rest is not believed
_LEAST_FOREIGN = 4.0  # of unread ink in such lines, which is more than a blot or an emblem has
_FOREIGN_SHARE = 0.2  # of the ink of a page in another script, that is unread
_SURE_LINE = 0.95  # the recogniser's mean confidence in a line that is believed on such a page


class Scripts:
    """The verdict on one page. `language` is Tesseract's, if the user has named one."""

    def __init__(self, strips: Sequence[Strip], typed: str, language: str | None) -> None:
        """`typed` is what the page's text layer has."""
        seen = (read for strip in strips for read in strip.characters)
        self.chinese = Chinese.among([*seen, *(Character(letter, 0, 1.0) for letter in typed)])
        self._believed = {strip: self.chinese.believed(strip) for strip in strips}
        self._by_tesseract: dict[Strip, list[Character]] = {}
        lost = list(filter(self._is_lost, strips))
        has_other = sum(map(self._unread, lost)) > _LEAST_FOREIGN
        self._is_foreign = has_other and sum(map(self._unread, strips)) > _FOREIGN_SHARE * sum(s.length for s in strips)
        self._language, self._is_named = language, language is not None
        self.warning = OTHER_SCRIPT if has_other else None  # why lines are kept as pictures, if more than a blot is
        try:
            self._language = language or (choose_language(lost) if has_other else None)
            if self._language:
                self._by_tesseract = read_strips(list(filter(self._needs_tesseract, strips)), self._language)
                self.warning = self.warning and f"prose that is not legible as {self._language} is kept as pictures"
        except UnrenderError as error:
            self._language, self.warning = None, f"some prose is kept as pictures: {error}"

    def changes(self, strip: Strip) -> bool:
        """Whether a line is anything else than what the recogniser has read."""
        characters = self.characters(strip)
        return characters != strip.characters or bool(len(strip.unread(strip.characters)))

    def characters(self, strip: Strip) -> list[Character] | None:
        """What a line says, or None if nothing can read it."""
        if strip not in self._believed:
            self._believed[strip] = self.chinese.believed(strip)
        is_doubted = self._is_doubted(strip)
        if self._language and self._needs_tesseract(strip):
            if strip not in self._by_tesseract:
                self._by_tesseract |= read_strips([strip], self._language)
            other = self._by_tesseract[strip]
            is_foreign = any(read.text.isalpha() and not read.text.isascii() for read in other)
            if other and (is_doubted or not strip.characters):
                return other
            if is_foreign and (self._unread(strip) or confidence(other) > SURE):
                return with_sure_words(other, self._believed[strip], strip.em)
        return None if is_doubted else self._believed[strip]

    def _unread(self, strip: Strip) -> float:
        return len(strip.unread(self._believed[strip])) / strip.em

    def _is_lost(self, strip: Strip) -> bool:
        """The recogniser knows the Greek letters of maths, and so reads more of a Greek line, but not all."""
        is_greek = 2 * sum("α" <= read.text <= "ω" for read in self._believed[strip]) > len(self._believed[strip])
        return self._unread(strip) > max(_LOST_SHARE * strip.length * (not is_greek), _LEAST_LOST)

    def _is_doubted(self, strip: Strip) -> bool:
        if self._is_foreign and strip.length:
            return bool(self._unread(strip)) or confidence(self._believed[strip]) < _SURE_LINE
        return self._is_lost(strip)

    def _needs_tesseract(self, strip: Strip) -> bool:
        return bool(strip.inked) and (self._is_named or self._is_foreign or bool(self._unread(strip)))
