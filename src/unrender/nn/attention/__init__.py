"""Attention: from the decoder's state h_t to p(z_t) over the cells, and the context c_t."""

from collections.abc import Callable

from unrender.nn.attention.base import Attention
from unrender.nn.attention.coarse_to_fine import Hard, Hierarchical, Sparsemax
from unrender.nn.attention.standard import Standard
from unrender.nn.attention.tracking import Tracking
from unrender.nn.config import NetworkConfig

KINDS: dict[str, Callable[[NetworkConfig], Attention]] = {
    "standard": Standard,
    "hierarchical": Hierarchical,
    "sparsemax": Sparsemax,
    "hard": Hard,
    "coarse": Standard,  # over the coarse grid, which is then all that the encoder returns
    "tracking": Tracking,
}
