"""The numbers that Word counts for itself: those of lists and of headings."""

from collections.abc import Iterable

from unrender.writers.inline import one_line
from unrender.writers.manuscript.numbers import Count
from unrender.writers.manuscript.parts import Section
from unrender.writers.word.markup import value
from unrender.writers.word.styles import INDENT

LEVELS = 9

_FORMATS = {
    "arabic": "decimal",
    "alph": "lowerLetter",
    "Alph": "upperLetter",
    "roman": "lowerRoman",
    "Roman": "upperRoman",
}
_BULLETS = "•◦▪"
_Level = tuple[str, str, int]  # its format, its text and its indent


class Numbering:
    def __init__(self) -> None:
        self._kinds: dict[tuple[_Level, ...], int] = {}
        self._lists: list[str] = []

    def new_list(self, first: Count | None, marker: str, level: int) -> str:
        """Return the properties of its items. Without a count, all have the marker, or a bullet."""

        def look(level: int) -> _Level:
            if not first:
                return "bullet", _as_text(marker) or _BULLETS[level % len(_BULLETS)], INDENT * (level + 1)
            before, style, after = first.form
            return _FORMATS[style], f"{_as_text(before)}%{level + 1}{_as_text(after)}", INDENT * (level + 1)

        level = min(level, LEVELS - 1)
        start = first and f'<w:lvlOverride w:ilvl="{level}">{value("startOverride", first.value)}</w:lvlOverride>'
        return _properties(self._new(tuple(map(look, range(LEVELS))), start or ""), level)

    def of_headings(self, sections: Iterable[Section]) -> list[str]:
        """Return the properties for each depth; none if counting from 1 would not give every printed number."""
        counts, ends = list[int](), dict[int, str]()
        for section in (section for section in sections if section.head.number):
            counts = [*counts, 0][: section.depth]
            counts[-1] += 1
            if section.head.name or section.head.number != ".".join(map(str, counts)):
                return []
            ends.setdefault(section.depth - 1, section.head.end)
        if not counts:
            return []
        texts = (".".join(f"%{own + 1}" for own in range(level + 1)) + ends.get(level, "") for level in range(LEVELS))
        number = self._new(tuple(("decimal", text, 0) for text in texts))
        return [_properties(number, level) for level in range(LEVELS)]

    @property
    def xml(self) -> str:
        kinds = (
            f'<w:abstractNum w:abstractNumId="{number}">{"".join(map(_level, range(LEVELS), levels))}</w:abstractNum>'
            for levels, number in self._kinds.items()
        )
        return "".join([*kinds, *self._lists])

    def _new(self, levels: tuple[_Level, ...], start: str = "") -> int:
        kind, number = self._kinds.setdefault(levels, len(self._kinds)), len(self._lists) + 1
        self._lists.append(f'<w:num w:numId="{number}">{value("abstractNumId", kind)}{start}</w:num>')
        return number


def _level(index: int, level: _Level) -> str:
    format, text, indent = level
    look = value("start", 1) + value("numFmt", format) + value("suff", "space") * (not indent) + value("lvlText", text)
    layout = f'<w:pPr><w:ind w:left="{indent}" w:hanging="{INDENT}"/></w:pPr>' * bool(indent)
    return f'<w:lvl w:ilvl="{index}">{look}{value("lvlJc", "left")}{layout}</w:lvl>'


def _properties(number: int, level: int) -> str:
    return f"<w:numPr>{value('ilvl', level)}{value('numId', number)}</w:numPr>"


def _as_text(marker: str) -> str:
    """`%1` would stand for a count."""
    return one_line(marker).replace("%", "％")
