"""Label a page's ink with the finder, a small network that looks at each piece among its neighbours."""

from pathlib import Path

import numpy as np

from unrender.document.ink.features import LINKED, graph_of
from unrender.document.ink.pieces import Ink, Kind, Labels
from unrender.errors import UnrenderError
from unrender.runtime.onnx_model import run_graph

WEIGHTS = Path(__file__).with_name("finder.onnx")
MAX_PIECES = 60_000  # ten times as many as a dense page of a journal has


def label(ink: Ink, weights: Path = WEIGHTS) -> Labels:
    """Tell what each piece of ink is, from the pixels alone."""
    if len(ink) > MAX_PIECES:
        raise UnrenderError(f"the page has {len(ink):,} separate marks, and the limit is {MAX_PIECES:,}")
    if not len(ink):
        none = np.zeros(0, np.float32)
        return Labels(none.reshape(0, len(Kind)), none, none, none, none, none, np.zeros((0, 2), np.int32), none, none)
    graph = graph_of(ink)
    chances, traits, lines, links = run_graph(weights, graph._asdict())
    pieces, slots = np.nonzero(graph.neighbours[:, :LINKED] != np.arange(len(ink))[:, None])
    return Labels(
        chances=chances,
        sizes=np.exp(lines[:, 0]) * np.float32(ink.em),
        baselines=ink.em * (graph.boxes[:, 3] + lines[:, 1]),
        bold=traits[:, 0],
        italic=traits[:, 1],
        in_table=traits[:, 2],
        pairs=np.stack([pieces, graph.neighbours[pieces, slots]], 1).astype(np.int32),
        same_line=links[pieces, slots, 0],
        same_formula=links[pieces, slots, 1],
    )
