"""How much of a page of handwritten working `--document` reads, beside its rows read one by one.

The pages are composed: real photographs of formulas are cleaned, brought to one size and set beneath each other on
plain, ruled or squared paper, which is tilted, unevenly lit and compressed. It needs the handwriting package.
"""

import argparse
import io
import random
from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from unrender import Reader
from unrender.metrics.same import same_forms
from unrender.pipeline.recognizer import Recognizer
from unrender.reader import load_recognizer
from unrender.runtime.handwriting import NEEDS_PACKAGE

_ROWS, _EM, _WIDTH = 7, 48, 1500  # of a page; and pixels


def page_of(photographs: Sequence[Path], hand: Recognizer, rng: random.Random) -> bytes:
    sheet, top = Image.new("L", (_WIDTH, 2 * _WIDTH), 255), 2 * _EM
    for path in photographs:
        scaled = hand.prepare(path).scaled
        assert scaled
        row = Image.fromarray(scaled.pixels)
        zoom = min(_EM / scaled.em * rng.uniform(0.9, 1.1), 0.8 * _WIDTH / row.width)
        row = row.resize((round(row.width * zoom), round(row.height * zoom)), Image.Resampling.BICUBIC)
        sheet.paste(row, (round(_EM * rng.uniform(2, 5)), top))
        top += row.height + round(_EM * rng.uniform(0.3, 1.2))
    paper = Image.new("L", (_WIDTH, top + 2 * _EM), 255)
    draw, step, shade, axes = ImageDraw.Draw(paper), rng.randint(40, 90), rng.randint(150, 220), rng.randrange(3)
    for place in range(0, max(paper.size), step):
        for line in [(0, place, paper.width, place), (place, 0, place, paper.height)][:axes]:
            draw.line(line, shade, 2)
    page = ImageChops.darker(paper, sheet).rotate(rng.uniform(-3, 3), Image.Resampling.BICUBIC, fillcolor=255)
    light = np.linspace(rng.uniform(0.55, 0.9), rng.uniform(0.55, 0.9), page.height)[:, None]
    seen = (40 + 0.85 * np.asarray(page.filter(ImageFilter.GaussianBlur(0.8)))) * light
    seen += np.random.default_rng(rng.getrandbits(32)).normal(0, 2, seen.shape)
    Image.fromarray(seen.clip(0, 255).astype(np.uint8)).save(file := io.BytesIO(), "JPEG", quality=80)
    return file.getvalue()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("photographs", type=Path, help="a folder with labels.tsv")
    parser.add_argument("--pages", type=int, default=30)
    arguments = parser.parse_args()
    if not (hand := load_recognizer().for_handwriting()):
        parser.error(f"this {NEEDS_PACKAGE}")
    lines = (arguments.photographs / "labels.tsv").read_text(encoding="utf-8").splitlines()[: _ROWS * arguments.pages]
    reader, counts = Reader(threads=1), []
    for start in range(0, len(lines), _ROWS):
        names, labels = zip(*(line.split("\t")[:2] for line in lines[start : start + _ROWS]), strict=True)
        paths, truths = [arguments.photographs / name for name in names], same_forms(list(labels))
        document = reader.read_document(page_of(paths, hand, random.Random(start)))
        alone = same_forms([result.latex or "" for result in reader.read_many(paths)])
        written = same_forms([formula.latex for formula in document.formulas])
        matches = SequenceMatcher(None, [form or "no truth" for form in truths], written).get_matching_blocks()
        right_alone = sum(form is not None and form == truth for form, truth in zip(alone, truths, strict=True))
        is_whole = len(written) + len(document.figures) == len(labels)
        counts.append(
            (1, is_whole, len(labels), right_alone, sum(m.size for m in matches), len(written), len(document.figures))
        )
    print("| pages | with one block a row | rows | Same, alone | Same and in order | formulas | pictures |")
    print("|---" * 7 + "|\n| " + " | ".join(map(str, np.sum(counts, 0))) + " |")


if __name__ == "__main__":
    main()
