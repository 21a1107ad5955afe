"""Write spans as a line of Markdown, in which prose stays text."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import assert_never
from urllib.parse import quote

from unrender.document.model.spans import Formula, Picture, Span, Text
from unrender.writers.inline import Run, address_of, latex_of, printed_runs
from unrender.writers.options import Dialect
from unrender.writers.pictures import Link, description_of

# A citation's brackets stay as they are, since many programs take `\[1\]` for maths. They make no link without `](`.
_MARKUP = re.compile(r"[\\$*<`~]|(?<![^\W_])_|_(?![^\W_])|\](?=[(:])|&(?=#?\w*(?:;|$))")
_LAST_STARS = re.compile(r"(?<=[^\s*\\])(?:\\\*)+(?= |$)")  # of a word, such as 0.31**: they can open no emphasis
_ENTITY = re.compile(r"&(?=#?\w+;)")
_BRACKETS = {"[": "&#91;", "]": "&#93;"}  # within a link, where `\[` might open a display
_BARS = re.compile(r"\\begin\{array\}\{[^{}]*\}|\\.|\|")
_INLINE = {"dollars": ("$", "$"), "github": ("$`", "`$"), "brackets": (r"\(", r"\)")}
_DISPLAY = {"dollars": ("$$", "$$"), "github": ("```math", "```"), "brackets": (r"\[", r"\]")}


def line_of(spans: Iterable[Span], link: Link, dialect: Dialect, in_table: bool = False) -> str:
    line = ""
    for (address, is_struck), group in groupby(printed_runs(spans), _enclosure):
        runs = list(group)
        if not (address or is_struck):
            line = _continued(line, runs, link, dialect, in_table)
            continue
        printed = "".join(run.text for run in runs if isinstance(run, Text))
        text = _continued("", printed_runs(runs), link, dialect, in_table)
        if text and address:
            label = re.sub(r"\\.|[\[\]]", lambda found: _BRACKETS.get(found[0], found[0]), text)
            text = f"[{label}]({_ENTITY.sub('&amp;', address)})"
        if text and is_struck:  # beside some signs tildes would be text, and the words would seem to stand
            text = f"<del>{text}</del>"
        line = _joined(line, " " * printed.startswith(" ") + text + " " * printed.endswith(" "))
    has_emphasis = "*" in re.sub(r"\\.", "", line)
    return line if has_emphasis else _LAST_STARS.sub(lambda stars: stars[0].replace("\\", ""), line)


def _enclosure(run: Run) -> tuple[str | None, bool]:
    """The link that a run lies in, and whether it is struck out. An address that is printed needs no link."""
    if not isinstance(run, Text):
        return None, False
    printed = run.text.replace(" ", "").strip(".,;()<>")
    is_printed = printed in (run.link or "") and "." in printed
    return None if is_printed else address_of(run), run.struck


def _continued(line: str, runs: Sequence[Run], link: Link, dialect: Dialect, in_table: bool) -> str:
    for run, following in zip(runs, [*runs[1:], None], strict=False):
        match run:
            case Text():
                text = _styled(run, line[-1:], following.text[0] if isinstance(following, Text) else "")
                line = _joined(line, text.replace("|", r"\|") if in_table else text)
            case Formula():
                latex = maths_of(run, tagged=False)
                text = inline_of(_BARS.sub(_bar, latex) if in_table else latex, dialect)
                line += separator(line, text) + text
            case Picture():
                line += f"![{description_of(run)}]({quote(link(run), '/:;,+=')})"
            case _:
                assert_never(run)
    return line


def _joined(line: str, text: str) -> str:
    """Escape a line's last sign if it would make a link or a picture with what follows."""
    would_link = (line.endswith("]") and text.startswith(("(", ":"))) or (line.endswith("!") and text.startswith("["))
    return line[:-1] + "\\" * would_link + line[-1:] + separator(line, text) + text


def separator(line: str, text: str) -> str:
    """Two dollars together would open a display, and Pandoc takes no formula before a digit, which may be a price."""
    if line.endswith("$") and text.startswith("$"):
        return " "
    is_after_backslash = (len(line) - len(line[:-1].rstrip("\\"))) % 2 == 0
    return "<!-- -->" * (text[:1].isdigit() and line.endswith(")" if is_after_backslash else "$"))


def _styled(run: Text, before: str, after: str) -> str:
    """Spaces stay outside the asterisks, and so do signs that touch the next run, or the asterisks would be text."""
    touches_before = before.strip() not in ("", "$") and not run.text.startswith(" ")
    touches_after = after.strip() and not run.text.endswith(" ")
    head = re.match(r"\S*" * (before == "*") + (r"[\W_]*" if touches_before else " *"), run.text)
    tail = re.match(r"[\W_]*" if touches_after else " *", run.text[::-1])
    assert head and tail
    first, last = head.end(), len(run.text) - tail.end()
    if not any(map(str.isalnum, run.text[first:last])) or not (stars := "*" * (2 * run.bold + run.italic)):
        return _escaped(run.text)
    return stars.join(map(_escaped, (run.text[:first], run.text[first:last], run.text[last:])))


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)


def maths_of(formula: Formula, tagged: bool = True) -> str:
    """A viewer without maths would take `<b>` for a tag, `&pm;` for an entity, and `](` for a link."""
    return re.sub(r"<(?=[A-Za-z/!?])|&(?=#?\w+;)|\](?=\()", r"\g<0> ", latex_of(formula, tagged))


def inline_of(latex: str, dialect: Dialect) -> str:
    return _fenced(latex, dialect).join(_INLINE[dialect])


def display_of(latex: str, dialect: Dialect) -> str:
    return f"\n{_fenced(latex, dialect)}\n".join(_DISPLAY[dialect])


def _fenced(latex: str, dialect: Dialect) -> str:
    """A backtick would end GitHub's formula."""
    return latex.replace("`", "‘") if dialect == "github" else latex


def _bar(found: re.Match[str]) -> str:
    """A bar would end the table's cell. A space may not stand before the closing dollar."""
    if name := {"|": r"\vert", r"\|": r"\Vert"}.get(found[0]):
        return name + ("{}" if found.end() == len(found.string) else " ")
    return found[0].replace("|", r"\|")
