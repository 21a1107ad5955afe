"""The LaTeX of a cell as HTML. What is not understood raises `LatexError`."""

from collections import deque
from html import escape
from typing import TypeVar

from unrender.errors import LatexError
from unrender.latex import symbols
from unrender.latex.characters import character
from unrender.latex.lexer import lex
from unrender.synthesis.web.tables.columns import tex

Group = list["str | Group"]  # an environment is a group that starts with `\begin`
Stream = deque["str | Group"]
T = TypeVar("T")


def _commands(names: str, value: T) -> dict[str, T]:
    return {f"\\{name}": value for name in names.split()}


TAGS = (
    _commands("textbf mathbf boldsymbol bm", "b")
    | _commands("textit emph textsl mathit", "i")
    | _commands("text textrm textsf textsc texttt textnormal mbox mathrm mathsf operatorname", "span")
    | {r"\underline": "u", r"\textsuperscript": "sup", r"\textsubscript": "sub", "^": "sup", "_": "sub"}
)
SWITCHES = _commands("bf bfseries", "b") | _commands("it itshape em", "i")
# Commands that leave no text, with the number of arguments that go with them.
SKIPPED = (
    _commands("centering raggedright arraybackslash tiny scriptsize footnotesize small normalsize large rm sc tt sf", 0)
    | _commands("boldmath displaystyle strut hfill ! / -", 0)
    | _commands("hspace vspace phantom color textcolor cellcolor rowcolor raisebox", 1)
    | {r"\rule": 2}
)
SPELLED = (
    {f"\\{sign}": escape(sign) for sign in "%#&_${}"} | _commands(", ; : quad qquad", " ") | {"\\ ": " ", "~": " "}
)
SPELLED |= {r"\\": "<br>", r"\newline": "<br>", r"\checkmark": "✓", r"\AA": "Å", r"\dots": "…", r"\textbackslash": "\\"}
STACKS = frozenset([r"\makecell", r"\shortstack", r"\thead"])
PLAIN_MATHS = frozenset([*symbols.KINDS]) - {r"\not", r"\hline", *symbols.LARGE_OPERATORS}
TYPESET_MATHS = frozenset(
    [*symbols.KINDS, *symbols.ACCENTS, *symbols.ALPHABETS, *symbols.SPACES, *TAGS, *_commands("% # _ left right", 0)]
    + [*_commands("frac dfrac tfrac sqrt overline dots rm bf", 0), "\\ "]
) - {r"\hline", r"\textsc", r"\textsl", r"\mbox", r"\textsuperscript", r"\textsubscript"}


def parse(latex: str) -> Group:
    """The tokens, nested by braces and environments."""
    stack: list[Group] = [[]]
    for token in lex(latex):
        if token in ("{", r"\begin"):
            stack.append([] if token == "{" else [token])
            stack[-2].append(stack[-1])
        elif token not in ("}", r"\end"):
            stack[-1].append(token)
        elif len(stack) == 1:
            raise LatexError("unbalanced braces")
        else:
            stack.pop()
            if token == r"\end":
                stack[-1].append(token)
    return stack[0]


def source(group: Group) -> str:
    return "".join(
        f"{{{source(part)}}}" if isinstance(part, list) else f"{part} " if part[1:].isalpha() else part
        for part in group
    )


def option(stream: Stream, brackets: str = "[]") -> str:
    """Take blanks and an optional argument off the stream."""
    while stream and stream[0] == " ":
        stream.popleft()
    return source(_until(stream, brackets[1])) if stream and stream[0] == brackets[0] else ""


def argument(stream: Stream) -> Group:
    """Take the next argument off the stream, past any optional ones."""
    while option(stream):
        pass
    if not stream:
        raise LatexError("missing argument")
    part = stream.popleft()
    return part if isinstance(part, list) else [part]


def _until(stream: Stream, closing: str) -> Group:
    if closing not in stream:
        raise LatexError(f"missing {closing}")
    taken = [stream.popleft() for _ in range(stream.index(closing))]
    stream.popleft()
    return taken


def cell_html(group: Group, maths: bool = False) -> str:
    stream, parts = deque(group), []
    while stream:
        part = stream.popleft()
        if isinstance(part, list):
            parts.append(cell_html(part, maths))
        elif part in SPELLED:
            if part == r"\\":
                option(stream)
            parts.append(SPELLED[part])
        elif part in TAGS:
            inner = cell_html(argument(stream), maths and TAGS[part] != "span")
            parts.append(
                inner if TAGS[part] == "span" or not inner.strip() else f"<{TAGS[part]}>{inner}</{TAGS[part]}>"
            )
        elif part == "$":
            parts.append(_formula(_until(stream, "$")))
        elif part[0] != "\\":
            if part == "&":
                raise LatexError("a table within a cell")
            parts.append(_sign(part) if maths else escape(part, quote=False))
        elif part in SWITCHES:
            inner = cell_html(list(stream), maths).strip()
            parts.append(inner and f"<{SWITCHES[part]}>{inner}</{SWITCHES[part]}>")
            break
        elif part in STACKS:
            parts.append(cell_html(argument(stream)))
        elif part == r"\ensuremath":
            parts.append(_formula(argument(stream)))
        elif part in SKIPPED or part in (r"\begin", r"\end"):
            for _ in range(SKIPPED.get(part, 2 if part == r"\begin" else 1)):
                argument(stream)
        elif maths and part in PLAIN_MATHS:
            parts.append(_sign(character(part)))
        else:
            raise LatexError(f"unsupported: {part}")
    return "".join(parts).replace("---", "—").replace("--", "–")


def _sign(text: str) -> str:
    if text in "=±≤≥≈→":
        return f" {text} "
    return f"<i>{text}</i>" if len(text) == 1 and text.isalpha() else {"-": "−", " ": ""}.get(text, escape(text))


def _formula(group: Group) -> str:
    """Plain HTML if that can show it, which is much faster to typeset."""
    try:
        return cell_html(group, maths=True).replace("</i><i>", "")
    except LatexError:
        latex = source(group)
        if not TYPESET_MATHS.issuperset(token for token in lex(latex) if token[0] == "\\"):
            raise
        return tex(latex)
