"""Read a line of prose with our own small network, which knows the Latin alphabet and tells what it is unsure of."""

import string
from pathlib import Path

import numpy as np
from PIL import Image

from unrender.preprocess.ops import Pixels
from unrender.runtime.backend import Character
from unrender.runtime.onnx_model import run_graph

WEIGHTS = Path(__file__).with_name("lines.onnx")
OTHER = "\ufffd"  # any character that it lacks, and any that is raised or lowered
ALPHABET = (
    "",  # CTC's blank
    OTHER,
    *f" {string.ascii_letters}{string.digits}{string.punctuation}–—−°±×§•©†€£«»",
    *"àáâãäåçèéêëìíîïñòóôõöøùúûüýßæœÁÄÅÇÉÖÜąćčďęěłńňřśšťůźżžğışőű",
)
HEIGHT, FRAME = 28, 4  # pixels: of its input, and the columns for each of its outputs
ABOVE, BELOW = 1.0, 0.4  # ems from the baseline to the edges of a line's picture
_PAPER = 2 * FRAME  # columns that are added after a line


def read_line(pixels: Pixels) -> list[Character]:
    """Read a grey picture of one line, dark on light, from `ABOVE` its baseline to `BELOW` it.

    A character's probability is that it is there, and that nothing else is read in its place or beside it.
    """
    height, width = pixels.shape
    columns = max(round(width * HEIGHT / height), 1)
    ink = np.zeros((1, HEIGHT, columns + _PAPER + -columns % FRAME), np.float32)
    ink[0, :, :columns] = 255 - np.asarray(Image.fromarray(pixels).resize((columns, HEIGHT), Image.Resampling.BILINEAR))
    chances = np.pad(run_graph(WEIGHTS, {"ink": ink / 255})[0][0], ((1, 1), (0, 0)))
    best, frames = chances.argmax(1), np.arange(len(chances))
    edges = np.flatnonzero(np.diff(best, prepend=0, append=0))  # CTC: a run of frames is one character, or a blank
    starts, ends = (ends[best[edges[:-1]] > 0] for ends in (edges[:-1], edges[1:]))
    if not len(starts):
        return []
    sums, codes = np.pad(chances.cumsum(0), ((1, 0), (0, 0))), best[starts]
    present = sums[ends + 1, codes] - sums[starts - 1, codes]
    for expected in (0, best, np.roll(best, 1), np.roll(best, -1)):
        chances[frames, expected] = 0
    rivals = np.maximum.reduceat(chances.sum(1), np.append(0, (ends[:-1] + starts[1:]) // 2))
    places = ((starts + ends) / 2 - 1) * FRAME * width / columns
    found = zip(codes.tolist(), places.tolist(), np.minimum(present, 1 - rivals).tolist(), strict=True)
    return [Character(ALPHABET[code], x, probability) for code, x, probability in found]
