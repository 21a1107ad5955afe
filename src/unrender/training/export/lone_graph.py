"""Store a small network, such as the finder, as one ONNX file that holds its own weights, and load it again."""

from pathlib import Path
from typing import TypeVar

import onnx
import torch
from onnx import helper, numpy_helper
from torch import nn

from unrender.training.export.graph import FLOAT

_Module = TypeVar("_Module", bound=nn.Module)
_FP16 = ".fp16"  # ends the name of a stored weight


def in_fp16(proto: onnx.ModelProto) -> bytes:
    """Halve the size of its weights. It still computes in fp32."""
    for weight in proto.graph.initializer:
        name = weight.name
        weight.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(weight).astype("f2"), name + _FP16))
        proto.graph.node.insert(0, helper.make_node("Cast", [weight.name], [name], to=FLOAT))
    return proto.SerializeToString()


def load_weights(network: _Module, path: Path) -> _Module:
    """Give a network the weights that `in_fp16` stored of a module whose `network` it was."""
    stored = onnx.load(path, load_external_data=False).graph.initializer
    names = (weight.name.removeprefix("network.").removesuffix(_FP16) for weight in stored)
    network.load_state_dict(dict(zip(names, map(torch.tensor, map(numpy_helper.to_array, stored)), strict=True)))
    return network
