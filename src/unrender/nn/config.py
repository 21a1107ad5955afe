"""The sizes and kinds that make up one network. The defaults are the paper's."""

from dataclasses import dataclass
from typing import Literal

from unrender.preprocess.ink import BLOCK

AttentionKind = Literal["standard", "hierarchical", "sparsemax", "hard", "coarse", "tracking", "ctc"]


@dataclass(frozen=True)
class NetworkConfig:
    # sparse-rows is the paper's encoder with the sparse encoder's CNN.
    encoder: Literal["rows", "sparse", "sparse-rows"] = "rows"
    # rows: the six convolutions. Otherwise: the patches, the fine cells, their pooling, and the coarse necks.
    channels: tuple[int, ...] = (64, 128, 256, 256, 512, 512)
    width: int = 512  # of a cell of V
    frozen_cnn: bool = False  # not for sparse: keep the CNN as it comes from --init
    row_encoder: bool = True  # not for sparse; without it, V is the CNN's grid
    positional: bool = True  # not for sparse: a trainable initial state for each row
    place_code: bool = False  # not for sparse: the row encoder adds sines and cosines of each cell's place to V
    encoder_layers: int = 2  # sparse only: self-attention layers
    # ctc is no attention at all, but a reader from left to right.
    attention: AttentionKind = "standard"
    block: int = BLOCK  # fine cells on each side of a coarse cell
    coarse_channels: int = 0  # that the coarse grid pools; 0 for the last of `channels`
    # A coarse cell keeps what lies where in it. Each pooled channel favours one place in the cell,
    # and Ṽ′ is normalised and added to V′.
    coarse_places: bool = False
    # Divides the coarse scores: sparsemax opens the cells at most this far behind, and hard attention samples at it.
    temperature: float = 1.0
    score: Literal["additive", "bilinear"] = "additive"  # tracking has its own
    key: int = 512  # additive and tracking: the size of a key
    embedding: int = 80
    hidden: int = 512
    readout: int = 0  # the width of a layer that corrects c_t before the softmax; 0 for the paper's W_out o_t
    layer_norm: bool = False  # in the decoder's gates and in o_t, so that large steps cannot saturate them
    opener_embedding: bool = False  # tell the decoder which construct it is inside
    judge: bool = False  # tracking only: a second decoder, which weighs doubtful handwriting from right to left

    def __post_init__(self) -> None:
        wanted = 6 if self.encoder == "rows" else 4
        if len(self.channels) != wanted:
            raise ValueError(f"the {self.encoder} encoder needs {wanted} channels")
        sizes = *self.channels, self.width, self.key, self.embedding, self.hidden, self.block
        if min(sizes) < 1 or min(self.readout, self.coarse_channels) < 0:
            raise ValueError("sizes must be positive")
        if self.width % 8 or self.key % 2:
            raise ValueError("width must be a multiple of 8, and key of 2")
        if self.encoder == "sparse" and self.attention not in ("standard", "tracking"):
            raise ValueError(f"{self.attention} needs the rows encoder")
        if (self.frozen_cnn or self.coarse_places) and self.encoder == "sparse":
            raise ValueError("frozen_cnn and coarse_places need a row encoder")
        if self.judge and self.attention != "tracking":
            raise ValueError("a judge needs tracking attention")
        if self.temperature <= 0:
            raise ValueError("temperature must be positive")

    @property
    def has_coarse_grid(self) -> bool:
        return self.attention in ("hierarchical", "sparsemax", "hard", "coarse")
