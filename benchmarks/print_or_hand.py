"""How often handwriting and print are told apart, and what that adds to the time for print.

It needs `pip install ./models/handwriting`. InkML is drawn and given as plain pixels, which do not say what they are.
"""

import argparse
import contextlib
import random
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from unrender.errors import UnrenderError
from unrender.inputs.image import open_opaque
from unrender.pipeline.recognizer import Recognizer
from unrender.preprocess.ops import Pixels
from unrender.reader import load_recognizer
from unrender.runtime.handwriting import NEEDS_PACKAGE
from unrender.runtime.manifest import SHIPPED


def pictures(folder: Path, most: int) -> list[Pixels]:
    paths = sorted(path for path in folder.rglob("*") if path.suffix in (".inkml", ".png", ".jpg"))
    found = []
    for path in random.Random(0).sample(paths, min(most, len(paths))):
        with contextlib.suppress(UnrenderError):
            found.append(np.asarray(open_opaque(path)))
    return found


def trial(recognizer: Recognizer, pixels: Pixels) -> tuple[bool, float]:
    """Return whether it was read as handwriting, and the seconds that this took."""
    start, is_handwritten = time.thread_time(), False
    with contextlib.suppress(UnrenderError):
        is_handwritten = recognizer.read(pixels).answer.is_handwritten
    return is_handwritten, time.thread_time() - start


def share(verdicts: Sequence[bool]) -> str:
    return f"{sum(verdicts):,} of {len(verdicts):,} ({100 * np.mean(verdicts):.1f}%)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("handwriting", type=Path, help="a folder of InkML files or pictures")
    parser.add_argument("print", type=Path, help="a folder of pictures")
    parser.add_argument("--sample", type=int, default=1000, help="the most from each")
    arguments = parser.parse_args()
    either, print_only = load_recognizer(), load_recognizer(SHIPPED)
    if not either.for_handwriting():
        parser.error(f"this {NEEDS_PACKAGE}")
    written = [trial(either, pixels)[0] for pixels in pictures(arguments.handwriting, arguments.sample)]
    print("Handwriting read as that:", share(written))
    printed, seconds = [], np.zeros(2)
    for number, pixels in enumerate(pictures(arguments.print, arguments.sample)):
        way = 1 if number % 2 else -1  # the second to read a picture finds warmer caches
        trials = [trial(recognizer, pixels) for recognizer in (either, print_only)[::way]][::way]
        printed.append(not trials[0][0])
        seconds += [own for _, own in trials]
    print("Print read as that:", share(printed))
    print(f"Time for print, against the model of print alone: {seconds[0] / seconds[1]:.3f}")


if __name__ == "__main__":
    main()
