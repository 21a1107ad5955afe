"""What a report typed in a word processor is made of, in one house style."""

from unrender.synthesis.writer.script import Script, Settings, element
from unrender.synthesis.writer.tables import table

_TAB = element("text:tab")
_MARKERS = ("•", "•", "-", "o", "{n}.", "{n})", "({a})", "{a}.")
_BOLD = {"fo:font-weight": "bold"}
_COLOURS = ("#000000", "#000000", "#2f5496", "#c00000")


def _points(**lengths: float) -> Settings:
    return {f"fo:{name.replace('_', '-')}": f"{length:.1f}pt" for name, length in lengths.items()}


class Body:
    def __init__(self, script: Script) -> None:
        self._script, rng = script, script.rng
        indent = rng.choice((0, 0, 0, 18, 36))
        self._look = _points(margin_bottom=rng.choice((0, 0, 6) if indent else (6, 8, 10, 14)))
        self._look["fo:line-height"] = rng.choice(("100%", "108%", "115%", "115%", "150%", "200%"))
        self._look["fo:text-align"] = rng.choice(("start", "start", "justify"))
        self._indent, self._has_notes = _points(text_indent=indent), rng.random() < 0.35
        self._headings = [
            _points(font_size=script.size * rng.choice(sizes)) | {"fo:color": rng.choice(_COLOURS)} | face
            for sizes in ((1, 1.2, 1.45), (1, 1, 1.15))
            for face in [rng.choice((_BOLD, _BOLD, _BOLD, _BOLD | {"fo:font-style": "italic"}))]
        ]
        self._caption = rng.choice((_BOLD, {}, {"fo:font-style": "italic", "fo:font-size": "9pt"}))
        self._number = rng.choice(("", "", "{1-9}.{1-9} ", "{1-9}. "))

    def write(self, blocks: int) -> str:
        rng = self._script.rng
        makers = self._paragraph, self._section, self._list, self._table
        weights = 5, 2.5, rng.choice((0.5, 2)), rng.choice((1, 3, 8))
        return self._title() + "".join(maker() for maker in rng.choices(makers, weights, k=blocks))

    def strip(self, is_head: bool) -> str:
        """Write a running head or foot: three texts, between tabs."""
        script, rng = self._script, self._script.rng
        page = rng.choice(("{}", "{}", "Page {}", "- {} -", "Page {} of 24")).format(element("text:page-number"))
        texts = {".": "", "f": page, "t": script.say("{running}" if is_head else "{imprint}")[:60]}
        pattern = rng.choice("t.f t.. ..t .t. ..f".split() if is_head else ".f. .f. ..f t.f f.t t..".split())
        stops = "".join(
            element("style:tab-stop", {"style:position": f"{script.width * share:.0f}pt", "style:type": kind})
            for share, kind in ((0.5, "center"), (1, "right"))
        )
        look, text = {"tabs": element("style:tab-stops", inside=stops)}, _TAB.join(texts[code] for code in pattern)
        font = _points(font_size=script.size * rng.choice((0.75, 0.85, 1)))
        return script.paragraph(script.block("furniture"), text, look, font)

    def _title(self) -> str:
        script = self._script
        look = {"fo:text-align": script.rng.choice(("start", "center"))} | _points(margin_bottom=12)
        font = _BOLD | _points(font_size=script.size * script.rng.uniform(1.3, 2.3))
        return script.paragraph(script.block("title"), script.say("{Title 3-10}"), look, font, "Title")

    def _paragraph(self) -> str:
        script, rng = self._script, self._script.rng
        block, text = script.block("text"), script.material.sentences(rng, rng.choice((30, 150, 300, 500, 900)))
        if self._has_notes and rng.random() < 0.4:
            look, font = _points(margin_left=8, text_indent=-8), _points(font_size=script.size * 0.85)
            note = script.paragraph(script.block("footnote"), script.say(" {note}"), look, font, "Footnote")
            text += element("text:note", {"text:note-class": "footnote"}, element("text:note-body", inside=note))
        return script.paragraph(block, text, self._look | self._indent, {})

    def _section(self) -> str:
        script, level = self._script, self._script.rng.randrange(2)
        look = _points(margin_top=12 - 4 * level, margin_bottom=4) | {"fo:keep-with-next": "always"}
        text = script.say(self._number + "{heading}")
        return script.paragraph(script.block("heading"), text, look, self._headings[level]) + self._paragraph()

    def _list(self) -> str:
        script, rng = self._script, self._script.rng
        marker, length, items = rng.choice(_MARKERS), rng.choice((0, 0, 100, 300)), ""
        look = self._look | _points(margin_left=rng.choice((18, 36, 36)), text_indent=-18)
        tight = rng.choice(({}, _points(margin_bottom=0)))
        for index in range(count := rng.randint(2, 7)):
            text = script.material.sentences(rng, rng.randint(20, length)) if length else script.say("{Words 1-9}")
            text = marker.format(n=index + 1, a=chr(ord("a") + index)) + _TAB + text
            items += script.paragraph(script.block("item"), text, look | (tight if index < count - 1 else {}), {})
        return items

    def _table(self) -> str:
        script = self._script
        if script.rng.random() < 0.35:
            return self._paragraph() + table(script)
        look = _points(margin_top=6, margin_bottom=4) | {"fo:keep-with-next": "always"}
        text = script.say("Table {1-12}{.|:|} {Words 3-16}")
        return script.paragraph(script.block("caption"), text, look, self._caption, "Caption") + table(script)
