"""Write the TeX of what stands in a column: paragraphs, lists, displays, figures, tables and the like."""

import random

from unrender.document.ink.pieces import Kind
from unrender.synthesis.pages.figures import random_figure
from unrender.synthesis.pages.marks import Marker, Trait, pen
from unrender.synthesis.pages.passages import Passages, Role, Span
from unrender.synthesis.pages.styles import Fonts, random_style
from unrender.synthesis.pages.writer import Writer, spaced_out

_THEOREMS = "Theorem Lemma Proposition Corollary Definition Remark Example Assumption".split()
_BULLETS = (r"$\bullet$", r"$\bullet$", "--", r"$\circ$", r"$\blacktriangleright$", r"$\square$", r"\rule{.4em}{.4em}")
_COUNTERS = ("{number}.", "({number})", "{number})", "({letter})", "{letter})", "{letter}.", "({roman})", "(H{number})")
_OLD_COUNTERS = ("({number}.) ", "{number}. ", "Ex. {number}. ")
_LEADS = "Let,and,or,Hence,where,Then,so that,if,Also,But,therefore,Since,Put,we have".split(",")
_CELLS = "W|w w|N|NN|NNNN|0.NN|0.NNN|NN.N|NN.NN|NN.N +- N.N|NN (NN.N)|-N.NN|NN%|$|$|$".split("|")
_AUTHORS = ("L. W and L. L. W, ", "W, L.L., & W, L. (19NN) ", "W LL, W L, W LL. ", r"\textsc{W} L. (20NN) -- ")
_ASIDES = ("(W NN W 19NN.)", "W, W 19NN.", "(W w NN, 20NN; w N W 20NN)", "W N. W w w.", "[W, 19NN.]", "L. L. L.")
_KEYWORDS = "for,while,if,return,Input:,Output:,set".split(",")


