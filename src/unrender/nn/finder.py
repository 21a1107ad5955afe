"""The finder: a graph network over the connected pieces of a page's ink."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from unrender.document.ink.features import LINKED, MEASURES, NEIGHBOURS, PIXELS
from unrender.document.ink.pieces import Kind

_WIDTH, _MESSAGE, _EDGE, _LAYERS = 112, 24, 24, 5
_OFFSETS = 9
_TRAITS = 3


class Scores(NamedTuple):
    kinds: Tensor  # (pieces, kinds)
    traits: Tensor  # (pieces, 3): bold, italic, in a table
    lines: Tensor  # (pieces, 2): the logarithm of the line's size, and its baseline below the piece's box, in ems
    links: Tensor  # (pieces, LINKED, 2): same line, same formula


def _gather(rows: Tensor, neighbours: Tensor) -> Tensor:
    return rows.index_select(0, neighbours.flatten()).view(-1, neighbours.size(1), rows.size(1))


def _offsets(boxes: Tensor, neighbours: Tensor) -> Tensor:
    """Measure where each neighbour lies, finely when it is near and coarsely when it is far."""
    others, own = _gather(boxes, neighbours), boxes[:, None]
    lengths = torch.cat([others - own, others[..., :2] - own[..., 2:], own[..., :2] - others[..., 2:]], 2)
    is_there = (others != own).any(2, keepdim=True).float()
    return torch.cat([lengths.sign() * torch.log(1 + 8 * lengths.abs()) * 0.7, torch.ones_like(is_there)], 2) * is_there


class _Layer(nn.Module):
    """A convolution over the neighbours, each gated by where it lies, and then a perceptron."""

    def __init__(self) -> None:
        super().__init__()
        self.norms = nn.ModuleList(nn.LayerNorm(_WIDTH) for _ in range(2))
        self.send, self.gate = nn.Linear(_WIDTH, _MESSAGE), nn.Linear(_EDGE, _MESSAGE)
        self.receive = nn.Linear(NEIGHBOURS * _MESSAGE, _WIDTH)
        self.up, self.down = nn.Linear(_WIDTH, 2 * _WIDTH), nn.Linear(2 * _WIDTH, _WIDTH)
        nn.init.ones_(self.gate.bias)

    def forward(self, pieces: Tensor, edges: Tensor, neighbours: Tensor) -> Tensor:
        messages = _gather(self.send(self.norms[0](pieces)), neighbours) * self.gate(edges)
        pieces = pieces + self.receive(messages.flatten(1))
        return pieces + self.down(functional.relu(self.up(self.norms[1](pieces))))


class Finder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.pixels, self.measures = nn.Linear(PIXELS, 160), nn.Linear(MEASURES, 160)
        self.embed, self.places = nn.Linear(160, _WIDTH), nn.Linear(NEIGHBOURS * _EDGE, _WIDTH)
        self.edge = nn.Linear(_OFFSETS, _EDGE)
        self.layers = nn.ModuleList(_Layer() for _ in range(_LAYERS))
        self.summary, self.page = nn.Linear(_WIDTH, 32), nn.Linear(32, _WIDTH)
        self.norm = nn.LayerNorm(_WIDTH)
        self.head = nn.Linear(_WIDTH, len(Kind) + _TRAITS + 2)
        self.ends, self.span, self.link = nn.Linear(_WIDTH, 2 * 32), nn.Linear(_EDGE, 32), nn.Linear(32, 2)

    def forward(self, pixels: Tensor, measures: Tensor, boxes: Tensor, neighbours: Tensor, pages: Tensor) -> Scores:
        """Take a `Graph`, or several joined. `pages` is (pages, pieces), with 1 where the piece is on the page."""
        edges = functional.relu(self.edge(_offsets(boxes, neighbours)))
        seen = self.pixels(pixels.to(edges.dtype) * (1 / 128) - 0.5) + self.measures(measures)
        pieces = self.embed(functional.relu(seen)) + self.places(edges.flatten(1))
        for depth, layer in enumerate(self.layers):
            if depth == 2:  # what is usual on this page, such as its fonts
                usual = (pages / pages.sum(1, keepdim=True)) @ functional.relu(self.summary(pieces))
                pieces = pieces + pages.T @ self.page(usual)
            pieces = layer(pieces, edges, neighbours)
        pieces = self.norm(pieces)
        own, other = self.ends(pieces).chunk(2, 1)
        pairs = own[:, None] + _gather(other, neighbours[:, :LINKED]) + self.span(edges[:, :LINKED])
        kinds, traits, lines = self.head(pieces).float().split([len(Kind), _TRAITS, 2], 1)
        return Scores(kinds, traits, lines, self.link(functional.relu(pairs)).float())
