"""Build a data set: formulas in normal form, without duplicates, in splits that do not overlap."""

import io
import zlib
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from unrender.data import inkml_folders, photograph
from unrender.data.dataset import SPLITS, count_reasons, save
from unrender.data.formula import Formula, dedup_key
from unrender.data.formula_lists import is_named, list_name, read_labels
from unrender.data.respell import respell
from unrender.data.survey import surveyed
from unrender.errors import LatexError, UnrenderError
from unrender.inputs import inkml
from unrender.inputs.image import contents, open_grey
from unrender.latex.handwriting_form import plain_label, written_token
from unrender.latex.normalise import normal_form
from unrender.latex.tokens import MAX_TOKENS, has_glyph, to_tokens
from unrender.preprocess.ops import bounds
from unrender.reader import load_recognizer
from unrender.render.raster import as_in_paper
from unrender.render.tex import BATCH, typeset
from unrender.runtime.backend import Backend
from unrender.util.files import write_atomically
from unrender.util.process_map import map_batches

_HELD_OUT_ONE_IN = 100
_PHOTOGRAPHS_HELD_OUT_ONE_IN = 11


class Entry(NamedTuple):
    name: str
    source: str
    page: Path | None = None  # the formula on a white page at 200 dpi, its strokes, or a photograph of it


class Corpus(NamedTuple):
    """The formulas of one list or folder, and the split that they are meant for."""

    split: str
    name: str
    entries: list[Entry]
    symbols: frozenset[str] = frozenset()  # if any, the formulas are respelt in these, to be handwritten
    surveyor: Path | None = None  # for photographs, the model that finds their sizes and their symbols

    @classmethod
    def from_list(cls, split: str, path: Path) -> "Corpus":
        """Read a list of formulas, or a folder of InkML files."""
        if path.is_dir():
            return cls.from_strokes(split, path.resolve().name, inkml_folders.read_folder(path))
        return cls(split, list_name(path), [Entry(name, formula) for name, formula in read_labels(path)])

    @classmethod
    def from_strokes(cls, split: str, corpus: str, files: Sequence[inkml_folders.InkmlFile]) -> "Corpus":
        return cls(split, corpus, [Entry(f"{split}/{corpus}/{file.name}", file.label, file.path) for file in files])


def with_handwriting(corpora: Sequence[Corpus], folder: Path) -> list[Corpus]:
    """Add a folder of InkML files. Without a corpus for development, some of its writers are held out."""
    files = inkml_folders.read_folder(folder)
    held = set() if any(corpus.split == "dev" for corpus in corpora) else inkml_folders.writers_to_hold_out(files)
    train, dev = ([file for file in files if (file.writer in held) == is_held] for is_held in (False, True))
    symbols = inkml_folders.symbols_in(train)
    lists = [s._replace(symbols=symbols) if s.entries and not s.entries[0].page else s for s in corpora]
    own = [Corpus.from_strokes(split, "handwritten", part) for split, part in (("train", train), ("dev", dev)) if part]
    return own + lists


def photographed_corpora(table: Path, model: Path) -> list[Corpus]:
    """Read a table of the photographs in its folder. Some formulas are held out, with all their photographs."""
    if not is_named(table):
        raise UnrenderError(f"{table} must be a .tsv file, with each photograph's name and label")
    if not load_recognizer(model).backend.capabilities.reads_handwriting:
        raise UnrenderError(f"{model} is no model of handwriting")
    entries: dict[str, list[Entry]] = {"train": [], "dev": []}
    for number, (file, columns) in enumerate(read_labels(table), 1):
        label = plain_label(columns.partition("\t")[0])
        split = "train" if zlib.crc32(label.rstrip(".,;").encode()) % _PHOTOGRAPHS_HELD_OUT_ONE_IN else "dev"
        name = f"{split}/photographed/{number}-{Path(file).stem}{photograph.SUFFIX}"
        entries[split].append(Entry(name, label, table.parent / file))
    return [Corpus(split, "photographed", own, surveyor=model) for split, own in entries.items() if own]


class _Checked(NamedTuple):
    entry: Entry
    tokens: str = ""
    reason: str = ""  # why it is dropped
    detail: str = ""
    data: bytes = b""  # of its picture's file


