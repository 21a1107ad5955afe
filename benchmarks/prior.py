"""What the prior over formulas gains on real handwriting, and what it costs where the writing is not what is usual."""

import argparse
import contextlib
import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from unrender.data import dataset
from unrender.data.formula import Formula
from unrender.errors import UnrenderError
from unrender.inputs.image import Picture
from unrender.pipeline.recognizer import Recognizer
from unrender.reader import load_recognizer
from unrender.render.fonts import HANDWRITING, WORKSHEET
from unrender.synthesis.config import DataConfig
from unrender.synthesis.formulas.random_symbols import SymbolRandomiser
from unrender.synthesis.render_samples import SampleRenderer
from unrender.training.batches import count_tokens

_Case = tuple[Formula, Picture]


def cases(development: Sequence[Formula], counts: dict[str, int], read_at: Sequence[int]) -> dict[str, list[_Case]]:
    """The synthetic pictures are made of the held-out writers' formulas and symbols."""
    rng, scramble = random.Random(0), SymbolRandomiser(counts)
    renderer = SampleRenderer(DataConfig(read_at=tuple(read_at)), [], development)
    labels = [formula._replace(picture="") for formula in development]

    def drawn(formulas: Sequence[Formula], font: str) -> list[_Case]:
        return [(formula, 1 - np.pad(image.ink, 4)) for formula, image in renderer.pictures(formulas, font, rng)]

    return {
        "held-out writers": [(formula, formula.picture) for formula in development],
        "worksheets, mostly sums with random answers": drawn(labels, WORKSHEET),
        "a third of the symbols drawn at random": drawn([scramble(formula, rng) for formula in labels], HANDWRITING),
    }


def is_right(recognizer: Recognizer, formula: Formula, picture: Picture) -> bool:
    with contextlib.suppress(UnrenderError):
        return recognizer.read(picture).answer.inked == formula.inked
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a data set that was made with --handwriting")
    parser.add_argument("--model", type=Path, default=Path("models/handwriting"))
    arguments = parser.parse_args()
    without, with_prior = load_recognizer(arguments.model), load_recognizer(arguments.model)
    without.backend.capabilities = replace(without.backend.capabilities, has_prior=False)
    vocabulary = set(without.backend.grammar.vocabulary)
    counts = {
        token: n for token, n in count_tokens(dataset.load(arguments.data, "train")).items() if token in vocabulary
    }
    development = [formula for formula in dataset.load(arguments.data, "dev") if formula.is_handwritten]
    print("| pictures | number | right without the prior | with it |\n|---|---|---|---|")
    for name, own in cases(development, counts, without.backend.capabilities.read_at).items():
        before, after = (sum(is_right(reader, *case) for case in own) for reader in (without, with_prior))
        print(f"| {name} | {len(own)} | {before} | {after} |", flush=True)


if __name__ == "__main__":
    main()
