"""What each rule for pages is worth: how many more checks pass with it, and on how many pages it changes the Markdown.

Each is switched off alone, on the pages where it does anything. Sets are as for documents.py; in one without a truth,
such as the regression corpus, only the changed pages are counted.
"""

import argparse
import contextlib
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from difflib import unified_diff
from pathlib import Path
from pkgutil import resolve_name
from typing import Any
from unittest.mock import patch

import numpy as np
from documents import judged, sets_in, sources_in

from unrender.document.ink.region import Region
from unrender.document.read import read_page
from unrender.document.structure.page_breaks import link_pages
from unrender.inputs.page import Page
from unrender.inputs.pages import Pages
from unrender.pipeline.recognizer import Recognizer
from unrender.reader import load_recognizer
from unrender.result import Document

_Function = Callable[..., Any]
_Rules = dict[str, tuple[str, _Function]]


def _returns(value: object) -> _Function:
    return lambda *_: value


def _argument(index: int) -> _Function:
    return lambda *arguments: arguments[index]


_NO, _NONE, _NOTHING, _FIRST, _SECOND = _returns(False), _returns(None), _returns([]), _argument(0), _argument(1)
# For each stage, each rule's function in `unrender.document`, and what stands in for it when it is off.
_PREPARE: _Rules = {
    "light letters on a banner": ("ink.pieces._banners", _NOTHING),
    "light letters on a panel": ("ink.pieces.without_panels", _FIRST),
    "shades of dots": ("prepare.page.without_screens", _NONE),
    "letters on a backdrop": ("prepare.page.with_glyphs_lifted", _FIRST),
    "dashed grids": ("prepare.page.with_dashes_closed", _FIRST),
    "dotted lines": ("prepare.page.with_dots_joined", _FIRST),
    "letters that touch a rule": ("prepare.page.with_rules_detached", _FIRST),
    "black bars": ("prepare.page.with_bars_detached", _FIRST),
    "pale pictures": ("prepare.page.with_pale_pictures", _FIRST),
    "a form's boxes": ("prepare.page.with_fields_as_prose", _FIRST),
    "grain": ("prepare.page.without_grain", _FIRST),
    "uneven light": ("prepare.page.evenly_lit", _FIRST),
    "skew": ("prepare.page.find_skew", _returns(0.0)),
    "the right way up": ("prepare.page._upright", lambda view, found: (view, found)),
    "curved lines": ("prepare.page.find_bend", _NONE),
    "the text layer's evidence": ("prepare.page.with_evidence", _FIRST),
    "sizes from fonts": ("prepare.evidence._with_true_sizes", lambda labels, _: labels.sizes),
    "a page's fonts of maths": ("prepare.evidence._font_odds", lambda _, fonts: np.ones(len(fonts), np.float32)),
    "lines of prose kept apart": ("prepare.evidence._reach_next_line", _returns(np.zeros(1, np.bool_))),
    "entries of the contents": ("text_layer.layer.find_entries", _NOTHING),
    # These also cut the lines, which a prepared page keeps.
    "numbers that hang": ("geometry.columns._hanging", lambda _, is_left, *__: np.zeros_like(is_left)),
    "interleaved lines": ("geometry.columns._interleaved", _returns(0)),
    "a heading beneath columns": ("geometry.columns._lead_in", lambda _, __, is_left, *___: np.zeros_like(is_left)),
}
_LAYOUT: _Rules = {
    "listings": ("layout.from_text_layer.find_listings", _NOTHING),
    "sideways text": ("layout.from_text_layer.find_sideways", _NOTHING),
    "what a PDF has in its margins": ("layout.from_text_layer.find_marginal", _NOTHING),
    "rulers": ("text_layer.margins._rulers", _NOTHING),
    "numbers of lines": ("text_layer.margins._line_numbers", lambda *_: []),
    "a leaf's edge": ("layout.regions.paper_edges", _returns(np.empty(0, np.intp))),
    "rows that mingle": ("layout.page.rows_apart", lambda _, __, line: [line]),
    "scraps of lines": ("layout.page.without_scraps", lambda _, __, line: [line]),
    "a table's walls": ("layout.tables.find.cut_at_walls", lambda _, cell, *__: [cell]),
    "stray pieces": ("layout.regions._with_strays_adopted", _SECOND),
    "furniture amid the body": ("layout.furniture._is_amid", _NO),
    "an exercise's number": ("layout.furniture._labels_a_line", _NO),
    "blanks": ("layout.regions.with_blanks_adopted", _SECOND),
    "parts of a line": ("layout.regions._mended", _argument(2)),
    "a figure's labels": ("layout.figures._with_labels", _FIRST),
    "a wide display's number": ("layout.reading_order._with_wide_numbers", _FIRST),
    "dropped capitals": ("layout.drop_caps._is_dropped", _NO),
    "displays by their place": ("layout.reading_order._with_role", _SECOND),
    "rows of a display": ("layout.reading_order._joined_down", _SECOND),
}
_RECOGNITION: _Rules = {
    "dots before a number": ("recognition.page.without_leader", _SECOND),
    "content at the head or foot": ("recognition.furniture._is_content", _NO),
    "diagrams": ("recognition.formulas.FormulaReader._is_diagram", _NO),
    "bullets": ("recognition.lines.bullet_of", _NONE),
    "choices": ("recognition.lines.has_choices", _NO),
    "prose taken for maths": ("recognition.lines.is_better_as_prose", _NO),
    "a formula's ends": ("recognition.lines.with_ends_moved", _NONE),
    "across a quad": ("recognition.formula_ends._across_quads", _NOTHING),
    "within brackets": ("recognition.formula_ends._bracketed", _NOTHING),
    "a lone variable": ("recognition.formula_ends._is_variable", _NO),
    "heavy type thinned": ("recognition.formulas.thinned", _NONE),
    "misnamed fonts": ("recognition.glyphs.check.contradicted_font", _NONE),
    "small capitals": ("recognition.prose.as_typed", _FIRST),
    "unnamed glyphs by OCR": ("recognition.prose._spelt_by", _FIRST),
}
_STRUCTURE: _Rules = {
    "a short line": ("structure.paragraphs._ends_short", _NO),
    "an item's marker": ("structure.paragraphs._begins_item", _NO),
    "justified text": ("structure.paragraphs._shows_no_break", _NO),
    "the next exercise": ("structure.paragraphs._counts_on", _NO),
    "an entry's end": ("structure.paragraphs._is_next_entry", _NO),
    "past a column's end": ("structure.paragraphs._interrupted", _NONE),
    "broken words": ("structure.hyphens._is_one_word", _NO),
    "a sentence's punctuation": ("structure.runs._without_punctuation", lambda part: [part]),
}
RULES = {"prepare": _PREPARE, "find_layout": _LAYOUT, "recognise": _RECOGNITION, "build_blocks": _STRUCTURE}
_ALL = {name: rule for rules in RULES.values() for name, rule in rules.items()}
_NETWORKS = (
    "document.ink.finder.run_graph",
    "document.layout.network.judge.run_graph",
    "runtime.line_network.read_line",
    "runtime.ocr.read_line",
    "pipeline.recognizer.Recognizer.read_clean",
    "pipeline.recognizer.Recognizer.alternatives",
)
_FIGURES = ("tests passed", "formulas found", "formulas right")


