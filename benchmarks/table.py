"""The paper's table of results, for trained runs, with the paper's figures in brackets."""

import argparse
import math
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, stdev

from matplotlib.figure import Figure

from unrender.decoding.beam import beam_search
from unrender.errors import UnrenderError
from unrender.evaluation.cases import load_cases
from unrender.evaluation.scores import Outcome, ReaderOptions, score_several
from unrender.evaluation.summary import summarise
from unrender.explain.attention import replay
from unrender.pipeline.decode import most_tokens
from unrender.pipeline.recognizer import BEAM
from unrender.preprocess.ops import Pixels
from unrender.reader import load_recognizer
from unrender.render.raster import as_in_paper, render
from unrender.runtime.manifest import verified_description

# BLEU, Match, Match-ws, and the coarse and fine cells for each token.
PAPER = {
    "standard": ("87.73", "77.46", "79.88", "0 + 355"),
    "hierarchical": ("86.21", "77.39", "79.63", "22 + 355"),
    "sparsemax": ("86.97", "76.15", "78.10", "22 + 74"),
    "hard": ("87.07", "74.90", "77.07", "22 + 16"),
    "coarse-only": ("79.53", "44.40", "48.53", "22 + 0"),
    "no-positional": ("", "76.86", "", ""),
    "no-row-encoder": ("", "53.53", "", ""),
    "ctc": ("30.36", "7.60", "9.16", ""),
}
# Folders under `runs`, named as their recipes are. Each row is compared with the first of its group.
GROUPS = {
    "table": ("standard", "hierarchical", "no-positional", "no-row-encoder", "coarse-only", "ctc"),
    "coarse-to-fine": ("hierarchical", "sparsemax", "hard", "no-baseline", "no-policy-gradient"),
}
_TIMED = 200  # pictures


def work_per_token(model: Path, pictures: Sequence[Pixels]) -> tuple[str, str]:
    """The cells scored, without padding, and the milliseconds of the search on one thread."""
    recognizer, seconds, tokens, seen = load_recognizer(model, BEAM), 0.0, 0, []
    backend = recognizer.backend
    for pixels in pictures:
        try:
            scaled = recognizer.prepare(pixels).scaled
            assert scaled
            encoded, began = backend.encode(scaled.ink), time.perf_counter()
            answer = beam_search(backend, encoded, BEAM, longest=most_tokens(scaled))[0]
        except UnrenderError:
            continue
        seconds, tokens = seconds + time.perf_counter() - began, tokens + len(answer.scores)
        seen += replay(backend, encoded, answer.tokens) if backend.capabilities.attention != "ctc" else []
    cells = seen and f"{fmean(s.coarse_scored for s in seen):.0f} + {fmean(s.fine_scored for s in seen):.0f}"
    return cells or "", f"{1000 * seconds / tokens:.2f}" if tokens else ""


def difference(row: Sequence[Outcome], reference: Sequence[Outcome], measure: str) -> str:
    """Give a row's gain over another, with a 95% interval from the differences on each formula."""
    pairs = [(own, other) for own, other in zip(row, reference, strict=True) if not own.skipped]
    gaps = [100 * (getattr(own, measure) - getattr(other, measure)) for own, other in pairs]
    return f"{fmean(gaps):+.1f} ± {1.96 * stdev(gaps) / math.sqrt(len(gaps)):.1f}"


def plot_curves(groups: Sequence[Sequence[str]], models: dict[str, Path], path: Path) -> None:
    """Draw each row's development score against its training pictures, in one panel for each group."""
    figure = Figure((5 * len(groups), 3.6), layout="constrained")
    for group, axes in zip(groups, figure.subplots(1, len(groups), squeeze=False)[0], strict=True):
        for name in group:
            history = verified_description(models[name])["history"]
            axes.plot([row["samples"] / 1000 for row in history], [row["val right"] for row in history], ".-")
        axes.set(xlabel="thousands of training pictures", ylabel="validation formulas right (%)", ylim=(0, 100))
        names = [Path(name).name for name in group]
        axes.legend(names, title=Path(group[0]).parent.name, fontsize="small", ncols=2, loc="upper left")
        axes.grid(alpha=0.3)
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    parser.add_argument("runs", type=Path, help="holds NAME/model for each row")
    parser.add_argument("--sample", type=int)
    parser.add_argument("--rows", nargs="+", action="append", metavar="NAME", help="a group, compared with its first")
    parser.add_argument("--plot", type=Path, help="where to draw the learning curves")
    arguments = parser.parse_args()
    cases = load_cases(arguments.labels, None, None, arguments.sample)
    drawn = render([case.label for case in cases[:: max(len(cases) // _TIMED, 1)]])
    pictures = [as_in_paper(pixels) for pixels in drawn if pixels is not None and pixels.size]
    groups = arguments.rows or [[f"{folder}/{row}" for row in rows] for folder, rows in GROUPS.items()]
    models = {name: arguments.runs / name / "model" for group in groups for name in group}
    if arguments.plot:
        plot_curves(groups, models, arguments.plot)
    rows = dict(zip(models, score_several(cases, [ReaderOptions(m, BEAM, 1) for m in models.values()]), strict=True))
    print("| | BLEU | Match | Match-ws | coarse + fine cells | Exact | Δ Match | Δ Exact | ms a token | pictures |")
    print("|---" * 10 + "|")
    for name, first in ((name, group[0]) for group in groups for name in group):
        summary, (cells, milliseconds) = summarise(rows[name]), work_per_token(models[name], pictures)
        ours = [*(f"{summary[key]:.2f}" for key in ("bleu", "match", "match_ws")), cells]
        theirs = PAPER.get(Path(name).name, [""] * len(ours))
        fields = [f"{own} ({other})" if other else own for own, other in zip(ours, theirs, strict=True)]
        trained = "{samples:,}".format(**verified_description(models[name])["history"][-1])
        gaps = ["" if name == first else difference(rows[name], rows[first], measure) for measure in ("match", "exact")]
        fields += [f"{summary['exact']:.2f}", *gaps, milliseconds, trained]
        print(f"| {name} | {' | '.join(fields)} |", flush=True)


if __name__ == "__main__":
    main()
