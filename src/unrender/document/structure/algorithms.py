"""Find the steps of an algorithm. Each is a line of its own, and is nested as it is indented."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from unrender.document.model.content import Element, Line
from unrender.document.model.patterns import CAPTION

STEP_NUMBER = re.compile(r"\d{1,3}[:.]?\s+(?=\S)")
PREAMBLE = re.compile(r"(Input|Output|Require|Ensure|Data|Result|Parameter|Initiali[sz]e)s?\b")
_WITH_COLON = re.compile(r"\d{1,3}: ")
_WRAPPED = 0.8  # ems, by which the rest of a step lies further right than its number


def with_steps_marked(body: Sequence[Element]) -> Iterator[Element]:
    """Give the kind `algorithm` also to the numbered lines after an algorithm's caption, and to what they wrap into."""
    is_announced, step = False, None
    for element in body:
        if isinstance(element, Line):
            is_numbered = STEP_NUMBER.match(element.text) and (
                not element.is_heading or _WITH_COLON.match(element.text)
            )
            if (head := CAPTION.match(element.text)) and head.lastgroup == "algorithm":
                is_announced, step, element = True, None, replace(element, kind="caption", is_heading=False)
            elif element.kind == "algorithm" or (is_announced and is_numbered and _is_next(step, element)):
                element = step = replace(element, kind="algorithm", is_heading=False)
            elif step and is_rest_of(step, element):
                element = replace(element, kind="algorithm", is_heading=False)
            elif step or element.is_heading:
                is_announced, step = False, None
        yield element


def _is_next(step: Line | None, line: Line) -> bool:
    before, number = (re.match(r"\d*", text) for text in (step.text if step else "", line.text))
    return bool(before and number and int(number[0]) == int(before[0] or 0) + 1)


def is_rest_of(step: Line, line: Line) -> bool:
    """Whether a line goes on with a numbered step: it begins beneath the step's text, and not in the margin."""
    is_beneath = line.column == step.column and line.box[0] > step.after_marker - _WRAPPED * line.size
    return bool(STEP_NUMBER.match(step.text)) and is_beneath and line.box[0] > step.box[0] + _WRAPPED * line.size
