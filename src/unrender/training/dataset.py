"""Data sets on disk: formulas in normal form, without duplicates, in splits that do not overlap.

A data set holds no pictures. Training typesets them as it goes, so that no two are alike.
"""

import gzip
import json
import zlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from unrender.errors import LatexError, UnrenderError
from unrender.files import describe, read_description, write_atomically
from unrender.latex.normal import normal_form
from unrender.latex.tokens import Role, has_glyph, role, to_tokens
from unrender.lists import list_name, read_labels
from unrender.parallel import map_batches
from unrender.render.tex import BATCH, typeset
from unrender.search import MAX_TOKENS

VERSION = 1
SPLITS = ("test", "dev", "train")  # a formula stays in the first split that has it
_HELD_OUT_ONE_IN = 100


class Formula(NamedTuple):
    corpus: str
    source: str  # as its author wrote it
    tokens: str  # its normal form, separated by blanks


class _Checked(NamedTuple):
    name: str
    source: str
    tokens: str
    reason: str = ""  # why it is dropped
    detail: str = ""


def build(
    lists: Sequence[Path], folder: Path, dev: Sequence[Path] = (), test: Sequence[Path] = (), workers: int | None = None
) -> dict[str, dict[str, int]]:
    """Write a data set and return its counts. A split without lists of its own gets 1% of the formulas."""
    given = {"test": test, "dev": dev, "train": lists}
    labels = [(split, list_name(path), read_labels(path)) for split in SPLITS for path in given[split]]
    drawn = [split for split in SPLITS if not given[split]]
    kept: dict[str, list[Formula]] = {split: [] for split in SPLITS}
    split_of: dict[str, str] = {}
    dropped = []
    for wanted, corpus, named in labels:
        for item in map_batches(_check, named, BATCH, workers, corpus):
            key, reason = _identity(item.tokens), item.reason
            if not reason and key in split_of:
                reason = "duplicate" if split_of[key] == wanted else f"already in {split_of[key]}"
            lot = zlib.crc32(key.encode()) % _HELD_OUT_ONE_IN
            split = drawn[lot] if wanted == "train" and lot < len(drawn) else wanted
            if key and (not reason or wanted != "train"):
                split_of.setdefault(key, wanted)
            if reason:
                dropped.append((corpus, item.name, reason, item.detail, item.source))
            else:
                kept[split].append(Formula(corpus, item.source, item.tokens))
    if not kept["train"]:
        raise UnrenderError(f"no usable training formula; dropped: {dict(Counter(row[2] for row in dropped))}")
    for split, formulas in kept.items():
        _write_lines(folder / f"{split}.jsonl.gz", [formula._asdict() for formula in formulas])
    fields = ("corpus", "name", "reason", "detail", "source")
    _write_lines(folder / "dropped.jsonl.gz", [dict(zip(fields, row, strict=True)) for row in dropped])
    counts = {
        "splits": {split: len(formulas) for split, formulas in kept.items()},
        "corpora": dict(Counter(formula.corpus for formula in kept["train"])),
        "dropped": dict(Counter(row[2] for row in dropped).most_common()),
    }
    write_atomically(folder / "dataset.json", describe("dataset", VERSION, **counts))
    return counts


def load(folder: Path, split: str) -> list[Formula]:
    read_description(folder, "dataset", VERSION)
    path = folder / f"{split}.jsonl.gz"
    try:
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            return [Formula(**json.loads(line)) for line in lines]
    except (OSError, EOFError, ValueError, TypeError, zlib.error) as error:
        raise UnrenderError(f"{path} is missing or damaged: {error}") from error


def _write_lines(path: Path, rows: Sequence[dict[str, str]]) -> None:
    text = "".join(json.dumps(row) + "\n" for row in rows)
    write_atomically(path, gzip.compress(text.encode(), compresslevel=5, mtime=0))


def _identity(tokens: str) -> str:
    """Formulas that differ only in their spaces or their final punctuation count as the same."""
    inked = [token for token in tokens.split() if role(token) != Role.SPACE]
    return " ".join(inked[:-1] if len(inked) > 1 and inked[-1] in ".,;" else inked)


def _check(named: Sequence[tuple[str, str]]) -> list[_Checked]:
    checked = [_normalised(name, source) for name, source in named]
    good = [index for index, item in enumerate(checked) if not item.reason]
    for position, error in typeset([checked[index].source for index in good], "dvi").errors.items():
        checked[good[position]] = checked[good[position]]._replace(reason="does not compile", detail=error)
    return checked


def _normalised(name: str, source: str) -> _Checked:
    try:
        tokens = to_tokens(normal_form(source))
    except LatexError as error:
        return _Checked(name, source, "", "does not normalise", str(error))
    reason = "too long" if len(tokens) > MAX_TOKENS else "" if any(map(has_glyph, tokens)) else "empty"
    return _Checked(name, source, " ".join(tokens), reason)
