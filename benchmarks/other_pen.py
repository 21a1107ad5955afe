"""Draw a folder of InkML as PNG files with matplotlib, in a broad blue pen, with labels for `unrender eval`."""

import argparse
from pathlib import Path

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from unrender.data.inkml_folders import read_folder
from unrender.inputs import inkml
from unrender.inputs.strokes import size_of

_DPI, _MARGIN = 72, 30  # a point is a pixel
_DIGIT, _PEN = 55, 6.5  # pixels


def draw(source: Path, output: Path) -> None:
    strokes = inkml.parse(source.read_bytes()).strokes
    zoom, points = _DIGIT / size_of(strokes), np.concatenate(strokes)
    width, height = np.ptp(points, axis=0) * zoom + 2 * _MARGIN
    figure = Figure((width / _DPI, height / _DPI), _DPI, facecolor="ivory")
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    placed = [(stroke - points.min(0)) * zoom + _MARGIN for stroke in strokes]
    lines = [np.vstack([line, line[-1] + 0.2]) for line in placed]  # so that a dot has a length
    axes.add_collection(LineCollection(lines, colors="navy", linewidths=_PEN, capstyle="round", joinstyle="round"))
    figure.savefig(output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("output", type=Path, help="a new folder")
    arguments = parser.parse_args()
    arguments.output.mkdir()
    files = [file for file in read_folder(arguments.folder) if file.label]
    for number, file in enumerate(files):
        draw(file.path, arguments.output / f"{number}.png")
    rows = (f"{number}.png\t{' '.join(file.label.split())}\n" for number, file in enumerate(files))
    (arguments.output / "labels.tsv").write_text("".join(rows))


if __name__ == "__main__":
    main()
