"""Write ONNX graphs operation by operation, with a network's layers as ONNX Runtime's int8 and fused ones."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

OPSET = 17
FLOAT, INT, BOOL = TensorProto.FLOAT, TensorProto.INT64, TensorProto.BOOL
_IR_VERSION = 8
_LEVELS = 63  # of a weight, each way. With 127, the 16-bit sums of a processor without VNNI would saturate
_WIDE = 400  # outputs
_RUNTIME = "com.microsoft"
_RUNTIMES_OWN = ("DynamicQuantizeMatMul", "MatMulIntegerToFloat", "MultiHeadAttention", "RotaryEmbedding")


class Quantised(NamedTuple):
    """A value in uint8, for several products to share."""

    levels: str
    scale: str
    zero: str


class Graph:
    """`graph.Add(x, 1.0)` adds that operation, and returns the name of its result.

    A string names a value, and anything else is a constant. `outputs=n` returns the names of n results.
    """

    def __init__(self, outer: "Graph | None" = None) -> None:
        """The body of a loop may use the values of its `outer` graph."""
        self._nodes: list[onnx.NodeProto] = []
        self._constants: dict[bytes, TensorProto] = {}
        self._numbers: count[int] = outer._numbers if outer else count()

    def __getattr__(self, operation: str) -> Callable[..., Any]:
        return partial(self._add, operation)

    def name(self) -> str:
        return f"v{next(self._numbers)}"

    def product(self, x: str | Quantised, weight: Tensor, bias: Tensor | None = None) -> str:
        """Apply a linear layer in int8. Each output's weights have their own scale, and `x` gets one as it comes."""
        levels, scales = _in_int8(weight)
        biases = () if bias is None else ("", bias)
        if isinstance(x, Quantised):
            return str(self.MatMulIntegerToFloat(x.levels, levels, x.scale, scales, x.zero, *biases))
        return str(self.DynamicQuantizeMatMul(x, levels, scales, *biases))

    def quantised(self, x: str) -> Quantised:
        return Quantised(*self.DynamicQuantizeLinear(x, outputs=3))

    def layer(self, x: str | Quantised, module: nn.Module) -> str:
        """Apply a linear layer, a layer norm, a ReLU, or a sequence of them."""
        if isinstance(module, nn.Linear):
            return self.product(x, module.weight, module.bias)
        if isinstance(module, nn.LayerNorm):
            return str(self.LayerNormalization(x, module.weight, module.bias, epsilon=module.eps))
        if isinstance(module, nn.ReLU):
            return str(self.Relu(x))
        assert isinstance(module, nn.Sequential | nn.Identity)
        for part in module.children():
            x = self.layer(x, part)
        return str(x)

    def rotated(self, x: str, cos: str, sin: str) -> str:
        """Do as `nn.grid.rotate` to each head of `x`, which is 1 × cells × width. The phases are cells × pairs."""
        return str(self.RotaryEmbedding(x, [0], cos, sin))

    def finished(self, inputs: Sequence[onnx.ValueInfoProto], outputs: Mapping[str, int]) -> onnx.GraphProto:
        """`outputs` gives the type of each, by its name."""
        results = [value(name, kind) for name, kind in outputs.items()]
        return helper.make_graph(self._nodes, self.name(), inputs, results, list(self._constants.values()))

    def model(
        self, inputs: Sequence[onnx.ValueInfoProto], outputs: Mapping[str, tuple[str, int]], **notes: str
    ) -> bytes:
        """Serialise the graph. `outputs` gives the value and the type of each, by the name that it is to have."""
        for name, (own, _) in outputs.items():
            maker = next(node for node in self._nodes if own in node.output)
            if any(own in node.input for node in self._nodes) or sum(own == v for v, _ in outputs.values()) > 1:
                self._nodes.append(helper.make_node("Identity", [own], [name]))
            else:  # spare it the copy
                maker.output[list(maker.output).index(own)] = name
        graph = self.finished(inputs, {name: kind for name, (_, kind) in outputs.items()})
        opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid(_RUNTIME, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)
        helper.set_model_props(model, notes)
        return bytes(model.SerializeToString())

    def _add(self, operation: str, *inputs: Any, outputs: int = 1, **attributes: Any) -> str | list[str]:
        names = [self.name() for _ in range(outputs)]
        given = [own if isinstance(own, str) else self._constant(own) for own in inputs]
        domain = _RUNTIME if operation in _RUNTIMES_OWN else None
        self._nodes.append(helper.make_node(operation, given, names, domain=domain, **attributes))
        return names if outputs > 1 else names[0]

    def _constant(self, given: Any) -> str:
        array: NDArray[Any] = given.detach().numpy() if isinstance(given, Tensor) else np.asarray(given)
        tensor = numpy_helper.from_array(array.astype(np.float32) if array.dtype.kind == "f" else array)
        tensor = self._constants.setdefault(tensor.SerializeToString(), tensor)
        tensor.name = tensor.name or self.name()
        return str(tensor.name)


class RowGraph(Graph):
    """A graph whose products each take a single row."""

    def product(self, x: str | Quantised, weight: Tensor, bias: Tensor | None = None) -> str:
        """Scale the outputs of a wide layer afterwards: the fused operation prepares each scale anew in every call."""
        if len(weight) < _WIDE or isinstance(x, Quantised):
            return super().product(x, weight, bias)
        levels, scales = _in_int8(weight)
        biases = () if bias is None else ("", bias / scales)
        return str(self.Mul(self.DynamicQuantizeMatMul(x, levels, 1.0, *biases), scales))


def _in_int8(weight: Tensor) -> tuple[Tensor, Tensor]:
    """Return a linear layer's weights as inputs × outputs, and each output's scale."""
    scales = (weight.abs().amax(1) / _LEVELS).clamp(min=1e-12)
    return (weight.T / scales).round().char(), scales


def value(name: str, kind: int, shape: Sequence[int | str] | None = None) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, kind, shape)
