"""The paper's encoder: a CNN, then an LSTM along each row of its grid; and the same again for the coarse grid."""

from typing import Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from unrender.nn.config import NetworkConfig
from unrender.nn.deferred_matmul import to_autocast_dtype
from unrender.nn.encoders.coarse_cnn import coarse_cnn
from unrender.nn.encoders.sparse_cnn import SparseCnn
from unrender.nn.grid import Grid, frequencies, phases
from unrender.preprocess.ink import CELL_PX

MAX_ROWS = 64  # later rows share the last positional embedding
_POOLS = ((2, 2), (2, 2), None, (2, 1), (1, 2), None)
_NORMED = (2, 4, 5)
_PLACE_PAIRS = 32  # of sines and cosines
_LENGTH_CLASSES = 2  # rows of similar length go through the LSTM together


def cnn(channels: tuple[int, ...]) -> nn.Sequential:
    """Build the paper's CNN: pixels → Ṽ, with one cell for 8 × 8 pixels."""
    layers: list[nn.Module] = []
    for index, (before, after, pool) in enumerate(zip((1, *channels), channels, _POOLS, strict=False)):
        layers.append(nn.Conv2d(before, after, 3, padding=1))
        layers += [nn.BatchNorm2d(after)] * (index in _NORMED) + [nn.ReLU()]
        layers += [nn.MaxPool2d(pool)] if pool else []
    return nn.Sequential(*layers)


