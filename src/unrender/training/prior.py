"""Train a prior over formulas from their labels alone."""

import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import onnx
import torch

from unrender.data.formula import Formula
from unrender.nn.prior import Prior
from unrender.runtime.prior import EDGE, UNKNOWN, ids_of, padded
from unrender.training.export.lone_graph import in_fp16
from unrender.training.export.model_folder import trace
from unrender.training.hardware import has_bf16
from unrender.training.optimiser import Descent

_Tokens = tuple[str, ...]
_BATCH, _SORTED_TOGETHER = 2000, 8000  # tokens, and formulas
_LEARNING_RATE = 4e-3
_FEWEST = 5  # uses of a token, to enter the vocabulary


def corpora_of(formulas: Sequence[Formula]) -> list[list[_Tokens]]:
    """List each corpus's distinct formulas, without spaces and alignment."""
    corpora = defaultdict[str, set[_Tokens]](set)
    for formula in formulas:
        corpora[formula.corpus].add(formula.inked)
    return [sorted(corpus) for corpus in corpora.values()]


def endless_batches(corpora: Sequence[Sequence[_Tokens]], rng: random.Random) -> Iterator[list[_Tokens]]:
    """Yield formulas of about one length. A corpus counts by the root of its size, so that no kind of maths rules."""
    while True:
        chosen = rng.choices(corpora, [len(corpus) ** 0.5 for corpus in corpora], k=_SORTED_TOGETHER)
        batches: list[list[_Tokens]] = [[]]
        for formula in sorted(map(rng.choice, chosen), key=len):
            if len(batches[-1]) * (len(formula) + 1) > _BATCH:
                batches.append([])
            batches[-1].append(formula)
        yield from rng.sample(batches, len(batches))


def train(network: Prior, batches: Iterator[list[_Tokens]], vocabulary: Sequence[str], steps: int) -> None:
    matrices = [weight for weight in network.layers.parameters() if weight.dim() > 1]
    descent = Descent(network, matrices, _LEARNING_RATE, weight_decay=0.1, decay_share=0.8)
    ids, losses = ids_of(vocabulary), []
    for step, batch in zip(range(steps), batches, strict=False):
        tokens = torch.from_numpy(padded(batch, ids))
        with torch.autocast("cpu", torch.bfloat16, has_bf16(tokens.device)):
            scores = network(tokens)
        counted = scores[(tokens[:, :-1] != EDGE) | (tokens[:, 1:] != EDGE)]
        descent.step(-counted.sum() / _BATCH, 1 - step / steps)
        losses.append(-counted.mean().item())
        if len(losses) == 250:
            print(f"prior: step {step + 1}: loss {sum(losses) / len(losses):.4f}", file=sys.stderr)
            losses.clear()


def export(network: Prior, vocabulary: Sequence[str]) -> bytes:
    """Write the network as ONNX, with its vocabulary, and its weights in fp16."""
    model = trace(network, (torch.zeros(2, 5, dtype=torch.int64),), ["tokens"], ["scores"])
    onnx.helper.set_model_props(model, {"vocabulary": " ".join(vocabulary)})
    return in_fp16(model)


def train_prior(formulas: Sequence[Formula], steps: int, seed: int) -> bytes:
    """Train a prior on the labels of these formulas, and export it."""
    torch.manual_seed(seed)
    corpora = corpora_of(formulas)
    counts = Counter(token for corpus in corpora for formula in corpus for token in formula)
    vocabulary = sorted(token for token, count in counts.items() if count >= _FEWEST)
    network = Prior(len(vocabulary) + UNKNOWN + 1)
    train(network, endless_batches(corpora, random.Random(seed)), vocabulary, steps)
    return export(network, vocabulary)
