"""What each fallback and clean-up is worth: the change in Same, in pictures, when it alone is switched off.

It reads labelled folders, screenshots and formulas of several lines drawn from a list, and, for each fault that the
manual promises to bear, a few formulas with that fault.
"""

import argparse
import contextlib
import random
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from pkgutil import resolve_name
from typing import Any
from unittest.mock import patch

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFont, ImageOps

from unrender.errors import UnrenderError
from unrender.evaluation.cases import Case, load_cases
from unrender.evaluation.screenshots import screenshots
from unrender.inputs.image import Picture
from unrender.metrics.same import same_forms
from unrender.pipeline import loop
from unrender.reader import load_recognizer
from unrender.render.raster import as_in_paper, render

FALLBACKS = ("retry_larger", "split_rows", "force_rows", "deskew", "restore_ink", "remove_overlays", "rotate")
# Each clean-up's function, and what stands in for it when it is off.
CLEAN_UPS: dict[str, tuple[str, Callable[..., Any]]] = {
    "dithering": ("preprocess.background.undither", lambda image: image),
    "frames and borders": ("preprocess.background.inside_frame", lambda *_: None),
    "highlights and shadows": ("preprocess.background._has_patches", lambda *_: False),
    "coloured ink": ("preprocess.background._is_colourful", lambda *_: False),
    "slivers": ("pipeline.clean_up.find_slivers", lambda *_: None),
    "a quotation's bar": ("pipeline.clean_up.remove_quotation_bar", lambda pixels, *_: pixels),
    "a caret": ("pipeline.clean_up.remove_caret", lambda pixels, *_: pixels),
    "specks": ("pipeline.clean_up.despeckle", lambda pixels, *_: pixels),
    "a far number": ("pipeline.clean_up.cut_number", lambda pixels, *_: (pixels, None)),
    "a near number": ("pipeline.recognizer.split_number", lambda answer: answer),
    "wide gaps": ("pipeline.clean_up.narrow_gaps", lambda pixels, *_: pixels),
}
_DPI, _MARGIN = 150, 60
_WORDS = "applying the first equality, we get just the following property of every such quantity".split()
_Labelled = list[tuple[Picture, str]]


def _drawn_on(image: Image.Image, draw: Callable[[ImageDraw.ImageDraw, int, int], object]) -> Image.Image:
    paper = Image.new("RGB", image.size, "white")
    draw(ImageDraw.Draw(paper), *image.size)
    return ImageChops.multiply(image.convert("RGB"), paper)


