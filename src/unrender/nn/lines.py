"""The line network: a few convolutions that give, for each frame of a line of prose, the character that lies there."""

import torch
from torch import Tensor, nn
from torch.nn import functional

_STROKES, _SHAPES, _WIDTH, _HIDDEN = 24, 48, 160, 256
_REACHES = (1, 2, 1, 4)  # in frames, of each layer along the line


class _Layer(nn.Module):
    def __init__(self, reach: int) -> None:
        super().__init__()
        self.reach, self.norm = reach, nn.LayerNorm(_WIDTH)
        self.up, self.down = nn.Linear(3 * _WIDTH, _HIDDEN), nn.Linear(_HIDDEN, _WIDTH)

    def forward(self, frames: Tensor) -> Tensor:
        normal, span = self.norm(frames), 2 * self.reach
        padded = functional.pad(normal, (0, 0, self.reach, self.reach))
        around = torch.cat([padded[:, :-span], normal, padded[:, span:]], 2)
        return frames + self.down(functional.relu(self.up(around)))


class LineNetwork(nn.Module):
    def __init__(self, rows: int, characters: int) -> None:
        """`rows` is a line's height in frames' widths."""
        super().__init__()
        self.strokes = nn.Conv2d(1, _STROKES, 4, 2, 1)
        self.parts = nn.Conv2d(_STROKES, _SHAPES, 3, 2, 1)
        self.shapes = nn.Conv2d(_SHAPES, _SHAPES, 3, 1, 1)
        self.column = nn.Linear(_SHAPES * rows, _WIDTH)
        self.layers = nn.Sequential(*map(_Layer, _REACHES))
        self.norm, self.head = nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, characters)

    def frames(self, ink: Tensor) -> Tensor:
        """Take (lines, height, columns), from 0 for paper to 1."""
        found = functional.relu(self.parts(functional.relu(self.strokes(3 * ink[..., None].permute(0, 3, 1, 2)))))
        found = found + functional.relu(self.shapes(found))
        return self.norm(self.layers(self.column(found.permute(0, 3, 2, 1).flatten(2))))

    def forward(self, ink: Tensor) -> Tensor:
        """Give the chances of the alphabet, as (lines, frames, characters)."""
        return self.head(self.frames(ink)).softmax(2)
