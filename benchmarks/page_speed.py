"""The processor time of whole pages, start-up included, beside two readers of prose alone. Each has one thread.

Tesseract reads the pages as pictures, and liteparse their text layer, without OCR. It needs the `ocr` extra, and:

    apt-get install tesseract-ocr && pip install liteparse
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pypdfium2 as pdfium

_DPI = 150


def sample_of(folder: Path, most: int) -> list[Path]:
    pdfs = sorted(folder.glob("*.pdf"))
    return random.Random(0).sample(pdfs, min(most, len(pdfs)))


def seconds(*command: object) -> float:
    """Run a command, and return the processor time that it and its own processes took."""
    before = os.times()
    one_thread = os.environ | {"OMP_THREAD_LIMIT": "1"}
    subprocess.run([str(word) for word in command], check=True, capture_output=True, env=one_thread)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def times_of(pdfs: list[Path], folder: Path) -> list[float]:
    """Tesseract's and liteparse's seconds, and ours for the PDFs and for the pictures."""
    for pdf in pdfs:
        picture = pdfium.PdfDocument(shutil.copy(pdf, folder))[0].render(_DPI / 72, grayscale=True).to_pil()
        picture.save(folder / f"{pdf.stem}.png", dpi=(_DPI, _DPI))
    pictures = sorted(folder.glob("*.png"))
    (listing := folder / "pictures.txt").write_text("".join(f"{picture}\n" for picture in pictures))
    ours = sys.executable, "-m", "unrender", "--document", "--threads", 1, "--pages", 1, "-o"
    lite = Path(sys.executable).with_name("lit"), "batch-parse", "--no-ocr", "--format", "markdown", "--num-workers", 1
    return [
        seconds("tesseract", listing, "-"),
        seconds(*lite, "--max-pages", 1, "--extension", ".pdf", folder, folder / "lite"),
        seconds(*ours, folder / "pdfs.md", *pdfs),
        seconds(*ours, folder / "pictures.md", *pictures),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+", help="of PDFs, whose first pages are read")
    parser.add_argument("--pages", type=int, default=20, help="the most from each")
    arguments = parser.parse_args()
    print(
        "| seconds a page | pages | Tesseract | liteparse | PDFs | against Tesseract | pictures | against Tesseract |"
    )
    print("|---" * 8 + "|")
    for folder in arguments.folders:
        pdfs = sample_of(folder, arguments.pages)
        with tempfile.TemporaryDirectory(prefix="unrender-") as name:
            theirs, lite, *ours = (spent / len(pdfs) for spent in times_of(pdfs, Path(name)))
        cells = " | ".join(f"{spent:.2f} | {spent / theirs:.2f}" for spent in ours)
        print(f"| `{folder.name}` | {len(pdfs)} | {theirs:.2f} | {lite:.3f} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