def _faults(image: Image.Image, rng: random.Random) -> Iterator[tuple[str, Image.Image]]:
    """The image, which has a margin, with each fault in turn."""
    left, top, right, bottom = _MARGIN, _MARGIN, image.width - _MARGIN, image.height - _MARGIN
    middle = image.height // 2

    def lines(colour: str, width: int, *ends: tuple[int, int, int, int]) -> Image.Image:
        return _drawn_on(image, lambda pen, *_: [pen.line(own, colour, width) for own in ends])

    yield "dithered", image.resize((2 * image.width, 2 * image.height)).point(lambda grey: 0.9 * grey).convert("1")
    yield "askew", image.rotate(rng.choice((-1, 1)) * rng.uniform(4, 12), Image.Resampling.BICUBIC, True, fillcolor=255)
    yield "turned", image.rotate(rng.choice((90, 180, 270)), expand=True)
    yield "ruled", lines("#9be", 2, *((0, y, image.width, y) for y in range(rng.randrange(40), image.height, 40)))
    yield "quoted", lines("royalblue", 6, (left - 20, top - 10, left - 20, bottom + 10))
    yield "caret", lines("black", 1, (right + 3, middle - 15, right + 3, middle + 15))
    spots = [(rng.randrange(image.width), rng.randrange(image.height)) for _ in range(12)]
    spots = [(x, y) for x, y in spots if not (left - 20 < x < right + 20 and top - 20 < y < bottom + 20)][:3]
    yield "dusty", lines("black", 3, *((x, y, x + 2, y) for x, y in spots))
    across = [(0, y, image.width, y) for y in (top - 12, bottom + 12)]
    yield "in a table", lines("black", 1, *across, *((x, 0, x, image.height) for x in (left - 14, right + 14)))
    text = Image.new("L", image.size, 255)
    for y, anchor in ((top - rng.randint(4, 14), "ld"), (bottom + rng.randint(4, 14), "la")):
        words = " ".join(rng.sample(_WORDS, rng.choice((2, len(_WORDS)))))
        ImageDraw.Draw(text).text((rng.randrange(-9, right), y), words, 0, ImageFont.load_default(24), anchor)
    yield "between lines", ImageChops.darker(image, text).crop((40, top - 27, image.width - 40, bottom + 27))
    two_tone = ImageOps.colorize(image, "orange", "white")
    two_tone.paste(image.crop((0, 0, image.width // 2, image.height)))
    yield "partly orange", two_tone


def _faulty_sets(labels: Sequence[str]) -> dict[str, _Labelled]:
    sets: dict[str, _Labelled] = {}
    rng = random.Random(0)

    def rows(first: str, second: str) -> list[str]:
        """Pairs of labels as two rows, each with something more at its end."""
        return [rf"\begin{{aligned}}&{a}{first}\\ &{b}{second}\end{{aligned}}" for a, b in pairwise(labels)]

    typeset = {  # what is set, what should be read, and its number
        "": (labels, labels, ""),
        "wide gap": (rows(r"&\hspace{25em}x>0", "&y<1"), rows("&x>0", "&y<1"), ""),
        "numbered rows": (rows(r"&\hspace{6em}(1)", "&(2)"), rows("", ""), "1, 2"),
    }
    for name, (sources, wanted, number) in typeset.items():
        for label, pixels in zip(wanted, render(sources, _DPI), strict=True):
            if pixels is not None and pixels.size:
                image = Image.fromarray(np.pad(pixels, _MARGIN, constant_values=255))
                for fault, faulty in [(name, image)] if name else _faults(image, rng):
                    sets.setdefault(fault, []).append((faulty, rf"{label}\#{number}"))
    return sets


def _kept_in(folder: Path, cases: Sequence[Case], as_screenshots: bool) -> Path:
    """Draw the cases into a labelled folder, unless an earlier run has."""
    if not (folder / "labels.tsv").exists():
        folder.mkdir(parents=True, exist_ok=True)
        labels = [case.label for case in cases]
        if as_screenshots:
            for number, shot in enumerate(screenshots(labels)):
                if shot:
                    (folder / f"{number:04}.png").write_bytes(shot.data)
        else:
            for number, pixels in enumerate(render(labels)):
                if pixels is not None and pixels.size:
                    Image.fromarray(as_in_paper(pixels)).save(folder / f"{number:04}.png")
        rows = (f"{path.name}\t{labels[int(path.stem)]}\n" for path in sorted(folder.glob("*.png")))
        (folder / "labels.tsv").write_text("".join(rows), encoding="utf-8")
    return folder


@contextlib.contextmanager
def _watched(applied: set[str], off: str) -> Iterator[None]:
    """Switch one rule off, and note in `applied` each other one that changes something."""

    def clean_up(name: str, real: Callable[..., Any], idle: Callable[..., Any]) -> Callable[..., Any]:
        def run(*arguments: Any) -> Any:
            result, unchanged = (idle if name == off else real)(*arguments), idle(*arguments)
            if result is not unchanged and not (type(result) is tuple and unchanged and result[0] is unchanged[0]):
                applied.add(name)
            return result

        return run

    def improve(context: Any, best: Any, fallbacks: Sequence[loop.Fallback]) -> Any:
        best = loop.improve(context, best, [fallback for fallback in fallbacks if fallback.name != off])
        applied.update(attempt.stage for attempt in context.trace)
        return best

    with contextlib.ExitStack() as stack:
        for name, (target, idle) in CLEAN_UPS.items():
            stack.enter_context(patch(f"unrender.{target}", clean_up(name, resolve_name(f"unrender.{target}"), idle)))
        for module in ("decoding_fallbacks", "image_fallbacks"):
            stack.enter_context(patch(f"unrender.pipeline.{module}.improve", improve))
        yield


def measure(pictures: _Labelled, is_strict: bool = False) -> tuple[str, dict[str, int]]:
    """Return how many answers are the Same, and how many fewer without each rule that applies to any.

    If it is strict, final punctuation counts, and so does the number, which then ends each label after a `#`.
    """
    recognizer, answers = load_recognizer(), {}

    def read(off: str, numbers: Sequence[int]) -> Iterator[set[str]]:
        applied: set[str] = set()
        with _watched(applied, off):
            for number in numbers:
                applied.clear()
                answers[off, number] = ""
                with contextlib.suppress(UnrenderError):
                    answer = recognizer.read(pictures[number][0]).answer
                    ending = rf"\#{answer.number.text if answer.number else ''}"
                    answers[off, number] = answer.latex + ending * is_strict
                yield applied.copy()

    rules = list(read("", range(len(pictures))))
    for rule in (*FALLBACKS, *CLEAN_UPS):
        list(read(rule, [number for number, applied in enumerate(rules) if rule in applied]))
    labels, forms = same_forms([label for _, label in pictures]), same_forms(list(answers.values()))
    right = {key: form is not None and form == labels[key[1]] for key, form in zip(answers, forms, strict=True)}
    worth: dict[str, int] = {}
    for rule, number in right:
        worth[rule] = worth.get(rule, 0) + right["", number] - (rule != "" and right[rule, number])
    return f"{worth.pop('')} of {len(labels) - labels.count(None)}", worth


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formulas", type=Path, help="a development list")
    parser.add_argument("folders", type=Path, nargs="*", help="each with pictures and a labels.tsv")
    parser.add_argument("--drawn", type=Path, default=Path("runs/rules"), help="keeps the pictures drawn from the list")
    parser.add_argument("--sample", type=int, help="the most pictures to read from each set")
    arguments = parser.parse_args()

    def sample(count: int, lines: str) -> list[Case]:
        return load_cases(arguments.formulas, None, None, count, lines)

    folders = [
        *arguments.folders,
        _kept_in(arguments.drawn / "screenshots", sample(2000, "single"), True),
        _kept_in(arguments.drawn / "several-lines", sample(800, "multi"), False),
    ]
    found = {}
    for folder in folders:
        cases = load_cases(folder / "labels.tsv", None, folder, arguments.sample)
        found[folder.name] = measure([(folder / case.name, case.label) for case in cases])
    short = [case.label for case in sample(200, "single") if len(case.label) < 90 and "&" not in case.label][:40]
    faults = {name: measure(pictures, True) for name, pictures in _faulty_sets(short).items()}
    print(f"| | {' | '.join(found)} | formulas with one fault |\n{'|---' * (len(found) + 2)}|")
    print(f"| Same, with every rule | {' | '.join(same for same, _ in found.values())} | |")
    for rule in (*FALLBACKS, *CLEAN_UPS):
        gains = [f"{worth[rule]:+}" if rule in worth else "" for _, worth in found.values()]
        own = [f"{name} {worth[rule]:+} ({same})" for name, (same, worth) in faults.items() if worth.get(rule, 0) > 2]
        print(f"| {rule} | {' | '.join(gains)} | {'; '.join(own)} |")


if __name__ == "__main__":
    main()
