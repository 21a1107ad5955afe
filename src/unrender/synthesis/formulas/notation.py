"""Make formulas with the notation that papers lack: Chinese, chemistry, school geometry, blanks and rare symbols.

`notation.toml` has the templates. They take pieces of a real formula, so that the contexts are as varied as those.
"""

import random
import re
import tomllib
from collections.abc import Callable
from functools import cache
from importlib.resources import files

from unrender.data.formula import Formula
from unrender.latex import symbols
from unrender.latex.characters import character, spellings
from unrender.latex.languages import ACCENTED, CYRILLIC
from unrender.latex.printer import to_latex
from unrender.latex.spacing import kind_of
from unrender.latex.tokens import from_tokens, to_tokens
from unrender.latex.tree import Kind, Row
from unrender.synthesis.formulas.notation_tokens import LOOK_ALIKES
from unrender.synthesis.formulas.swap_symbols import with_source

KINDS = {
    "chinese": 26,
    "rare-symbol": 19,
    "reaction": 10,
    "cyrillic": 13,
    "blank": 4,
    "typed-sans": 8,
    "accented": 4.5,
    "isotope": 3,
    "therefore": 2,
    "arc": 3,
    "cancel": 19,
    "closed-integral": 2,
    "marks": 7,
    "wide-matrix": 1,
    "worked": 18,
}
_FONTS = {"composed-office": 75, "composed-metal": 20, "composed-sans": 5}
_FONT_OF_KIND = {"typed-sans": "composed-sans", "worked": "composed-metal"}
_ONLY_COMPOSED = ("chinese", "cyrillic", *_FONT_OF_KIND)
_SLOT = re.compile(r"(\\[a-zA-Z]+)?<([a-zA-Z-]+)(\d?)>")
_LONGEST_PART = 22  # tokens


def with_any_notation(formula: Formula, rng: random.Random, tex_font: str | None = None) -> tuple[Formula, str]:
    """Make a formula of a kind drawn by its share, and choose its font: `tex_font`, if that suits the kind."""
    (kind,) = rng.choices(list(KINDS), list(KINDS.values()))
    (font,) = rng.choices(list(_FONTS), list(_FONTS.values()))
    if tex_font and kind not in _ONLY_COMPOSED:
        font = tex_font
    return with_notation(formula, kind, rng), _FONT_OF_KIND.get(kind, font)


def with_notation(formula: Formula, kind: str, rng: random.Random) -> Formula:
    """Make a formula of one of the `KINDS`, partly from pieces of the one given."""
    return with_source(formula, _Filler(from_tokens(formula.tokens.split()), rng).filled(f"<{kind}>"))


@cache
def _templates() -> dict[str, list[str]]:
    table = tomllib.loads(files(__package__).joinpath("notation.toml").read_text("utf-8"))
    return {name: choices.split() for name, choices in table.items()}


@cache
def common_characters() -> str:
    """List the 3,755 commonest Chinese characters, which are the first level of GB 2312."""
    codes = (bytes((row, cell)) for row in range(0xB0, 0xD8) for cell in range(0xA1, 0xFF))
    return "".join(code.decode("gb2312") for code in list(codes)[:3755])


@cache
def _rare_symbols(kinds: tuple[Kind, ...]) -> list[str]:
    """List the symbols to practise, without those that Unicode takes for variants of others."""
    names = [name for name in LOOK_ALIKES if name in symbols.KINDS] + _templates()["seldom"]
    return [name for name in names if symbols.KINDS[name] in kinds and spellings().get(character(name), name) == name]


class _Filler:
    """Fills each `<name>` in a template with one of that name's choices. `<name1>` is the same each time."""

    def __init__(self, host: Row, rng: random.Random) -> None:
        self._host, self._rng = host, rng
        self._chosen: dict[str, str] = {}
        self._made: dict[str, Callable[[], str]] = {
            "part": lambda: self._part((Kind.REL, Kind.PUNCT), _LONGEST_PART),
            "term": lambda: self._part((Kind.REL, Kind.PUNCT, Kind.BIN), _LONGEST_PART // 3),
            "han": lambda: rng.choice(common_characters()),
            "cyr": lambda: rng.choice(CYRILLIC[:33]),
            "CYR": lambda: rng.choice(CYRILLIC[33:]),
            "acc": lambda: rng.choice(ACCENTED),
            "rare-sign": lambda: rng.choice(_rare_symbols((Kind.REL, Kind.BIN))) + " ",
            "rare-letter": lambda: rng.choice(_rare_symbols((Kind.ORD,))) + " ",
            "wide-rows": self._wide_rows,
        }

    def filled(self, template: str) -> str:
        return _SLOT.sub(self._slot, template)

    def _slot(self, found: re.Match[str]) -> str:
        command, name, number = found.groups("")
        if not number or name + number not in self._chosen:
            text = self._made[name]() if name in self._made else self.filled(self._rng.choice(_templates()[name]))
            self._chosen[name + number] = text + " " * bool(re.search(r"\\[a-zA-Z]+$", text))
        return command + " " * bool(command) + self._chosen[name + number]

    def _part(self, breaks: tuple[Kind, ...], longest: int) -> str:
        """Choose a short stretch of the real formula, between signs of these kinds that no bracket holds."""
        parts: list[Row] = [()]
        depth = 0
        for node in self._host:
            kind = kind_of(node)
            depth += (kind == Kind.OPEN) - (kind == Kind.CLOSE)
            if not depth and (kind in breaks or str(node) in (".", *symbols.QUADS)):
                parts.append(())
            else:
                parts[-1] += (node,)
        short = [part for part in parts if 0 < len(to_tokens(part)) <= longest]
        if short and self._rng.random() < 0.7:
            return to_latex(self._rng.choice(short))
        return self.filled("<sum>" if Kind.BIN not in breaks else "<product>")

    def _wide_rows(self) -> str:
        columns, entry = self._rng.randint(9, 18), self._rng.choice(_templates()["wide-entry"])
        rows = self._rng.randint(1, 64 // columns)
        return r"\\ ".join("&".join(self.filled(f"<{entry}>") for _ in range(columns)) for _ in range(rows))
