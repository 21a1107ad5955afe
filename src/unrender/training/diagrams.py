"""Make a data set of the commutative diagrams of papers, as their authors wrote them for xy or tikz-cd."""

import argparse
import json
import zlib
from collections.abc import Sequence
from pathlib import Path

from unrender.data import dataset
from unrender.data.formula import Formula
from unrender.data.formula_lists import read_lines
from unrender.errors import LatexError, UnrenderError
from unrender.latex.tokens import to_tokens
from unrender.synthesis.diagrams.drawing import DIAGRAMS
from unrender.synthesis.diagrams.sources import read_diagram

_HELD_OUT = 8  # one document in so many, for development and for the test in turn


def write_diagrams(lines: Path, folder: Path) -> dict[str, dict[str, int]]:
    """Write the data set, and return its counts. A held-out diagram is in no other split."""
    found: dict[str, dict[str, Formula]] = {split: {} for split in dataset.SPLITS}
    dropped = []
    for row in map(json.loads, read_lines(lines)):
        try:
            if (diagram := read_diagram(row["latex"])).is_flat:
                raise LatexError("all its arrows are level")
        except LatexError as error:
            dropped.append({"corpus": DIAGRAMS, "source": row["latex"], "reason": str(error).partition(":")[0]})
            continue
        turn, is_for_training = divmod(zlib.crc32(row["document"].encode()), _HELD_OUT)
        split = "train" if is_for_training else ("dev", "test")[turn % 2]
        whole = " ".join(to_tokens((diagram.table(),)))
        found[split][whole] = Formula(DIAGRAMS, row["latex"], " ".join(diagram.label()))
    homes = {whole: split for split in reversed(dataset.SPLITS) for whole in found[split]}
    kept = {split: [own for whole, own in found[split].items() if homes[whole] == split] for split in dataset.SPLITS}
    return dataset.save(folder, kept, dropped)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m unrender.training.diagrams", description=__doc__)
    parser.add_argument("diagrams", type=Path, help="JSON lines, each with a document and its latex")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR", help="the folder to write")
    arguments = parser.parse_args(argv)
    try:
        counts = write_diagrams(arguments.diagrams, arguments.output)
    except (UnrenderError, OSError, ValueError, KeyError) as error:
        parser.exit(1, f"{arguments.diagrams}: {error}\n")
    print(
        "{train:,} diagrams for training, {dev:,} for development and {test:,} for the test".format(**counts["splits"])
    )
    print("dropped:", ", ".join(f"{count:,}: {reason}" for reason, count in counts["dropped"].items()))


if __name__ == "__main__":
    main()
