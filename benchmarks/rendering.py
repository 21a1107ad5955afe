"""Formulas typeset and rasterised each second on one core, against one pdfLaTeX run for each formula."""

import argparse
import os
import random
import time
from pathlib import Path

from unrender.data.formula_lists import read_labels
from unrender.render.raster import render


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list", type=Path)
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    formulas = random.Random(0).choices([formula for _, formula in read_labels(parser.parse_args().list)], k=2000)
    rates = []
    for batches in ([formulas], [[formula] for formula in formulas[:10]]):
        began = time.perf_counter()
        count = sum(len(render(batch)) for batch in batches)
        rates.append(count / (time.perf_counter() - began))
    print(f"batched: {rates[0]:.0f} formulas/s; one at a time: {rates[1]:.1f}; ratio {rates[0] / rates[1]:.0f}")


if __name__ == "__main__":
    main()
