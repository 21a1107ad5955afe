"""The paper's encoder: a CNN, then an LSTM along each row of its grid."""

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from unrender.nn.config import NetworkConfig
from unrender.nn.grid import Grid
from unrender.picture import CELL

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

    def __init__(self, channels: int, width: int) -> None:
        super().__init__()
        self.rnn = nn.LSTM(channels, width // 2, bidirectional=True, batch_first=True)
        self.positional = nn.Embedding(MAX_ROWS, 2 * width)  # h and c, for each direction
        nn.init.uniform_(self.positional.weight, -0.1, 0.1)

    def forward(self, rows: Tensor, index: Tensor, lengths: Tensor) -> Tensor:
        """`rows` is rows × columns × channels; `index` and `lengths` give each row's h and its columns."""
        initial = self.positional(index.clamp(max=MAX_ROWS - 1)).view(-1, 2, 2, self.rnn.hidden_size)
        h, c = initial.permute(1, 2, 0, 3).contiguous().unbind()
        if torch.onnx.is_in_onnx_export():  # one picture, so no padding
            return self.rnn(rows, (h, c))[0]
        packed = pack_padded_sequence(rows.float(), lengths.cpu(), batch_first=True, enforce_sorted=False)
        with torch.autocast(rows.device.type, enabled=False):
            return pad_packed_sequence(self.rnn(packed, (h, c))[0], True, total_length=rows.size(1))[0]


class PaperEncoder(nn.Module):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.local_width = config.channels[-1]
        self.cnn = cnn(config.channels)
        self.rows = RowEncoder(self.local_width, config.width)

    def forward(self, ink: Tensor, sizes: Tensor) -> Grid:
        features = self.cnn(ink[:, None]).permute(0, 2, 3, 1)
        batch, height, width, _ = features.shape
        row = torch.arange(height, device=ink.device).view(1, -1, 1).expand(batch, height, width)
        column = torch.arange(width, device=ink.device).view(1, 1, -1).expand(batch, height, width)
        places = torch.stack([row, column], -1).flatten(1, 2)
        extent = sizes // CELL
        cells = self.rows(features.flatten(0, 1), row[:, :, 0].flatten(), extent[:, 1:].expand(batch, height).flatten())
        valid = (places[..., 0] < extent[:, :1]) & (places[..., 1] < extent[:, 1:])
        return Grid(cells.reshape(batch, -1, cells.size(-1)), valid, places, features.flatten(1, 2))
