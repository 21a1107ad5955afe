"""Train the finder on pages that are typeset and printed as it goes, on a GPU or on one core."""

import argparse
import copy
import math
import random
import sys
import time
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from unrender.document.ink.features import LINKED, MEASURES, NEIGHBOURS, PIXELS, Graph, graph_of
from unrender.document.ink.pieces import Kind
from unrender.errors import UnrenderError
from unrender.nn.finder import Finder, Scores
from unrender.synthesis.pages.marks import Trait
from unrender.synthesis.pages.sheets import typeset_sheets
from unrender.synthesis.pages.views import View, random_views
from unrender.synthesis.web.inks import printed_sheets
from unrender.synthesis.web.material import Material
from unrender.training.export.lone_graph import in_fp16, load_weights
from unrender.training.export.model_folder import trace
from unrender.training.feed import drawers, drawn_endlessly
from unrender.training.hardware import has_bf16, tune_process
from unrender.training.optimiser import Descent
from unrender.training.vague_labels import loss_among
from unrender.training.warm_start import blend
from unrender.util.files import check_writable, write_atomically

_PAGES_A_RUN = 7  # of TeX, which share their fonts
_PRINTED = 8  # by Chromium, for each such run
_BATCH = 2800  # pieces, at least
_USES = 4  # of each picture, on average; drawing one costs about as much as learning from it once
_KEPT = 4000  # pictures
_MOST_PIECES = 6000
_LEARNING_RATE = 3e-3
_RARE = (Kind.NUMBER, Kind.FURNITURE, Kind.HEADING)


@dataclass
class Example:
    graph: Graph
    marks: NDArray[np.void]  # with lengths in the graph's ems
    loss: float = 0.3  # of a piece, when it was last learnt from


def example_of(view: View) -> Example:
    marks = view.marks.copy()
    marks["baseline"] /= view.ink.em
    marks["size"] /= view.ink.em
    return Example(graph_of(view.ink), marks)


def endless_examples(material: Material, rng: random.Random) -> Iterator[Example]:
    while True:
        sheets = typeset_sheets(rng, material.passages, _PAGES_A_RUN), printed_sheets(rng, material, _PRINTED)
        for sheet in chain(*sheets):
            yield from (example_of(view) for view in random_views(sheet, rng) if len(view.ink) <= _MOST_PIECES)


def losses(network: Finder, examples: Sequence[Example]) -> dict[str, Tensor]:
    """Run the network on some pictures as one graph, and measure the loss of each answer for each piece."""
    counts, device = [len(example.marks) for example in examples], network.head.weight.device
    on_device = partial(torch.as_tensor, device=device)
    pixels, measures, boxes, neighbours = (
        on_device(np.concatenate(parts)) for parts in zip(*(example.graph for example in examples), strict=True)
    )
    page = on_device(np.repeat(np.arange(len(counts)), counts))
    neighbours += on_device(np.cumsum([0, *counts]))[page, None]
    with torch.autocast(device.type, torch.bfloat16, has_bf16(device)):
        scores: Scores = network(pixels, measures, boxes, neighbours, functional.one_hot(page, len(counts)).T.float())
    marks = np.concatenate([example.marks for example in examples])
    kind, traits, line, formula, baseline, size = (on_device(marks[name].copy()) for name in marks.dtype.names or ())

    others, in_line, is_maths = neighbours[:, :LINKED], line >= 0, formula >= 0
    weight = 3 + 3 * (torch.isin(kind, on_device(_RARE)) & (traits & Trait.VAGUE == 0))
    has_traits = torch.stack([traits & trait > 0 for trait in (Trait.BOLD, Trait.ITALIC, Trait.TABLE)], 1)
    lines = torch.stack([size.clamp(min=0.1).log(), baseline - boxes[:, 3]], 1)
    links = torch.stack([(group[others] == group[:, None]) & (group >= 0)[:, None] for group in (line, formula)], 2)
    binary = partial(functional.binary_cross_entropy_with_logits, reduction="none")
    same_line, same_formula = binary(scores.links, links.float()).mean(1).T
    is_loose, is_lined = traits & Trait.LOOSE > 0, traits & Trait.UNLINED == 0
    is_allowed = functional.one_hot(kind, len(Kind)) > 0
    is_allowed[:, Kind.INLINE] |= is_loose
    is_allowed[:, [Kind.PROSE, Kind.HEADING, Kind.FURNITURE]] |= (traits & Trait.VAGUE > 0)[:, None]
    return {
        "kind": weight * loss_among(scores.kinds, is_allowed),
        "traits": 0.5 * binary(scores.traits, has_traits.float()).mean(1),
        "line": 0.5 * in_line * functional.smooth_l1_loss(scores.lines, lines, reduction="none", beta=0.1).mean(1),
        "same line": 2 * is_lined * same_line,
        "same formula": (1 + 2 * is_maths) * ~is_loose * same_formula,
    }


