"""The layout network: a transformer over a page's phrases, whose attention goes by how each pair lies."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from unrender.document.layout.network.answers import ROLES, Relation, Trait
from unrender.document.layout.network.graph import LOOKS
from unrender.document.layout.network.wording import WORDING

_WIDTH, _HEADS, _LAYERS, _PAIR, _MATCH = 128, 4, 6, 32, 24
_PAIR_MEASURES, _PLACE_MEASURES, _WAVES = 32, 16, 6
_FAR = 1000.0  # ems


class Scores(NamedTuple):
    roles: Tensor  # (phrases, roles)
    traits: Tensor  # (phrases, traits)
    relations: Tensor  # (relations, phrases, phrases)


def _squashed(lengths: Tensor) -> Tensor:
    """Measure finely what is short, and coarsely what is long."""
    return lengths.sign() * torch.log(1 + 4 * lengths.abs()) * 0.4


def _places(boxes: Tensor, page: Tensor) -> Tensor:
    """Measure each box against the page and against all the ink, and give its middle as waves."""
    starts, ends = boxes[:, :2], boxes[:, 2:4]
    first, last = starts.amin(0), ends.amax(0)
    gaps = torch.cat([starts, page - ends, starts - first, last - ends, ends - starts], 1)
    shares = torch.cat([starts / page, ends / page, (starts + ends - 2 * first) / (2 * (last - first))], 1)
    angles = ((starts + ends)[..., None] * (0.7 * 0.45 ** torch.arange(_WAVES))).flatten(1)
    return torch.cat([_squashed(gaps) * 1.5 - 2, 4 * shares - 2, angles.sin(), angles.cos()], 1)


def _pairs(boxes: Tensor, marks: Tensor, crossed: Tensor) -> tuple[Tensor, Tensor]:
    """Measure how each pair lies, as (measures, phrases, phrases). Also mark each one's nearest in four directions."""
    left, top, right, bottom, baseline = boxes.T
    lines = torch.stack([left, right, (left + right) / 2, baseline, (top + bottom) / 2])
    offsets = lines[:, None] - lines[..., None]
    starts, ends = boxes.T[:2], boxes.T[2:4]
    gaps = torch.max(starts[:, None], starts[..., None]) - torch.min(ends[:, None], ends[..., None])
    sides = ends - starts
    overlaps = functional.relu(-gaps) / torch.min(sides[:, None], sides[..., None])
    is_after = offsets[2::2] * overlaps.flip(0).sign()  # level with it and to its right; or beneath it
    distances = torch.where(torch.cat([is_after, -is_after]) > 0, torch.cat([gaps, gaps]), _FAR)
    nearest = ((distances <= distances.amin(2, keepdim=True)) & (distances < _FAR)).float()
    others, own = marks.T[:, None], marks.T[..., None]
    is_known = (torch.min(others, own) >= 0).float()
    steps = (others[2:] - own[2:]) * is_known[2:]
    counts = torch.cat([crossed.permute(2, 0, 1), crossed.permute(2, 1, 0)]).float()
    measures = [
        _squashed(torch.cat([offsets, gaps, steps])),
        functional.relu(1 - 4 * offsets.abs()),
        overlaps,
        nearest,
        (others[:2] == own[:2]).float() * is_known[:2],
        functional.relu(1 - (steps.abs() - 1).abs()),
        counts.clamp(max=1),
        (counts[:2] + counts[2:]) / 4,
        functional.relu(1 - gaps.abs() / 1.5),
        is_known[2:],
        functional.relu(1 - offsets[3:4].abs() / 3),
    ]
    return torch.cat(measures), nearest


