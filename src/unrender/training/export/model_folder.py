"""Write a network as a model folder, and open one for further training.

The weights are stored once, in fp16. The fp32 ONNX graphs hold no weights of their own: they point at the
bytes of the safetensors file.
"""

import copy
import io
import json
import shutil
import warnings
import zlib
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import onnx
import safetensors.torch
import torch
from torch import Tensor, nn

from unrender.errors import UnrenderError
from unrender.nn.attention.base import Tensors
from unrender.nn.config import NetworkConfig
from unrender.nn.grid import Grid
from unrender.nn.judge import mirrored
from unrender.nn.network import Network
from unrender.runtime.manifest import (
    DECODER,
    ENCODER,
    FAST_DECODER,
    FAST_ENCODER,
    JUDGE,
    PRIOR,
    VERSION,
    WEIGHTS,
    verified_description,
)
from unrender.training.config_parsing import from_table
from unrender.training.export.fast_decoder import fast_decoder
from unrender.training.export.fast_encoder import fast_encoder
from unrender.training.export.graph import OPSET
from unrender.util.files import write_atomically
from unrender.util.versioned_json import describe

_PREFIX = "network."
_COMPACT_STEPS = 2**4  # four significant bits, which read as well as five
_Axes = dict[str, dict[int, str]]


class _Encoder(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, ink: Tensor, sizes: Tensor) -> Tensors:
        grid, decoder = self.network.encoder(ink, sizes), self.network.decoder
        return self.network.log_scale(grid), grid.places, grid.valid, *decoder.precompute(grid), *decoder.start(grid)


class _Step(nn.Module):
    def __init__(self, network: Network, memories: int) -> None:
        super().__init__()
        self.network, self.memories = network, memories

    def forward(self, tokens: Tensor, openers: Tensor, *rest: Tensor) -> Tensors:
        scores, attended = self.network.decoder.decode_step(
            tokens, openers, rest[: self.memories], rest[self.memories :]
        )
        # Weights over all cells are those of one block, the first.
        opened = tokens * 0 if attended.opened is None else attended.opened
        return scores, attended.weights.clone(), opened, *attended.state


class _JudgeStep(nn.Module):
    """It begins in the decoder's state, and finds the cells in that one's memory."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, tokens: Tensor, values: Tensor, places: Tensor, valid: Tensor, *state: Tensor) -> Tensors:
        judge, cells = self.network.judge, values[..., : self.network.config.width]
        assert judge
        memory = judge.precompute(mirrored(Grid(cells, valid, places, cells)))
        scores, attended = judge.decode_step(tokens, torch.zeros_like(tokens), memory, state)
        return scores, *attended.state


class Traits(NamedTuple):
    """What reading must know of a model's training."""

    rescales: bool = False  # it has learnt to tell the size of type
    read_at: Sequence[int] = ()
    handwriting: bool = False
    borrows_scale: bool = False


def export(
    network: Network,
    folder: Path,
    history: Sequence[dict[str, float]] = (),
    traits: Traits | None = None,
    prior: bytes | None = None,
    compact: bool = False,
) -> None:
    """Write the weights, the graphs and the manifest, and only then replace the folder.

    A `compact` folder has no int8 graphs, and its matrices are rounded, so that it takes less room in an archive.
    """
    network = copy.deepcopy(network).cpu().eval().requires_grad_(False)
    for matrix in (own for own in network.parameters() if compact and own.dim() > 1):
        fraction, exponent = matrix.frexp()
        matrix.copy_((fraction * _COMPACT_STEPS).round().ldexp(exponent) / _COMPACT_STEPS)
    stored = {name: (t.half() if t.is_floating_point() else t).contiguous() for name, t in network.state_dict().items()}
    weights = safetensors.torch.save(stored)
    graphs = {name: _with_stored_weights(graph, weights) for name, graph in _graphs(network).items()}
    files = {WEIGHTS: weights, **graphs} | ({PRIOR: prior} if prior else {})
    # Other networks take the paper's search.
    if (network.config.encoder, network.config.attention) == ("sparse", "tracking") and not compact:
        network.load_state_dict(stored)
        files |= {FAST_ENCODER: fast_encoder(network), FAST_DECODER: fast_decoder(network)}
    description = describe(
        "model",
        VERSION,
        network=asdict(network.config),
        **(traits or Traits())._asdict(),
        checksums={name: zlib.crc32(data) for name, data in files.items()},
        history=list(history),
        vocabulary=network.vocabulary,
    )
    fresh, stale = (folder.with_name(f".{folder.name}.{age}") for age in ("new", "old"))
    for name, data in (*files.items(), ("model.json", description.encode())):
        write_atomically(fresh / name, data)
    shutil.rmtree(stale, ignore_errors=True)
    if folder.exists():
        folder.rename(stale)
    fresh.rename(folder)
    shutil.rmtree(stale, ignore_errors=True)


