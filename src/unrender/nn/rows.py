"""The paper's encoder: a CNN, then an LSTM along each row of its grid; and the same again for the coarse grid."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from unrender.nn.config import NetworkConfig
from unrender.nn.grid import Grid
from unrender.picture import BLOCK, CELL

MAX_ROWS = 64  # later rows share the last positional embedding
_POOLS = ((2, 2), (2, 2), None, (2, 1), (1, 2), None)
_NORMED = (2, 4, 5)


def cnn(channels: tuple[int, ...]) -> nn.Sequential:
    """Pixels → Ṽ, with one cell for 8 × 8 pixels."""
    layers: list[nn.Module] = []
    for index, (before, after, pool) in enumerate(zip((1, *channels), channels, _POOLS, strict=False)):
        layers.append(nn.Conv2d(before, after, 3, padding=1))
        layers += [nn.BatchNorm2d(after)] * (index in _NORMED) + [nn.ReLU()]
        layers += [nn.MaxPool2d(pool)] if pool else []
    return nn.Sequential(*layers)


class RowEncoder(nn.Module):
    """V[h, w] = RNN(V[h, w-1], Ṽ[h, w]), both ways, from a trainable initial state for each row h."""

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        channels, self.width = config.channels[-1], config.width
        self.rnn, self.positional = None, None
        if not config.row_encoder:
            self.project = nn.Identity() if channels == self.width else nn.Linear(channels, self.width)
            return
        self.rnn = nn.LSTM(channels, self.width // 2, bidirectional=True, batch_first=True)
        if config.positional:
            self.positional = nn.Embedding(MAX_ROWS, 2 * self.width)  # h and c, for each direction
            nn.init.uniform_(self.positional.weight, -0.1, 0.1)

    def forward(self, features: Tensor, extent: Tensor) -> Grid:
        """Ṽ as batch × channels × H × W, and each picture's own H and W → V, still as batch × H × W × …"""
        local = features.permute(0, 2, 3, 1)
        batch, height, width, _ = local.shape
        row = torch.arange(height, device=local.device).view(1, -1, 1).expand(batch, height, width)
        column = torch.arange(width, device=local.device).view(1, 1, -1).expand(batch, height, width)
        valid = (row < extent[:, :1, None]) & (column < extent[:, 1:, None])
        cells = self._encode(local.flatten(0, 1), row[:, :, 0].flatten(), extent[:, 1:].expand(batch, height).flatten())
        return Grid(
            cells.reshape(batch, height, width, self.width), valid, torch.stack([row, column], -1).float(), local
        )

    def _encode(self, rows: Tensor, index: Tensor, lengths: Tensor) -> Tensor:
        if self.rnn is None:
            return self.project(rows)
        initial = None
        if self.positional is not None:
            states = self.positional(index.clamp(max=MAX_ROWS - 1)).view(-1, 2, 2, self.width // 2)
            initial = states.permute(1, 2, 0, 3).contiguous().unbind()
        if torch.onnx.is_in_onnx_export():  # one picture, so no padding
            return self.rnn(rows, initial)[0]
        packed = pack_padded_sequence(rows.float(), lengths.cpu(), batch_first=True, enforce_sorted=False)
        with torch.autocast(rows.device.type, enabled=False):
            return pad_packed_sequence(self.rnn(packed, initial)[0], True, total_length=rows.size(1))[0]


def _flat(grid: Grid) -> Grid:
    return Grid(grid.cells.flatten(1, 2), grid.valid.flatten(1), grid.places.flatten(1, 2), grid.local.flatten(1, 2))


def _in_blocks(fine: Grid, coarse: Grid) -> Grid:
    """Pad the fine grid to whole coarse cells, and list its cells block by block."""
    batch, rows, columns = coarse.valid.shape

    def arranged(part: Tensor) -> Tensor:
        padded = functional.pad(part, (0, 0, 0, BLOCK * columns - part.size(2), 0, BLOCK * rows - part.size(1)))
        return padded.reshape(batch, rows, BLOCK, columns, BLOCK, -1).transpose(2, 3).flatten(1, 4)

    valid = arranged(fine.valid[..., None].float())[..., 0] > 0
    return Grid(arranged(fine.cells), valid, arranged(fine.places), arranged(fine.local), _flat(coarse))


class PaperEncoder(nn.Module):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.local_width = channels = config.channels[-1]
        self.cnn = cnn(config.channels)
        self.rows = None if config.attention == "coarse" else RowEncoder(config)
        self.coarse_rows = None
        if config.has_coarse_grid:
            first, second = (nn.Conv2d(channels, channels, 3, padding=1) for _ in range(2))
            self.coarse_cnn = nn.Sequential(first, nn.ReLU(), nn.MaxPool2d(BLOCK, ceil_mode=True), second, nn.ReLU())
            self.coarse_rows = RowEncoder(config)

    def forward(self, ink: Tensor, sizes: Tensor) -> Grid:
        features, extent = self.cnn(ink[:, None]), sizes // CELL
        if self.coarse_rows is None:
            assert self.rows is not None
            return _flat(self.rows(features, extent))
        coarse = self.coarse_rows(self.coarse_cnn(features), (extent + BLOCK - 1) // BLOCK)
        coarse = coarse._replace(places=BLOCK * coarse.places + (BLOCK - 1) / 2)  # their centres, in fine cells
        return _flat(coarse) if self.rows is None else _in_blocks(self.rows(features, extent), coarse)