def _key(value: Any) -> object:
    """Tell values apart cheaply: by their contents if they are plain, and else by their identity."""
    if isinstance(value, np.ndarray):
        return value.shape, value.tobytes()
    if isinstance(value, Region):
        return _key(vars(value))
    if isinstance(value, Recognizer):
        return None
    if isinstance(value, Page):
        return value.number, value.glyphs
    if isinstance(value, dict | list | tuple):
        return tuple(map(_key, value.values() if isinstance(value, dict) else value))
    return value if isinstance(value, str | float | int | np.generic) else id(value)


def _remembering(target: str, memory: dict[object, Any]) -> contextlib.AbstractContextManager[object]:
    real = resolve_name(f"unrender.{target}")

    def run(*arguments: Any, **options: Any) -> Any:
        if (key := (target, _key(arguments), _key(options))) not in memory:
            memory[key] = real(*arguments, **options), arguments  # which keep their identities while they are held
        return memory[key][0]

    return patch(f"unrender.{target}", run)


def _watched(name: str, applied: set[str]) -> contextlib.AbstractContextManager[object]:
    """Note a rule in `applied` if it ever gives something else than it would when off."""
    target, idle = _ALL[name]
    real = resolve_name(f"unrender.document.{target}")

    def run(*arguments: Any) -> Any:
        result = real(*arguments)
        result = list(result) if isinstance(result, Iterator) else result
        if name not in applied and _key(result) != _key(idle(*arguments)):
            applied.add(name)
        return result

    return patch(f"unrender.document.{target}", run)


