"""Paragraphs of prose with maths, as spans whose kinds can be told from their look."""

import enum
import json
import lzma
import random
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from unrender.errors import LatexError, UnrenderError
from unrender.latex.lexer import lex
from unrender.latex.normalise import normalise
from unrender.render.tex_guard import objection

_MARKUP = re.compile(r"\$\$(.+?)\$\$|\$(.+?)\$|\*\*([^*$]+)\*\*|\*([^*$]+)\*", re.DOTALL)
_UNMARKED_MATHS = re.compile(r"[=<>+^_\\$|{}*\u0370-\u03ff\u2190-\u22ff]")
_LOOKS_LIKE_PROSE = re.compile(r"(?:\\text\{([\w ,.-]*)\}|(\d[\d.,]*))(\\%)?")
_PUNCTUATION = re.compile(r"(?<!\\)(?<!\\right)[.,;:?]$")
_CONJUNCTION = re.compile(r"\\(text|mbox|textrm)\{\s*(and|or|when|if|for|where|is|as|to|with)\b")
_WORD = re.compile(r"\b[A-Za-z][a-z]+\b")
CHINESE = re.compile("[\u3001-\u3011\u4e00-\u9fff\uff01-\uff1f]")


class Role(enum.Enum):
    DISPLAY = 1  # as the groups of _MARKUP
    INLINE = 2
    BOLD = 3
    ITALIC = 4
    PLAIN = 5

    @property
    def is_maths(self) -> bool:
        return self in (Role.INLINE, Role.DISPLAY)


class Span(NamedTuple):
    role: Role
    text: str


class Passages:
    """The `*.jsonl.xz` files of a folder. Each line has a `text`, in Markdown with `$…$` and `$$…$$`."""

    def __init__(self, folder: Path) -> None:
        self.latin: list[list[str]] = []
        self.chinese: list[str] = []
        for path in sorted(folder.glob("*.jsonl.xz")):
            with lzma.open(path, "rt", encoding="utf-8") as lines:
                texts = [json.loads(line)["text"] for line in lines]
            if sum(bool(CHINESE.search(text)) for text in texts[:20]) > len(texts[:20]) / 2:
                self.chinese += texts
            elif texts:
                self.latin.append(texts)
        if not self.latin:
            raise UnrenderError(f"{folder} holds no passages in Latin letters, as *.jsonl.xz")
        self._weights = [sum(text.count("\\") for text in texts) + 1 for texts in self.latin]

    def words(self, rng: random.Random, count: int) -> list[str]:
        """Take a run of words that stand between the formulas."""
        words: list[str] = []
        for _ in range(10 * count):
            found = _WORD.findall(_MARKUP.sub(" ", rng.choice(rng.choice(self.latin))))
            words += found[rng.randrange(len(found) + 1) :]
            if len(words) >= count:
                return words[:count]
        return ["and"] * count

    def formula(self, rng: random.Random, role: Role, longest: int, pattern: re.Pattern[str] | None = None) -> str:
        """Choose a formula of at most that many characters, in which the pattern is found."""
        texts = rng.choices(self.latin, self._weights)[0]
        for _ in range(300):
            found = [match[0] for match in _MARKUP.finditer(rng.choice(texts)) if match.lastindex == role.value]
            found = [text for text in found if len(text) <= longest and (not pattern or pattern.search(text))]
            if found and (spans := spans_of(rng.choice(found))) and spans[0].role is role:
                return spans[0].text
        return "x=1"

    def sample(self, rng: random.Random, formulas: int = 0, chinese: bool = False) -> list[Span]:
        """Choose a passage, with that many formulas if one is soon found."""
        texts = self.chinese if chinese else rng.choices(self.latin, self._weights)[0]
        for tries in range(1000):
            text = rng.choice(texts)
            if (tries > 100 or text.count("$") >= 2 * formulas) and (spans := spans_of(text)):
                return spans
        raise UnrenderError("too few of the passages can be typeset")


@cache
def spans_of(text: str) -> list[Span]:
    """Split a passage. It gives nothing if its prose holds unmarked maths, or its maths is not safe to typeset."""
    spans: list[Span] = []
    try:
        for span in _split(re.sub(r"(?m)^#.*|#", "", text).strip()):
            _append(spans, span)
    except LatexError:
        return []
    is_unmarked = any(_UNMARKED_MATHS.search(text) for role, text in spans if not role.is_maths)
    return [] if is_unmarked else spans


def _split(text: str) -> Iterator[Span]:
    start = 0
    for match in _MARKUP.finditer(text):
        yield Span(Role.PLAIN, text[start : match.start()])
        role, start = Role(match.lastindex), match.end()
        inside = match[role.value].strip()
        if role is Role.DISPLAY:
            yield Span(role, _checked(inside))
        elif role is Role.INLINE or (role is Role.ITALIC and len(inside) == 1):
            ending = _PUNCTUATION.search(inside)
            inside = inside[: ending.start()] if ending else inside
            if _CONJUNCTION.search(inside) and not re.search(r"\\\{|\\begin", inside):
                raise LatexError("looks like two formulas with prose between them")
            if plain := _LOOKS_LIKE_PROSE.fullmatch(inside):
                yield Span(Role.PLAIN, (plain[1] or plain[2] or "") + "%" * bool(plain[3]))
            else:
                yield Span(Role.INLINE, _checked(inside))
            yield Span(Role.PLAIN, ending[0] if ending else "")
        else:
            yield Span(role, inside)
    yield Span(Role.PLAIN, text[start:])


def _append(spans: list[Span], span: Span) -> None:
    """Add a span. What looks like one formula becomes one: two that stand side by side, or a word and its script."""
    role, text = span
    if role is Role.INLINE and spans and spans[-1].role is Role.PLAIN:
        before = spans[-1].text
        pattern = r"[A-Za-z\d]+$" if text.lstrip("{}").startswith(("^", "_")) else r"\d[\d.]* ?$"
        if joined := re.search(pattern, before):
            before, text = before[: joined.start()], rf"\mathrm{{{joined[0]}}}{text}"
        spans[-1] = Span(Role.PLAIN, before)
        if not before.strip() and len(spans) > 1 and spans[-2].role is Role.INLINE:
            spans.pop()
    if spans and spans[-1].role is role and role is not Role.DISPLAY:
        text = spans.pop().text + " {}" * (role is Role.INLINE) + text
    if text:
        spans.append(Span(role, text))


def _checked(latex: str) -> str:
    if reason := objection(lex(latex)) or (
        re.search(r"(?<!\\)[%$]|\\(tag|label|cr|@)|\\$", latex) and "not a formula alone"
    ):
        raise LatexError(reason)
    is_portable = latex.isascii() and (r"\begin" in latex or not re.search(r"&|\\\\", latex))
    return " ".join((latex if is_portable else normalise(latex)).split())
