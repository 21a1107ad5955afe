"""Attention's time for one token against the size of the grid, in ONNX Runtime on one thread.

Weights and cells are random. In a grid of H × W cells a coarse cell covers √H × √W, or 4 × 4 as in a trained
model.
"""

import argparse
import math
import time
from pathlib import Path

import numpy as np
import torch
from matplotlib.figure import Figure
from torch import Tensor, nn

from unrender.nn.attention import KINDS
from unrender.nn.attention.base import Attention
from unrender.nn.config import NetworkConfig
from unrender.nn.grid import Grid
from unrender.runtime.offline import onnxruntime
from unrender.training.export.model_folder import trace

CONFIG = NetworkConfig(width=256, hidden=256, score="bilinear")
SIZES = (200, 450, 1000, 2200, 4800, 10_000, 22_500, 50_000)
# The kind, and the fine cells in each coarse cell if that is fixed.
SERIES = {
    "standard": ("standard", None),
    "hierarchical": ("hierarchical", None),
    "sparsemax": ("sparsemax", None),
    "hard": ("hard", None),
    "hard, 4 × 4": ("hard", 16),
    "coarse only": ("coarse", None),
}


class _Read(nn.Module):
    def __init__(self, attention: Attention) -> None:
        super().__init__()
        self.attention = attention

    def forward(self, h: Tensor, *memory: Tensor) -> Tensor:
        return self.attention.sparse_step_fn(memory)(h, (), h).context


def random_grid(count: int, coarse: Grid | None = None) -> Grid:
    cells = torch.randn(1, count, CONFIG.width)
    return Grid(cells, torch.ones(1, count, dtype=torch.bool), cells[..., :2], cells, coarse)


@torch.no_grad()
def microseconds(kind: str, cells: int, block: int | None) -> float:
    block = block or round(math.sqrt(cells))
    coarse = random_grid(math.ceil(cells / block))
    grid = coarse if kind == "coarse" else random_grid(coarse.cells.size(1) * block, coarse)
    attention = KINDS[kind](CONFIG).eval()
    inputs = torch.zeros(1, CONFIG.hidden), *attention.precompute(grid)
    names = [f"input{i}" for i in range(len(inputs))]
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    session = onnxruntime.InferenceSession(trace(_Read(attention), inputs, names, ["c"]).SerializeToString(), options)
    feed = {name: tensor.contiguous().numpy() for name, tensor in zip(names, inputs, strict=True)}
    times = []
    for h in 0.2 * np.random.default_rng(0).standard_normal((60, 1, CONFIG.hidden), np.float32):
        feed[names[0]] = h
        began = time.perf_counter()
        session.run(None, feed)
        times.append(time.perf_counter() - began)
    return 1e6 * float(np.median(times))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plot", type=Path, default=Path("attention-time.png"))
    path = parser.parse_args().plot
    torch.manual_seed(0)
    figure = Figure((6.5, 4), layout="constrained")
    axes = figure.subplots()
    measured = {name: [microseconds(kind, n, block) for n in SIZES] for name, (kind, block) in SERIES.items()}
    for name, times in measured.items():
        exponent = np.polyfit(np.log(SIZES), np.log(times), 1)[0]
        ratios = np.divide(measured["standard"], times)
        speedups = ", ".join(f"{size:,}: {ratio:.1f}" for size, ratio in zip(SIZES, ratios, strict=True))
        print(f"{name}: exponent {exponent:.2f}; times as fast as standard at {speedups}")
        axes.loglog(SIZES, times, ".-", label=f"{name}, exponent {exponent:.2f}")
    axes.set(xlabel="cells in the grid", ylabel="µs for one token")
    axes.legend()
    axes.grid(alpha=0.3)
    figure.savefig(path, dpi=100)


if __name__ == "__main__":
    main()
