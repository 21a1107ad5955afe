"""The kinds of made-up tables. Each takes the room in em and the number of rows that it may fill."""

from collections.abc import Callable, Sequence
from itertools import product
from random import Random

from unrender.synthesis.web.tables import columns as c
from unrender.synthesis.web.tables.columns import Column
from unrender.synthesis.web.tables.grid import CHARACTER_EM, MOST_COLUMNS, Cell, Grid, Row
from unrender.synthesis.web.tables.headings import headings
from unrender.synthesis.web.tables.words import Words

Maker = Callable[[Random, Words], Column]
_SHORT_VALUES: list[Maker] = [c.number, c.text, c.code, c.date, c.statistic]


class MadeUp:
    def __init__(self, rng: Random, words: Words, room: float, rows: int) -> None:
        self.rng, self.words, self.room, self.rows = rng, words, room, rows

    def any(self) -> Grid:
        weights = {
            self.study: 20, self.regression: 5, self.statement: 12, self.listing: 12, self.directory: 17,
            self.descriptions: 15, self.pairs: 9, self.questionnaire: 5, self.triangle: 3, self.formulas: 4,
            self.timetable: 5, self.nested: 7, self.printout: 6,
        }  # fmt: skip
        return self.rng.choices(list(weights), list(weights.values()))[0]()

    def study(self) -> Grid:
        """Statistics by group, as in medicine and the social sciences."""
        rng = self.rng
        unit = self._draw(rng.choices([c.number, c.number, c.statistic, c.statistic, c.p_value], k=rng.randint(1, 3)))
        grouped = self.room > 30 and rng.random() < 0.3
        stubs = self._draw([c.text, rng.choice([c.label, c.term])] if grouped else [c.label])
        tested = self._draw([c.p_value] if rng.random() < 0.35 else [])
        columns = self._fitting(stubs + unit * rng.randint(1 + (len(unit) == 1), 5) + tested)
        head = self._head(columns, [1, 1, 2, 2, 2, 3], len(stubs), len(unit) if len(unit) > 1 else 0)
        body = self._body(columns, self.rows - len(head), len(stubs))
        if grouped:
            self._span_groups(body)
        elif rng.random() < 0.6:
            self._add_sections(body, indent=rng.random() < 0.8, tested=bool(tested) and columns[-1] is tested[0])
        return self._grid(columns, head, body, "booktabs")

    def regression(self) -> Grid:
        rng = self.rng
        columns = self._fitting(self._draw([c.label]) + self._draw([c.coefficient]) * rng.randint(2, 8))
        head = self._head(columns, [1, 2])
        form = rng.choice(["({})", "Model {}", "[{}]"])
        for index, cell in enumerate(head[-1].cells[len(head) == 1 :]):
            cell.html, cell.role = form.format(index + 1), ""
        error, missing, body = rng.choice(["({:.3f})", "({:.2f})", "[{:.3f}]"]), rng.choice([0, 0.3]), []
        for _ in range(max(1, (self.rows - len(head) - 2) // 2)):
            values = [column.value() if rng.random() > missing else "" for column in columns[1:]]
            values[-1] = columns[-1].value()
            body.append(Row([Cell(self.words.phrase(rng, 1, 2)), *map(Cell, values)]))
            body.append(Row([Cell(), *(Cell(value and error.format(rng.random())) for value in values)], "follows"))
        count = f"{rng.randint(50, 40000):,}"
        body.append(Row([Cell("Observations"), *(Cell(count) for _ in columns[1:])], "group"))
        body.append(Row([Cell("R<sup>2</sup>"), *(Cell(f"{rng.random():.3f}") for _ in columns[1:])]))
        return self._grid(columns, head, body, "booktabs")

    def statement(self) -> Grid:
        """A financial statement: items in sections, with sums."""
        rng, digits = self.rng, self.rng.randint(3, 7)
        currency, apart = rng.choice(["$", "$", "$", "€", "£", "¥", "", ""]), rng.random() < 0.75

        def amount() -> str:
            value, luck = f"{int(10 ** rng.uniform(digits - 2.5, digits)):,}", rng.random()
            return "—" if luck < 0.08 else f"({value})" if luck < 0.25 else value

        most = rng.choice([4, 7, 12])
        stub = Column("stub", lambda: self.words.phrase(rng, 1, most))
        columns = self._fitting([stub] + [Column("number", amount)] * rng.choice([1, 2, 2, 3, 3, 4, 5, 6, 8]), 6)
        head = self._head(columns, [1, 2, 2], period=rng.choice([0, 2, 3]))
        if rng.random() < 0.7:
            year, form = rng.randint(1995, 2025), rng.choice(["{}", "{}", "December 31,<br>{}", "{}<br>£m", "FY {}"])
            for index, cell in enumerate(head[-1].cells[len(head) == 1 :]):
                cell.html, cell.role = form.format(year - index % 5), ""
        body = self._body(columns, self.rows - len(head))
        if rng.random() < 0.7:
            self._add_sections(body, indent=rng.random() < 0.7)
        leaders, first = rng.random() < 0.3, True
        for row, after in zip(body, [*body[1:], None], strict=True):
            if row.role == "section":
                continue
            closes = not first and (after is None or after.role == "section" or rng.random() < 0.08)
            if closes:
                row.cells[0].html = f"Total {row.cells[0].html.lower()}"
                row.role = "" if after else "last"
            if leaders:
                row.cells[0].html = f'<span class="leader">{row.cells[0].html}</span>'
            for cell in row.cells[1:]:
                cell.role = ("sum" if after else "total") if closes else ""
                if currency and cell.html and (first or closes):
                    cell.html = (
                        f'<span class="apart"><span>{currency}</span> <span>{cell.html}</span></span>'
                        if apart
                        else currency + cell.html
                    )
            first = False
        return self._grid(columns, head, body, "ledger")

    def listing(self) -> Grid:
        """Many short values, as in a laboratory's report or a ranking."""
        rng = self.rng
        first = self._draw([rng.choice([c.serial, c.code, c.term, c.date, c.label])])
        if rng.random() < 0.5:
            rest = self._draw([c.number]) * rng.randint(2, 15)
        else:
            rest = self._draw(
                rng.choices([c.number] * 7 + [c.statistic, c.answer, c.code, c.term], k=rng.randint(1, 13))
            )
        columns = self._fitting(first + rest)
        head = self._head(columns, [0, 1, 1, 1, 1, 2, 2, 3])
        body = self._body(columns, self.rows - len(head))
        if rng.random() < 0.25:
            body[-1].cells[0].html, body[-1].role = rng.choice(["Total", "Mean", "TOTAL"]), "group last"
        elif rng.random() < 0.2:
            self._span_groups(body)
        return self._grid(columns, head, body, "typed" if rng.random() < 0.1 else "")

    def directory(self) -> Grid:
        """Mixed columns, as in a schedule, a course plan, a parts list or a review of studies."""
        rng = self.rng
        makers: Sequence[Maker] = (
            [c.text] * 4 + [c.number] * 3 + [c.person, c.date, c.code, c.answer, c.term, c.address]
        )
        first = rng.choice([c.serial, c.code, c.date, c.person, c.text, c.label])
        columns = self._fitting(self._draw([first, c.text, *rng.choices(makers, k=rng.randint(0, 7))]))
        head = self._head(columns, [0, 1, 1, 1, 1, 1, 1, 2])
        body = self._body(columns, self.rows * 2 // 3 - len(head))
        self._vary(body, len(columns))
        return self._grid(columns, head, body)

    def descriptions(self) -> Grid:
        """Long wrapped prose and lists."""
        rng = self.rng
        rest: list[Maker] = [
            c.prose,
            *rng.choices([c.prose, c.text, c.text, c.answer, c.number] * 4 + [c.picture], k=rng.randint(0, 4)),
        ]
        rng.shuffle(rest)
        columns = self._fitting(self._draw([rng.choice([c.label, c.text, c.term, c.person, c.serial, c.code]), *rest]))
        head = self._head(columns, [0, 1, 1, 1, 1, 1, 1, 2])
        lines = 1 + sum(column.kind == "prose" for column in columns) * 90 / self.room
        body = self._body(columns, round(1.5 * self.rows / lines))
        self._vary(body, len(columns))
        return self._grid(columns, head, body)

    def pairs(self) -> Grid:
        """Keys and values: a glossary, a specification, or a form with two pairs to a row."""
        rng = self.rng
        values = self._draw(rng.choice([[c.text], [c.text, c.prose], [c.formula], _SHORT_VALUES, _SHORT_VALUES]))
        key, colon = (
            rng.choice([c.label, c.label, c.term, c.code, c.symbol])(rng, self.words),
            rng.choice(["", "", ":"]),
        )
        columns = [Column(key.kind, lambda: key.value() + colon), Column("text", lambda: rng.choice(values).value())]
        columns *= 2 if self.room > 40 and rng.random() < 0.2 else 1
        head = self._head(columns, [0, 0, 1])
        body = self._body(columns, self.rows * 2 // 3 - len(head), len(columns))
        if rng.random() < 0.25:
            self._add_sections(body, indent=False)
        return self._grid(columns, head, body)

    def questionnaire(self) -> Grid:
        """Ticks, or cells left to be filled in."""
        rng, blank = self.rng, self.rng.random() < 0.25
        marks = Column("mark", lambda: "") if blank else c.mark(rng, self.words)
        columns = self._fitting(self._draw([c.serial, c.label][rng.random() < 0.7 :]) + [marks] * rng.randint(2, 11))
        head = self._head(columns, [1, 1, 2], stubs=1 + (columns[1].kind == "stub"))
        body = self._body(columns, self.rows * 3 // 4 - len(head), len(columns))
        if rng.random() < 0.25:
            self._add_sections(body, indent=False)
        return self._grid(columns, head, body, "form" if blank else "grid")

    def triangle(self) -> Grid:
        """A matrix of correlations."""
        rng = self.rng
        columns = self._fitting(self._draw([c.label]) + self._draw([c.coefficient]) * max(2, self.rows - 1))
        diagonal, side = rng.choice(["1", "—", "1.00", "–"]), rng.choice([1, 1, -1])
        places = range(1, len(columns))
        body = []
        for row in places:
            values = [diagonal if at == row else columns[at].value() if (row - at) * side > 0 else "" for at in places]
            body.append(Row([Cell(f"{row}. {self.words.phrase(rng, 1, 3)}"), *map(Cell, values)]))
        head = Row([Cell(rng.choice(["", "Variable"])), *(Cell(str(at)) for at in places)])
        return self._grid(columns, [head], body, "booktabs")

    def formulas(self) -> Grid:
        rng = self.rng
        rest = rng.choices([c.formula, c.symbol, c.text, c.number], k=rng.randint(0, 3))
        columns = self._fitting(self._draw([rng.choice([c.symbol, c.text, c.serial, c.formula]), c.formula, *rest]))
        head = self._head(columns, [0, 1, 1, 1])
        return self._grid(columns, head, self._body(columns, min(8, self.rows * 2 // 3)), rng.choice(["tall", ""]))

    def timetable(self) -> Grid:
        """A full grid in which any cell may be merged with its neighbours, as in a plan or a form."""
        rng = self.rng
        values = self._draw([rng.choice([c.text, c.text, c.address, c.term, c.code])]) * rng.randint(2, 7)
        columns = self._fitting(self._draw([rng.choice([c.date, c.label, c.serial])]) + values)
        head = self._head(columns, [0, 1, 1, 2])
        body = self._body(columns, self.rows * 2 // 3 - len(head))
        taken, often = set[tuple[int, int]](), rng.uniform(0.05, 0.3)
        for top, row in enumerate(body):
            for left, cell in enumerate(row.cells):
                high, wide = rng.choice([(1, 2), (1, 3), (2, 1), (3, 1), (2, 2), (1, len(columns) - left)])
                places = set(product(range(top, top + high), range(left, left + wide)))
                fits = top + high <= len(body) and left + wide <= len(columns) and not places & taken
                if top and left and fits and rng.random() < often:
                    cell.rows, cell.columns, cell.role = high, wide, "center"
                    taken |= places - {(top, left)}
            row.cells = [cell for left, cell in enumerate(row.cells) if (top, left) not in taken]
        return self._grid(columns, head, body, "merged")

    def nested(self) -> Grid:
        """Groups of rows, with some values only once for each group: in its first row, or in a tall cell."""
        rng = self.rng
        first = self._draw([rng.choice([c.serial, c.person, c.text, c.term]), rng.choice([c.term, c.label, c.code])])
        columns = self._fitting(first + self._draw(rng.choices([*_SHORT_VALUES, c.number], k=rng.randint(1, 7))))
        head = self._head(columns, [1, 1, 2], 2)
        body = self._body(columns, self.rows - len(head), len(columns))
        once = {0, *rng.sample(range(2, len(columns)), rng.randint(0, len(columns) - 2))}
        are_tall, top = rng.random() < 0.4, 0
        while top < len(body):
            size, body[top].role = min(rng.randint(1, 5), len(body) - top), "group"
            for at in once:
                body[top].cells[at].rows = size if are_tall else 1
            for row in body[top + 1 : top + size]:
                row.cells = [
                    Cell() if at in once else cell for at, cell in enumerate(row.cells) if not (are_tall and at in once)
                ]
            top += size
        return self._grid(columns, head, body)

    def printout(self) -> Grid:
        """What a typewriter or a line printer sets, whose spaces are as wide as many a gap between columns."""
        rng = self.rng
        options = [self.words.phrase(rng, 2, 2) for _ in range(rng.randint(1, 4))]
        makers: list[Maker] = [c.number] * 5 + [c.statistic, c.code, c.date, c.answer]
        rest = self._draw(rng.choices(makers, k=rng.randint(1, 9)))
        rest.insert(rng.randrange(len(rest)), Column("word", lambda: rng.choice(options)))
        columns = self._fitting(self._draw([rng.choice([c.code, c.label, c.date])]) + rest[rng.randrange(2) :], 6)
        head = self._head(columns, [0, 1, 1, 1, 2])
        body, sign = self._body(columns, self.rows - len(head)), rng.choice("---=_")
        if head and body[2:] and rng.random() < 0.5:  # a typed rule, which is no row
            runs = (sign * int(column.width() / CHARACTER_EM - 2) for column in columns)
            body[0] = Row([Cell(f'<span data-role="decoration" style="white-space:pre">{run}</span>') for run in runs])
        return self._grid(columns, head, body, "typed")

    def _draw(self, makers: Sequence[Maker]) -> list[Column]:
        return [maker(self.rng, self.words) for maker in makers]

    def _fitting(self, columns: list[Column], spare: float = 1) -> list[Column]:
        """As many of the columns as there is room for, and at least two."""
        for count, column in enumerate(columns[:MOST_COLUMNS]):
            spare += column.width()
            if spare > self.room:
                return columns[: max(2, count)]
        return columns[:MOST_COLUMNS]

    def _head(self, columns: list[Column], levels: list[int], stubs: int = 1, period: int = 0) -> list[Row]:
        count = min(self.rng.choice(levels), max(1, self.rows - 2), 3 if len(columns) > 4 else 2)
        head = headings(self.rng, self.words, columns, count, stubs, period) if count else []
        if self.rng.random() < 0.05:
            head.insert(0, Row([Cell(self.words.phrase(self.rng, 2, 7), columns=len(columns))], "title"))
        return head

    def _body(self, columns: list[Column], rows: int, stubs: int = 1) -> list[Row]:
        """Rows in which some values after the `stubs` may be missing, though never in the first row."""
        rng = self.rng
        missing, blank = rng.choice([0, 0, 0, 0.05, 0.15, 0.4]), rng.choice(["", "", "", "–", "-", "NA", "n/a", "…"])
        kept = max(stubs, rng.randrange(len(columns)))
        return [
            Row([
                Cell(blank if row and at >= stubs and at != kept and rng.random() < missing else column.value())
                for at, column in enumerate(columns)
            ])
            for row in range(max(2, rows))
        ]  # fmt: skip

    def _vary(self, body: list[Row], width: int) -> None:
        """Now and then add groups, sections, or a remark that runs across the values."""
        luck = self.rng.random()
        if luck < 0.2:
            self._span_groups(body)
        elif luck < 0.35:
            self._add_sections(body, indent=False)
        elif luck < 0.45 and width > 2:
            remark = Cell(self.words.phrase(self.rng, 2 * width, 4 * width), columns=width - 1, role="center")
            self.rng.choice(body[1:]).cells[1:] = [remark]

    def _span_groups(self, body: list[Row]) -> None:
        top, regular = 0, self.rng.choice([0, 0, 2, 3, 4])
        while top < len(body):
            size = min(regular or self.rng.randint(1, 5), len(body) - top)
            body[top].cells[0].rows, body[top].role = size, "group"
            for row in body[top + 1 : top + size]:
                del row.cells[0]
            top += size

    def _add_sections(self, body: list[Row], indent: bool, tested: bool = False) -> None:
        """Turn some rows into the headings of those below. If `tested`, a section has one p value, in its heading."""
        top = self.rng.choice([0, 0, 0, 1, 2])
        while top + 2 < len(body):
            size, cells = self.rng.randint(2, 6), body[top].cells
            title = self.words.phrase(self.rng, 1, 4)
            if tested:
                body[top] = Row([Cell(title), *(Cell() for _ in cells[2:]), cells[-1]], "group")
            else:
                body[top] = Row([Cell(title, columns=len(cells))], "section")
            for row in body[top + 1 : top + 1 + size]:
                row.cells[0].role = "indent" if indent else ""
                if tested:
                    row.cells[-1].html = ""
            top += size + 1 + (indent and self.rng.random() < 0.25)

    def _grid(self, columns: list[Column], head: list[Row], body: list[Row], look: str = "") -> Grid:
        if self.rng.random() < 0.04:  # a note within the frame
            body.append(Row([Cell(self.words.prose(self.rng, 1), columns=len(columns), role="left")], "group"))
        return Grid([column.kind for column in columns], head, body, look)
