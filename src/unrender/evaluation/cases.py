"""Pair each label with its picture and its prediction."""

import json
import random
import re
from pathlib import Path, PurePath
from typing import NamedTuple

from unrender.data.formula_lists import is_named, read_labels, read_lines, strip_delimiters
from unrender.data.inkml_folders import read_folder
from unrender.errors import UnrenderError

_KIND = re.compile(r"[\w ./-]*")


class Case(NamedTuple):
    """One label, with the picture to read or the prediction to score."""

    name: str
    label: str
    picture: Path | None = None
    prediction: str = ""
    confidence: float | None = None  # of the prediction
    kind: str = ""  # scores are grouped by it


class _Prediction(NamedTuple):
    latex: str = ""
    confidence: float | None = None


def load_cases(
    labels: Path, predictions: Path | None, pictures: Path | None, sample: int | None, lines: str | None = None
) -> list[Case]:
    """Read the labels, and pair them up.

    `lines` keeps only the labels of one line (`single`) or only the others (`multi`).
    """
    if pictures and not pictures.is_dir():
        raise UnrenderError(f"{pictures} is not a folder")
    if pictures and not is_named(labels):
        raise UnrenderError("--pictures needs labels in a .tsv file, with each picture's name")
    if labels.is_dir():
        cases = [Case(file.name, file.label, file.path) for file in read_folder(labels)]
    else:
        cases = [case._replace(picture=pictures / case.name) if pictures else case for case in _listed(labels)]
    if not cases:
        raise UnrenderError(f"{labels} holds no labels")
    if predictions:
        answers = _answers(predictions, [case.name for case in cases], is_named(labels) or labels.is_dir())
        cases = [
            case._replace(prediction=answer.latex, confidence=answer.confidence)
            for case, answer in zip(cases, answers, strict=True)
        ]
    if lines:
        cases = [case for case in cases if (r"\\" in case.label) == (lines == "multi")]
    if sample and sample < len(cases):
        cases = [cases[index] for index in sorted(random.Random(0).sample(range(len(cases)), sample))]
    return cases


def _listed(path: Path) -> list[Case]:
    """Read a list of labels. A third column is the kind if most rows have one; a rare tab is a blank in the LaTeX."""
    rows = [line.split("\t") for line in read_lines(path) if line.strip()] if is_named(path) else []
    kinds = [row[-1].strip() if len(row) > 2 and _KIND.fullmatch(row[-1]) else "" for row in rows]
    if 2 * sum(map(bool, kinds)) <= len(rows):
        return [Case(name, label) for name, label in read_labels(path)]
    return [
        Case(row[0].strip(), strip_delimiters(" ".join(row[1 : -1 if kind else None])), kind=kind)
        for row, kind in zip(rows, kinds, strict=True)
    ]


def _answers(path: Path, names: list[str], by_name: bool) -> list[_Prediction]:
    """Read a prediction for each label: by name if both have names, or else by line. A missing one is a miss."""
    is_json = ".jsonl" in path.suffixes or ".json" in path.suffixes
    named = _json_lines(path) if is_json else [(case.name, _Prediction(case.label)) for case in _listed(path)]
    if not (by_name and (is_json or is_named(path))):
        if len(named) != len(names):
            raise UnrenderError(f"{path} has {len(named):,} lines for {len(names):,} labels")
        return [answer for _, answer in named]
    found = {PurePath(name).name: answer for name, answer in named} | dict(named)
    if not any(name in found for name in names):
        raise UnrenderError(f"none of the names in {path} is among the labels")
    return [found.get(name, _Prediction()) for name in names]


def _json_lines(path: Path) -> list[tuple[str, _Prediction]]:
    named = []
    for number, line in enumerate(read_lines(path), 1):
        if line.strip():
            try:
                fields = json.loads(line)
                latex, confidence = strip_delimiters(fields["latex"] or ""), fields.get("confidence")
                is_probability = isinstance(confidence, int | float) and 0 <= confidence <= 1
                named.append((str(fields["source"]), _Prediction(latex, confidence if is_probability else None)))
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                raise UnrenderError(f"{path}, line {number}: not a JSON object with source and latex") from error
    return named
