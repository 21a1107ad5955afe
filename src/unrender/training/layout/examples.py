"""A page as the layout network sees it, with the truth about each phrase, and files of those."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from unrender.document.layout.network.answers import ROLES
from unrender.document.layout.network.graph import Graph
from unrender.util.files import write_atomically

# `roles` has a bit for each that the phrase may have. -1 is unknown, and a row or a column ends before its `_end`.
TRUTH = np.dtype([(name, "i2") for name in "roles block table row row_end column column_end is_header order".split()])


class Example(NamedTuple):
    graph: Graph
    truth: NDArray[np.void]  # of type TRUTH

    def only(self, chosen: NDArray[np.intp]) -> "Example":
        boxes, page, looks, wording, marks, crossed = self.graph
        graph = Graph(boxes[chosen], page, looks[chosen], wording[chosen], marks[chosen], crossed[chosen][:, chosen])
        return Example(graph, self.truth[chosen])


def bits(*roles: str) -> int:
    return sum(1 << ROLES.index(role) for role in roles)


def unknown(count: int) -> NDArray[np.void]:
    truth = np.full((count, len(TRUTH.names or ())), -1, np.int16).view(TRUTH)[:, 0]
    truth["roles"] = bits(*ROLES)
    return truth


def save(path: Path, examples: Sequence[Example]) -> None:
    arrays = [array for example in examples for array in (*example.graph, example.truth)]
    np.savez_compressed(file := io.BytesIO(), *arrays)
    write_atomically(path, file.getvalue())


def load(path: Path) -> Iterator[Example]:
    with np.load(path) as file:
        arrays = [file[f"arr_{index}"] for index in range(len(file))]
    for start in range(0, len(arrays), size := len(Graph._fields) + 1):
        yield Example(Graph(*arrays[start : start + size - 1]), arrays[start + size - 1])
