"""Store a small network, such as the finder, as one ONNX file that holds its own weights, and load it again."""

from pathlib import Path
from typing import TypeVar

import onnx
import torch
from onnx import helper, numpy_helper
from torch import nn

from unrender.training.export.graph import FLOAT, RUNTIME, in_levels

_Module = TypeVar("_Module", bound=nn.Module)
_LARGE = 8192  # weights; a smaller layer is no faster in int8
_FP16, _LEVELS, _SCALES = ".fp16", ".levels", ".scales"  # end the name of a stored weight


def in_fp16(proto: onnx.ModelProto) -> bytes:
    """Halve the size of its weights. It still computes in fp32."""
    for weight in proto.graph.initializer:
        if not (name := weight.name).endswith((_LEVELS, _SCALES)):
            weight.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(weight).astype("f2"), name + _FP16))
            proto.graph.node.insert(0, helper.make_node("Cast", [weight.name], [name], to=FLOAT))
    return proto.SerializeToString()


def in_int8(proto: onnx.ModelProto) -> bytes:
    """Let its large linear layers, whose inputs must be matrices, compute in int8. Other weights are kept in fp16."""
    graph = proto.graph
    for weight in [weight for weight in graph.initializer if _is_large_matrix(weight)]:
        parts = in_levels(torch.tensor(numpy_helper.to_array(weight)))
        names = [weight.name + _LEVELS, weight.name + _SCALES]
        (product,) = (node for node in graph.node if node.op_type == "Gemm" and weight.name in node.input)
        inputs = [product.input[0], *names, "", *product.input[2:]]
        product.CopyFrom(helper.make_node("DynamicQuantizeMatMul", inputs, product.output, domain=RUNTIME))
        graph.initializer.remove(weight)
        graph.initializer.extend(map(numpy_helper.from_array, (part.numpy() for part in parts), names))
    proto.opset_import.append(helper.make_opsetid(RUNTIME, 1))
    return in_fp16(proto)


def load_weights(network: _Module, path: Path) -> _Module:
    """Give a network the weights that were stored of a module whose `network` it was."""
    stored = {
        weight.name.removeprefix("network."): torch.tensor(numpy_helper.to_array(weight))
        for weight in onnx.load(path, load_external_data=False).graph.initializer
    }
    weights = {name.removesuffix(_FP16): values for name, values in stored.items() if name.endswith(_FP16)}
    for name in (name.removesuffix(_LEVELS) for name in stored if name.endswith(_LEVELS)):
        weights[name] = (stored[name + _LEVELS] * stored[name + _SCALES]).T
    network.load_state_dict(weights)
    return network


def _is_large_matrix(weight: onnx.TensorProto) -> bool:
    return len(weight.dims) == 2 and weight.dims[0] * weight.dims[1] >= _LARGE
