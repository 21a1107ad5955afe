"""A recipe: the small TOML file that reproduces one model."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from unrender.errors import UnrenderError
from unrender.nn.config import NetworkConfig
from unrender.render.fonts import FONTS, HANDWRITING
from unrender.training.settings import from_table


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
    captured: float = 0.0  # the share of pictures that are varied, not made as in the paper
    inline: float = 0.0  # the share of formulas that are set as in a line of text
    on_page: float = 0.0  # the share of TeX's formulas that are cut from a page, with slivers of its text
    ghostscript: float = 0.0  # the share of TeX's varied pictures that Ghostscript rasterises, and not pdfium
    read_at: tuple[int, ...] = ()  # the least and the most dpi, for 12 pt type, to which pictures are rescaled
    off_scale: float = 0.0  # the share of pictures rescaled to a far wider range, to learn their sizes from
    batch: int = 20  # formulas in each worker's average batch
    sizes: int = 1  # this many batches of similar lengths share out their pictures by size, to save padding
    dev_formulas: int = 600
    calibration_formulas: int = 0  # development formulas on which confidence is fitted at the end

    def __post_init__(self) -> None:
        if unknown := set(self.fonts) - set(FONTS):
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
        return HANDWRITING in self.fonts


@dataclass(frozen=True)
class TrainingConfig:
    minutes: float = 60.0
    epochs: float = float("inf")
    optimiser: Literal["sgd", "muon"] = "sgd"
    learning_rate: float = 0.1
    weight_decay: float = 0.0
    # halve: whenever the development perplexity stops falling. decay: linearly to zero at the budget's end.
    schedule: Literal["halve", "decay"] = "halve"
    decay_share: float = 0.4
    warmup_steps: int = 0
    clip: float = 5.0
    glyph_loss: float = 0.0
    attention_loss: float = 0.0
    scale_loss: float = 0.0
    discount: float = 0.5  # γ of REINFORCE, for hard attention
    init_share: float = 0.0  # of the --init model's weights, in a mean with the trained ones that is exported
    score_minutes: float = 5.0  # between development scores
    checkpoint_minutes: float = 1.0
    seed: int = 0

    def __post_init__(self) -> None:
        if min(self.minutes, self.epochs, self.learning_rate, self.decay_share, self.clip) <= 0:
            raise ValueError("minutes, epochs, learning_rate, decay_share and clip must be positive")
        if not 0 <= self.init_share < 1:
            raise ValueError("init_share must be at least 0 and under 1")


@dataclass(frozen=True)
class Recipe:
    network: NetworkConfig = field(default_factory=NetworkConfig)
    data: DataConfig = field(default_factory=DataConfig)
    training: TrainingConfig = field(default_factory=TrainingConfig)


def load_recipe(path: Path) -> Recipe:
    try:
        return from_table(Recipe, _tables(path))
    except OSError as error:
        raise UnrenderError(f"cannot read {error.filename}: {error.strerror}") from error
    except ValueError as error:
        raise UnrenderError(f"{path}: {error}") from error


def _tables(path: Path, seen: tuple[Path, ...] = ()) -> dict[str, Any]:
    """A recipe's settings, laid over those of the recipe that it `extends`."""
    if path.resolve() in seen:
        raise ValueError("the recipe extends itself")
    tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    if "extends" in tables:
        for name, inherited in _tables(path.parent / str(tables.pop("extends")), (*seen, path.resolve())).items():
            if isinstance(own := tables.setdefault(name, inherited), dict) and isinstance(inherited, dict):
                tables[name] = inherited | own
    return tables
