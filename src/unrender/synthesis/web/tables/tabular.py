"""A LaTeX tabular as a grid, with the cells that a reader sees rather than those that its author typed."""

import re
from collections import deque
from itertools import pairwise

from unrender.errors import LatexError
from unrender.synthesis.web.tables.cell_text import Group, Stream, argument, cell_html, option, parse, source
from unrender.synthesis.web.tables.grid import MOST_COLUMNS, Cell, Grid, Kind, Row, printed_lines

FULL_RULES = {
    r"\hline": "var(--rule)",
    r"\midrule": "var(--rule)",
    r"\toprule": "var(--heavy)",
    r"\bottomrule": "var(--heavy)",
}
DOUBLE = "3px double #000"
TRIMMED = "trimmed"
ALIGNS = {"l": "left", "c": "center", "r": "right", "p": "justify", "m": "left", "b": "left"}
MOST_HEAD_ROWS = 4
LONGEST_UNWRAPPED = 28  # characters
NUMBER = re.compile(r"[^A-Za-z]*\d[^A-Za-z]*")


def grid_of(latex: str, max_rows: int, own_look: bool) -> Grid:
    """Convert the first `max_rows` rows, or raise `LatexError`."""
    table = _Tabular(latex, max_rows)
    heads = table.count_heads()
    table.join_cells(heads)
    return table.grid(heads, own_look)


def _specification(group: Group) -> tuple[list[str], list[int]]:
    """Each column's letter, and the number of vertical rules at each edge."""
    stream, letters, bars = deque(group), [], [0]
    while stream:
        part = stream.popleft()
        if part == "*":
            count = _count(stream)
            stream.extendleft(reversed(argument(stream) * min(count, MOST_COLUMNS + 1)))
        elif part == "|":
            bars[-1] += 1
        elif isinstance(part, str) and part in ALIGNS:
            letters.append(part)
            bars.append(0)
        elif part not in ("@", ">", "<", "!", " ") and isinstance(part, str):
            raise LatexError(f"unsupported column: {part}")
    if not letters:
        raise LatexError("no columns")
    return letters, bars


def _count(stream: Stream) -> int:
    text = source(argument(stream)).strip()
    if not text.isdecimal() or not int(text):
        raise LatexError(f"unsupported count: {text}")
    return int(text)


def _take(stream: Stream, command: str) -> bool:
    """Take the command off the stream, if it comes next."""
    while stream and stream[0] == " ":
        stream.popleft()
    return bool(stream) and stream[0] == command and bool(stream.popleft())


def _split(group: Group, separator: str) -> list[Group]:
    cuts = [-1, *(at for at, part in enumerate(group) if part == separator), len(group)]
    return [group[start + 1 : end] for start, end in pairwise(cuts)]


def _text(cell: Cell) -> str:
    return " ".join(printed_lines(cell.html)).strip()


