"""Judge a page's Markdown: by olmOCR-bench's own checks, or against the page's true Markdown."""

import contextlib
import functools
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from playwright.sync_api import sync_playwright
from rapidfuzz.distance import Levenshtein

from unrender.document.model.spans import Formula
from unrender.metrics.same import same_forms
from unrender.render.browser import chromium

_TAG = re.compile(r"\\tag\{[^{}]*\}")
_MATHS = re.compile(r"(?<!\\)\$\$(.+?)\$\$|(?<!\\)\$(.+?)(?<!\\)\$", re.S)


class Tally(NamedTuple):
    figure: str
    passed: int
    of: int
    misses: Sequence[str] = ()


def against_truth(truth: str, markdown: str, formulas: Sequence[Formula]) -> Iterator[Tally]:
    """Count the formulas that are the Same as a true one, and the letters and digits of prose that are right."""
    true_latex, given_latex = ([a or b for a, b in _MATHS.findall(text)] for text in (truth, markdown))
    true_forms, given_forms = same_forms(true_latex), same_forms(given_latex)
    wanted, given = Counter(true_forms), Counter(given_forms)
    given -= Counter({None: wanted.pop(None, 0)})  # a few truths are beyond KaTeX, and so may their answers be
    missed = [latex for latex, form in zip(true_latex, true_forms, strict=True) if form in wanted - given]
    wrong = [latex for latex, form in zip(given_latex, given_forms, strict=True) if form in given - wanted]
    yield Tally("formulas found", (wanted & given).total(), wanted.total(), missed)
    yield Tally("formulas right", (wanted & given).total(), given.total(), wrong)
    prose = _prose(truth)
    yield Tally("prose", max(len(prose) - Levenshtein.distance(prose, _prose(markdown)), 0), len(prose))
    verified = [formula.latex for formula in formulas if formula.verified]
    forms = same_forms(verified)
    wrong = [latex for latex, form in zip(verified, forms, strict=True) if form not in wanted]
    yield Tally("verified, of all formulas", len(verified), len(formulas))
    yield Tally("Same, of those verified", (Counter(forms) & wanted).total(), len(verified), wrong)


def _prose(markdown: str) -> str:
    """Letters and digits alone, so that Markdown's marks, quotes and hyphenation do not count."""
    return re.sub(r"[\W_]+", "", re.sub(r"!\[[^\]]*\]\([^)]*\)", "", _MATHS.sub("", markdown)))


def against_tests(lines: Sequence[str], markdown: str) -> Iterator[Tally]:
    """Run some lines of olmOCR-bench's `tests.jsonl`.

    Its check draws an equation's number over the formula, and then fails some that are right. So they are counted again
    without their numbers. Its `baseline` wants some text, no loop at the end, and no Chinese or emoji, of each page
    that has no such check of its own, as one that is blank or in Chinese has.
    """
    from olmocr.bench import tests

    vars(tests).update(render_equation=_rendered)
    checks = list(map(tests.load_single_test, lines))
    failed = [(check, verdict[1]) for check in checks if not (verdict := check.run(markdown))[0]]
    yield Tally("tests passed", len(checks) - len(failed), len(checks), [why for _, why in failed])
    if not any(isinstance(check, tests.BaselineTest) for check in checks):
        passed, why = tests.BaselineTest(pdf="page", page=1, id="page", type="baseline").run(markdown)
        yield Tally("baseline", int(passed), 1, [why] * (not passed))
    if all(isinstance(check, tests.MathTest) for check in checks):
        if (untagged := _TAG.sub("", markdown)) != markdown:
            failed = [(check, why) for check, why in failed if not check.run(untagged)[0]]
        yield Tally(r"the same, with `\tag` taken out", len(checks) - len(failed), len(checks))


@functools.cache
def _rendered(latex: str) -> Any:
    from olmocr.bench.katex import render

    with contextlib.redirect_stdout(io.StringIO()):
        return render._do_render(_kept_page(), latex, "white", "black", 24, False)


@functools.cache
def _kept_page() -> "_KeptPage":
    browser = sync_playwright().start().chromium.launch(executable_path=chromium())
    return _KeptPage(browser.new_page(viewport={"width": 800, "height": 400}))


class _KeptPage:
    """Stands in for a browser's context and page, and is set up once. A new page for each formula takes hours."""

    _SETUP = ("set_content", "add_style_tag", "add_script_tag", "wait_for_load_state", "wait_for_selector")

    def __init__(self, page: Any) -> None:
        self._page, self._is_ready = page, False

    def new_page(self) -> "_KeptPage":
        return self

    def close(self) -> None:
        self._is_ready = True

    def __getattr__(self, name: str) -> Any:
        return (lambda *_, **__: None) if self._is_ready and name in self._SETUP else getattr(self._page, name)
