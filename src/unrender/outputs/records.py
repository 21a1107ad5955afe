"""A result as the fields of `--json`, which every other output is made from."""

from collections.abc import Sequence
from typing import Any

from unrender.errors import UnrenderError
from unrender.formats import convert
from unrender.pipeline.confidence import LOW
from unrender.reader import Result
from unrender.util.files import printable

Record = dict[str, Any]
OCCASIONAL = ("packages", "warning")  # a record has these fields only where they are not empty


def record_of(result: Result, format: str = "latex", extras: Sequence[str] = ()) -> Record:
    """Another format than LaTeX gets a field of its name. If it fails, `error` says why, and `latex` stays."""
    record: Record = {name: getattr(result, name) for name in ("source", "latex", "confidence", "error", *extras)}
    record[format] = result.latex
    record |= {name: value for name in OCCASIONAL if (value := getattr(result, name))}
    if result.latex:
        try:
            record[format] = convert(result.latex, format)
        except UnrenderError as error:
            record |= {format: None, "error": str(error)}
    return record


def caption_of(record: Record) -> str:
    return printable(record["source"] + (f": {record['error']}" if record["error"] else ""))


def warning_of(record: Record) -> str:
    """Why an answer should be checked, if it should."""
    reasons = [f"its confidence is only {record['confidence']:.2f}"] * (record["confidence"] < LOW)
    reasons += ["it could not be verified"] * (record.get("verified") is False)
    reasons += [record["warning"]] if "warning" in record else []
    return "check this answer; " + ", and ".join(reasons) if reasons else ""
