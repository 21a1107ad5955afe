"""A stream of TeX tokens, with the pieces of syntax that maths and text share."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from unrender.errors import LatexError
from unrender.latex.spacing import QUAD
from unrender.latex.synonyms import INVISIBLE
from unrender.latex.tree import Space

_POINTS = {"pt": 1.0, "bp": 1.004, "pc": 12.0, "mm": 2.845, "cm": 28.45, "in": 72.27, "em": QUAD, "ex": 5.17}
_POINTS |= {"px": 1.004, "dd": 1.07, "cc": 12.84, "nd": 1.067, "nc": 12.8, "sp": 2**-16}
_LENGTH = re.compile(rf"([+-]*)(\d+(?:[.,]\d*)?|[.,]\d+)(?:true)?({'|'.join(_POINTS)}|mu)")
_WORD_SPACE = Space(points=QUAD / 3)
_SPACES = {
    **dict.fromkeys((r"\,", r"\thinspace"), Space(mu=3)),
    **dict.fromkeys((r"\:", r"\>", r"\medspace"), Space(mu=4)),
    **dict.fromkeys((r"\;", r"\thickspace"), Space(mu=5)),
    **dict.fromkeys((r"\!", r"\negthinspace"), Space(mu=-3)),
    **dict.fromkeys(("~", "\\ ", r"\space", r"\nobreakspace"), _WORD_SPACE),
    **dict.fromkeys((r"\enspace", r"\enskip"), Space(points=QUAD / 2)),
    r"\negmedspace": Space(mu=-4),
    r"\negthickspace": Space(mu=-5),
    r"\quad": Space(points=QUAD),
    r"\qquad": Space(points=2 * QUAD),
}
MAX_DEPTH = 50
END = ""


class Stream:
    def __init__(self, tokens: list[str]) -> None:
        self._stack = tokens[::-1]
        self._depth = -1  # the formula's own row is no nesting

    @contextmanager
    def nested(self) -> Iterator[None]:
        """Count one more level of nesting, and refuse before Python's own stack would overflow."""
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise LatexError(f"nested more than {MAX_DEPTH} deep")
        yield
        self._depth -= 1

    def push(self, tokens: list[str]) -> None:
        self._stack.extend(reversed(tokens))

    def next_raw(self) -> str:
        """The next token, which may be a blank."""
        return self._stack.pop() if self._stack else END

    def peek_raw(self) -> str:
        return self._stack[-1] if self._stack else END

    def peek(self) -> str:
        stack = self._stack
        while stack and stack[-1] == " ":
            stack.pop()
        return stack[-1] if stack else END

    def next(self) -> str:
        return self._stack.pop() if self.peek() else END

    def accept(self, token: str) -> bool:
        return self.peek() == token and self.next() == token

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise LatexError(f"expected {token or 'the end'} before {self.peek() or 'the end'}")

    def until(self, closer: str) -> list[str]:
        """The tokens before `closer`, which is consumed. Braces hide it."""
        tokens: list[str] = []
        depth = 0
        while (token := self.next_raw()) != closer or depth:
            depth += (token == "{") - (token == "}")
            if token == END or depth < 0:
                raise LatexError(f"missing {closer}")
            tokens.append(token)
        return tokens

    def argument(self) -> list[str]:
        """A macro's argument: one token, or the tokens between braces."""
        token = self.next()
        if token in (END, "}"):
            raise LatexError("missing argument")
        return self.until("}") if token == "{" else [token]

    def open_argument(self) -> None:
        """Step inside the next argument, giving it braces if it has none."""
        if not self.accept("{"):
            self.push([*self.argument(), "}"])

    def word(self) -> str:
        return "".join(self.argument()).replace(" ", "")

    def option(self) -> str:
        """Consume `*` and `[...]` if they come next, with no blank before them. Returns what the brackets hold."""
        if self.peek_raw() == "*":
            self._stack.pop()
        if self.peek_raw() != "[":
            return ""
        self._stack.pop()
        return "".join(self.until("]"))

    def dimension(self) -> Space:
        """A length, with or without braces."""
        if self.peek() == "{":
            return length(self.word())
        text = ""
        while not _LENGTH.fullmatch(text) and len(text) < 20 and self.peek():
            text += self.next()
        return length(text)

    def space(self, token: str) -> Space | None:
        """The space that `token` makes, reading its arguments; None if it makes ink."""
        if token in _SPACES:
            return _SPACES[token]
        if token in (r"\hspace", r"\mspace"):
            self.accept("*")
            return length(self.word())
        if token in (r"\kern", r"\mkern", r"\hskip", r"\mskip"):
            return self.dimension()
        if token in INVISIBLE:
            for _ in range(INVISIBLE[token]):
                self.accept("*")
                self.argument()
            return Space()
        return None


def length(text: str) -> Space:
    match = _LENGTH.match(text)
    if not match:
        raise LatexError("unsupported length")
    value = float(match[2][:12].replace(",", ".")) * (-1) ** match[1].count("-")
    return Space(mu=value) if match[3] == "mu" else Space(points=value * _POINTS[match[3]])
