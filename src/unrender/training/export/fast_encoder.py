"""The encoder that reading uses by default: `SparseEncoder` for one picture, in int8 and in few operations.

Its outputs are those of the traced encoder, so that either can feed either decoder.
"""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import nn

from unrender.nn.attention.tracking import Tracking
from unrender.nn.encoders.sparse_cnn import FINE, INK_GAIN, PATCH, Convolution
from unrender.nn.encoders.sparse_transformer import HEADS, WINDOW, SelfAttention, SparseEncoder
from unrender.nn.network import LOG_SCALE_UNIT, Network
from unrender.training.export.graph import BOOL, FLOAT, INT, Graph, Quantised, value

_BLOCK = 384  # the most cells that attend at once, so that time and memory grow only in step with the cells
_LOWER_RIGHT = [4, 5, 7, 8]  # of 3 × 3 neighbours
_REACH = [side + 0.5 for side in WINDOW]  # rows and columns
_Attend = Callable[[str, str, str], str]  # queries, keys and values → their mixture


class _Cells(NamedTuple):
    """The cells with ink, in a grid that has a blank border and is laid out flat."""

    at: str  # cells × 1: where each lies
    around: str  # cells × 9: where its neighbours lie
    numbers: str  # for each place in the grid, the number of its cell from 1; 0 if it is blank
    width: str


