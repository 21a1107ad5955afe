"""Pages of one difficulty each, whose Markdown must match every pattern of `has` and none of `lacks`."""

import json
import re
from pathlib import Path

import pytest

CASES = Path(__file__).parent / "cases"
EXPECTED = list(map(json.loads, (CASES / "expect.jsonl").read_text(encoding="utf-8").splitlines()))


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: Path(case["file"]).stem)
def test_a_case_is_read_as_it_is_described(reader, case):
    markdown = reader.read_document(CASES / case["file"]).markdown
    assert [pattern for pattern in case["has"] if not re.search(pattern, markdown)] == [], (case["what"], markdown)
    assert [pattern for pattern in case["lacks"] if re.search(pattern, markdown)] == [], (case["what"], markdown)