def build(
    corpora: Sequence[Corpus], folder: Path, workers: int | None = None, compiles: bool = True
) -> dict[str, dict[str, int]]:
    """Write a data set and return its counts. A split without a corpus of its own gets 1% of the formulas."""
    held_out = [split for split in SPLITS if all(corpus.split != split for corpus in corpora)]
    kept: dict[str, list[Formula]] = {split: [] for split in SPLITS}
    split_of: dict[str, str] = {}
    dropped = []
    for wanted, corpus, entries, symbols, surveyor in sorted(corpora, key=lambda corpus: SPLITS.index(corpus.split)):
        check = partial(_check, symbols=symbols, surveyor=surveyor, compiles=compiles)
        checked = map_batches(check, entries, BATCH, workers, corpus)
        for (name, source, page), tokens, reason, detail, data in checked:
            key = dedup_key(tokens)
            is_another_writers = (surveyor or _has_strokes(page)) and split_of.get(key) == wanted
            if not reason and key in split_of and not is_another_writers:
                reason = "duplicate" if split_of[key] == wanted else f"already in {split_of[key]}"
            if key and (not reason or wanted != "train"):
                split_of.setdefault(key, wanted)
            if data:  # of a dropped formula too, so that every label can be scored
                write_atomically(folder / "pictures" / name, data)
            if reason:
                dropped.append({"corpus": corpus, "name": name, "reason": reason, "detail": detail, "source": source})
            else:
                bucket = zlib.crc32(key.encode()) % _HELD_OUT_ONE_IN
                split = held_out[bucket] if wanted == "train" and bucket < len(held_out) else wanted
                kept[split].append(Formula(corpus, source, tokens, f"pictures/{name}" if data else ""))
    if not kept["train"]:
        raise UnrenderError(f"no usable training formula; dropped: {count_reasons(dropped)}")
    return save(folder, kept, dropped)


def _check(entries: Sequence[Entry], symbols: frozenset[str], surveyor: Path | None, compiles: bool) -> list[_Checked]:
    """Normalise each entry, prepare its picture or compile it, and note why it cannot be used."""
    if symbols:
        return [_as_written(_respelt(entry, symbols)) for entry in entries]
    if surveyor:
        backend = load_recognizer(surveyor).backend
        return [_with_photograph(_as_written(_normalised(entry)), backend) for entry in entries]
    checked = [_with_picture(_normalised(entry)) for entry in entries]
    if not compiles:
        return checked
    unseen = [index for index, item in enumerate(checked) if not item.reason and not item.data]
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


def _respelt(entry: Entry, symbols: frozenset[str]) -> _Checked:
    try:
        return _normalised(entry._replace(source=respell(entry.source, symbols)))
    except LatexError as error:
        return _Checked(entry, reason="cannot be handwritten", detail=str(error))


def _as_written(item: _Checked) -> _Checked:
    tokens = " ".join(map(written_token, item.tokens.split()))
    if not tokens.isascii():
        return item._replace(reason="cannot be handwritten", detail="a model of handwriting reads no foreign words")
    return item._replace(tokens=tokens)


def _with_photograph(item: _Checked, backend: Backend) -> _Checked:
    if item.reason or not item.entry.page:
        return item
    try:
        return item._replace(data=surveyed(backend, item.entry.page, item.tokens.split()).png())
    except UnrenderError as error:
        return item._replace(reason="bad picture", detail=str(error))


def _has_strokes(page: Path | None) -> bool:
    return page is not None and page.suffix.lower() == inkml.SUFFIX


def _with_picture(item: _Checked) -> _Checked:
    if not item.entry.page:
        return item
    try:
        if _has_strokes(item.entry.page):
            inkml.parse(data := contents(item.entry.page))
            return item._replace(data=data)
        return item._replace(data=page_as_in_paper(item.entry.page))
    except UnrenderError as error:
        return item._replace(reason="bad picture", detail=str(error))


def page_as_in_paper(page: Path) -> bytes:
    """Crop, pad and halve a 200 dpi page with one formula, and return it as a PNG."""
    pixels = np.asarray(open_grey(page))
    if pixels.min() == pixels.max():
        raise UnrenderError("the picture is blank")
    file = io.BytesIO()
    Image.fromarray(as_in_paper(pixels[bounds(pixels < 255)])).save(file, "PNG")
    return file.getvalue()