def train(
    network: Finder,
    examples: Iterator[Example],
    steps: int,
    seconds: float,
    rng: random.Random,
    rate: float = _LEARNING_RATE,
) -> None:
    """Learn from the latest pictures, and most from those that go worst, until the steps or the time are spent."""
    matrices = [weight for weight in network.parameters() if weight.dim() > 1 and min(weight.shape) > MEASURES]
    descent = Descent(network, matrices, rate, weight_decay=0.03, decay_share=0.75)
    kept: deque[Example] = deque(maxlen=_KEPT)
    start, owed, sums = time.monotonic(), _BATCH * (1 + steps / 20), Counter[str]()  # owed: uses of pieces
    for step in range(steps):
        if (left := 1 - max(step / steps, (time.monotonic() - start) / seconds)) <= 0:
            break
        while owed > 0:
            kept.append(next(examples))
            owed -= _USES * len(kept[-1].marks)
        batch = _batch(kept, rng)
        parts = losses(network, batch)
        total = torch.stack(list(parts.values())).sum(0)
        descent.step(total.mean(), left)
        owed += len(total)
        by_example = total.detach().cpu().split([len(example.marks) for example in batch])
        for example, part in zip(batch, by_example, strict=True):
            example.loss = part.mean().item()
        sums.update({name: part.mean().item() for name, part in parts.items()})
        if (step + 1) % 100 == 0:
            means = ", ".join(f"{name} {total / 100:.4f}" for name, total in sums.items())
            print(f"step {step + 1}, {1 - left:.0%}, {time.process_time():.0f} s: {means}", file=sys.stderr)
            sums.clear()


def _batch(kept: Sequence[Example], rng: random.Random) -> list[Example]:
    batch, pieces = list[Example](), 0
    for example in rng.choices(kept, [min(example.loss, 0.5) + 0.05 for example in kept], k=40):
        if pieces < _BATCH and (not batch or pieces + len(example.marks) < 2 * _BATCH):
            batch.append(example)
            pieces += len(example.marks)
    return batch


class _OnePage(nn.Module):
    def __init__(self, network: Finder) -> None:
        super().__init__()
        self.network = network

    def forward(self, pixels: Tensor, measures: Tensor, boxes: Tensor, neighbours: Tensor) -> tuple[Tensor, ...]:
        kinds, traits, lines, links = self.network(pixels, measures, boxes, neighbours, torch.ones_like(boxes[:, :1]).T)
        return kinds.softmax(1), traits.sigmoid(), lines, links.sigmoid()


def export(network: Finder) -> bytes:
    """Write the network for one page as ONNX, with its weights in fp16."""
    inputs = (
        torch.zeros(3, PIXELS, dtype=torch.uint8),
        torch.zeros(3, MEASURES),
        torch.zeros(3, 4),
        torch.zeros(3, NEIGHBOURS, dtype=torch.int64),
    )
    names = list(Graph._fields)
    axes = {name: {0: "pieces"} for name in names}
    return in_fp16(trace(_OnePage(network), inputs, names, list(Scores._fields), axes))


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m unrender.training.finder", description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder, with `passages` and `structures`")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help="the .onnx file to write")
    parser.add_argument("--steps", type=int, default=6000, help="of about 3,500 pieces each (default: %(default)s)")
    parser.add_argument("--minutes", type=float, default=math.inf, help="end sooner, if the steps would take longer")
    parser.add_argument("--init", type=Path, metavar="FILE", help="start from this finder")
    parser.add_argument("--init-share", type=float, default=0.0, help="of the first weights, mixed into the last")
    parser.add_argument("--rate", type=float, default=_LEARNING_RATE, help="(default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args(argv)
    tune_process()
    torch.manual_seed(arguments.seed)
    rng = random.Random(arguments.seed)
    try:
        check_writable(arguments.output)
        network = load_weights(Finder(), arguments.init) if arguments.init else Finder()
        start = copy.deepcopy(network)
        device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        examples = drawn_endlessly(partial(endless_examples, Material(arguments.data)), rng, drawers(device, 1))
        train(network.to(device), examples, arguments.steps, 60 * arguments.minutes, rng, arguments.rate)
        blend(network.cpu(), start, arguments.init_share)
        write_atomically(arguments.output, export(network))
    except (UnrenderError, OSError) as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
