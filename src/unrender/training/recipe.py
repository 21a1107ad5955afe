"""A recipe: the small TOML file that reproduces one model."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from unrender.errors import UnrenderError
from unrender.nn.config import NetworkConfig
from unrender.synthesis.config import DataConfig
from unrender.training.config_parsing import from_table
from unrender.util.migrations import migrated


@dataclass(frozen=True)
class TrainingConfig:
    """The `[training]` table of a recipe."""

    minutes: float = 60.0
    epochs: float = float("inf")
    optimiser: Literal["sgd", "muon"] = "sgd"
    learning_rate: float = 0.1
    # With muon: multiples of that rate for the tables in which each token has a row. A rare token's row is seldom
    # trained, so at 1 a new token stays the look-alike as which it began.
    embedding_rate: float = 1.0
    output_rate: float = 1.0
    weight_decay: float = 0.0
    # halve-by-epoch: after an epoch that has not lowered the development loss, as in the paper.
    # decay: linearly to zero at the budget's end.
    schedule: Literal["halve-by-epoch", "decay"] = "halve-by-epoch"
    decay_share: float = 0.4
    warmup_steps: int = 0
    loss_per: Literal["token", "formula"] = "token"  # what a batch's summed loss is divided by; the paper's is formula
    clip: float = 5.0  # the largest norm of the gradient
    clip_parts: bool = False  # clip the CNN, the rest of the encoder, the decoder and W_out each on its own
    glyph_loss: float = 0.0
    attention_loss: float = 0.0
    scale_loss: float = 0.0
    teacher_loss: float = 1.0  # with --teacher
    # Over so many steps, the choice of a coarse cell passes from the fine scores of a standard --init model to its own.
    handover_steps: int = 0
    borrows_scale: bool = False  # without scale_loss: reading is to let the shipped model find the size of the type
    discount: float = 0.5  # γ of REINFORCE, for hard attention
    policy_gradient: bool = True  # without it, the reward teaches hard attention nothing of which cell to open
    straight_through: bool = False  # a further gradient for that choice, which is biased but far less noisy
    baseline: bool = True  # without it, REINFORCE's b_t is 0
    init_share: float = 0.0  # of the --init model's weights, in a mean with the trained ones that is exported
    compact: bool = False  # export rounded weights and no int8 graphs, for a model that is seldom asked
    prior_steps: int = 0  # of a prior over formulas, which is trained last; with 0, that of the --init model is kept
    uses: int = 1  # the most of a picture, while the processes that draw fall behind; above 1, runs differ
    fixed_shapes: bool = False  # pad the batches, so that a GPU replays the decoder as CUDA graphs
    score_minutes: float = 5.0  # between development scores
    checkpoint_minutes: float = 1.0
    seed: int = 0

    def __post_init__(self) -> None:
        if min(self.minutes, self.epochs, self.learning_rate, self.decay_share, self.clip) <= 0:
            raise ValueError("minutes, epochs, learning_rate, decay_share and clip must be positive")
        if min(self.embedding_rate, self.output_rate, self.uses) <= 0:
            raise ValueError("embedding_rate, output_rate and uses must be positive")
        if not 0 <= self.init_share < 1:
            raise ValueError("init_share must be at least 0 and under 1")


@dataclass(frozen=True)
class Recipe:
    network: NetworkConfig = field(default_factory=NetworkConfig)
    data: DataConfig = field(default_factory=DataConfig)
    training: TrainingConfig = field(default_factory=TrainingConfig)

    def __post_init__(self) -> None:
        if self.training.prior_steps and not (self.training.prior_steps > 0 and self.data.is_handwriting):
            raise ValueError("prior_steps must be positive, and is only for a model of handwriting")
        if self.training.fixed_shapes and self.network.has_coarse_grid:
            raise ValueError("fixed_shapes is not for a network with a coarse grid")


def load_recipe(path: Path) -> Recipe:
    """Read and check a recipe, with those that it extends."""
    try:
        return from_table(Recipe, migrated(_tables(path)))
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
            if isinstance(table := tables.setdefault(name, inherited), dict) and isinstance(inherited, dict):
                tables[name] = inherited | table
    return tables
