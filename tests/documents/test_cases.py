"""Pages of one difficulty each, whose Markdown must match every pattern of `has` and none of `lacks`."""

import json
import re
from pathlib import Path

import pytest

CASES = Path(__file__).parent / "cases"
MISSED = {
    "exam-dotted-lines.pdf": "the frame and its margin are read",
    "exam-frame.pdf": "the frame's dotted line is a figure",
    "rows-without-rules.pdf": "the rows are not found",
    "wrapped-cells.pdf": "the cells are not found",
    "tight-fraction.pdf": "the fraction joins the line beneath",
}


def cases():
    for case in map(json.loads, (CASES / "expect.jsonl").read_text(encoding="utf-8").splitlines()):
        marks = [pytest.mark.xfail(reason=MISSED[case["file"]])] if case["file"] in MISSED else []
        yield pytest.param(case, id=Path(case["file"]).stem, marks=marks)


@pytest.mark.parametrize("case", list(cases()))
def test_a_case_is_read_as_it_is_described(reader, case):
    markdown = reader.read_document(CASES / case["file"]).markdown
    assert [pattern for pattern in case["has"] if not re.search(pattern, markdown)] == [], (case["what"], markdown)
    assert [pattern for pattern in case["lacks"] if re.search(pattern, markdown)] == [], (case["what"], markdown)
