"""Labels for what has a number, and the places where the prose refers to it."""

import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from unrender.document.model.content import text_of
from unrender.document.model.spans import Formula, Span, Text
from unrender.writers.manuscript.heads import NUMBER

THEOREMS = """theorem lemma proposition corollary conjecture claim definition example exercise remark assumption
    hypothesis observation notation problem property question solution fact axiom""".split()
CITED = "ref"  # the kind of an entry in a bibliography

_KINDS = {name: name for name in THEOREMS} | {
    name: kind
    for kind, names in {
        "eq": "equation eqn eq",
        "sec": "section subsection sect sec appendix appendices §",
        "fig": "figure fig 图",
        "tab": "table tab 表",
        "alg": "algorithm alg",
        "theorem": "thm",
        "proposition": "prop",
        "corollary": "corollaries cor",
        "definition": "def",
    }.items()
    for name in names.split()
}
_KEY = r"[^\W_][\w+]*"
_REFERENCE = re.compile(
    rf"(?<![A-Za-z])(?P<name>(?i:{'|'.join(_KINDS)}))s?\.? ?"
    rf"(?P<numbers>{NUMBER}(?:(?:,? and |, ?| or | to |–){NUMBER})*+)"
    r"(?!,? (?:of|in|from) \[)"  # which is another work's
    r"|(?<![A-Za-z0-9])\((?P<equation>[^() ]{1,12})\)"
    rf"|\[(?P<keys>{_KEY}(?:(?:, ?|[-–]){_KEY})*)(?:, (?P<note>[^\[\]\ufffc]{{1,60}}))?\]"
)
_LONGEST_LABEL = 16  # characters of a number in it


class Reference(NamedTuple):
    text: Text  # as printed: a number, and an equation's with any parentheses
    label: str


class Citation(NamedTuple):
    text: Text  # as printed, with its brackets
    keys: tuple[tuple[str, str], ...]  # the sign before each, `,` or `–` but for the first, and its label
    note: str  # such as `p. 5`


class Labels:
    def __init__(self) -> None:
        self._labels: dict[tuple[str, str], str] = {}  # by kind and number; empty where several have that number
        self._uses = Counter[str]()

    def new(self, name: str, number: str) -> str:
        """Give a label to the figure, the lemma or the like of that number."""
        if not number:
            return ""
        kind = _KINDS.get(name, name)
        label = f"{kind}:{re.sub('[^A-Za-z0-9]+', '.', number)[:_LONGEST_LABEL]}"
        self._uses[label.lower()] += 1
        if (uses := self._uses[label.lower()]) > 1:
            label += f":{uses}"
        self._labels[kind, number] = "" if (kind, number) in self._labels else label
        return label

    def as_prose(self, span: Span) -> Span:
        """A reference that was read as a formula, such as `(2.1)`, is prose."""
        found = isinstance(span, Formula) and re.fullmatch(r"\(([\d.]+)\)", span.latex)
        return Text(found[0]) if found and self._labels.get(("eq", found[1])) else span

    def linked(self, runs: Sequence[Span]) -> Iterator[Span | Reference | Citation]:
        """Cut each reference out of its run of prose. Only one that has a single meaning is taken."""
        found, start = deque(self._found(text_of(runs))), 0
        for run in runs:
            end = start + len(text_of([run]))
            within: dict[tuple[int, int], Reference | Citation] = {}
            while found and found[0][0] < end:
                first, last, target = found.popleft()
                within |= {(first - start, last - start): target} if last <= end else {}
            if isinstance(run, Text) and not run.link:
                for cut in pairwise(sorted({0, end - start, *chain(*within)})):
                    text = run.with_text(run.text[slice(*cut)])
                    yield within[cut]._replace(text=text) if cut in within else text
            else:
                yield run
            start = end

    def _found(self, text: str) -> Iterator[tuple[int, int, Reference | Citation]]:
        for found in _REFERENCE.finditer(text) if self._labels else ():
            if found["name"]:
                kind = _KINDS.get(found["name"].lower(), "")
                for number in re.compile(rf"(?<![A-Za-z]){NUMBER}").finditer(text, *found.span("numbers")):
                    if label := self._labels.get((kind, number[0])):
                        yield *number.span(), Reference(Text(""), label)
            elif found["equation"]:
                if label := self._labels.get(("eq", found["equation"])):
                    yield *found.span(), Reference(Text(""), label)
            elif citation := self._citation(found["keys"], found["note"] or ""):
                yield *found.span(), citation

    def _citation(self, keys: str, note: str) -> Citation | None:
        listed = re.findall(r"([,–]?) ?([\w+]+)", keys.replace("-", "–"))
        labels = tuple((sign, self._labels.get((CITED, key), "")) for sign, key in listed)
        return Citation(Text(""), labels, note) if all(label for _, label in labels) else None