class _Tabular:
    """`rows` hold their cells by column, and `rules[n]` the rules above row n by column."""

    def __init__(self, latex: str, max_rows: int) -> None:
        if not latex.startswith(r"\begin{tabular}"):
            raise LatexError("not a tabular")
        stream = deque(argument(deque(parse(latex)))[2:])
        self.letters, self.bars = _specification(argument(stream))
        self.width = len(self.letters)
        self.rows: list[dict[int, Cell]] = []
        self.rules: list[dict[int, str]] = [{}]
        for line in map(deque, _split(list(stream), r"\\")):
            self._read_rules(line)
            if any(part not in (" ", "&") for part in line) and len(self.rows) < max_rows:
                self.rows.append(self._read_row(list(line)))
                self.rules.append({})
            elif line and len(self.rows) == max_rows:
                self.rules[-1] = {}
        if len(self.rows) < 2 or not 2 <= self.width <= MOST_COLUMNS:
            raise LatexError("too small or too large")
        if not all(map(self._is_used, range(self.width))):
            raise LatexError("a column that cannot be seen")

    def _is_used(self, left: int) -> bool:
        return any(left in row and row[left].html and row[left].columns == 1 for row in self.rows)

    def _read_rules(self, line: Stream) -> None:
        rules = self.rules[-1]
        option(line)
        while line and isinstance(name := line[0], str):
            if name in FULL_RULES and line.popleft():
                rules |= dict.fromkeys(range(self.width), DOUBLE if len(rules) == self.width else FULL_RULES[name])
            elif _take(line, r"\cline") or _take(line, r"\cmidrule"):
                option(line)
                style = TRIMMED if option(line, "()") else "var(--rule)"
                if not (ends := re.fullmatch(r"(\d\d?)-(\d\d?)", source(argument(line)))):
                    raise LatexError("unsupported rule")
                rules |= dict.fromkeys(range(int(ends[1]) - 1, min(self.width, int(ends[2]))), style)
            elif _take(line, r"\noalign"):
                argument(line)
            elif not _take(line, r"\addlinespace"):
                break
            option(line)

    def _read_row(self, line: Group) -> dict[int, Cell]:
        row, left = {}, 0
        for stream in map(deque, _split(line, "&")):
            if left >= self.width:
                raise LatexError("too many cells")
            cell, bars = Cell(), [self.bars[0] if left == 0 else 0, self.bars[left + 1]]
            if _take(stream, r"\multicolumn"):
                cell.columns = min(_count(stream), self.width - left)
                letters, bars = _specification(argument(stream))
                cell.role, stream = ALIGNS[letters[0]], deque([*argument(stream), *stream])
            if _take(stream, r"\multirow"):
                cell.rows = _count(stream)
                argument(stream)
            cell.html = cell_html(list(stream)).strip().removesuffix("<br>")
            cell.css = self._sides(bars[0], bars[-1])
            row[left] = cell
            left += cell.columns
        return row | {at: Cell(css=self._sides(0, self.bars[at + 1])) for at in range(left, self.width)}

    @staticmethod
    def _sides(left: int, right: int) -> str:
        sides = (("left", left), ("right", right))
        return "".join(f"border-{side}:{DOUBLE if bars > 1 else 'var(--rule)'};" for side, bars in sides if bars)

    def _is_ruled(self, top: int) -> bool:
        return len(self.rules[top]) == self.width

    def count_heads(self) -> int:
        """The heading ends at the first rule across the table that is not there to underline spanning headings."""
        for count in range(1, min(MOST_HEAD_ROWS + 1, len(self.rows))):
            spans = any(cell.columns > 1 or cell.rows > 1 for cell in self.rows[count - 1].values())
            numbers = sum(bool(NUMBER.fullmatch(_text(cell))) for cell in self.rows[count - 1].values())
            if count > 1 and numbers > self.width / 2 and not self._is_ruled(count):
                break
            if self._is_ruled(count) and not spans:
                return count
        return int(self._is_ruled(1))

    def join_cells(self, heads: int) -> None:
        """Join what no rule divides: a section's title with its row, the lines of a heading, a group's label with
        the blanks around it."""
        for top, row in enumerate(self.rows[heads:], heads):
            filled = [left for left, cell in row.items() if cell.html]
            if len(filled) == 1 and row[filled[0]].html[0].islower() and not self.rules[top]:
                raise LatexError("a cell wrapped by hand")
            if filled == [0] and row[0].rows == 1 and not any(self.bars[1:-1]):
                self.rows[top] = {0: row[0]}
                row[0].columns = self.width
        for top, row in enumerate(self.rows):
            for left, cell in row.items():
                asked, cell.rows = cell.rows, 1
                while (under := top + cell.rows) < len(self.rows) and under != heads:
                    below = self.rows[under].get(left)
                    if below is None or below.columns != cell.columns:
                        break
                    if cell.rows < asked:
                        joins = not below.html
                    elif left in self.rules[under]:
                        joins = False
                    else:
                        beside = self.rows[under].get(1, Cell()).html
                        labels = left == 0 and not (cell.html and below.html) and beside[:1] not in "(["
                        joins = under < heads or (labels and below.rows == 1)
                    if not joins:
                        break
                    cell.html = "<br>".join(filter(None, [cell.html, below.html]))
                    cell.rows += 1
                    del self.rows[under][left]

    def _kind(self, left: int, heads: int) -> Kind:
        texts = [_text(row[left]) for row in self.rows[heads:] if left in row and row[left].columns == 1]
        if max(map(len, texts), default=0) > LONGEST_UNWRAPPED:
            return "text" if left else "stub"
        return "number" if left and 2 * sum(bool(NUMBER.fullmatch(text)) for text in texts) > len(texts) else "word"

    def _draw_rules(self, top: int, left: int, cell: Cell) -> None:
        if top == 0 and left in self.rules[0]:
            cell.css += f"border-top:{self.rules[0][left].replace(TRIMMED, 'var(--rule)')};"
        under = self.rules[top + cell.rows].get(left)
        if under == TRIMMED and cell.columns > 1:
            cell.role += f" {TRIMMED}"
        elif under:
            cell.css += f"border-bottom:{under.replace(TRIMMED, 'var(--rule)')}"

    def grid(self, heads: int, own_look: bool) -> Grid:
        all_ruled = all(self.rules[heads + 1 : -1])
        head: list[Row] = []
        body: list[Row] = []
        for top, row in enumerate(self.rows):
            for left, cell in row.items():
                if own_look:
                    self._draw_rules(top, left, cell)
                else:
                    cell.css = ""
                cell.rows = sum(map(bool, self.rows[top : top + cell.rows]))
            if row:
                starts = any(cell.rows > 1 for cell in row.values()) or (self.rules[top] and not all_ruled)
                role = "section" if len(row) == 1 and row.get(0) else "group" if starts else ""
                (head if top < heads else body).append(Row(list(row.values()), role if top >= heads else ""))
        if len(head + body) < 2:
            raise LatexError("too small")
        kinds = [self._kind(left, heads) for left in range(self.width)]
        if not own_look:
            return Grid(kinds, head, body)
        return Grid(kinds, head, body, "own", [ALIGNS[letter] for letter in self.letters], all_ruled)
