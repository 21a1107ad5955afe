"""Label a page's ink with the finder, a small network that looks at each piece among its neighbours."""

from pathlib import Path

import numpy as np

from unrender.document.geometry.boxes import Floats
from unrender.document.ink.features import LINKED, Graph, graph_of
from unrender.document.ink.pieces import Ink, Kind, Labels
from unrender.errors import UnrenderError
from unrender.runtime.onnx_model import run_graph

WEIGHTS = Path(__file__).with_name("finder.onnx")
MAX_PIECES = 60_000  # ten times as many as a dense page of a journal has
_AT_ONCE, _CONTEXT = 10_000, 1500  # pieces, of which each takes 19 kB; and so many more on either side of a part


def label(ink: Ink, weights: Path = WEIGHTS) -> Labels:
    """Tell what each piece of ink is, from the pixels alone."""
    if len(ink) > MAX_PIECES:
        raise UnrenderError(f"the page has {len(ink):,} separate marks, and the limit is {MAX_PIECES:,}")
    if not len(ink):
        none = np.zeros(0, np.float32)
        return Labels(none.reshape(0, len(Kind)), none, none, none, none, none, np.zeros((0, 2), np.int32), none, none)
    graph = graph_of(ink)
    chances, traits, lines, links = _run(weights, graph)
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


def _run(weights: Path, graph: Graph) -> list[Floats]:
    """A crowded page is labelled in bands from the top, so that the memory stays bounded."""
    if len(graph.boxes) <= _AT_ONCE:
        return list(run_graph(weights, graph._asdict()))
    order, bands, step = np.argsort(graph.boxes[:, 1], kind="stable"), [], _AT_ONCE - 2 * _CONTEXT
    ranks = np.argsort(order)
    for start in range(0, len(order), step):
        first = max(start - _CONTEXT, 0)
        band = Graph._make(values[order[first : start + step + _CONTEXT]] for values in graph)
        neighbours, itself = ranks[band.neighbours] - first, np.arange(len(band.boxes))[:, None]
        band = band._replace(neighbours=np.where((neighbours >= 0) & (neighbours < len(itself)), neighbours, itself))
        bands.append([values[start - first :][:step] for values in run_graph(weights, band._asdict())])
    return [np.concatenate(values)[ranks] for values in zip(*bands, strict=True)]
