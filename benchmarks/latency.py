"""Time from a PNG to its LaTeX on one thread, against the paper's network in the same runtime.

The paper's network has random weights, so it is run for as many steps as our answer has tokens, with the
paper's beam of 5.
"""

import argparse
import io
import random
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

from unrender import Reader
from unrender.images import open_grey
from unrender.latex.normal import normal_form
from unrender.latex.tokens import to_tokens
from unrender.lists import read_labels
from unrender.model import SHIPPED, Model
from unrender.nn.config import NetworkConfig
from unrender.nn.network import Network
from unrender.render.raster import as_in_paper, render
from unrender.scale import encode_at_best_scale
from unrender.search import MAX_TOKENS
from unrender.training.export import export

BEAM = 5


def pictures(labels: Path, count: int) -> list[bytes]:
    formulas = [formula for _, formula in read_labels(labels)]
    files = []
    for pixels in render(random.Random(0).sample(formulas, min(count, len(formulas)))):
        if pixels is not None and pixels.size:
            file = io.BytesIO()
            Image.fromarray(as_in_paper(pixels)).save(file, "PNG")
            files.append(file.getvalue())
    return files


def paper_model() -> Model:
    with tempfile.TemporaryDirectory() as folder:
        export(Network(NetworkConfig(), Model(SHIPPED).grammar.vocabulary), Path(folder, "model"))
        return Model(Path(folder, "model"))


def run_for(model: Model, picture: bytes, steps: int) -> None:
    encoded = encode_at_best_scale(model, open_grey(picture))
    state = [part.repeat(BEAM, 0) for part in encoded.state]
    for _ in range(steps):
        state = model.step(encoded.memory, state, [0] * BEAM, [0] * BEAM).state


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    parser.add_argument("--count", type=int, default=200)
    arguments = parser.parse_args()
    reader, baseline = Reader(threads=1), paper_model()
    ours, theirs = [], []
    for picture in pictures(arguments.labels, arguments.count):
        began = time.perf_counter()
        latex = next(reader.read_many([picture])).latex
        ours.append(time.perf_counter() - began)
        steps = 1 + (len(to_tokens(normal_form(latex))) if latex else MAX_TOKENS)
        began = time.perf_counter()
        run_for(baseline, picture, steps)
        theirs.append(time.perf_counter() - began)
    for name, times in (("unrender", ours), ("the paper's network", theirs)):
        print(
            f"{name}: median {1000 * np.median(times):.1f} ms, 95th percentile {1000 * np.quantile(times, 0.95):.1f} ms"
        )
    print(f"{len(ours)} pictures; ratio of medians {np.median(theirs) / np.median(ours):.1f}")


if __name__ == "__main__":
    main()