def readings(recognizer: Recognizer, pages: Sequence[Page]) -> Iterator[tuple[str, Document]]:
    """Yield a file as it is read with every rule, and then without each one that applies.

    The networks are asked nothing twice, and a stage runs again only if its rule is off or its input has changed.
    """
    memory: dict[object, Any] = {}
    applied: set[str] = set()

    def read(*switches: contextlib.AbstractContextManager[object], again: str = "") -> Document:
        stages = [f"document.read.{stage}" for stage in RULES if stage not in (again, "build_blocks")]
        with contextlib.ExitStack() as stack:
            for switch in (*switches, *(_remembering(target, memory) for target in (*_NETWORKS, *stages))):
                stack.enter_context(switch)
            return Document(tuple(link_pages([read_page(recognizer, page) for page in pages])))

    yield "", read(*(_watched(name, applied) for name in _ALL))
    for stage, rules in RULES.items():
        for name, (target, idle) in rules.items():
            if name in applied:
                yield name, read(patch(f"unrender.document.{target}", idle), again=stage)


def _passed(folder: Path, source: Path, document: Document) -> int:
    """Tests that pass; or true formulas that are found, less those written that are wrong."""
    if not ((folder / "tests.jsonl").exists() or source.with_suffix(".md").exists()):
        return 0
    tallies = (tally for _, tally in judged(folder, [source], [document]) if tally.figure in _FIGURES)
    return sum(tally.passed - tally.of * (tally.figure == "formulas right") for tally in tallies)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+", help="sets, or folders of sets; each has a column")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth page")
    parser.add_argument("--changes", action="store_true", help="show on stderr what each rule does to each page")
    arguments = parser.parse_args()
    recognizer, gains, changed = (
        load_recognizer(),
        defaultdict[str, Counter[Path]](Counter),
        Counter[tuple[str, Path]](),
    )
    sources = [
        (top, folder, source)
        for top in arguments.folders
        for folder in sets_in(top)
        for source in sources_in(folder)[:: arguments.every]
    ]
    for top, folder, source in sources:
        with Pages(source) as opened:
            (_, whole), *others = readings(recognizer, [page for page in opened if isinstance(page, Page)])
        others = [(name, document) for name, document in others if document.markdown != whole.markdown]
        passed = _passed(folder, source, whole) if others else 0
        for name, document in others:
            gains[name][top] += (gain := passed - _passed(folder, source, document))
            changed[name, top] += 1
            if arguments.changes:
                lines = unified_diff(document.markdown.split("\n"), whole.markdown.split("\n"), n=0, lineterm="")
                print(f"== {name}: {gain:+} in {source}", *list(lines)[2:], sep="\n", file=sys.stderr)
    print(f"| | {' | '.join(top.name for top in arguments.folders)} |\n{'|---' * (len(arguments.folders) + 1)}|")
    for name in _ALL:
        cells = (
            f"{gains[name][top]:+} ({count})" if (count := changed[name, top]) else "" for top in arguments.folders
        )
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
