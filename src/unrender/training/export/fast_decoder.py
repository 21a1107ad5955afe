"""The decoder that reading uses by default: the whole greedy loop in one graph, in int8 and in few operations.

It keeps the stack of open constructs, which the network reads, but leaves the grammar's verdict to the caller.
Its one output has a record of each step: the tokens' log-probabilities, and then the state.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

from unrender.latex.grammar import MAX_DEPTH, stack_move
from unrender.nn.attention.tracking import Tracking
from unrender.nn.decoder import Decoder
from unrender.nn.network import Network
from unrender.training.export.graph import BOOL, FLOAT, INT, Graph, RowGraph, value


def fast_decoder(network: Network) -> bytes:
    graph, decoder, config = Graph(), network.decoder, network.config
    assert isinstance(decoder, Decoder)
    widths: list[int | str] = [config.hidden, config.hidden, config.hidden, config.key, "cells", config.key, "cells"]
    carried = {"token": (INT, [1]), "stack": (INT, [MAX_DEPTH + 1])} | {
        f"state{i}": (FLOAT, [1, width]) for i, width in enumerate(widths)
    }
    memory: list[list[int | str]] = [[1, config.key, "cells"], [1, "cells", config.width + config.key], [1, "cells"]]
    keys, values = graph.Squeeze("memory0", [0]), graph.Squeeze("memory1", [0])

    body = RowGraph(graph)
    token, stack, *state = names = [body.name() for _ in carried]
    state, readout = _step(body, decoder, token, body.Gather(stack, [0]), state, keys, values)
    logits = body.layer(readout, decoder.w_out)
    token = body.ArgMax(logits, axis=1, keepdims=0)
    moves = body.Gather(_moves(network.vocabulary), body.Squeeze(token))
    stack = body.Gather(body.Concat(token, stack, axis=0), moves)
    counters = [value(body.name(), INT, []), value(body.name(), BOOL)]
    loop = body.finished(
        counters + [value(name, *kind) for name, kind in zip(names, carried.values(), strict=True)],
        {body.Cast(token, to=BOOL): BOOL, token: INT, stack: INT}
        | dict.fromkeys([*state, logits, body.Concat(*state, axis=1)], FLOAT),
    )

    *_, logits, states = graph.Loop("steps", [True], *carried, body=loop, outputs=len(carried) + 2)
    inputs = [value("steps", INT, []), *(value(name, *kind) for name, kind in carried.items())]
    inputs += [value(f"memory{i}", FLOAT, shape) for i, shape in enumerate(memory)]
    records = graph.Concat(graph.LogSoftmax(logits), states, axis=2)
    return graph.model(inputs, {"records": (records, FLOAT)}, vocabulary=str(len(network.vocabulary)))


def _moves(vocabulary: Sequence[str]) -> Tensor:
    """For each token, where each entry of the next stack lies in [token, *stack]."""
    shifts = {"push": 0, "keep": 1, "replace": 1, "pop": 2}
    moves = [stack_move(token) for token in vocabulary]
    table = (torch.arange(MAX_DEPTH + 1) + torch.tensor([[shifts[move]] for move in moves])).clamp(max=MAX_DEPTH + 1)
    table[[move == "replace" for move in moves], 0] = 0
    return table.int()


def _step(
    graph: Graph, decoder: Decoder, token: str, opener: str, state: Sequence[str], keys: str, values: str
) -> tuple[list[str], str]:
    """Do as `Decoder.decode_step`. Returns the next state, and what W_out takes."""
    attention, (o, h, cell, place, coverage, seen, weights) = decoder.attention, state
    assert isinstance(attention, Tracking)
    embedded = graph.Gather(decoder.embedding.weight, token)
    if decoder.opener_embedding is not None:
        embedded = graph.Add(embedded, graph.Gather(decoder.opener_embedding.weight, opener))
    gates = graph.Add(
        graph.layer(embedded, decoder.input_gates), graph.layer(graph.Concat(o, h, axis=1), decoder.recurrent_gates)
    )
    gates, candidate = graph.Split(
        graph.layer(gates, decoder.gate_norm), [3 * decoder.hidden, decoder.hidden], axis=1, outputs=2
    )
    input_gate, forget_gate, output_gate = graph.Split(graph.Sigmoid(gates), axis=1, outputs=3)
    cell = graph.Add(graph.Mul(forget_gate, cell), graph.Mul(input_gate, graph.Tanh(candidate)))
    h = graph.Mul(output_gate, graph.Tanh(cell))

    wrote_glyph = graph.Gather(decoder.glyphs, token)
    place = graph.Gemm(wrote_glyph, graph.Sub(seen, place), place)
    coverage = graph.Gemm(wrote_glyph, weights, coverage)
    cos, sin = graph.Split(place, axis=1, outputs=2)
    query = graph.product(h, attention.query.weight, attention.query_bias)
    query, coverage_weight = graph.Split(query, [attention.key_width, 1], axis=1, outputs=2)
    weights = graph.Softmax(graph.Gemm(_turned(graph, query, cos, sin), keys, graph.Mul(coverage, coverage_weight)))
    content, seen = graph.Split(
        graph.MatMul(weights, values), [attention.width, attention.key_width], axis=1, outputs=2
    )
    context = content, _turned(graph, seen, cos, graph.Neg(sin)), graph.Gemm(weights, coverage, transB=1)

    o = graph.Tanh(graph.layer(graph.layer(graph.Concat(h, *context, axis=1), decoder.w_c), decoder.output_norm))
    readout = o
    if decoder.readout is not None:
        correction = graph.layer(graph.Concat(o, *context, axis=1), decoder.readout.correction)
        readout = graph.layer(graph.Add(content, correction), decoder.readout.norm)
    return [o, h, cell, place, coverage, seen, weights], readout


def _turned(graph: Graph, row: str, cos: str, sin: str) -> str:
    return str(graph.Squeeze(graph.rotated(graph.Unsqueeze(row, [0]), cos, sin), [0]))
