"""Show a run's scores: a line on stderr, the history as JSON, and the learning curve as a picture."""

import io
import json
import sys
from pathlib import Path

from matplotlib.figure import Figure
from tqdm import tqdm

from unrender.util.files import write_atomically


def report_scores(history: list[dict[str, float]], folder: Path) -> None:
    digits = {"minutes": 1, "samples": 0, "loss": 4, "dev loss": 4}
    line = ", ".join(f"{name} {value:,.{digits.get(name, 1)}f}" for name, value in history[-1].items())
    tqdm.write(line, file=sys.stderr)
    write_atomically(folder / "history.json", json.dumps(history, indent=1))
    write_atomically(folder / "curve.png", _plot(history))


def _plot(history: list[dict[str, float]]) -> bytes:
    figure = Figure((9, 3.4), layout="constrained")
    losses, scores = figure.subplots(1, 2)
    for name in dict.fromkeys(name for row in history for name in row if name not in ("minutes", "samples")):
        points = [(row["samples"] / 1000, row[name]) for row in history if name in row]
        axes = scores if name.endswith(" right") else losses
        axes.plot(*zip(*points, strict=True), ".-", label=name.removesuffix(" right").replace("$", r"\$"))
    losses.set(ylabel="cross-entropy per token", yscale="log")
    scores.set(ylabel="formulas right, spaces aside (%)", ylim=(0, 100))
    for axes in (losses, scores):
        axes.set(xlabel="thousands of training pictures")
        axes.grid(alpha=0.3)
        if axes.lines:
            axes.legend()
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=100)
    return picture.getvalue()