class Blocks:
    def __init__(self, rng: random.Random, passages: Passages, fonts: Fonts) -> None:
        self.rng, self.fonts, self.style = rng, fonts, random_style(rng, fonts)
        self.writer = Writer(rng, passages, self.style, fonts.is_chinese)
        self.prose, self.words = self.writer.prose, self.writer.words

    def galley(self) -> str:
        """Write about enough blocks to fill the page."""
        rng, style = self.rng, self.style
        weights = {
            self.paragraph: 50,
            self.theorem: 18,
            self.heading: 9,
            self.items: 150 if style.is_slide else 8,
            self.displays: 11,
            self.working: 35 if self.fonts.is_old else 3,
            self.scattered: 9,
            self.system: 8 if self.fonts.is_old else 2,
            self.aside: 2.5,
            self.figure: 4,
            self.beside_figure: 4 if self.fonts.is_old else 1.5,
            self.table: 3.5,
            self.references: 2.5,
            self.listing: 1.5,
            self.framed: 1.5,
        }
        favoured = [weight * rng.choice((0.3, 1, 1, 1, 3)) for weight in weights.values()]
        area = style.columns * style.column_width * style.height / (style.size * style.leading)
        blocks = [block() for block in rng.choices(list(weights), favoured, k=round(area / 170) + 2)]
        return "\\par\n".join(blocks)

    def paragraph(self) -> str:
        return r"\noindent" * (self.rng.random() < 0.2) + self.writer.spans(self.writer.passage())

    def theorem(self) -> str:
        rng = self.rng
        if rng.random() < 0.25:
            end = rng.choice((r"$\square$", r"$\blacksquare$"))
            proof = self.prose("Proof. ", traits=Trait.ITALIC) + self.writer.spans(self.writer.passage())
            return rf"\smallskip\noindent{proof}{pen(Kind.PROSE)}\hfill{end}\par\smallskip"
        name = f"{rng.choice(_THEOREMS)} {rng.randint(1, 9)}{rng.choice(('', f'.{rng.randint(1, 19)}'))}. "
        head = self.prose(name, traits=Trait.BOLD) if rng.random() < 0.8 else self.prose(rf"\textsc{{{name}}}")
        return rf"\medskip\noindent{head}{self.writer.spans(self.writer.passage(), Trait.ITALIC)}\par\medskip"

    def heading(self, scale: float = 0) -> str:
        rng = self.rng
        scale = scale or rng.choice((1, 1, 1.1, 1.2, 1.2, 1.44, 1.7))
        number = rng.choice(("", "{0} ", "{0}. ", r"{0}.{1}\quad ", "{0}.{1}. ", "IV. ", "B. ", r"\S\ {0}. "))
        text, traits = self.words(1, 7).capitalize(), rng.choices((Trait.BOLD, Trait.ITALIC, Trait.NONE), (5, 1, 3))[0]
        if (not traits and scale < 1.3) or rng.random() < 0.2:
            text = rng.choice(
                (text.upper(), rf"\textsc{{{text}}}", spaced_out(text) if self.fonts.is_old else text.upper())
            )
        line = self.prose(number.format(rng.randint(1, 9), rng.randint(1, 9)) + text, Kind.HEADING, traits)
        if rng.random() < 0.1:
            line += " " + self.inline(20)
        font = self.sized(scale) + r"\fontfamily{phv}\selectfont" * (rng.random() < 0.15)
        align = r"\centering" if rng.random() < (0.9 if self.fonts.is_old else 0.3) else r"\raggedright"
        return rf"\vskip{rng.uniform(0.7, 1.8):.1f}em{{{font}{align}{line}\par}}\nobreak\vskip{rng.random():.1f}em"

    def items(self) -> str:
        rng, lines = self.rng, []
        mark = rng.choice(_BULLETS if rng.random() < (0.85 if self.style.is_slide else 0.3) else _COUNTERS)
        traits, indent = rng.choice((Trait.NONE, Trait.NONE, Trait.ITALIC)), rng.uniform(1.5, 3.5)
        for index, roman in enumerate(("i", "ii", "iii", "iv", "v")[: rng.randint(2, 5)]):
            label = mark if mark in _BULLETS else mark.format(number=index + 1, letter="abcde"[index], roman=roman)
            if rng.random() < 0.15:
                text = self.inline() + self.prose(rng.choice((";", ",", "", ".")))
            else:
                text = self.writer.spans(self.excerpt(), traits)
            lines.append(rf"\noindent\llap{{{self.prose(label)}\ }}{text}\par")
        skips = rf"\leftskip={indent:.1f}em \parskip={rng.uniform(0, 0.7):.1f}em"
        return rf"\smallskip{{{skips} {''.join(lines)}}}\smallskip"

    def displays(self) -> str:
        """Write displays that follow each other, with little or no prose between them."""
        parts = [self.prose(self.words(2, 12).capitalize())]
        for _ in range(self.rng.randint(1, 4)):
            role = Role.DISPLAY if self.rng.random() < 0.8 else Role.INLINE
            parts.append(self.writer.display(self.writer.formula(role, 900)))
            if self.rng.random() < 0.6:
                parts.append(self.prose(self.rng.choice(_LEADS)))
        return "".join(parts)

    def working(self) -> str:
        """Write lines of tall formulas with a word or a number before them, as in a book of exercises."""
        rng, lines = self.rng, []
        for _ in range(rng.randint(2, 6)):
            latex = self.writer.formula(Role.DISPLAY, 110)
            if r"\begin" in latex or rng.random() < 0.4:
                lead = r"\therefore " * (rng.random() < 0.3 and r"\begin" not in latex)
                lines.append(r"\noindent" + self.writer.display(lead + latex))
                continue
            counter = rng.choice(_OLD_COUNTERS).format(number=rng.randint(1, 60))
            line = self.prose(counter if rng.random() < 0.3 else rng.choice(_LEADS) + " ")
            line += self.writer.inline(latex.rstrip(r".,;\ "), is_tall=True)
            if rng.random() < 0.3:
                line += self.prose(f", {rng.choice(_LEADS)} ") + self.inline(40)
            lines.append(rf"\noindent\hskip{rng.uniform(0, 5):.1f}em{line}{self.prose(rng.choice(',.;'))}\medskip")
        return r"\par".join(lines)

    def system(self) -> str:
        """Write equations that one brace gathers, and sometimes a row of dots for more."""
        rng = self.rng
        rows = [self.writer.formula(Role.DISPLAY, 100) for _ in range(rng.randint(2, 4))]
        rows = [row for row in rows if r"\begin" not in row] or ["x=1"]
        rows += [r"\;".join([r".\;\;"] * rng.randint(6, 14))] * rng.choice((0, 0, 0, 1, 2))
        body = r"\begin{aligned}&" + r"\\&".join(rows) + r"\end{aligned}"
        braced = rf"\left\{{{body}\right." if rng.random() < 0.6 else rf"\left.{body}\right\}}"
        return self.prose(self.words(2, 12).capitalize()) + self.writer.display(braced)

    def aside(self) -> str:
        """Write a short line of prose where a display would stand, such as a date."""
        text = self.writer.look_alike(self.rng.choice(_ASIDES))
        return rf"\smallskip\centerline{{{self.sized(self.rng.choice((0.8, 1)))}{self.prose(text)}}}\smallskip"

    def scattered(self) -> str:
        """Write sentences with long formulas among them, so that no word says where one will be."""
        parts = []
        for _ in range(self.rng.randint(2, 5)):
            latex = self.writer.formula(self.rng.choice((Role.INLINE, Role.INLINE, Role.DISPLAY)), 130).rstrip(r".,;\ ")
            parts.append(self.prose(self.words(2, 9).capitalize() + self.rng.choice((". ", " "))))
            parts.append(self.writer.inline(latex) + " ")
        return "".join(parts)

    def figure(self) -> str:
        rng, count = self.rng, self.rng.choice((1, 1, 2))
        width = max(self.style.column_width * rng.uniform(0.55, 0.95) / count, 70)
        height = min(width * rng.uniform(0.45, 0.9), 0.5 * self.style.height)
        panels = r"\hfil".join(random_figure(rng, width, max(height, 55), self.label) for _ in range(count))
        return rf"\medskip\hbox to\hsize{{\hss{panels}\hss}}\nobreak\medskip{self.caption('Figure')}\medskip"

    def beside_figure(self) -> str:
        """Write a paragraph that a figure narrows."""
        rng = self.rng
        width = max(self.style.column_width * rng.uniform(0.3, 0.48), 70)
        figure = random_figure(rng, width, max(width * rng.uniform(0.6, 1), 55), self.label)
        narrowed = rf"\advance\hsize-{width + self.style.size:.0f}pt \linewidth\hsize\displaywidth\hsize"
        sides = [rf"\vtop{{\kern0pt\hbox{{{figure}}}}}", rf"\vtop{{\kern0pt{narrowed}{self.paragraph()}\par}}"]
        return r"\smallskip\hbox to\hsize{" + r"\hss".join(rng.sample(sides, 2)) + r"}\smallskip"

    def label(self) -> str:
        return self.words(1, 2)[:14] if self.rng.random() < 0.5 else f"${self.writer.formula(Role.INLINE, 14)}$"

    def caption(self, name: str) -> str:
        head = self.prose(f"{name} {self.rng.randint(1, 12)}. ", traits=self.rng.choice((Trait.BOLD, Trait.NONE)))
        text = self.writer.spans(span for span in self.excerpt() if span.role is not Role.DISPLAY)
        return rf"{{{self.sized(0.9)}\centering{head}{text}\par}}"

    def table(self) -> str:
        rng = self.rng
        count = rng.randint(2, max(round(self.style.column_width / self.style.size / 5), 2))
        contents = [rng.choice(("W", "W w", "LLL", "Lw", "N", "$"))] + rng.choices(_CELLS, k=2) * count
        contents = contents[:1] + rng.sample(contents[1:], count - 1)
        rule = rf"\noalign{{{pen(Kind.RULE, Trait.TABLE)}}}\hline "
        bar, ruled = rng.choice(("", "", "|")), rng.random()
        head = rng.choice((Trait.BOLD, Trait.NONE))
        rows = ["&".join(self.cell(rng.choice(("W", "W", "W (%)", "LL", "$")), head) for _ in contents)]
        rows += ["&".join(self.cell(content) for content in contents) for _ in range(rng.randint(2, 16))]
        inner = r"\\" + rule * (ruled < 0.3)
        outer = rule * (ruled < 0.9)
        columns = bar + "".join(rng.choice("lccr") + bar for _ in contents)
        grid = rf"\begin{{tabular}}{{{columns}}}{outer}{rows[0]}\\{outer}{inner.join(rows[1:])}\\{outer}\end{{tabular}}"
        grid = rf"{pen(Kind.RULE, Trait.TABLE)}\def\arraystretch{{{rng.uniform(0.9, 1.5):.1f}}}{grid}"
        grid = rf"\tabcolsep={rng.uniform(0.3, 1.5):.1f}em {grid}"
        fitted = rf"\setbox0\hbox{{{self.sized(rng.choice((0.8, 1)))}{grid}}}\IfItFits{{\centerline{{\box0}}}}"
        return rf"\medskip{self.caption('Table')}\nobreak\medskip{fitted}\medskip"

    def cell(self, content: str, traits: Trait = Trait.NONE) -> str:
        if content == "$":
            text = self.inline(26, Trait.TABLE)
        else:
            text = self.prose(self.writer.look_alike(content)[:14], traits=traits | Trait.TABLE)
        return text.replace("+-", r"$\pm$") + pen(Kind.RULE, Trait.TABLE)

    def references(self) -> str:
        rng, entries = self.rng, []
        mark, authors = rng.choice(("[{}] ", "{}. ", "")), rng.choice(_AUTHORS)
        for number in range(first := rng.randint(1, 40), first + rng.randint(3, 9)):
            year, page = rng.randint(1950, 2025), rng.randint(1, 900)
            entries += [
                r"\noindent\hangindent2em",
                self.prose(mark.format(number) + self.writer.look_alike(authors) + self.words(3, 9) + ", "),
                self.prose(" ".join(f"{word[:5]}." for word in self.words(1, 4).title().split()), traits=Trait.ITALIC),
                self.prose(f" {rng.randint(1, 120)}", traits=rng.choice((Trait.BOLD, Trait.NONE))),
                self.prose(rng.choice((f" ({year}), no. 2, {page}--{page + 17}.", f"(3):{page}-{page + 9}, {year}."))),
                self.prose(f" https://doi.org/10.{year}/s{page}-0{number}-x" * (rng.random() < 0.3)) + r"\par",
            ]
        return rf"{{{self.sized(0.9)}{''.join(entries)}}}"

    def listing(self) -> str:
        """Write an algorithm, or a few lines of a program."""
        rng, lines = self.rng, []
        is_program = rng.random() < 0.4
        for number in range(1, rng.randint(4, 10)):
            if is_program:
                a, b, c = self.words(3, 3).lower().split()
                code = rng.choice((f"{a} = {b}({c}, {number})", f"for {a[0]} in {b}:", f"{a}[i] += {b}.{c} * 2;"))
                line = rf"{{\fontfamily{{lmtt}}\selectfont{self.prose(code)}}}"
            else:
                line = self.prose(f"{number}: ") + self.prose(rng.choice(_KEYWORDS) + " ", traits=Trait.BOLD)
                line += self.inline(70)
            lines.append(rf"\noindent\hskip{rng.randrange(3)}em{line}\par")
        rule = rf"\smallskip{pen(Kind.RULE)}\hrule\smallskip" * rng.randrange(2)
        return rf"\medskip{rule}{{\parskip0pt {''.join(lines)}}}{rule}\medskip"

    def framed(self) -> str:
        inside = rf"\setbox2\vbox{{\advance\hsize-12pt \linewidth\hsize\noindent{self.paragraph()}\par}}"
        if self.rng.random() < 0.5:
            return rf"\medskip{inside}\hbox{{{pen(Kind.RULE)}\fbox{{\box2{pen(Kind.RULE)}}}}}\medskip"
        behind = pen(Marker.BACKDROP, shade=self.rng.randint(190, 245))
        area = r"\vrule width\hsize height\dimexpr\ht2+5pt depth\dimexpr\dp2+5pt"
        return rf"\medskip{inside}\hbox{{{behind}\rlap{{{area}}}\kern6pt\box2}}\medskip"

    def inline(self, longest: int = 400, traits: Trait = Trait.NONE) -> str:
        return self.writer.inline(self.writer.formula(Role.INLINE, longest), traits)

    def excerpt(self) -> list[Span]:
        """Take the start of a passage, a line or two long."""
        spans, room = list[Span](), self.rng.randint(20, 140)
        for role, text in self.writer.passage():
            if role is Role.PLAIN and len(text) > room:
                return [*spans, Span(role, text[: max(room, 8)].rsplit(" ", 1)[0])]
            spans.append(Span(role, text))
            room -= min(len(text), 25) if role is Role.INLINE else len(text)
        return spans

    def sized(self, scale: float) -> str:
        return rf"\fontsize{{{self.style.size * scale:.1f}}}{{{self.style.size * scale * 1.2:.1f}}}\selectfont "
