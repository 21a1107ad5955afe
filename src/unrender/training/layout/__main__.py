"""Make pages for the layout network, and train it on them, on one core."""

import argparse
import random
import sys
import time
from collections import Counter
from collections.abc import Sequence
from itertools import count, islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from unrender.document.layout.network.graph import LOOKS, Graph
from unrender.document.layout.network.wording import WORDING
from unrender.errors import UnrenderError
from unrender.nn.layout import LayoutNetwork, Scores
from unrender.training.export.lone_graph import in_fp16, load_weights
from unrender.training.export.model_folder import trace
from unrender.training.hardware import tune_process
from unrender.training.layout import examples, pages
from unrender.training.layout.examples import Example
from unrender.training.layout.objective import losses
from unrender.training.layout.variation import varied
from unrender.training.optimiser import Descent
from unrender.util.files import check_writable, write_atomically

_SOURCES = {  # and their shares
    "printed": (pages.printed, 74),
    "typed": (pages.typed, 10),
    "typeset": (pages.typeset, 8),
    "real": (pages.real, 8),
}
_IN_A_FILE = 100  # pages
_BATCH, _REPORT = 6, 250  # pages; and steps
_NARROWEST_MATRIX = 64  # that Muon trains


class _Chances(nn.Module):
    def __init__(self, network: LayoutNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, *graph: Tensor) -> tuple[Tensor, ...]:
        roles, traits, relations = self.network(*graph)
        return roles.softmax(1), traits, relations


def export(network: LayoutNetwork) -> bytes:
    """Write the network as ONNX, with its weights in fp16."""
    shapes = (3, 5), (2,), (3, LOOKS), (3, WORDING), (3, 3)
    inputs = (*map(torch.rand, shapes), torch.zeros(3, 3, 2, dtype=torch.uint8))
    axes = {name: {0: "phrases"} for name in Graph._fields if name != "page"} | {
        "crossed": {0: "phrases", 1: "phrases"}
    }
    return in_fp16(trace(_Chances(network), inputs, list(Graph._fields), list(Scores._fields), axes))


def train(network: LayoutNetwork, folder: Path, minutes: float, rate: float, seed: int) -> None:
    """Learn for so much processor time. Pages that arrive in the folder meanwhile are taken in."""
    matrices = [
        weight for weight in network.parameters() if weight.dim() > 1 and min(weight.shape) >= _NARROWEST_MATRIX
    ]
    descent, rng = Descent(network, matrices, rate, weight_decay=0.05, decay_share=0.7), np.random.default_rng(seed)
    kept: dict[str, list[Example]] = {name: [] for name in _SOURCES}
    start, sums, files = time.process_time(), Counter[str](), set[Path]()
    for step in count():
        if (left := 1 - (time.process_time() - start) / (60 * minutes)) <= 0:
            return
        if step % _REPORT == 0:
            for path in sorted(set(folder.glob("*.npz")) - files):
                files.add(path)
                kept[path.name.split("-")[0]] += examples.load(path)
            if not files:
                raise UnrenderError(f"{folder} holds no pages")
            means = ", ".join(f"{name} {total / (_REPORT * _BATCH):.4f}" for name, total in sorted(sums.items()))
            print(f"step {step}, {1 - left:.0%}, {sum(map(len, kept.values()))} pages: {means}", file=sys.stderr)
            sums.clear()
        shares = np.array([share * bool(kept[name]) for name, (_, share) in _SOURCES.items()])
        total = torch.zeros(())
        for name in rng.choice(list(_SOURCES), _BATCH, p=shares / shares.sum()):
            parts = losses(network, varied(kept[name][rng.integers(len(kept[name]))], rng))
            total = total + torch.stack(list(parts.values())).sum()
            sums.update({name: part.item() for name, part in parts.items()})
        descent.step(total / _BATCH, left)


def make(source: str, data: Path, folder: Path, wanted: int, seed: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    found = islice(_SOURCES[source][0](data, random.Random(seed)), wanted)
    for number, batch in enumerate(iter(lambda: list(islice(found, _IN_A_FILE)), [])):
        examples.save(folder / f"{source}-{seed}-{number}.npz", batch)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m unrender.training.layout", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    making = commands.add_parser("pages", help="add labelled pages to a folder")
    making.add_argument("source", choices=_SOURCES)
    making.add_argument("data", type=Path, help="the data folder; for `real`, that of DocLayNet's PDFs and boxes.json")
    making.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    making.add_argument("--count", type=int, default=1000, help="(default: %(default)s)")
    training = commands.add_parser("train", help="train on such a folder")
    training.add_argument("pages", type=Path)
    training.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help="the .onnx file to write")
    training.add_argument("--minutes", type=float, default=60, help="of processor time (default: %(default)s)")
    training.add_argument("--rate", type=float, default=3e-3, help="(default: %(default)s)")
    training.add_argument("--init", type=Path, metavar="FILE", help="start from this network")
    for command in (making, training):
        command.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args(argv)
    tune_process()
    torch.manual_seed(arguments.seed)
    try:
        if arguments.command == "pages":
            return make(arguments.source, arguments.data, arguments.output, arguments.count, arguments.seed)
        check_writable(arguments.output)
        network = load_weights(LayoutNetwork(), arguments.init) if arguments.init else LayoutNetwork()
        train(network, arguments.pages, arguments.minutes, arguments.rate, arguments.seed)
        write_atomically(arguments.output, export(network))
    except (UnrenderError, OSError) as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
