"""The processor time of whole pages, beside Tesseract's for their prose alone. Each reads on one thread.

It needs `apt-get install tesseract-ocr`, and the `ocr` extra.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import pypdfium2 as pdfium

_DPI = 150


def seconds(*command: object) -> float:
    """Run a command, and return the processor time that it and its own processes took."""
    before = os.times()
    one_thread = os.environ | {"OMP_THREAD_LIMIT": "1"}
    subprocess.run([str(word) for word in command], check=True, capture_output=True, env=one_thread)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pdfs", type=Path, help="a folder of PDFs, whose first pages are read")
    parser.add_argument("--pages", type=int, default=20)
    arguments = parser.parse_args()
    pdfs = random.Random(0).sample(sorted(arguments.pdfs.glob("*.pdf")), arguments.pages)
    with tempfile.TemporaryDirectory(prefix="unrender-") as name:
        folder = Path(name)
        pictures = [folder / f"{pdf.stem}.png" for pdf in pdfs]
        for pdf, picture in zip(pdfs, pictures, strict=True):
            pdfium.PdfDocument(pdf)[0].render(_DPI / 72, grayscale=True).to_pil().save(picture, dpi=(_DPI, _DPI))
        (listing := folder / "pictures.txt").write_text("".join(f"{picture}\n" for picture in pictures))
        ours = sys.executable, "-m", "unrender", "--document", "--threads", 1, "--pages", 1
        times = {
            f"Tesseract, pictures of {_DPI} dpi": (theirs := seconds("tesseract", listing, "-")),
            "unrender, the PDFs": seconds(*ours, *pdfs),
            "unrender, those pictures": seconds(*ours, *pictures),
        }
    print(f"| {len(pdfs)} pages | seconds a page | against Tesseract |\n|---|---|---|")
    for title, spent in times.items():
        print(f"| {title} | {spent / len(pdfs):.2f} | {spent / theirs:.2f} |")


if __name__ == "__main__":
    main()
