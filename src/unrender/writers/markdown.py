"""Write blocks as Markdown: CommonMark, with GitHub's tables and maths between dollars. Prose stays text."""

import base64
import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple
from urllib.parse import quote

from unrender.document.model.blocks import Block, Cell, Figure, Formula, Span, Text
from unrender.writers.inline import failure_of, latex_of, lines_of, runs_of

Link = Callable[[Figure], str]  # gives a figure's path or address

# A citation's brackets stay as they are, since many programs take `\[1\]` for maths. They make no link without `](`.
_MARKUP = re.compile(r"[\\$*<`~]|(?<![^\W_])_|_(?![^\W_])|\](?=[(:])|&(?=#?\w*(?:;|$))")
_STARTS_A_BLOCK = re.compile(r"^(?=[#>]|[-+](?: |$)|-[- ]+$)|^\d{1,9}(?=[.)](?: |$))")
_NUMBERED = re.compile(r"([1-9][0-9]{0,8}|0)[.)]")
_BARS = re.compile(r"\\begin\{array\}\{[^{}]*\}|\\.|\|")


class _Item(NamedTuple):
    """An item of a list that later ones may be nested in."""

    level: int
    width: int  # of its marker and the space after that
    number: int | None


def by_name(figure: Figure) -> str:
    return figure.name


def embedded(figure: Figure) -> str:
    return "data:image/png;base64," + base64.b64encode(figure.png).decode()


def to_markdown(blocks: Iterable[Block], link: Link = by_name) -> str:
    """A blank line follows each block, so the Markdown of successive pages can be joined as it is."""
    parts: list[str] = []
    items: list[_Item] = []
    for block in blocks:
        if block.kind == "item":
            parts.append(_item(block, items, link))
        elif text := _block(block, link):
            parts.append(text)
            items.clear()
    return "".join(f"{part}\n\n" for part in parts)


def _block(block: Block, link: Link) -> str:
    if block.kind == "error":
        return "> " + _line([Text(failure_of(block))], link)
    if block.kind == "table":
        return _table(block.rows, link)
    if block.kind == "code":
        code = "\n".join(lines_of(block))
        fence = max(["``", *re.findall("`+", code)], key=len) + "`"
        return f"{fence}\n{code}\n{fence}"
    if block.kind == "display":
        return "\n\n".join(f"$$\n{latex}\n$$" for latex in map(_maths, block.formulas) if latex)
    if block.kind == "heading":
        text = _line([Text(span.text) if isinstance(span, Text) else span for span in block.spans], link)
        return text and "#" * min(max(block.level, 1), 6) + " " + re.sub("#$", r"\\#", text)
    return _paragraph(block.spans, link)


def _item(block: Block, items: list[_Item], link: Link) -> str:
    """A marker that Markdown lacks, or a number that it would count otherwise, starts a paragraph as printed."""
    before = None
    while items and items[-1].level >= block.level:
        before = items.pop()
    indent = " " * sum(item.width for item in items)
    number = int(match[1]) if (match := _NUMBERED.fullmatch(block.marker)) else None
    if block.marker and (number is None or (before and before.number not in (None, number - 1))):
        return indent + _paragraph([Text(block.marker + " "), *block.spans], link)
    marker = (block.marker or "-") + " "
    items.append(_Item(block.level, len(marker), number))
    text = _paragraph(block.spans, link)
    return indent + marker + ("\\" + text if text == "-" else text)


def _table(rows: Sequence[Sequence[Cell]], link: Link) -> str:
    lines = [[_line(cell, link, in_table=True) for cell in row] for row in rows if row]
    lines[1:1] = [["---"] * len(line) for line in lines[:1]]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _paragraph(spans: Iterable[Span], link: Link) -> str:
    return _STARTS_A_BLOCK.sub(r"\g<0>\\", _line(spans, link), count=1)


def _line(spans: Iterable[Span], link: Link, in_table: bool = False) -> str:
    runs, line = runs_of(spans), ""
    for run, following in zip(runs, [*runs[1:], None], strict=False):
        if isinstance(run, Text):
            text = _styled(run, line[-1:], following.text[0] if isinstance(following, Text) else "")
            text = text.replace("|", r"\|") if in_table else text
            line = line[:-1] + r"\]" + text if line.endswith("]") and text[0] in "(:" else line + text
        elif isinstance(run, Formula):
            latex = _maths(run, tagged=False)
            line += " " * line.endswith("$") + f"${_BARS.sub(_bar, latex) if in_table else latex}$"
        else:
            address = link(run)
            line += f"![{'Not read' if run.reason else 'Figure'}]({quote(address, '/:;,+=')})"
    return line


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


def _maths(formula: Formula, tagged: bool = True) -> str:
    """A viewer without maths would take `<b>` for a tag, and `](` for a link."""
    return re.sub(r"<(?=[A-Za-z/!?])|\](?=\()", r"\g<0> ", latex_of(formula, tagged))


def _bar(found: re.Match[str]) -> str:
    """A bar would end the table's cell. A space may not stand before the closing dollar."""
    if name := {"|": r"\vert", r"\|": r"\Vert"}.get(found[0]):
        return name + ("{}" if found.end() == len(found.string) else " ")
    return found[0].replace("|", r"\|")
