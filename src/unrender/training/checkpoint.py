"""A run's whole state in one safetensors file, replaced atomically."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

import safetensors
import safetensors.torch
import torch
from torch import Tensor

from unrender.errors import UnrenderError
from unrender.nn.config import NetworkConfig
from unrender.nn.network import Network
from unrender.training.config_parsing import from_table
from unrender.util.files import write_atomically
from unrender.util.versioned_json import describe, parse_description

VERSION = 1


@dataclass
class Progress:
    """How far a run has come."""

    steps: int = 0
    seconds: float = 0.0
    samples: int = 0
    chunks: int = 0  # the next chunk of training data
    halvings: int = 0
    origin: int | None = None  # the checksum of the --init model's weights; 0 without one, and None if unknown
    history: list[dict[str, float]] = field(default_factory=list)


@dataclass
class Checkpoint:
    network: Network
    progress: Progress
    optimiser_state: dict[str, Tensor] = field(default_factory=dict)

    def restore(self, optimisers: Sequence[torch.optim.Optimizer]) -> None:
        """Give the optimisers the state that they had."""
        for optimiser in optimisers:
            state: dict[int, dict[str, Tensor]] = defaultdict(dict)
            for key, tensor in self.optimiser_state.items():
                _, kind, index, name = key.split("/")
                if kind == type(optimiser).__name__:
                    state[int(index)][name] = tensor
            optimiser.load_state_dict({**optimiser.state_dict(), "state": dict(state)})


def save(path: Path, network: Network, optimisers: Sequence[torch.optim.Optimizer], progress: Progress) -> None:
    tensors = dict(network.state_dict())
    for optimiser in optimisers:
        for index, state in optimiser.state_dict()["state"].items():
            tensors |= {f"optimiser/{type(optimiser).__name__}/{index}/{name}": t for name, t in state.items()}
    description = describe(
        "checkpoint", VERSION, network=asdict(network.config), vocabulary=network.vocabulary, progress=asdict(progress)
    )
    copies = {name: tensor.detach().cpu().clone() for name, tensor in tensors.items()}
    write_atomically(path, safetensors.torch.save(copies, {"description": description}))


def load(path: Path) -> Checkpoint:
    try:
        with safetensors.safe_open(path, "pt") as file:
            fields = parse_description(file.metadata()["description"], "checkpoint", VERSION, path)
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        network = Network(from_table(NetworkConfig, fields["network"]), fields["vocabulary"])
        optimiser_state = {name: tensors.pop(name) for name in list(tensors) if name.startswith("optimiser/")}
        network.load_state_dict(tensors)
        return Checkpoint(network, Progress(**fields["progress"]), optimiser_state)
    except (OSError, safetensors.SafetensorError, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise UnrenderError(f"{path} is damaged: {str(error).splitlines()[0]}") from error