class _Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norms = nn.ModuleList(nn.LayerNorm(_WIDTH) for _ in range(2))
        self.project, self.receive = nn.Linear(_WIDTH, 3 * _WIDTH), nn.Linear(_WIDTH, _WIDTH)
        self.beside = nn.Linear(_WIDTH, _WIDTH)
        self.up, self.down = nn.Linear(_WIDTH, 2 * _WIDTH), nn.Linear(2 * _WIDTH, _WIDTH)

    def forward(self, phrases: Tensor, bias: Tensor, nearest: Tensor) -> Tensor:
        """Each head attends to the whole page; and each phrase hears from its nearest in four directions."""
        normal = self.norms[0](phrases)
        queries, keys, values = self.project(normal).view(-1, 3, _HEADS, _WIDTH // _HEADS).permute(1, 2, 0, 3)
        scores = torch.baddbmm(bias, queries * (_WIDTH // _HEADS) ** -0.5, keys.transpose(1, 2))
        heard = (scores.softmax(2) @ values).transpose(0, 1).flatten(1)
        near = (nearest @ self.beside(normal).view(-1, 4, _WIDTH // 4).transpose(0, 1)).transpose(0, 1).flatten(1)
        phrases = phrases + self.receive(heard + near)
        return phrases + self.down(functional.relu(self.up(self.norms[1](phrases))))


class LayoutNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        measures = LOOKS + WORDING + _PLACE_MEASURES + 4 * _WAVES + 4 * _PAIR_MEASURES
        self.embed = nn.Sequential(nn.Linear(measures, 2 * _WIDTH), nn.ReLU(), nn.Linear(2 * _WIDTH, _WIDTH))
        self.pair, self.biases = nn.Linear(_PAIR_MEASURES, _PAIR), nn.Linear(_PAIR, _LAYERS * _HEADS, bias=False)
        self.layers = nn.ModuleList(_Layer() for _ in range(_LAYERS))
        self.norm, self.head = nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, len(ROLES) + len(Trait))
        self.ends, self.match = nn.Linear(_WIDTH, 2 * _PAIR), nn.Linear(_WIDTH, 2 * len(Relation) * _MATCH)
        self.span, self.relate = nn.Linear(_PAIR, _PAIR, bias=False), nn.Linear(_PAIR, len(Relation), bias=False)

    def forward(
        self, boxes: Tensor, page: Tensor, looks: Tensor, wording: Tensor, marks: Tensor, crossed: Tensor
    ) -> Scores:
        """Take a `Graph`. Pairs lie along the last axes, on which a processor works fastest."""
        with torch.autocast("cpu", enabled=False):
            measures, nearest = _pairs(boxes, marks, crossed)
            nearest = nearest / nearest.sum(2, keepdim=True).clamp(min=1)
            around = (nearest.transpose(0, 1) @ measures.permute(1, 2, 0)).flatten(1)
            own = torch.cat([looks, wording, _places(boxes, page), around], 1)
        count, phrases = boxes.size(0), self.embed(own)
        pairs = functional.relu(torch.addmm(self.pair.bias[:, None], self.pair.weight, measures.flatten(1)))
        biases = (4 * self.biases.weight @ pairs).view(_LAYERS, _HEADS, count, count).unbind(0)
        nearest, phrases = nearest.to(pairs.dtype), phrases.float()
        for layer, bias in zip(self.layers, biases, strict=True):
            phrases = layer(phrases, bias, nearest)
        phrases = self.norm(phrases)
        first, second = self.ends(phrases).T.chunk(2)
        hidden = functional.relu(
            (self.span.weight @ pairs).view(_PAIR, count, count) + first[..., None] + second[:, None]
        )
        queries, keys = self.match(phrases).view(count, 2, len(Relation), _MATCH).permute(1, 2, 0, 3)
        direct = (2 * self.relate.weight @ hidden.flatten(1)).view(-1, count, count)
        relations = torch.baddbmm(direct, queries * _MATCH**-0.5, keys.transpose(1, 2)).float()
        mirror = torch.tensor([-1.0 if relation is Relation.BEFORE else 1.0 for relation in Relation])[:, None, None]
        roles, traits = self.head(phrases).float().split([len(ROLES), len(Trait)], 1)
        return Scores(roles, traits, relations + mirror * relations.transpose(1, 2))
