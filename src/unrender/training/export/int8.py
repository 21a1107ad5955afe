"""Make the graphs that reading uses by default: int8 products, and the greedy loop inside the decoder's graph."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from unrender.latex.grammar import MAX_DEPTH, stack_move
from unrender.nn.network import Network
from unrender.runtime.offline import onnxruntime

_LEVELS = 63  # of a weight, each way. With 127, the 16-bit sums of a processor without VNNI would saturate
_SMALL = 4096  # weights; a smaller product gains nothing
_MICROSOFT = "com.microsoft"


class GreedyStep(nn.Module):
    """The body of an ONNX `Loop`: one step, and the likeliest token as the next one's input.

    It keeps the stack of open constructs, which the network reads, but leaves the grammar's verdict to the caller.
    """

    moves: Tensor

    def __init__(self, network: Network, states: int) -> None:
        super().__init__()
        self.decoder, self.states = network.decoder, states
        # Where each entry of the next stack lies in [token, *stack].
        shifts = {"push": 0, "keep": 1, "replace": 1, "pop": 2}
        moves = [stack_move(token) for token in network.vocabulary]
        table = (torch.arange(MAX_DEPTH + 1) + torch.tensor([[shifts[move]] for move in moves])).clamp(
            max=MAX_DEPTH + 1
        )
        table[[move == "replace" for move in moves], 0] = 0
        self.register_buffer("moves", table.int())

    def forward(self, token: Tensor, stack: Tensor, *rest: Tensor) -> tuple[Tensor, ...]:
        """The first output says whether to go on. The last output is the step's record."""
        scores, attended = self.decoder.decode_step(token, stack[:1], rest[self.states :], rest[: self.states])
        token = scores.argmax(1)
        stack = torch.cat([token, stack]).index_select(0, self.moves.index_select(0, token).view(-1))
        return token.bool(), token, stack, *attended.state, torch.cat([scores, *attended.state], 1)


def fast_encoder(traced: onnx.ModelProto) -> bytes:
    """Optimise and quantise a traced encoder."""
    return _serialised(_quantised(_optimised(traced)))


def fast_decoder(step: onnx.ModelProto, carried: Sequence[str], vocabulary: int) -> bytes:
    """Loop over a traced `GreedyStep`. Its inputs other than `carried` are the memory, which every step shares."""
    proto = _quantised(_optimised(step))
    graph = proto.graph
    inner = {name: f"step_{name}" for name in carried}
    for node in graph.node:
        node.input[:] = [inner.get(name, name) for name in node.input]
    inputs = {value.name: value for value in graph.input}
    counters = [
        helper.make_tensor_value_info("number", TensorProto.INT64, []),
        helper.make_tensor_value_info("going", TensorProto.BOOL, None),
    ]
    body_inputs = [helper.make_value_info(inner[name], inputs[name].type) for name in carried]
    body = helper.make_graph(graph.node, "step", counters + body_inputs, graph.output, graph.initializer)
    loop = helper.make_node(
        "Loop", ["steps", "always", *carried], [*(f"last_{name}" for name in carried), "records"], body=body
    )
    outer = helper.make_graph(
        [loop],
        "greedy",
        [helper.make_tensor_value_info("steps", TensorProto.INT64, []), *graph.input],
        [helper.make_tensor_value_info("records", TensorProto.FLOAT, None)],
        [numpy_helper.from_array(np.array([True]), "always")],
    )
    looped = helper.make_model(outer, opset_imports=proto.opset_import, ir_version=proto.ir_version)
    helper.set_model_props(looped, {"vocabulary": str(vocabulary)})
    return _serialised(looped)


def _optimised(proto: onnx.ModelProto) -> onnx.ModelProto:
    """Fold constants and shapes now, in ways that suit every processor, so that loading need not."""
    with tempfile.TemporaryDirectory(prefix="unrender-") as folder:
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath, options.log_severity_level = str(Path(folder, "graph.onnx")), 4
        onnxruntime.InferenceSession(proto.SerializeToString(), options, ["CPUExecutionProvider"])
        optimised = onnx.load(options.optimized_model_filepath)
    del optimised.opset_import[:], optimised.graph.value_info[:]
    optimised.opset_import.extend([*proto.opset_import, helper.make_opsetid(_MICROSOFT, 1)])
    return optimised


def _quantised(proto: onnx.ModelProto) -> onnx.ModelProto:
    """Turn the large products into int8.

    Each output's weights get a scale of their own, and each input gets its scale as it arrives.
    """
    graph = proto.graph
    constants = {tensor.name: tensor for tensor in graph.initializer}
    for node in graph.node:
        if node.op_type not in ("MatMul", "Gemm") or node.input[1] not in constants:
            continue
        weights = numpy_helper.to_array(constants[node.input[1]])
        if weights.size < _SMALL:
            continue
        if any(attribute.name == "transB" and attribute.i for attribute in node.attribute):
            weights = weights.T
        scales = (np.abs(weights).max(0) / _LEVELS).clip(1e-12).astype(np.float32)
        parts = {"int8": (weights / scales).round().astype(np.int8), "scales": scales}
        stored = [numpy_helper.from_array(array, f"{node.output[0]}.{name}") for name, array in parts.items()]
        constants |= {tensor.name: tensor for tensor in stored}
        node.input[:] = [
            node.input[0],
            *(tensor.name for tensor in stored),
            *(["", node.input[2]] if node.input[2:] else []),
        ]
        node.op_type, node.domain = "DynamicQuantizeMatMul", _MICROSOFT
        del node.attribute[:]
    used = {name for node in graph.node for name in node.input}
    kept = [
        onnx.load_tensor_from_string(tensor.SerializeToString()) for name, tensor in constants.items() if name in used
    ]
    del graph.initializer[:]
    graph.initializer.extend(kept)
    return proto


def _serialised(proto: onnx.ModelProto) -> bytes:
    serialised: bytes = proto.SerializeToString()
    return serialised
