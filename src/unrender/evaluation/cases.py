"""Pair each label with its picture and its prediction."""

import json
import random
from pathlib import Path, PurePath
from typing import NamedTuple

from unrender.data.formula_lists import is_named, read_labels, read_lines, strip_delimiters
from unrender.data.inkml_folders import read_folder
from unrender.errors import UnrenderError


class Case(NamedTuple):
    name: str
    label: str
    picture: Path | None = None
    prediction: str = ""


def load_cases(
    labels: Path, predictions: Path | None, pictures: Path | None, sample: int | None, lines: str | None = None
) -> list[Case]:
    """`lines` keeps only the labels of one line (`single`) or only the others (`multi`)."""
    if pictures and not pictures.is_dir():
        raise UnrenderError(f"{pictures} is not a folder")
    if pictures and not is_named(labels):
        raise UnrenderError("--pictures needs labels in a .tsv file, with each picture's name")
    if labels.is_dir():
        cases = [Case(file.name, file.label, file.path) for file in read_folder(labels)]
    else:
        cases = [Case(name, label, pictures / name if pictures else None) for name, label in read_labels(labels)]
    if not cases:
        raise UnrenderError(f"{labels} holds no labels")
    if predictions:
        answers = _answers(predictions, [case.name for case in cases], is_named(labels) or labels.is_dir())
        cases = [case._replace(prediction=answer) for case, answer in zip(cases, answers, strict=True)]
    if lines:
        cases = [case for case in cases if (r"\\" in case.label) == (lines == "multi")]
    if sample and sample < len(cases):
        cases = [cases[index] for index in sorted(random.Random(0).sample(range(len(cases)), sample))]
    return cases


def _answers(path: Path, names: list[str], by_name: bool) -> list[str]:
    """Predictions go with labels by name if both have names, or else by line. A missing one is a miss."""
    is_json = ".jsonl" in path.suffixes or ".json" in path.suffixes
    named = _json_lines(path) if is_json else read_labels(path)
    if not (by_name and (is_json or is_named(path))):
        if len(named) != len(names):
            raise UnrenderError(f"{path} has {len(named):,} lines for {len(names):,} labels")
        return [answer for _, answer in named]
    found = {PurePath(name).name: answer for name, answer in named} | dict(named)
    if not any(name in found for name in names):
        raise UnrenderError(f"none of the names in {path} is among the labels")
    return [found.get(name, "") for name in names]


def _json_lines(path: Path) -> list[tuple[str, str]]:
    named = []
    for number, line in enumerate(read_lines(path), 1):
        if line.strip():
            try:
                fields = json.loads(line)
                named.append((str(fields["source"]), strip_delimiters(fields["latex"] or "")))
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                raise UnrenderError(f"{path}, line {number}: not a JSON object with source and latex") from error
    return named
