"""The `[data]` table of a recipe: which formulas are drawn, and how."""

from dataclasses import dataclass, field
from typing import Literal

from unrender.render.fonts import FONTS, HANDWRITING, WORKSHEET


@dataclass(frozen=True)
class DataConfig:
    corpora: dict[str, float] = field(default_factory=dict)  # each one's share; by size if empty
    fonts: dict[str, float] = field(default_factory=lambda: {"cm": 1.0})
    max_tokens: int = 150
    usual_tokens: int = 150  # a formula n times as long as this is drawn 1/n² as often
    rare_repeats: int = 1  # the most times that an epoch holds a formula with a rare construct, such as \substack
    min_count: int = 1  # of a token in the training formulas, to enter the vocabulary
    vocabulary: Literal["model", "data", "both"] = "model"  # whose tokens a run with --init has
    mutated: float = 0.0  # the share of formulas with symbols swapped and spaces added
    scrambled: float = 0.0  # the share of formulas in which a third of the symbols are drawn anew, each on its own
    matrices: float = 0.0  # the share of formulas that are cut short and given small matrices
    annotated: float = 0.0  # the share of formulas that are given braces, boxes or remarks
    restyled: float = 0.0  # the share of formulas that are given bold letters, accents or larger brackets
    notation: float = 0.0  # the share of formulas that are given Chinese, chemistry or school notation, and composed
    notation_by_tex: float = 0.0  # the share of those that TeX sets instead, if it can
    upside_down: float = 0.0  # the share of pictures that are turned, and whose label is then empty
    captured: float = 0.0  # the share of pictures that are varied, not made as in the paper
    photographed: float = 0.0  # the share of handwriting that is given any pen and paper, and photographed
    # For each corpus, the share of its formulas that is written as pupils write, in an exercise book, in no font.
    exercise_book: dict[str, float] = field(default_factory=dict)
    inline: float = 0.0  # the share of formulas that are set as in a line of text
    on_page: float = 0.0  # the share of TeX's formulas that are cut from a page, with slivers of its text
    ghostscript: float = 0.0  # the share of TeX's varied pictures that Ghostscript rasterises, and not pdfium
    read_at: tuple[int, ...] = ()  # the least and the most dpi, for 12 pt type, to which pictures are rescaled
    off_scale: float = 0.0  # the share of pictures rescaled to a far wider range, to learn their sizes from
    enlarged: float = 0.0  # the share of pictures rescaled to about the size at which reading takes a second look
    batch: int = 20  # formulas in each worker's average batch
    batch_by: Literal["length", "size"] = "length"  # what is alike in a batch; in the paper, the pictures' size
    sizes: int = 1  # by length only: this many batches of similar lengths share out their pictures by size
    dev_formulas: int = 600
    dev_fonts: tuple[str, ...] = ()  # that share the development formulas, varied as in training; else as in the paper
    calibration_formulas: int = 0  # development formulas on which confidence is fitted at the end

    def __post_init__(self) -> None:
        if unknown := {*self.fonts, *self.dev_fonts} - set(FONTS):
            raise ValueError(f"unknown font {min(unknown)}; choose from {', '.join(FONTS)}")
        if self.read_at and not (len(self.read_at) == 2 and 50 <= self.read_at[0] < self.read_at[1] <= 400):
            raise ValueError("read_at must be two rising numbers from 50 to 400")
        shares = [*self.corpora.values(), *self.fonts.values()]
        counts = self.batch, self.sizes, self.max_tokens, self.usual_tokens, self.rare_repeats, self.dev_formulas
        if not self.fonts or min(*shares, *counts, self.calibration_formulas + 1) <= 0:
            raise ValueError("shares and sizes must be positive")
        if self.is_handwriting and not self.read_at:
            raise ValueError("the font handwriting needs read_at")

    @property
    def is_handwriting(self) -> bool:
        return HANDWRITING in self.fonts or WORKSHEET in self.fonts
