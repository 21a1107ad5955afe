"""Tell Chinese and Japanese that a page has from what OCR makes of noise, of signs, and of other scripts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from unrender.document.recognition.strips import Strip
from unrender.runtime.backend import Character
from unrender.util.text import is_full_width

_LIKE_SIGNS = frozenset("一二三十口日曰目回中人入八丁工土士王干上下卜厂了乙之川小大个ー丨丶、ノハニエロトへヘくしつり")
_SURE, _SURE_ALONE = 0.9, 0.98  # OCR's confidence in a character: with others on the page, and as the only one
_SURE_SHARE = 0.4  # of all that is read as Chinese on a page that has some
_LEAST_SHARE = 0.1  # of its letters, that surely are Chinese on a page in that language
_LONG_TEXT = 100  # letters, whose lack of any Chinese says something of the page's formulas
_HALF_WIDTH = 0.6  # ems


@dataclass(frozen=True)
class Chinese:
    """How far a page bears out the Chinese that is read on it."""

    is_main: bool = True  # all of it is believed
    is_present: bool = True  # words that are read surely are believed
    is_absent: bool = False  # it has much prose, and no Chinese

    @classmethod
    def among(cls, characters: Iterable[Character]) -> "Chinese":
        letters = [read for read in characters if read.text.isalpha()]
        chinese = [read for read in letters if is_full_width(read.text[0])]
        sure = list(filter(_is_sure, chinese))
        is_borne_out = len(sure) > 1 or any(read.probability > _SURE_ALONE for read in sure)
        is_present = is_borne_out and len(sure) >= _SURE_SHARE * len(chinese)
        is_main = is_present and len(sure) >= _LEAST_SHARE * len(letters)
        return cls(is_main, is_present, not is_present and len(letters) >= _LONG_TEXT)

    def believed(self, strip: Strip) -> list[Character]:
        """Give a line's characters, with those that the page does not bear out read again as anything else."""
        if self.is_main:
            return strip.characters
        runs = [list(run) for is_wide, run in groupby(strip.characters, lambda read: _is_wide(read.text)) if is_wide]
        kept = [read for run in runs if self.is_present and any(map(_is_sure, run)) for read in run]
        if len(kept) == sum(map(len, runs)):
            return strip.characters
        reach = _HALF_WIDTH * strip.em
        others = (read for read in strip.read(_is_narrow) if read.text == " " or _is_clear(read, kept, reach))
        return sorted([*kept, *others], key=lambda read: read.x)


def _is_sure(read: Character) -> bool:
    return read.probability > _SURE and read.text.isalpha() and read.text not in _LIKE_SIGNS


def _is_wide(text: str) -> bool:
    return is_full_width(text[0])


def _is_narrow(text: str) -> bool:
    return not _is_wide(text)


def _is_clear(read: Character, of: Sequence[Character], reach: float) -> bool:
    return all(abs(read.x - other.x) > reach for other in of)
