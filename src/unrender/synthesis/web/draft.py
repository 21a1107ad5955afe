"""A page before it is laid out: frames, and the stories that `pour.js` pours into them."""

import random
import re
from collections.abc import Callable, Iterable, Mapping

from unrender.synthesis.web.material import Material
from unrender.synthesis.web.styles import Style

Maker = Callable[["Draft", float], list[str]]  # writes some blocks for a measure in points
_MARKUP = re.compile(r"<(svg|style).*?</\1>|<[^>]*>|\\[a-z]+|[{}^_]", re.DOTALL)
_CHARACTER_EM = 0.43  # a narrow font's, so that stories are too long rather than too short
_NARROWEST_EM = 16  # of a column
_FLOAT_LINES = 5  # that a table or figure takes at least


def tag(name: str, inside: str, css: str = "", role: str = "", classes: str = "") -> str:
    given = {"class": classes, "data-role": role, "style": css}
    return f"<{name}" + "".join(f' {key}="{value}"' for key, value in given.items() if value) + f">{inside}</{name}>"


def box(inside: Iterable[str], css: str = "", classes: str = "") -> str:
    return tag("div", "".join(inside), css, classes=classes)


class Draft:
    def __init__(self, rng: random.Random, material: Material, style: Style, kind: str) -> None:
        self.rng, self.material, self.style, self.kind = rng, material, style, kind
        self.html = ""
        self.stories: list[list[str]] = []
        self._habits: dict[str, int] = {}

    def say(self, template: str) -> str:
        return self.material.phrase(self.rng, template)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def habit(self, name: str) -> random.Random:
        """Give a generator that makes the same choices each time, so that like things on a page look alike."""
        return random.Random(self._habits.setdefault(name, self.rng.getrandbits(32)))

    def write(self, mix: Mapping[Maker, float], measure: float, length: float) -> list[str]:
        """Write blocks by those weights, enough for a column of that measure and length."""
        blocks: list[str] = []
        per_line = measure / self.style.size / _CHARACTER_EM
        while length > 0:
            for block in self.rng.choices(list(mix), list(mix.values()))[0](self, measure):
                lines = _FLOAT_LINES if block.startswith("<figure") else 1 + len(_MARKUP.sub("", block)) // per_line
                length -= lines * self.style.size * self.style.leading
                blocks.append(block)
        return blocks

    def fit(self, blocks: list[str], share: float, css: str = "") -> str:
        """Make a frame that is as tall as its blocks, up to that share of the page's body."""
        return f'<div class="fit" data-story={self._number(blocks)} data-share={share:.3f} style="{css}"></div>'

    def fill(self, story: list[str]) -> str:
        """Make a frame that takes the room that is left. A story runs on through all the frames made for it."""
        return f'<div class="fill" data-story={self._number(story)}></div>'

    def measure(self, columns: int, width: float | None = None) -> float:
        return ((width or self.style.width) - (columns - 1) * self.style.gutter) / columns

    def some_columns(self, *counts: int) -> int:
        """Choose a number of columns, or as many as there is room for."""
        return max(min(self.rng.choice(counts), int(self.style.width / self.style.size / _NARROWEST_EM)), 1)

    def columns(self, frames: Iterable[str], css: str = "") -> str:
        classes = "columns" + " ruled" * (self.habit("rules").random() < 0.13)
        return box((box(frame, classes="column") for frame in frames), css, classes)

    def _number(self, story: list[str]) -> int:
        if not any(story is known for known in self.stories):
            self.stories.append(story)
        return next(number for number, known in enumerate(self.stories) if known is story)
