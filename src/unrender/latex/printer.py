"""Write a tree in normal form as a person would."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from unrender.errors import LatexError
from unrender.latex import symbols
from unrender.latex.diagrams import OTHER_DIAGRAM
from unrender.latex.fonts import bold_accent_base
from unrender.latex.languages import GETA, LETTERS, is_cjk
from unrender.latex.tree import EMPTY, PRIME, Command, Fenced, Node, Row, Scripts, Styled, Symbol, Table

_ENDS_IN_COMMAND = re.compile(r"(?<!\\)(\\\\)*\\[a-zA-Z]+$")
_ROMAN = r"\mathrm"
_THICK = Symbol(r"\;")
_WORDS = re.compile(r"[a-zA-Z]{2} | [a-zA-Z]{2}|[^ -~]")


def to_latex(row: Row) -> str:
    if len(row) == 1 and isinstance(row[0], Styled):
        return _join([row[0].style.command if row[0].style is not None else "", to_latex(row[0].body)])
    return _join(_pieces(row))


def _join(pieces: Iterable[str]) -> str:
    text = ""
    for piece in pieces:
        if piece[:1].isalpha() and _ENDS_IN_COMMAND.search(text[-24:]):
            text += " "
        text += piece
    return text


def _pieces(row: Row) -> Iterator[str]:
    for node in with_words(row):
        yield _nucleus(base_of(node))
        if isinstance(node, Scripts):
            yield _scripts(node)


def with_words(row: Row) -> Iterator[Node]:
    """The row with each run of letters in one font as one symbol, whose name is the word."""
    start = 0
    while start < len(row):
        for end in _word_ends(row, start):
            last = row[end - 1]
            if end - start > 1:
                word = _run([node for node in map(base_of, row[start:end]) if isinstance(node, Symbol)])
                last = replace(last, base=word) if isinstance(last, Scripts) else word
            yield last
            start = end


def base_of(node: Node) -> Node:
    return node.base if isinstance(node, Scripts) else node


def _word_ends(row: Row, start: int) -> range:
    """The end of the letters from `start` that one font command can hold. Upright words take their spaces."""
    first = row[start]
    if not isinstance(first, Symbol) or not (first.font or first == _THICK):
        return range(start + 1, start + 2)
    font = _word_font(first) or _ROMAN
    end, text = start, ""
    while end < len(row) and isinstance(node := base_of(row[end]), Symbol):
        if _word_font(node) == font and (node.name.isalnum() or is_cjk(node.name)):
            text += node.name
        elif row[end] == _THICK and font == _ROMAN and not text.endswith(" "):
            text += " "
        else:
            break
        end += 1
        if isinstance(row[end - 1], Scripts):
            break
    is_word = " " not in text or _WORDS.search(text)  # or else it is single letters, far apart
    end = max(end, start + 1)
    return range(end if is_word else start + 1, end + 1)


def _word_font(symbol: Symbol) -> str:
    """Accented and Cyrillic letters make one word with the upright letters beside them."""
    return _ROMAN if symbol.font == r"\text" and symbol.name in LETTERS else symbol.font


def _run(run: list[Symbol]) -> Symbol:
    text = "".join(" " if symbol == _THICK else symbol.name for symbol in run)
    return Symbol(text, r"\text" if " " in text or any(symbol.font == r"\text" for symbol in run) else run[0].font)


def _scripts(node: Scripts) -> str:
    text = {None: "", True: r"\limits", False: r"\nolimits"}[node.limits]
    sub = f"_{{{to_latex(node.sub)}}}" if node.sub else ""
    if node.sup and node.base != EMPTY and not text and all(part == PRIME for part in node.sup):
        return "'" * len(node.sup) + sub
    return text + sub + (f"^{{{to_latex(node.sup)}}}" if node.sup else "")


def _nucleus(node: Node) -> str:
    match node:
        case Symbol():
            return str(node).replace(GETA, "?")
        case Command():
            return _command(node)
        case Fenced():
            return _join([r"\left" + node.left, *_pieces(node.body), r"\right" + node.right])
        case Styled():
            return f"{{{to_latex((node,))}}}"
        case Table():
            return _table(node)
    raise TypeError(f"not in normal form: {node}")


def _command(node: Command) -> str:
    if node.font and (base := bold_accent_base(node.name, node.args[0])):
        return str(Symbol(f"{node.name}{{{base.name}}}", base.font or r"\mathbf"))
    args = [to_latex(arg) for arg in node.args]
    if node.name.endswith("["):
        # KaTeX drops an option's first and last brace, even if they are no pair.
        option = f"{{{args[0]}}}" if "]" in args[0] or args[0].startswith("{") else args[0]
        return f"{node.name}{option}]{{{args[1]}}}"
    return node.name + "".join(f"{{{arg}}}" for arg in args)


def _diagram_pieces(row: Row) -> Iterator[str]:
    """Blanks go between these, or KaTeX would take `\\pi@` for a command. Any other `@` would begin an arrow."""

    def guarded(nodes: Iterable[Node]) -> str:
        return _join(_pieces(tuple(nodes))).replace("@", r"\text{@}")

    for are_arrows, nodes in groupby(row, lambda node: str(base_of(node)) in symbols.DIAGRAM_ARROWS):
        if not are_arrows:
            yield guarded(nodes)
            continue
        for node in nodes:
            if (arrow := str(base_of(node))) == symbols.OTHER_ARROW:
                raise LatexError(OTHER_DIAGRAM)
            labels = (node.sup, node.sub) if isinstance(node, Scripts) else (None, None)
            first, second = (f"{{{guarded(label)}}}" if label else "" for label in labels)
            yield arrow[:2] + first + arrow[2:3] + second + arrow[3:]


def _table(node: Table) -> str:
    width, fences = max(map(len, node.rows)), symbols.FENCED_MATRICES.get(node.name)
    if width > symbols.MATRIX_COLUMNS and (fences or node.name == "matrix"):
        array = Table("array", node.rows, "c" * width)
        return _nucleus(Fenced(fences[0], (array,), fences[1]) if fences else array)
    if node.name == symbols.DIAGRAM:
        lines = [" ".join(_diagram_pieces(cell)) for (cell,) in node.rows]
    else:
        lines = ["&".join(_join(_pieces(cell)) for cell in cells) for cells in node.rows]
    # `\\` and `\begin{aligned}` would take a leading `[` or `*` as their own option.
    body = r"\\ ".join("{}" + line if line.startswith(("[", "*")) else line for line in lines)
    if node.name == "substack":
        return rf"\substack{{{body}}}"
    columns = f"{{{node.columns}}}" if node.columns else ""
    return rf"\begin{{{node.name}}}{columns}{body}\end{{{node.name}}}"


def with_tag(latex: str, number: str | None) -> str:
    """End a formula with its equation's number, if it has one."""
    return rf"{latex}\tag{{{number}}}" if number else latex
