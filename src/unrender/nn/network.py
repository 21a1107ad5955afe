"""A whole network: an encoder, a decoder, perhaps a judge, and two small heads on the CNN's features."""

from collections.abc import Sequence

from torch import Tensor, nn

from unrender.nn.config import NetworkConfig
from unrender.nn.ctc import CtcDecoder
from unrender.nn.decoder import Decoder
from unrender.nn.encoders.row_lstm import PaperEncoder
from unrender.nn.encoders.sparse_transformer import SparseEncoder
from unrender.nn.grid import Grid

LOG_SCALE_UNIT = 0.2


class Network(nn.Module):
    def __init__(self, config: NetworkConfig, vocabulary: Sequence[str]) -> None:
        super().__init__()
        self.config, self.vocabulary = config, list(vocabulary)
        self.encoder = SparseEncoder(config) if config.encoder == "sparse" else PaperEncoder(config)
        self.decoder = CtcDecoder(config, vocabulary) if config.attention == "ctc" else Decoder(config, vocabulary)
        widths = self.encoder.local_width, self.decoder.w_out.in_features
        self.to_output = nn.Identity() if widths[0] == widths[1] else nn.Linear(*widths)
        self.scale_head = nn.Linear(self.encoder.local_width, 1)
        nn.init.zeros_(self.scale_head.weight)
        self.judge = Decoder(config, vocabulary) if config.judge else None

    def glyph_logits(self, local: Tensor) -> Tensor:
        """Name the glyph in a cell, through the decoder's own softmax."""
        return self.decoder.w_out(self.to_output(local))

    def log_scale(self, grid: Grid) -> Tensor:
        """Estimate, for each picture, the log of its type's size over that of 12 pt at 100 dpi."""
        has_ink = grid.valid & (grid.local.abs().sum(-1) > 0)  # the sparse CNN says nothing of a blank cell
        estimates = self.scale_head(grid.local)[..., 0] * has_ink
        return LOG_SCALE_UNIT * estimates.sum(1) / has_ink.sum(1).clamp(min=1)