def load_network(folder: Path) -> Network:
    """Load a model folder's weights into a PyTorch network."""
    description = verified_description(folder)
    try:
        network = Network(from_table(NetworkConfig, description["network"]), description["vocabulary"])
        network.load_state_dict(safetensors.torch.load_file(folder / WEIGHTS))
    except (KeyError, TypeError, ValueError, RuntimeError) as error:
        raise UnrenderError(f"{folder} is damaged: {str(error).splitlines()[0]}") from error
    return network


def load_prior(folder: Path) -> bytes | None:
    """Return a model folder's prior, if it has one, for a model that is trained from it."""
    return (folder / PRIOR).read_bytes() if PRIOR in verified_description(folder)["checksums"] else None


def _graphs(network: Network) -> dict[str, onnx.ModelProto]:
    ink, sizes = torch.ones(1, 40, 88), torch.tensor([[40, 88]])
    grid = network.encoder(ink, sizes)
    memory, state = network.decoder.precompute(grid), network.decoder.start(grid)
    memories = [f"memory{i}" for i in range(len(memory))]
    states = [f"state{i}" for i in range(len(state))]
    beams = torch.zeros(2, dtype=torch.long)
    # Distinct copies, or tracing would take states that begin equal for one input.
    step_inputs = beams, beams.clone(), *memory, *(part.repeat_interleave(2, 0) for part in state)
    graphs = {
        ENCODER: trace(
            _Encoder(network), (ink, sizes), ["ink", "sizes"], ["log_scale", "places", "valid", *memories, *states]
        ),
        DECODER: trace(
            _Step(network, len(memory)),
            step_inputs,
            ["tokens", "openers", *memories, *states],
            ["scores", "weights", "opened", *(f"next_{name}" for name in states)],
        ),
    }
    if network.judge:
        graphs[JUDGE] = trace(
            _JudgeStep(network),
            (beams, memory[1], grid.places, grid.valid, *step_inputs[-len(state) :]),
            ["tokens", memories[1], "places", "valid", *states],
            ["scores", *(f"next_{name}" for name in states)],
        )
    # Reading checks the vocabulary against this size, which tracing cannot always infer.
    graphs[DECODER].graph.output[0].type.tensor_type.shape.dim[-1].dim_value = len(network.vocabulary)
    return graphs


def trace(
    module: nn.Module, inputs: Tensors, names: list[str], outputs: list[str], axes: _Axes | None = None
) -> onnx.ModelProto:
    """Export a module to ONNX. `axes` names those of the inputs' axes that may vary; by default all may."""
    file = io.BytesIO()
    axes = axes or {name: {i: f"{name}_{i}" for i in range(t.dim())} for name, t in zip(names, inputs, strict=True)}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # that tracing is the older way; the newer needs further packages
        torch.onnx.export(
            module.eval(),
            inputs,
            file,  # type: ignore[arg-type]
            input_names=names,
            output_names=outputs,
            dynamic_axes=axes,
            opset_version=OPSET,
            do_constant_folding=False,  # keeps the weights' names
            keep_initializers_as_inputs=True,  # and keeps equal weights apart
            dynamo=False,
        )
    proto = onnx.load_from_string(file.getvalue())
    graph = proto.graph
    constants = {tensor.name for tensor in graph.initializer}
    given = [value for value in graph.input if value.name not in constants]
    del graph.input[:]
    graph.input.extend(given)
    for node in graph.node:
        node.ClearField("doc_string")  # a stack trace, with this machine's paths
    return proto


def _with_stored_weights(proto: onnx.ModelProto, weights: bytes) -> bytes:
    start = 8 + int.from_bytes(weights[:8], "little")
    header, graph = json.loads(weights[8:start]), proto.graph
    for tensor in graph.initializer:
        entry = header.get(tensor.name.removeprefix(_PREFIX))
        if not entry or entry["dtype"] != "F16":
            continue
        first, last = entry["data_offsets"]
        cast = onnx.helper.make_node("Cast", [tensor.name + ".fp16"], [tensor.name], to=onnx.TensorProto.FLOAT)
        graph.node.insert(0, cast)
        tensor.name, tensor.data_type = cast.input[0], onnx.TensorProto.FLOAT16
        onnx.external_data_helper.set_external_data(tensor, WEIGHTS, start + first, last - first)
        tensor.ClearField("raw_data")
    serialised: bytes = proto.SerializeToString()
    return serialised