class RowEncoder(nn.Module):
    """V[h, w] = RNN(V[h, w-1], Ṽ[h, w]), both ways, from a trainable initial state for each row h."""

    frequencies: Tensor

    def __init__(self, config: NetworkConfig, channels: int, side: int = 1, residual: bool = False) -> None:
        """`side` is that of its cells, in fine cells. With `residual`, Ṽ is added to V."""
        super().__init__()
        self.width, self.side, self.residual = config.width, side, residual
        self.rnn, self.positional, self.place = None, None, None
        if not config.row_encoder:
            self.project = nn.Identity() if channels == self.width else nn.Linear(channels, self.width)
            return
        if config.place_code:
            self.place = nn.Linear(2 * _PLACE_PAIRS, self.width, bias=False)
            table = frequencies(_PLACE_PAIRS)
            table[0] *= config.positional  # without positional embeddings, nothing may tell one row from another
            self.register_buffer("frequencies", table, persistent=False)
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
        cells = self._encode(local.flatten(0, 1), row[:, :, 0].flatten(), valid.flatten(0, 1).sum(1))
        cells = cells.reshape(batch, height, width, self.width)
        if self.residual:
            cells = cells + local
        centres = self.side * torch.stack([row, column], -1).float() + (self.side - 1) / 2
        if self.place is not None:
            cells = cells + self.place(phases(centres[:1], self.frequencies))
        return Grid(cells, valid, centres, local)

    def _encode(self, rows: Tensor, index: Tensor, lengths: Tensor) -> Tensor:
        if self.rnn is None:
            return self.project(rows)
        initial = rows.new_zeros(2, 2, rows.size(0), self.width // 2, dtype=torch.float32)
        if self.positional is not None:
            states = self.positional(index.clamp(max=MAX_ROWS - 1)).view(-1, 2, 2, self.width // 2)
            initial = states.permute(1, 2, 0, 3).contiguous()
        if torch.onnx.is_in_onnx_export():  # one picture, so no padding
            return self.rnn(rows, initial.unbind())[0]
        rows, initial = to_autocast_dtype(rows), to_autocast_dtype(initial)
        cells = rows.new_zeros(*rows.shape[:2], self.width)
        for alike in lengths.argsort()[int((lengths == 0).sum()) :].chunk(_LENGTH_CLASSES):
            longest = int(lengths[alike[-1]])
            cells[alike, :longest] = _bidirectional(
                self.rnn, rows[alike, :longest], initial[:, :, alike], lengths[alike]
            )
        return cells


def _bidirectional(rnn: nn.LSTM, rows: Tensor, initial: Tensor, lengths: Tensor) -> Tensor:
    """Run `rnn` over padded rows. Packed rows would give the same, but miss PyTorch's fused kernel on a CPU."""
    columns = torch.arange(rows.size(1), device=rows.device)
    mirror = torch.arange(len(rows), device=rows.device)[:, None], (lengths[:, None] - 1 - columns) % rows.size(1)

    def run(way: int, inputs: Tensor) -> Tensor:
        state = initial[:, way, None].contiguous().unbind()
        weights = [to_autocast_dtype(weight) for weight in rnn.all_weights[way]]
        with torch.autocast(rows.device.type, enabled=False):  # on a GPU it would choose fp16
            return torch.lstm(inputs, state, weights, True, 1, 0.0, rnn.training, False, True)[0]

    return torch.cat([run(0, rows), run(1, rows[mirror])[mirror]], -1)


def _flat(grid: Grid) -> Grid:
    return Grid(grid.cells.flatten(1, 2), grid.valid.flatten(1), grid.places.flatten(1, 2), grid.local.flatten(1, 2))


def _in_blocks(fine: Grid, coarse: Grid, side: int) -> Grid:
    """Pad the fine grid to whole coarse cells, and list its cells block by block."""
    batch, rows, columns = coarse.valid.shape

    def arranged(part: Tensor) -> Tensor:
        padded = functional.pad(part, (0, 0, 0, side * columns - part.size(2), 0, side * rows - part.size(1)))
        return padded.reshape(batch, rows, side, columns, side, -1).transpose(2, 3).flatten(1, 4)

    valid = arranged(fine.valid[..., None].float())[..., 0] > 0
    return Grid(arranged(fine.cells), valid, arranged(fine.places), arranged(fine.local), _flat(coarse))


def _compact(grid: Grid) -> Grid:
    """Move each picture's cells to the front and cut off the padding, which is most of a batch of mixed shapes."""
    valid = (grid.coarse or grid).valid
    order = (~valid).to(torch.uint8).argsort(stable=True)[:, : int(valid.sum(1).max())]
    taken = (order + valid.size(1) * torch.arange(len(order), device=order.device)[:, None]).flatten()

    def cut(part: Tensor) -> Tensor:
        return part.reshape(valid.numel(), -1).index_select(0, taken).view(len(order), -1, *part.shape[2:])

    coarse = grid.coarse and _compact(grid.coarse)
    return Grid(cut(grid.cells), cut(grid.valid), cut(grid.places), cut(grid.local), coarse)


class PaperEncoder(nn.Module):
    """Encodes ink as the fine grid V and, where the attention needs it, the coarse grid V′."""

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        dense = config.encoder == "rows"
        self.local_width = channels = config.channels[-1] if dense else config.width
        self.keeps_columns = config.attention == "ctc"
        self.cnn = (cnn(config.channels) if dense else SparseCnn(config)).requires_grad_(not config.frozen_cnn)
        self._is_frozen = config.frozen_cnn
        self.rows = None if config.attention == "coarse" else RowEncoder(config, channels)
        self.coarse_rows, self.block = None, config.block
        if config.has_coarse_grid:
            self.coarse_cnn = coarse_cnn(config, channels)
            self.coarse_rows = RowEncoder(config, channels, self.block, residual=config.coarse_places)

    def train(self, mode: bool = True) -> Self:
        """A frozen CNN keeps its batch norm's statistics too."""
        super().train(mode).cnn.train(mode and not self._is_frozen)
        return self

    def forward(self, ink: Tensor, sizes: Tensor) -> Grid:
        channels_last = ink[..., None].permute(0, 3, 1, 2)  # which pools faster
        grid = self._grid(self.cnn(channels_last), sizes // CELL_PX)
        return grid if self.keeps_columns or torch.onnx.is_in_onnx_export() else _compact(grid)

    def _grid(self, features: Tensor, extent: Tensor) -> Grid:
        if self.coarse_rows is None:
            assert self.rows is not None
            return _flat(self.rows(features, extent))
        coarse = self.coarse_rows(self._pooled(features, extent), (extent + self.block - 1) // self.block)
        return _flat(coarse) if self.rows is None else _in_blocks(self.rows(features, extent), coarse, self.block)

    def _pooled(self, features: Tensor, extent: Tensor) -> Tensor:
        """Compute Ṽ′. Each picture goes through alone, so that padding neither costs time nor leaks into its edge."""
        if torch.onnx.is_in_onnx_export():
            return self.coarse_cnn(features)
        pooled = [
            self.coarse_cnn[:3](own[None, :, :height, :width])[0]
            for own, (height, width) in zip(features, extent.tolist(), strict=True)
        ]
        rows, columns = (-(-side // self.block) for side in features.shape[2:])
        padded = [functional.pad(own, (0, columns - own.size(2), 0, rows - own.size(1))) for own in pooled]
        return self.coarse_cnn[3:](torch.stack(padded))
