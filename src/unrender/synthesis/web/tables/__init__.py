"""Random HTML tables of the kinds and looks that real pages have, to train on."""

import json
import lzma
from contextlib import suppress
from pathlib import Path
from random import Random

from unrender.errors import LatexError
from unrender.synthesis.web.tables.grid import Cell, Grid, Row
from unrender.synthesis.web.tables.made_up import MadeUp
from unrender.synthesis.web.tables.markup import markup
from unrender.synthesis.web.tables.tabular import grid_of
from unrender.synthesis.web.tables.words import Words

MOST_ROWS = 60
MOST_PER_PAPER = 12  # a few papers have hundreds, all alike
REAL_SHARE = 0.35
OWN_LOOK_SHARE = 0.65
REAL_ATTEMPTS = 10
ATTEMPTS = 30
COLUMN_GAP_EM = 0.7


class Tables:
    """Tables filled from `passages/*.jsonl.xz` and `structures/tables.jsonl.xz` of the folder `data`."""

    def __init__(self, data: Path) -> None:
        self._words = Words(data / "passages")
        papers: dict[str, list[str]] = {}
        with lzma.open(data / "structures" / "tables.jsonl.xz", "rt", encoding="utf-8") as lines:
            for entry in map(json.loads, lines):
                papers.setdefault(entry["document"], []).append(entry["latex"])
        self._tabulars = [latex for tabulars in papers.values() for latex in tabulars[:MOST_PER_PAPER]]

    def html(self, rng: Random, width_em: float, max_rows: int) -> str:
        """One `<table>` with its own style, of two to `max_rows` rows, estimated to fit `width_em`."""
        return markup(rng, self.grid(rng, width_em, min(max(2, max_rows), MOST_ROWS)), width_em)

    def grid(self, rng: Random, width_em: float, max_rows: int) -> Grid:
        for _ in range(REAL_ATTEMPTS if rng.random() < REAL_SHARE else 0):
            with suppress(LatexError):
                grid = grid_of(rng.choice(self._tabulars), max_rows, rng.random() < OWN_LOOK_SHARE)
                if _fits(grid, width_em, max_rows):
                    return grid
        for _ in range(ATTEMPTS):
            rows = round(rng.triangular(min(3, max_rows), max_rows, min(max_rows, 9)))
            grid = MadeUp(rng, self._words, width_em, rows).any()
            if _fits(grid, width_em, max_rows):
                return grid
        rows_of_terms = [Row([Cell(self._words.term(rng)), Cell(str(rng.randrange(100)))]) for _ in range(2)]
        return Grid(["word", "number"], [], rows_of_terms)


def _fits(grid: Grid, width_em: float, max_rows: int) -> bool:
    return len(grid.head + grid.body) <= max_rows and sum(grid.widths[0]) + COLUMN_GAP_EM * len(grid.kinds) <= width_em
