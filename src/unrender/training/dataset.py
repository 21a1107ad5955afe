"""Data sets on disk: formulas in normal form, without duplicates, in splits that do not overlap.

Most formulas have no picture. Training typesets them as it goes, so that no two pictures are alike.
"""

import gzip
import io
import json
import zlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from unrender.errors import LatexError, UnrenderError
from unrender.files import describe, read_description, write_atomically
from unrender.images import open_grey
from unrender.latex.normal import normal_form
from unrender.latex.tokens import Role, has_glyph, role, to_tokens
from unrender.lists import list_name, read_labels
from unrender.parallel import map_batches
from unrender.picture import bounds
from unrender.render.raster import as_in_paper
from unrender.render.tex import BATCH, typeset
from unrender.search import MAX_TOKENS

VERSION = 1
SPLITS = ("test", "dev", "train")  # a formula stays in the first split that has it
_HELD_OUT_ONE_IN = 100


class Formula(NamedTuple):
    corpus: str
    source: str  # as its author wrote it
    tokens: str  # its normal form, separated by blanks
    picture: str = ""  # a path, if it has a picture of its own; stored relative to the data set


class Entry(NamedTuple):
    name: str
    source: str
    page: Path | None = None  # the formula on a white page at 200 dpi


class Source(NamedTuple):
    split: str
    corpus: str
    entries: list[Entry]

    @classmethod
    def from_list(cls, split: str, path: Path) -> "Source":
        return cls(split, list_name(path), [Entry(name, formula) for name, formula in read_labels(path)])


class _Checked(NamedTuple):
    entry: Entry
    tokens: str = ""
    reason: str = ""  # why it is dropped
    detail: str = ""
    png: bytes = b""


def build(sources: Sequence[Source], folder: Path, workers: int | None = None) -> dict[str, dict[str, int]]:
    """Write a data set and return its counts. A split without a source of its own gets 1% of the formulas."""
    drawn = [split for split in SPLITS if all(source.split != split for source in sources)]
    kept: dict[str, list[Formula]] = {split: [] for split in SPLITS}
    split_of: dict[str, str] = {}
    dropped = []
    for wanted, corpus, entries in sorted(sources, key=lambda source: SPLITS.index(source.split)):
        for (name, source, _), tokens, reason, detail, png in map_batches(_check, entries, BATCH, workers, corpus):
            key = _identity(tokens)
            if not reason and key in split_of:
                reason = "duplicate" if split_of[key] == wanted else f"already in {split_of[key]}"
            if key and (not reason or wanted != "train"):
                split_of.setdefault(key, wanted)
            if png:  # of a dropped formula too, so that every label can be scored
                write_atomically(folder / "pictures" / name, png)
            if reason:
                dropped.append({"corpus": corpus, "name": name, "reason": reason, "detail": detail, "source": source})
            else:
                lot = zlib.crc32(key.encode()) % _HELD_OUT_ONE_IN
                split = drawn[lot] if wanted == "train" and lot < len(drawn) else wanted
                kept[split].append(Formula(corpus, source, tokens, f"pictures/{name}" if png else ""))
    reasons = dict(Counter(row["reason"] for row in dropped).most_common())
    if not kept["train"]:
        raise UnrenderError(f"no usable training formula; dropped: {reasons}")
    for split, formulas in kept.items():
        _write_lines(folder / f"{split}.jsonl.gz", [formula._asdict() for formula in formulas])
    _write_lines(folder / "dropped.jsonl.gz", dropped)
    counts = {
        "splits": {split: len(formulas) for split, formulas in kept.items()},
        "corpora": dict(Counter(formula.corpus for formula in kept["train"])),
        "dropped": reasons,
    }
    write_atomically(folder / "dataset.json", describe("dataset", VERSION, **counts))
    return counts


def load(folder: Path, split: str) -> list[Formula]:
    read_description(folder, "dataset", VERSION)
    path = folder / f"{split}.jsonl.gz"
    try:
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            formulas = [Formula(**json.loads(line)) for line in lines]
    except (OSError, EOFError, ValueError, TypeError, zlib.error) as error:
        raise UnrenderError(f"{path} is missing or damaged: {error}") from error
    return [f._replace(picture=str(folder / f.picture)) if f.picture else f for f in formulas]


def load_shards(folders: Sequence[Path], split: str) -> list[Formula]:
    """One split of several data sets. A formula that is in more than one counts once."""
    if len(folders) == 1:
        return load(folders[0], split)
    return list({_identity(f.tokens): f for folder in folders for f in load(folder, split)}.values())


def _write_lines(path: Path, rows: Sequence[dict[str, str]]) -> None:
    text = "".join(json.dumps(row) + "\n" for row in rows)
    write_atomically(path, gzip.compress(text.encode(), compresslevel=5, mtime=0))


def _identity(tokens: str) -> str:
    """Formulas that differ only in their spaces or their final punctuation count as the same."""
    inked = [token for token in tokens.split() if role(token) != Role.SPACE]
    return " ".join(inked[:-1] if len(inked) > 1 and inked[-1] in ".,;" else inked)


def _check(entries: Sequence[Entry]) -> list[_Checked]:
    checked = [_with_picture(_normalised(entry)) for entry in entries]
    unseen = [index for index, item in enumerate(checked) if not item.reason and not item.png]
    for position, error in typeset([entries[index].source for index in unseen], "dvi").errors.items():
        checked[unseen[position]] = checked[unseen[position]]._replace(reason="does not compile", detail=error)
    return checked


def _normalised(entry: Entry) -> _Checked:
    try:
        tokens = to_tokens(normal_form(entry.source))
    except LatexError as error:
        return _Checked(entry, reason="does not normalise", detail=str(error))
    reason = "too long" if len(tokens) > MAX_TOKENS else "" if any(map(has_glyph, tokens)) else "empty"
    return _Checked(entry, " ".join(tokens), reason)


def _with_picture(item: _Checked) -> _Checked:
    if not item.entry.page:
        return item
    try:
        pixels = np.asarray(open_grey(item.entry.page))
        if pixels.min() == pixels.max():
            raise UnrenderError("the picture is blank")
    except UnrenderError as error:
        return item._replace(reason="bad picture", detail=str(error))
    file = io.BytesIO()
    Image.fromarray(as_in_paper(pixels[bounds(pixels < 255)])).save(file, "PNG")
    return item._replace(png=file.getvalue())
