"""Teach a model's prior another kind of formula, in far fewer steps than a new prior takes."""

import argparse
import json
import random
import shutil
import zlib
from collections.abc import Sequence
from pathlib import Path

import onnx
import torch

from unrender.data import dataset
from unrender.data.formula import Formula
from unrender.errors import UnrenderError
from unrender.nn.prior import Prior
from unrender.runtime.manifest import PRIOR, verified_description
from unrender.runtime.prior import EDGE, UNKNOWN, ids_of
from unrender.training.batches import choose_vocabulary, count_tokens
from unrender.training.export.model_folder import load_prior
from unrender.training.hardware import tune_process
from unrender.training.prior import corpora_of, endless_batches, export, train
from unrender.util.files import write_atomically

_TOKEN_TABLES = ("last.", "before_last.", "output.1.")
_FEWEST = 5  # uses of a new token in the new kind, to enter the vocabulary
_FURTHER_TURNS = 2  # that the new kind gets, beside its own as a corpus


def widened(prior: bytes, tokens: Sequence[str]) -> tuple[Prior, list[str]]:
    """Load an exported prior, and return it with its vocabulary. Each of `tokens` that it lacks begins as unknown."""
    proto = onnx.load_from_string(prior)
    had = ids_of(next(entry.value for entry in proto.metadata_props if entry.key == "vocabulary").split())
    vocabulary = list(dict.fromkeys([*had, *tokens]))
    rows = [EDGE, UNKNOWN, *(had.get(token, UNKNOWN) for token in vocabulary)]
    weights = {
        own.name.removesuffix(".fp16"): torch.tensor(onnx.numpy_helper.to_array(own)) for own in proto.graph.initializer
    }
    network = Prior(len(rows))
    network.load_state_dict({name: w[rows] if name.startswith(_TOKEN_TABLES) else w for name, w in weights.items()})
    return network, vocabulary


def teach_prior(model: Path, formulas: Sequence[Formula], kind: str, steps: int, output: Path) -> None:
    """Copy a model, with its prior trained further on all the formulas, and most on the corpus `kind`."""
    if not (prior := load_prior(model)):
        raise UnrenderError(f"the model in {model} has no prior")
    if not (new := [formula for formula in formulas if formula.corpus == kind]):
        raise UnrenderError(f"the data set has no corpus {kind}")
    network, vocabulary = widened(prior, choose_vocabulary(count_tokens(new), _FEWEST))
    corpora = corpora_of(formulas) + corpora_of(new) * _FURTHER_TURNS
    train(network, endless_batches(corpora, random.Random(0)), vocabulary, steps)
    taught, description = export(network, vocabulary), verified_description(model)
    description["checksums"][PRIOR] = zlib.crc32(taught)
    shutil.copytree(model, output)
    write_atomically(output / PRIOR, taught)
    write_atomically(output / "model.json", json.dumps(description, indent=1) + "\n")


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m unrender.training.teach_prior", description=__doc__)
    parser.add_argument("model", type=Path, help="a model of handwriting that has a prior")
    parser.add_argument("corpus", help="the data set's corpus of the new kind")
    parser.add_argument("--data", type=Path, required=True, metavar="DIR", help="a data set")
    parser.add_argument("--steps", type=int, default=1000)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR", help="a new folder for the model")
    arguments = parser.parse_args(argv)
    if arguments.steps < 1 or arguments.output.exists():
        parser.error("--steps must be positive, and --output must not exist yet")
    tune_process()
    try:
        formulas = dataset.load(arguments.data, "train")
        teach_prior(arguments.model, formulas, arguments.corpus, arguments.steps, arguments.output)
    except (UnrenderError, OSError) as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
