"""Spans as a line of LaTeX, with its footnotes and references."""

import re
import unicodedata
from collections.abc import Iterable
from typing import assert_never

from unrender.document.model.blocks import Footnote
from unrender.document.model.spans import Formula, Picture, Span, Text
from unrender.writers.inline import address_of, latex_of
from unrender.writers.latex.characters import escaped
from unrender.writers.manuscript.build import Inline, Manuscript
from unrender.writers.manuscript.references import Citation, Reference
from unrender.writers.pictures import Link

_TEXT_AREA = (450, 560)  # points, with room for a caption
_SLIDE_AREA = (540, 300)  # of a slide as wide as A4


class Lines:
    def __init__(self, manuscript: Manuscript, link: Link) -> None:
        self._manuscript, self._link = manuscript, link
        self._last_note = 0  # the value of LaTeX's counter
        self._waiting: list[str] = []

    def line(self, spans: Iterable[Span], is_boxed: bool = False) -> str:
        """A box or an argument would lose a footnote, so there only its mark is written, and its text waits."""
        line = ""
        for run in self._manuscript.runs(spans):
            if isinstance(run, Reference | Citation) and line.endswith(" "):
                line = line[:-1] + "~"
            line += self._run(run, is_boxed)
        return line

    def waiting_notes(self) -> str:
        notes, self._waiting = self._waiting, []
        return "".join(f"\n{note}" for note in notes)

    def note_text(self, note: Footnote) -> str:
        return self._marked(note, r"\footnotetext", f"{{{self.line(note.spans)}}}")

    def picture(self, picture: Picture, of: str = r"\linewidth") -> str:
        area = _SLIDE_AREA if self._manuscript.slides else _TEXT_AREA
        share = max(self._manuscript.size_of(picture, area)[0] / area[0], 0.01)
        return rf"\includegraphics[width={share:.2f}{of}]{{{self._link(picture)}}}"

    def _run(self, run: Inline, is_boxed: bool) -> str:
        match run:
            case Text():
                return _styled(run, escaped(run.text.strip()))
            case Formula():
                return f"${latex_of(run, tagged=False)}$"
            case Picture():
                return self.picture(run, r"\textwidth")
            case Reference():
                return _styled(run.text, rf"\{'eq' * run.text.text.startswith('(')}ref{{{run.label}}}")
            case Citation():
                groups = "".join(sign + label for sign, label in run.keys).split("–")
                notes = [""] * (len(groups) - 1) + [run.note and f"[{{{escaped(run.note)}}}]"]
                return "--".join(rf"\cite{note}{{{keys}}}" for note, keys in zip(notes, groups, strict=True))
            case Footnote() if is_boxed:
                self._waiting.append(self.note_text(run))
                return self._marked(run, r"\protect\footnotemark")
            case Footnote():
                return self._note(run)
            case _:
                assert_never(run)

    def _note(self, note: Footnote) -> str:
        text, number = f"{{{self.line(note.spans)}}}", _number_of(note)
        if number is None:
            return self._marked(note, r"\footnote", text)
        is_next, self._last_note = number == self._last_note + 1, number
        return rf"\setcounter{{footnote}}{{{number - 1}}}" * (not is_next) + rf"\footnote{text}"

    def _marked(self, note: Footnote, command: str, text: str = "") -> str:
        """Give a command the printed mark, and leave the counter as it is."""
        if (number := _number_of(note)) is not None:
            return f"{command}[{number}]{text}"
        sign = self.line([Text(unicodedata.normalize("NFKC", note.mark))])
        return (
            rf"{{\renewcommand{{\thefootnote}}{{{sign}}}{command}[0]{text}}}"
            if text
            else rf"\textsuperscript{{{sign}}}"
        )


def _number_of(note: Footnote) -> int | None:
    sign = unicodedata.normalize("NFKC", note.mark)
    return int(sign) if re.fullmatch("[0-9]{1,4}", sign) else None


def _styled(run: Text, words: str) -> str:
    text = words
    for command in [r"\emph"] * run.italic + [r"\textbf"] * run.bold + [r"\sout"] * run.struck:
        text = f"{command}{{{text}}}"
    if address := address_of(run):
        text = r"\href{" + re.sub("[#%&]", r"\\\g<0>", address) + f"}}{{{text}}}"
    return " " * run.text.startswith(" ") + text + " " * run.text.endswith(" ") if words else " "
