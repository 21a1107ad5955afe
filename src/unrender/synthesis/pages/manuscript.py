"""Write the TeX of one page: its columns, and what stands above, below and beside them."""

import random

from unrender.document.ink.pieces import Kind
from unrender.synthesis.pages.blocks import Blocks
from unrender.synthesis.pages.marks import Marker, Trait, colour, pen
from unrender.synthesis.pages.passages import Passages, Role
from unrender.synthesis.pages.styles import Fonts

_NOTE_MARKS = (
    *[r"\textsuperscript{N}"] * 4,
    r"\quad N) ",
    r"\quad\textsuperscript{N}) ",
    r"(\textsuperscript{N}) ",
    "* ",
)
_PAGE_NUMBERS = (*["{0}"] * 8, "-- {0} --", "Page {0} of 32", "{0}/40", "( {0} )", "[ {0} ]")


def random_page(rng: random.Random, passages: Passages, fonts: Fonts) -> str:
    return _Page(rng, passages, fonts).write()


class _Page(Blocks):
    def write(self) -> str:
        rng, style = self.rng, self.style
        column = rf"\vtop{{\kern0pt\vsplit\galley to{style.height:.0f}pt}}"
        gutter = rf"\hfil{pen(Kind.RULE)}\vrule{pen(Kind.PROSE)}\hfil" if rng.random() < 0.03 else r"\hfil"
        body = rf"\hbox to\hsize{{{gutter.join([column] * style.columns)}}}"
        top = self.slide_title() if style.is_slide else self.running_line(True) + self.title() * (rng.random() < 0.08)
        foot = self.footnote() * (rng.random() < (0.3 if self.fonts.is_old else 0.12))
        foot += rng.choices((self.running_line(False), self.binders_mark()), (2, self.fonts.is_old))[0]
        page = rf"""{style.settings}\setbox\galley\vbox{{\hsize={style.column_width:.1f}pt
            \linewidth\hsize\displaywidth\hsize\columnwidth\hsize {self.galley()}\par}}
            \hsize={style.width:.1f}pt \linewidth\hsize
            \global\setbox1\vbox{{{self.stamp()}{top}\par{body}{foot}\par}}"""
        if self.fonts.is_chinese:
            page = rf"\begin{{CJK}}{{UTF8}}{{{rng.choice(('gbsn', 'gbsn', 'gkai'))}}}{page}\end{{CJK}}"
        return rf"{{{page}}}\Ship{{{style.margin:.0f}pt}}{{{style.margin * rng.uniform(0.5, 1.2):.0f}pt}}"

    def title(self) -> str:
        authors = self.prose(", ".join(self.name() + r"\textsuperscript{1}" * self.rng.randrange(2) for _ in range(3)))
        place = self.prose(self.words(4, 10).title(), traits=self.rng.choice((Trait.ITALIC, Trait.NONE)))
        return rf"{self.heading(self.rng.uniform(1.3, 2.6))}\medskip{{\centering{authors}\par{place}\par}}\bigskip"

    def slide_title(self) -> str:
        rng, bar, shade = self.rng, "", self.rng.choice((0, 60))
        if rng.random() < 0.5:
            behind, shade = rng.choice(((220, 0), (50, 255), (90, 255)))
            size, margin = self.style.size, self.style.margin
            area = f"{-margin:.0f} {-0.9 * size:.0f} {self.style.width + 2 * margin:.0f} {2.7 * size:.0f} re f"
            bar = rf"\pdfliteral{{q {colour(Marker.BACKDROP, shade=behind)} {area} Q}}"
        title = self.prose(self.words(1, 5).capitalize(), Kind.HEADING, rng.choice((Trait.BOLD, Trait.NONE)), shade)
        return rf"\hbox{{{bar}{self.sized(rng.uniform(1.2, 1.7))}{title}}}\vskip1.8em"

    def footnote(self) -> str:
        text = self.writer.spans(span for span in self.excerpt() if span.role is not Role.DISPLAY)
        mark = self.prose(self.writer.look_alike(self.rng.choice(_NOTE_MARKS)))
        return rf"\medskip{pen(Kind.RULE)}\hrule width.3\hsize\smallskip{{{self.sized(0.8)}{mark}{text}\par}}"

    def running_line(self, is_head: bool) -> str:
        rng = self.rng
        is_old = self.fonts.is_old
        if rng.random() < ((0.12 if is_head else 0.75) if is_old else 0.4):
            return ""
        number = rng.choice(_PAGE_NUMBERS).format(rng.randint(1, rng.choice((9, 40, 900, 1200))))
        words = self.words(2, round(self.style.width / self.style.size / 4.5) + 1)
        words = rng.choice((words, words, words, self.name())) + "." * (is_old and rng.random() < 0.7)
        words = rng.choice((words.upper(), words.title(), rf"\textsc{{{words}}}", rf"\textit{{{words.capitalize()}}}"))
        journal = self.writer.look_alike("W W NN (20NN) NNN--NNN")
        places = [(number, words, ""), ("", words, number), (words, "", number), (number, "", words), ("", words, "")]
        places += [(journal, "", number), ("", journal, ""), ("", "", number)]
        places += [("", number, "")] * (1 if is_head else 12) + places[:2] * (4 if is_old else 1) * is_head
        left, middle, right = rng.choice(places)
        is_close = is_head and number in (left, middle, right) and rng.random() < (0.8 if is_old else 0.3)
        gap = rf"\vskip{rng.uniform(*((0, 0.8) if is_close else (0.7, 3))):.1f}em"
        font = self.sized(rng.choice((0.75, 0.8, 0.9, 1, 1, 1.1 if is_old else 0.9)))
        line = rf"\hbox to\hsize{{{font}{pen(Kind.FURNITURE)}\rlap{{{left}}}\hss {middle}\hss\llap{{{right}}}}}"
        rule = rf"\vskip3pt{pen(Kind.FURNITURE)}\hrule\vskip3pt" * (rng.random() < (0.25 if is_head else 0.08))
        return line + rule + gap if is_head else gap + rule + line

    def binders_mark(self) -> str:
        """Write what stands under an old book's last line: the signature of its sheet."""
        mark = self.writer.look_alike(self.rng.choice(("NN", "NN*", "L", "L N")))
        place = self.rng.choice((r"\hfill{}\hskip4em", r"\hfill{}\hfill"))
        line = place.format(f"{self.sized(self.rng.choice((0.8, 1)))}{pen(Kind.FURNITURE)}{mark}")
        return rf"\vskip{self.rng.uniform(0.2, 0.8):.1f}em\hbox to\hsize{{{line}}}"

    def stamp(self) -> str:
        """Write a line that runs up the margin, as an archive adds one."""
        if self.rng.random() > 0.07 or self.style.margin < 45:
            return ""
        text = self.writer.look_alike("arXiv:NNNN.NNNNNvN [math.LL] NN W 20NN")
        font = self.sized(self.rng.uniform(0.8, 2)) + r"\fontfamily{ptm}\selectfont"
        turned = rf"\pdfsave\pdfsetmatrix{{0 1 -1 0}}\rlap{{{font}{pen(Kind.FURNITURE, shade=100)}{text}}}\pdfrestore"
        return rf"\vbox to0pt{{\vskip{0.85 * self.style.height:.0f}pt\hbox{{\kern-25pt{turned}}}\vss}}"

    def name(self) -> str:
        return self.writer.look_alike(self.rng.choice(("L. W", "L. L. W", "W W")))
