import json
from pathlib import Path
from typing import get_args

import jsonschema
from msgspec.structs import replace

from unrender.document.model.blocks import Leaf, Paragraph
from unrender.document.model.page import PageResult
from unrender.document.model.spans import Text
from unrender.writers.json import schema, write
from unrender.writers.pictures import by_name

PUBLISHED = Path(__file__).parents[2] / "docs/blocks.schema.json"


def records(page):
    return [json.loads(line) for line in write("a.pdf", page, by_name).splitlines()]


def test_the_published_schema_is_todays_and_has_every_kind(pytestconfig):
    text = json.dumps(schema(), indent=2) + "\n"
    if pytestconfig.getoption("rewrite"):
        PUBLISHED.write_text(text)
    assert PUBLISHED.read_text() == text, "accept it with: pytest tests/writers/test_json.py --rewrite"
    kinds = {"item", *(leaf.__struct_config__.tag for leaf in get_args(Leaf))}
    assert set(schema()["$defs"]["BlockRecord"]["properties"]["kind"]["enum"]) == kinds


def test_every_line_is_valid_and_has_no_field_that_the_schema_lacks(page_of):
    validator = jsonschema.Draft202012Validator(schema())
    for record in records(page_of()) + records(PageResult.failed(0, "no PDF")):
        validator.validate(record)
        assert not validator.is_valid(record | {"depth": "1"})
        assert list(record) == schema()["$defs"]["BlockRecord"]["required"]


def test_a_block_has_its_level_its_marker_and_its_cells(page_of):
    heading, _, _, item, table, _ = records(page_of())
    assert (heading["level"], item["marker"], item["depth"], table["table_confidence"]) == (1, "(a)", 1, 1)
    second = {"row": 0, "column": 1, "row_span": 1, "column_span": 1, "is_header": False, "text": "$n^2$"}
    assert table["cells"][1:] == [second]


def test_a_block_says_whether_its_words_came_from_ocr(page_of):
    heading = page_of().tree[0]
    scanned = Paragraph((Text("Sure ", confidence=0.98), Text("wrod", confidence=0.0)), places=heading.places)
    found = records(replace(page_of(), tree=(heading, scanned)))
    assert [(record["ocr"], record["ocr_confidence"]) for record in found] == [(False, None), (True, 0)]
