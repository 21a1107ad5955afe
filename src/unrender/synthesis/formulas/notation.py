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
    "piece-fraction": 7,
    "typewritten": 12,
    "starred": 4,
    "vee": 9,
    "stacked": 7,
    "matrices-in-a-row": 3,
    "look-alikes": 5,
    "ruled-matrix": 12,
    "proof": 16,
}
_FONTS = {"composed-office": 75, "composed-metal": 20, "composed-sans": 5}
_FONT_OF_KIND = {"typed-sans": "composed-sans", "worked": "composed-metal", "typewritten": "composed-typewriter"}
_ONLY_COMPOSED = ("chinese", "cyrillic", "piece-fraction", *_FONT_OF_KIND)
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
            "wide-rows": lambda: self._rows(rng.randint(1, 64 // (wide := rng.randint(9, 18))), wide, "wide-entry"),
            "square-rows": lambda: self._rows(4, 4, "square-entry1"),
            "ruled": self._ruled,
            "alike": self._alike,
            "judgement": lambda: self._of_kind("judgement-kind1"),
            "named-rule": lambda: self._of_kind("naming1"),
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

    def _of_kind(self, kinds: str) -> str:
        """Fill the name that is chosen among those in `kinds`."""
        return self.filled(f"<{self.filled(f'<{kinds}>')}>")

    def _cells(self, rows: int, columns: int, kinds: str) -> list[str]:
        """Write a matrix's rows, with entries of one of some kinds. In an entry, `#r` and `#c` are its place."""
        entry = self.filled(f"<{kinds}>")
        return [
            "&".join(
                self.filled(f"<{entry}>").replace("#r", str(r + 1)).replace("#c", str(c + 1)) for c in range(columns)
            )
            for r in range(rows)
        ]

    def _rows(self, rows: int, columns: int, kinds: str) -> str:
        return r"\\ ".join(self._cells(rows, columns, kinds))

    def _ruled(self) -> str:
        """Write an augmented matrix, or one that is ruled into blocks."""
        rng, is_augmented = self._rng, self._rng.random() < 0.6
        rows = rng.choice((2, 2, 3, 3, 3, 4, 5))
        left = rng.choice((rows, rows, rng.randint(1, 5))) if is_augmented else rng.randint(1, rows - 1)
        right = rng.choice((1, 1, 1, min(rows, 3), rng.randint(1, 3))) if is_augmented else rows - left
        lines = self._cells(rows, left + right, "augmented-entry" if is_augmented else "block-entry")
        if not is_augmented or rng.random() < 0.1:
            place = left if left < rows and rng.random() < 0.8 else rng.randint(1, rows - 1)
            lines[place] = r"\hline " + lines[place]
        letter, rule = rng.choice("cccr"), "|" * (is_augmented or rng.random() < 0.9)
        return rf"\begin{{array}}{{{letter * left}{rule}{letter * right}}}" + r"\\ ".join(lines) + r"\end{array}"

    def _alike(self) -> str:
        """Write a long row of terms that differ in a symbol or two, or not at all."""
        term, sign = (self._rng.choice(_templates()[name]) for name in ("alike-term", "alike-sign"))
        return self.filled(sign.join([term] * self._rng.randint(6, 13)))
