"""A data set on disk: a JSON Lines file of formulas for each split, and a description.

Most formulas have no picture. Training typesets them as it goes, so that no two pictures are alike.
"""

import gzip
import json
import zlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from unrender.data.formula import Formula, dedup_key
from unrender.errors import UnrenderError
from unrender.util.files import write_atomically
from unrender.util.versioned_json import describe, read_description

VERSION = 2
SPLITS = ("test", "dev", "train")  # a formula stays in the first split that has it


def save(folder: Path, kept: dict[str, list[Formula]], dropped: Sequence[dict[str, str]]) -> dict[str, dict[str, int]]:
    """Write the splits, the dropped formulas and the description, and return their counts."""
    for split, formulas in kept.items():
        _write_lines(folder / f"{split}.jsonl.gz", [formula._asdict() for formula in formulas])
    _write_lines(folder / "dropped.jsonl.gz", dropped)
    counts = {
        "splits": {split: len(formulas) for split, formulas in kept.items()},
        "corpora": dict(Counter(formula.corpus for formula in kept["train"])),
        "dropped": count_reasons(dropped),
    }
    write_atomically(folder / "dataset.json", describe("dataset", VERSION, **counts))
    return counts


def load(folder: Path, split: str) -> list[Formula]:
    """Read one split, with the paths of its pictures resolved."""
    read_description(folder, "dataset", VERSION)
    path = folder / f"{split}.jsonl.gz"
    try:
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            formulas = [Formula(**json.loads(line)) for line in lines]
    except (OSError, EOFError, ValueError, TypeError, zlib.error) as error:
        raise UnrenderError(f"{path} is missing or damaged: {error}") from error
    return [f._replace(picture=str(folder / f.picture)) if f.picture else f for f in formulas]


def load_shards(shards: Sequence[Path], split: str) -> list[Formula]:
    """Read one split of several data sets. A formula that is in more than one counts once."""
    if len(shards) == 1:
        return load(shards[0], split)
    formulas = (formula for folder in shards for formula in load(folder, split))
    return list({(dedup_key(f.tokens), _hand(f)): f for f in formulas}.values())


def _hand(formula: Formula) -> str:
    """Tell apart the copies of a formula that several hands wrote."""
    return Path(formula.picture).name if formula.is_handwritten or formula.is_photographed else ""


def count_reasons(dropped: Sequence[dict[str, str]]) -> dict[str, int]:
    """Count the dropped formulas by reason, the commonest first."""
    return dict(Counter(row["reason"] for row in dropped).most_common())


def _write_lines(path: Path, rows: Sequence[dict[str, str]]) -> None:
    text = "".join(json.dumps(row) + "\n" for row in rows)
    write_atomically(path, gzip.compress(text.encode(), compresslevel=5, mtime=0))
