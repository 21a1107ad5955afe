"""Each page of the corpus reads as it did. `pytest tests/documents --rewrite` accepts the new readings."""

import difflib
import json
from pathlib import Path

import pytest

from unrender.writers.files import stream

PAGES, EXPECTED = (Path(__file__).parent / name for name in ("pages", "expected"))
INPUTS = sorted(PAGES.glob("[!.]*"))
# The first three repeat the Markdown, and the others are the networks' doubts.
LEFT_OUT = ("marker", "level", "cells", "ocr", "ocr_confidence", "table_confidence")
TOLERANCE = 3  # points or pixels, on each side of a box


def json_lines(document, source):
    """The lines of `--json`, with a confidence's range for its value, and no checksum in a figure's name."""

    def steady(fields):
        if isinstance(confidence := fields.get("confidence"), int | float) and 0 <= confidence <= 1:
            fields["confidence"] = "0..1"
        if fields.get("box"):
            fields["box"] = [round(side) for side in fields["box"]]
        return fields

    lines = "".join(stream(".jsonl", [(source, page) for page in document.pages], lambda figure: figure.name))
    records = (json.loads(line, object_hook=steady) for line in lines.splitlines())
    kept = ({name: value for name, value in record.items() if name not in LEFT_OUT} for record in records)
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in kept)


def diff(expected, read):
    return list(difflib.unified_diff(expected.splitlines(True), read.splitlines(True), "expected", "read", n=4))


def without_boxes(lines):
    """The records with a field on each line, and apart from them their boxes, at whatever depth."""
    boxes = []

    def take_box(fields):
        if fields.get("box"):
            boxes.append((fields.get("text") or fields.get("latex") or fields.get("file"), fields["box"]))
            fields["box"] = "…"
        return fields

    records = [json.loads(line, object_hook=take_box) for line in lines.split("\n") if line]
    return json.dumps(records, ensure_ascii=False, indent=2), boxes


def json_diff(expected, read):
    (expected, old_boxes), (read, new_boxes) = without_boxes(expected), without_boxes(read)
    return diff(expected, read) or [
        f"the box of {what!r} has moved from {old} to {new}\n"
        for (what, old), (_, new) in zip(old_boxes, new_boxes, strict=True)
        if new != pytest.approx(old, abs=TOLERANCE)
    ]


@pytest.mark.parametrize("path", INPUTS, ids=lambda path: path.stem)
def test_a_page_reads_as_expected(reader, path, pytestconfig):
    document = reader.read_document(path)
    assert not document.warnings
    assert not [block.error for block in document.blocks if block.error]
    faults = []
    for suffix, read, compare in (
        (".md", document.markdown, diff),
        (".jsonl", json_lines(document, path.name), json_diff),
    ):
        file = EXPECTED / f"{path.stem}{suffix}"
        changes = compare(file.read_text(encoding="utf-8"), read) if file.exists() else ["it is missing\n"]
        if changes and pytestconfig.getoption("rewrite"):
            file.write_text(read, encoding="utf-8", newline="\n")
        elif changes:
            faults.append(f"expected/{file.name}:\n{''.join(changes)}")
    if faults:
        pytest.fail("\n".join([*faults, "If this reading is no worse, accept it with --rewrite."]), pytrace=False)


def test_each_expected_file_has_one_page():
    names = [path.stem for path in INPUTS]
    assert len(set(names)) == len(names) > 0
    wanted = {name + suffix for name in names for suffix in (".md", ".jsonl")}
    assert {file.name for file in EXPECTED.glob("[!.]*")} - wanted == set()