def fast_encoder(network: Network) -> bytes:
    graph, encoder, attention = Graph(), network.encoder, network.decoder.attention
    assert isinstance(encoder, SparseEncoder) and isinstance(attention, Tracking)
    local, places = _convolved(graph, encoder, "ink")
    cells, phase = graph.Unsqueeze(local, [0]), _phase(graph, places, encoder.frequencies)
    attend = _attention(graph, places)
    for layer in encoder.layers:
        cells = _attended(graph, layer, cells, attend, phase)
    cells = graph.layer(cells, encoder.norm)

    cos, sin = _phase(graph, places, attention.frequencies)
    keys = graph.product(cells, *(attention.key_scale * part for part in (attention.key.weight, attention.key.bias)))
    unread = graph.ConstantOfShape(graph.Shape(cells, end=2))
    corner = graph.Identity(torch.tensor([[1.0, 0.0]]).repeat_interleave(attention.key_width // 2, 1))
    zeros = graph.Identity(torch.zeros(1, network.config.hidden))
    memory = (
        graph.Transpose(graph.rotated(keys, cos, sin), perm=[0, 2, 1]),
        graph.Concat(cells, graph.Unsqueeze(graph.Concat(cos, sin, axis=1), [0]), axis=2),
        unread,
    )
    head = network.scale_head
    mean = graph.ReduceMean(graph.layer(local, encoder.local_norm), axes=[0])
    log_scale = graph.Gemm(mean, LOG_SCALE_UNIT * head.weight.T, LOG_SCALE_UNIT * head.bias)
    outputs = {
        "log_scale": (graph.Reshape(log_scale, [1]), FLOAT),
        "places": (graph.Unsqueeze(places, [0]), FLOAT),
        "valid": (graph.Less(unread, 1.0), BOOL),
        **{f"memory{i}": (part, FLOAT) for i, part in enumerate(memory)},
        **{f"state{i}": (part, FLOAT) for i, part in enumerate([zeros] * 3 + [corner, unread] * 2)},
    }
    return graph.model([value("ink", FLOAT, [1, "height", "width"])], outputs)


def _convolved(graph: Graph, encoder: SparseEncoder, ink: str) -> tuple[str, str]:
    """Return the features of the cells with ink, and their rows and columns."""
    ink = graph.Unsqueeze(ink, [0])
    fine_ink = graph.MaxPool(ink, kernel_shape=[FINE] * 2, strides=[FINE] * 2)
    fine, coarse = _inked(graph, fine_ink), _inked(graph, graph.MaxPool(fine_ink, kernel_shape=[2, 2], strides=[2, 2]))
    bordered = graph.Concat(graph.Div(coarse.at, coarse.width), graph.Mod(coarse.at, coarse.width), axis=1)
    places = graph.Sub(bordered, 1)
    first_quarters = graph.ReduceSum(graph.Mul(graph.Add(places, bordered), graph.Concat(fine.width, [1], axis=0)), [1])
    quarters = graph.Gather(
        fine.numbers, graph.Add(first_quarters, graph.Gather(_steps(graph, fine.width), _LOWER_RIGHT))
    )

    neighbours = graph.Gather(fine.numbers, fine.around)
    features = _convolution(graph, encoder.fine, _patches(graph, encoder, ink, fine), neighbours)
    features = graph.Relu(graph.layer(features, encoder.fine_norm))
    pooled = graph.layer(_gathered(graph, features, neighbours), encoder.pooled)
    pooled = graph.Relu(graph.ReduceMax(graph.Gather(_with_blank(graph, pooled), quarters), axes=[1], keepdims=0))
    parts = graph.Flatten(graph.Gather(_with_blank(graph, features), quarters))
    features = graph.layer(graph.Concat(pooled, parts, axis=1), encoder.halve)
    neighbours = graph.Gather(coarse.numbers, coarse.around)
    for block in encoder.coarse:
        assert isinstance(block, Convolution)
        features = _convolution(graph, block, features, neighbours)
    return features, graph.Cast(places, to=FLOAT)


def _inked(graph: Graph, ink: str) -> _Cells:
    bordered = graph.Pad(ink, [0, 0, 1, 1] * 2)
    is_inked, width = graph.Greater(graph.Reshape(bordered, [-1]), 0.0), graph.Shape(bordered, start=3)
    at, ones = graph.Reshape(graph.NonZero(is_inked), [-1, 1]), graph.Cast(is_inked, to=INT)
    return _Cells(at, graph.Add(at, _steps(graph, width)), graph.Mul(graph.CumSum(ones, 0), ones), width)


def _steps(graph: Graph, width: str) -> str:
    """Return how far the 3 × 3 neighbours lie from a cell, in a flat grid."""
    return str(graph.Add(graph.Mul(width, [-1] * 3 + [0] * 3 + [1] * 3), [-1, 0, 1] * 3))


def _patches(graph: Graph, encoder: SparseEncoder, ink: str, fine: _Cells) -> str:
    """Apply the first two layers. The window around a fine cell is four tiles, which are cheap to look up whole."""
    before, after = FINE + FINE // 2, FINE // 2
    tiles = graph.SpaceToDepth(graph.Pad(ink, [0, 0, before, before, 0, 0, after, after]), blocksize=FINE)
    tiles = graph.Transpose(graph.Reshape(tiles, [FINE**2, -1]))
    windows = graph.Flatten(graph.Gather(tiles, graph.Gather(fine.around, _LOWER_RIGHT, axis=1)))
    weights = nn.functional.one_hot(encoder.corners).view(4, PATCH**2, -1).mT.float() @ encoder.patch.weight.T
    by_tile = weights.view(4, 2, FINE, 2, FINE, -1).permute(1, 3, 2, 4, 0, 5).reshape(4 * FINE**2, -1)
    shifts = graph.Reshape(graph.MatMul(windows, INK_GAIN * by_tile), [0, 4, -1])
    pooled = graph.Add(graph.ReduceMax(shifts, axes=[1], keepdims=0), encoder.patch.bias)
    return graph.layer(graph.Relu(pooled), encoder.patch_out)


def _with_blank(graph: Graph, features: str) -> str:
    return str(graph.Pad(features, [1, 0, 0, 0]))


def _gathered(graph: Graph, features: str, numbers: str) -> Quantised:
    """Look up features that are not negative. Quantising them first leaves far less to quantise and to copy."""
    quantised = graph.quantised(features)
    return quantised._replace(levels=graph.Flatten(graph.Gather(_with_blank(graph, quantised.levels), numbers)))


def _convolution(graph: Graph, block: Convolution, features: str, neighbours: str) -> str:
    neck = graph.Relu(graph.layer(graph.layer(features, block.norm), block.narrow))
    return str(graph.Add(features, graph.layer(_gathered(graph, neck, neighbours), block.spread)))


def _phase(graph: Graph, places: str, frequencies: torch.Tensor) -> tuple[str, str]:
    angles = graph.MatMul(places, frequencies)
    return graph.Cos(angles), graph.Sin(angles)


def _attended(graph: Graph, layer: nn.Module, cells: str, attend: _Attend, phase: tuple[str, str]) -> str:
    assert isinstance(layer, SelfAttention)
    normed = graph.quantised(graph.layer(cells, layer.norm))
    parts = zip(layer.project.weight.chunk(3), layer.project.bias.chunk(3), strict=True)
    query, key, values = (graph.product(normed, *part) for part in parts)
    mixed = attend(graph.rotated(query, *phase), graph.rotated(key, *phase), values)
    cells = graph.Add(cells, graph.layer(mixed, layer.mix))
    return str(graph.Add(cells, graph.layer(cells, layer.feed_forward)))


def _attention(graph: Graph, places: str) -> _Attend:
    """Most formulas are one block. They need no loop, and every layer takes the same mask."""
    first = graph.Slice(places, [0], [_BLOCK])
    mask, is_one_block = _window_mask(graph, first, first), graph.LessOrEqual(graph.Shape(places, end=1), _BLOCK)

    def attend(query: str, key: str, values: str) -> str:
        whole, parts = Graph(graph), Graph(graph)
        at_once = whole.MultiHeadAttention(query, key, values, "", "", mask, num_heads=HEADS)
        in_blocks = _blockwise(parts, query, key, values, places)
        branches = whole.finished([], {at_once: FLOAT}), parts.finished([], {in_blocks: FLOAT})
        return str(graph.If(is_one_block, then_branch=branches[0], else_branch=branches[1]))

    return attend


def _window_mask(graph: Graph, own: str, others: str) -> str:
    """Return 0 between places that are within the window, and far below for the others, once for each head."""
    own, others = (graph.Transpose(graph.Div(places, _REACH)) for places in (own, others))
    apart = graph.Abs(graph.Sub(graph.Unsqueeze(own, [1, 3]), graph.Unsqueeze(others, [1, 2])))
    mask = graph.Mul(graph.Floor(graph.Max(*graph.Split(apart, outputs=2))), -1e4)
    return str(graph.Concat(*[mask] * HEADS, axis=1))


def _blockwise(graph: Graph, query: str, key: str, values: str, places: str) -> str:
    """Let one block of cells after another attend to the rows within its window."""
    total = graph.Shape(places, end=1)
    blocks = graph.Div(graph.Add(total, _BLOCK - 1), _BLOCK)
    size = graph.Div(graph.Add(total, graph.Sub(blocks, 1)), blocks)
    offsets, last = graph.Range(0, graph.Squeeze(size), 1), graph.Sub(total, 1)
    rows, height = graph.Gather(places, 0, axis=1), _REACH[0]

    body = Graph(graph)
    number, going = body.name(), body.name()
    own = body.Min(body.Add(offsets, body.Mul(number, size)), last)  # the last block is filled up with the last cell
    own_rows = body.Gather(rows, own)
    edges = body.Sub(body.ReduceMin(own_rows), height), body.Add(body.ReduceMax(own_rows), height)
    start, end = (body.ReduceSum(body.Cast(body.Less(rows, edge), to=INT)) for edge in edges)
    near_key, near_values = (body.Slice(part, start, end, [1]) for part in (key, values))
    mask = _window_mask(body, body.Gather(places, own), body.Slice(places, start, end))
    mixed = body.MultiHeadAttention(
        body.Gather(query, own, axis=1), near_key, near_values, "", "", mask, num_heads=HEADS
    )
    loop = body.finished([value(number, INT, []), value(going, BOOL, [])], {body.Identity(going): BOOL, mixed: FLOAT})
    joined = graph.Reshape(
        graph.Loop(graph.Squeeze(blocks), True, body=loop), graph.Concat([1, -1], graph.Shape(query, start=2), axis=0)
    )
    return str(graph.Slice(joined, [0], total, [1]))
