"""Train the line network on lines that are set as it goes, on one core."""

import argparse
import random
import sys
import time
from collections.abc import Iterator, Sequence
from itertools import count, islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from unrender.errors import UnrenderError
from unrender.nn.lines import LineNetwork
from unrender.runtime.line_network import ALPHABET, FRAME, HEIGHT
from unrender.synthesis.lines.faces import Faces
from unrender.synthesis.lines.sheets import COLUMNS, Line, lines
from unrender.synthesis.lines.texts import Texts
from unrender.training.export.lone_graph import in_fp16, load_weights
from unrender.training.export.model_folder import trace
from unrender.training.hardware import has_bf16, tune_process
from unrender.training.optimiser import Descent
from unrender.util.files import check_writable, write_atomically

_BATCH, _POOL, _REPORT = 24, 600, 500  # lines; and steps
_COVERING = 0.5  # the first weight of the loss on the character that covers each frame, which teaches faster than CTC
_CODES = {character: code for code, character in enumerate(ALPHABET)}


class _Chances(nn.Module):
    def __init__(self, network: LineNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, ink: Tensor) -> Tensor:
        return self.network.forward(ink)


def new_network() -> LineNetwork:
    return LineNetwork(HEIGHT // FRAME, len(ALPHABET))


def export(network: LineNetwork) -> bytes:
    """Write the network as ONNX, with its weights in fp16."""
    return in_fp16(
        trace(_Chances(network), (torch.rand(1, HEIGHT, COLUMNS),), ["ink"], ["chances"], {"ink": {2: "columns"}})
    )


def shuffled(data: Path, rng: random.Random) -> Iterator[Line]:
    texts, faces, pool = Texts(data), Faces(), list[Line]()
    while True:
        pool += lines(texts, faces, rng)
        while len(pool) > _POOL:
            yield pool.pop(rng.randrange(len(pool)))


def losses(network: LineNetwork, covering: nn.Module, batch: Sequence[Line]) -> tuple[Tensor, Tensor]:
    """Give CTC's loss for a character, and that on which character covers each frame."""
    ink = torch.from_numpy(np.stack([line.ink for line in batch])) / 255
    with torch.autocast("cpu", torch.bfloat16, has_bf16(ink.device)):
        frames = network.frames(ink).float()
    codes = [np.array([_CODES[letter.text] for letter in line.letters], np.int64) for line in batch]
    middles = FRAME * (np.arange(frames.size(1)) + 0.5)
    covered = [
        np.append(own, 0)[np.searchsorted([letter.right for letter in line.letters], middles)]
        for own, line in zip(codes, batch, strict=True)
    ]
    targets, lengths = torch.from_numpy(np.concatenate(codes)), torch.tensor(list(map(len, codes)))
    scores = network.head(frames).log_softmax(2).transpose(0, 1)
    widths = torch.full_like(lengths, len(scores))
    spelt = functional.ctc_loss(scores, targets, widths, lengths, reduction="sum", zero_infinity=True)
    return spelt / len(targets), functional.cross_entropy(
        covering(frames).flatten(0, 1), torch.from_numpy(np.concatenate(covered))
    )


def train(network: LineNetwork, source: Iterator[Line], minutes: float, rate: float, output: Path) -> None:
    """Learn for so much processor time. The output is written at each report."""
    covering = nn.Linear(network.head.in_features, len(ALPHABET))
    both = nn.ModuleList([network, covering])
    apart = {network.strokes.weight, network.head.weight}
    matrices = [weight for weight in network.parameters() if weight.dim() > 1 and weight not in apart]
    descent, start, total = Descent(both, matrices, rate, weight_decay=0.05, decay_share=0.8), time.process_time(), 0.0
    for step in count(1):
        left = 1 - (time.process_time() - start) / (60 * minutes)
        if left <= 0 or step % _REPORT == 0:
            write_atomically(output, export(network))
            print(f"step {step}, {1 - left:.0%}: loss {total / ((step - 1) % _REPORT + 1):.4f}", file=sys.stderr)
            total = 0.0
        if left <= 0:
            return
        spelt, covered = losses(network, covering, list(islice(source, _BATCH)))
        descent.step(spelt + _COVERING * left**2 * covered, left)
        total += spelt.item()


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m unrender.training.lines", description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help="the .onnx file to write")
    parser.add_argument("--minutes", type=float, default=60, help="of processor time (default: %(default)s)")
    parser.add_argument("--rate", type=float, default=3e-3, help="(default: %(default)s)")
    parser.add_argument("--init", type=Path, metavar="FILE", help="start from this network")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args(argv)
    tune_process()
    torch.manual_seed(arguments.seed)
    try:
        check_writable(arguments.output)
        network = load_weights(new_network(), arguments.init) if arguments.init else new_network()
        source = shuffled(arguments.data, random.Random(arguments.seed))
        train(network, source, arguments.minutes, arguments.rate, arguments.output)
    except (UnrenderError, OSError) as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
