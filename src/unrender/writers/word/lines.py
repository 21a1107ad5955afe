"""Spans as Word's runs: equations that can be edited, a comment on each doubtful one, footnotes and references."""

import re
import unicodedata
from collections.abc import Iterable
from typing import assert_never

from unrender.document.model.blocks import Footnote
from unrender.document.model.spans import Formula, Picture, Span, Text
from unrender.errors import UnrenderError
from unrender.writers.inline import address_of, is_doubtful, latex_of
from unrender.writers.manuscript.build import Inline, Manuscript
from unrender.writers.manuscript.references import Citation, Reference
from unrender.writers.pictures import description_of
from unrender.writers.word.file import WordFile, equation
from unrender.writers.word.markup import field, paragraph, run, text, value
from unrender.writers.word.styles import TEXT_AREA

SHADED = '<w:shd w:val="clear" w:color="auto" w:fill="FFE699"/>'

_NOTE_MARK = value("rStyle", "FootnoteReference")
_SEPARATORS = ("separator", "continuationSeparator")  # the lines above a page's footnotes, which are the first two
_OF_CAPTIONS = ("fig:", "tab:", "alg:")  # their bookmarks hold just the number, so a field can repeat it


class Lines:
    def __init__(self, manuscript: Manuscript, file: WordFile) -> None:
        self._manuscript, self._file = manuscript, file
        self._comments: list[str] = []
        self._notes: list[str] = []
        self._counted_notes = self._bookmarks = 0

    def line(self, spans: Iterable[Span], own: str = "") -> str:
        return "".join(map(self._run, self._manuscript.runs(spans, own)))

    def bookmarked(self, runs: str, label: str) -> str:
        if not label:
            return runs
        self._bookmarks += 1
        number = f'w:id="{self._bookmarks}"'
        return f'<w:bookmarkStart {number} w:name="{_bookmark(label)}"/>{runs}<w:bookmarkEnd {number}/>'

    def word_parts(self) -> dict[str, str]:
        """The parts of the file that the lines so far refer to."""
        separators = "".join(
            f'<w:footnote w:type="{name}" w:id="{number}">{paragraph(run(f"<w:{name}/>"))}</w:footnote>'
            for number, name in enumerate(_SEPARATORS)
        )
        listed = "".join(f'<w:footnote w:id="{number}"/>' for number in range(len(_SEPARATORS)))
        settings = f"<w:footnotePr>{listed}</w:footnotePr>"
        return {
            "comments": "".join(self._comments),
            "footnotes": separators + "".join(self._notes),
            "settings": settings,
        }

    def _run(self, inline: Inline) -> str:
        match inline:
            case Text() if (inline.link or inline.struck) and inline.text.endswith(" "):  # whose line would run on
                return self._run(inline.with_text(inline.text.rstrip(" "))) + text(" ")
            case Text():
                style = "<w:b/>" * inline.bold + "<w:i/>" * inline.italic + "<w:strike/>" * inline.struck
                if address := address_of(inline):
                    return self._file.hyperlink(address, text(inline.text, value("rStyle", "Hyperlink") + style))
                return text(inline.text, style)
            case Formula():
                return self._formula(inline)
            case Picture():
                width, height = self._manuscript.size_of(inline, (TEXT_AREA[0] / 20, TEXT_AREA[1] / 20))
                return self._file.picture(inline.png, "png", 20 * width, 20 * height, description_of(inline))
            case Reference() if inline.label.startswith(_OF_CAPTIONS):
                return field(rf"REF {_bookmark(inline.label)} \h", self._run(inline.text))
            case Reference() | Citation():
                label = inline.label if isinstance(inline, Reference) else inline.keys[0][1]
                return f'<w:hyperlink w:anchor="{_bookmark(label)}">{self._run(inline.text)}</w:hyperlink>'
            case Footnote():
                return self._note(inline)
            case _:
                assert_never(inline)

    def _note(self, note: Footnote) -> str:
        """Word numbers it if that gives the printed mark."""
        number, mark = f'w:id="{len(_SEPARATORS) + len(self._notes)}"', unicodedata.normalize("NFKC", note.mark)
        is_next = mark == str(self._counted_notes + 1)
        self._counted_notes += is_next
        shown = run("<w:footnoteRef/>", _NOTE_MARK) if is_next else text(mark, _NOTE_MARK)
        content = paragraph(shown + text(" ") + self.line(note.spans), "FootnoteText")
        self._notes.append(f"<w:footnote {number}>{content}</w:footnote>")
        if is_next:
            return run(f"<w:footnoteReference {number}/>", _NOTE_MARK)
        return shown.replace("</w:rPr>", f'</w:rPr><w:footnoteReference w:customMarkFollows="1" {number}/>')

    def _formula(self, formula: Formula) -> str:
        latex = latex_of(formula)
        try:
            written = equation(latex, "center" if formula.display else None)
        except UnrenderError as error:
            return self._commented(text(latex, SHADED), f"This is left as LaTeX: {error}")
        if not is_doubtful(formula):
            return written
        doubt = f"Check this formula, from page {formula.page}: its confidence is only {formula.confidence:.2f}."
        return self._commented(written.replace("</w:rPr>", SHADED + "</w:rPr>"), doubt)

    def _commented(self, runs: str, comment: str) -> str:
        number = f'w:id="{len(self._comments)}"'
        self._comments.append(f'<w:comment {number} w:author="unrender">{paragraph(text(comment))}</w:comment>')
        reference = run(f"<w:commentReference {number}/>")
        return f"<w:commentRangeStart {number}/>{runs}<w:commentRangeEnd {number}/>{reference}"


def _bookmark(label: str) -> str:
    """A name that begins with `_` is hidden from Word's list."""
    return "_" + re.sub(r"\W", "_", label.replace(":", "__"))
