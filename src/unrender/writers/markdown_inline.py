"""Write spans as a line of Markdown, in which prose stays text."""

import re
from collections.abc import Iterable
from typing import assert_never
from urllib.parse import quote

from unrender.document.model.spans import Formula, Picture, Span, Text
from unrender.writers.inline import address_of, latex_of, printed_runs
from unrender.writers.pictures import Link, description_of

# A citation's brackets stay as they are, since many programs take `\[1\]` for maths. They make no link without `](`.
_MARKUP = re.compile(r"[\\$*<`~]|(?<![^\W_])_|_(?![^\W_])|\](?=[(:])|&(?=#?\w*(?:;|$))")
_ENTITY = re.compile(r"&(?=#?\w+;)")
_BARS = re.compile(r"\\begin\{array\}\{[^{}]*\}|\\.|\|")


def line_of(spans: Iterable[Span], link: Link, in_table: bool = False) -> str:
    runs, line = printed_runs(spans), ""
    for run, following in zip(runs, [*runs[1:], None], strict=False):
        match run:
            case Text():
                text = (
                    _struck(run)
                    or _linked(run)
                    or _styled(run, line[-1:], following.text[0] if isinstance(following, Text) else "")
                )
                text = text.replace("|", r"\|") if in_table else text
                would_link = (line.endswith("]") and text[0] in "(:") or (line.endswith("!") and text[0] == "[")
                line = line[:-1] + "\\" * would_link + line[-1:] + text
            case Formula():
                latex = maths_of(run, tagged=False)
                line += " " * line.endswith("$") + f"${_BARS.sub(_bar, latex) if in_table else latex}$"
            case Picture():
                line += f"![{description_of(run)}]({quote(link(run), '/:;,+=')})"
            case _:
                assert_never(run)
    return line


def _struck(run: Text) -> str | None:
    """HTML's tag holds anywhere. Beside some signs tildes would be text, and the words would seem to stand."""
    if not (run.struck and (words := run.text.strip())):
        return None
    inner = Text(words, run.bold, run.italic, run.link)
    return run.text.replace(words, f"<del>{_linked(inner) or _styled(inner, '', '')}</del>")


def _linked(run: Text) -> str | None:
    """An address that is printed stays as it is, since viewers make a link of it."""
    words, address = run.text.strip(), address_of(run)
    if not (words and address) or words.replace(" ", "").strip(".,;()<>") in (run.link or ""):
        return None
    label = re.sub(r"\\.|[\[\]]", lambda found: found[0].rjust(2, "\\"), _styled(run.with_text(words), "", ""))
    return run.text.replace(words, f"[{label}]({_ENTITY.sub('&amp;', address)})")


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
    """A viewer without maths would take `<b>` for a tag, and `](` for a link."""
    return re.sub(r"<(?=[A-Za-z/!?])|\](?=\()", r"\g<0> ", latex_of(formula, tagged))


def _bar(found: re.Match[str]) -> str:
    """A bar would end the table's cell. A space may not stand before the closing dollar."""
    if name := {"|": r"\vert", r"\|": r"\Vert"}.get(found[0]):
        return name + ("{}" if found.end() == len(found.string) else " ")
    return found[0].replace("|", r"\|")
