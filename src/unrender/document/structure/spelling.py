"""Spell a document's formula as its author would have.

The normal form describes a picture, and takes it for a display. In a line of text, most of its styles, sizes and small
spaces are what TeX does by itself.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, dropwhile, groupby, takewhile

from unrender.latex import symbols
from unrender.latex.printer import base_of, to_latex, with_words
from unrender.latex.spacing import kind_of
from unrender.latex.tokens import SUB, SUP, Role, from_tokens, role, symbol_of
from unrender.latex.tree import Command, Fenced, Kind, Node, Row, Scripts, Styled, Symbol, Table

_PUNCTUATION = tuple(",.;:?")
_LONGEST_SYMBOL = 3  # upright letters
_THIN, _THICK, _BACK = map(Symbol, symbols.SPACES)
_SMALL, _QUADS = (_THIN, _THICK, _BACK), tuple(map(Symbol, symbols.QUADS))
_IN_TEXT = {text: name for name, (_, text) in symbols.FRACTIONS.items()}
_UNSIZED = {symbols.sized(size, name): name for size in symbols.BIG_SIZES for name in symbols.DELIMITERS}
_UNSIZED |= {name: name.removeprefix(r"\middle") for name in symbols.MIDDLES}


def as_written(tokens: Sequence[str], display: bool) -> str:
    try:
        return respelt(tokens, display)
    except Exception:  # a fault of ours must not cost the page, and the normal form prints the same
        return to_latex(from_tokens(tokens))


def respelt(tokens: Sequence[str], display: bool) -> str:
    joined: list[str] = []
    for token in tokens:
        if token == "=" and joined[-1:] == [r"\not"]:
            joined[-1] = r"\neq"
        else:
            joined.append(token)
    row = from_tokens(joined)
    match row:
        case [Table(name="aligned" | "gathered", rows=[cells])] if len(cells) <= 2:  # one row is aligned with nothing
            row = tuple(node for cell in cells for node in cell) or row
    if len(row) == 1 and isinstance(row[0], Styled):
        row = row[0].body
    return to_latex(_row(row, display) or row)


def split_punctuation(tokens: tuple[str, ...]) -> tuple[tuple[str, ...], str]:
    """Cut the sentence's punctuation from the end of an inline formula. The dots of `...` stay."""
    if len(tokens) < 2 or tokens[-1] not in _PUNCTUATION or tokens[-2] == tokens[-1]:
        return tokens, ""
    end = len(tokens) - 1
    while end > 1 and role(tokens[end - 1]) == Role.SPACE:
        end -= 1
    return tokens[:end], tokens[-1]


def without_comment_sign(tokens: tuple[str, ...]) -> tuple[str, ...]:
    """Cut off the triangle that begins a comment in an algorithm, if it stands alone or far from the rest."""
    if tokens[-1:] not in ((r"\triangleright",), (r"\rhd",)) or (tokens[:-1] and tokens[-2] not in symbols.QUADS):
        return tokens
    return tuple(dropwhile(lambda token: role(token) == Role.SPACE, tokens[-2::-1]))[::-1] if tokens[:-1] else ()


def split_brackets(tokens: tuple[str, ...]) -> tuple[str, tuple[str, ...], str]:
    """Cut a parenthesis from either end of an inline formula if nothing in it matches that. It is the sentence's."""
    kinds = [
        kind_of(symbol_of(token)) if role(token) == Role.SYMBOL and token not in "!?" else None for token in tokens
    ]
    depths = list(accumulate((kind == Kind.OPEN) - (kind == Kind.CLOSE) for kind in kinds))
    if len(tokens) > 1 and tokens[0] == "(" and min(depths) > 0 and role(tokens[1]) not in (Role.SUP, Role.SUB):
        return "(", tokens[1:], ""
    if len(tokens) > 1 and tokens[-1] == ")" and depths[-1] < 0 <= min(depths[:-1]):
        return "", tokens[:-1], ")"
    return "", tokens, ""


def _row(row: Row, display: bool) -> Row:
    is_tall = any(map(_is_tall, row))
    return _with_text(_spaced(tuple(part for node in row for part in _nodes(node, display, is_tall))))


def _nodes(node: Node, display: bool, is_tall: bool) -> Row:
    """Respell one node of a row, which `is_tall` if delimiters have reason to be."""
    match node:
        case Symbol() if node.name in _UNSIZED and not (display or is_tall):
            return (Symbol(_UNSIZED[node.name]),)
        case Styled():
            body = _row(node.body, display)
            return (replace(node, body=body),) if display else body
        case Scripts():
            *before, base = _nodes(node.base, display, is_tall) or (node.base,)
            if isinstance(base, Scripts):  # the braces of a style are all that parts its scripts from these
                before, base = [], node.base
            sup, sub = (script and (_row(script, False) or script) for script in (node.sup, node.sub))
            return (*before, Scripts(base, sup, sub, node.limits if display else node.limits or None))
        case Command():
            name = node.name if display else _IN_TEXT.get(node.name, node.name)
            return (replace(node, name=name, args=tuple(_row(arg, display) for arg in node.args)),)
        case Fenced():
            body = _row(node.body, display)
            has_grown = any(_is_tall(part) or (display and not isinstance(part, Symbol)) for part in body)
            if has_grown or "." in (node.left, node.right) or (display and any(str(part) in _UNSIZED for part in body)):
                return (replace(node, body=body),)
            return Symbol(node.left), *body, Symbol(node.right)
        case Table():
            return (replace(node, rows=tuple(tuple(_row(cell, True) for cell in cells) for cells in node.rows)),)
    return (node,)


def _is_tall(node: Node) -> bool:
    match base := base_of(node):
        case Symbol():
            return base.name in symbols.LARGE_OPERATORS
        case Command():
            is_stacked = base.name in (*symbols.FRACTIONS, *symbols.FIXED_FRACTIONS, symbols.ATOP)
            return is_stacked or any(_is_tall(part) for arg in base.args for part in arg)
        case Fenced() | Styled():
            return any(map(_is_tall, base.body))
    return True


def _spaced(row: Row) -> Row:
    """Keep a small space only where TeX would leave none, as before dx. After a name, it makes that an operator."""
    runs = [tuple(run) for _, run in groupby(row, _SMALL.__contains__)]
    nodes: list[Node] = []
    for before, run, after in zip([(), *runs], runs, [*runs[1:], ()], strict=False):
        if run[0] not in _SMALL:
            nodes += run
        elif before and after and _BACK not in run:
            last, first = [*with_words(before)][-1], next(with_words(after))
            if run == (_THIN,) and (word := _word(last)) and kind_of(first) in (Kind.ORD, Kind.OP, Kind.INNER):
                name = Symbol(word, r"\operatorname")
                nodes[-len(word) :] = [replace(last, base=name) if isinstance(last, Scripts) else name]
            elif _needs_space(last, first):
                nodes.append(_THIN if run == (_THIN,) else _THICK)
    return tuple(nodes)


def _with_text(row: Row) -> Row:
    """Write a word that stands between wide spaces as text."""
    nodes: list[Node] = []
    for is_upright, group in groupby(row, lambda node: isinstance(node, Symbol) and node.font == r"\mathrm"):
        run = tuple(group)
        word = _word(next(with_words(run))) if is_upright else None
        is_apart = nodes and nodes[-1] in _QUADS and row[len(nodes) + len(run) :][:1] in ((), *zip(_QUADS))
        nodes += [Symbol(letter, r"\text") for letter in word] if is_apart and word else run
    return tuple(nodes)


def _word(node: Node) -> str | None:
    word = base_of(node)
    return word.name if isinstance(word, Symbol) and word.font == r"\mathrm" and len(word.name) > 1 else None


def _needs_space(before: Node, after: Node) -> bool:
    left, right = kind_of(before), kind_of(after)
    if before in _QUADS or after in _QUADS or {left, right} & {Kind.BIN, Kind.REL}:
        return False
    if left == Kind.OPEN or right in (Kind.CLOSE, Kind.PUNCT):
        return False
    return bool(_word(before) or _word(after)) or not {left, right} & {Kind.OP, Kind.INNER, Kind.PUNCT}


def is_complete(tokens: Sequence[str]) -> bool:
    """Whether a formula lacks nothing at its ends, such as an operand or a bracket, and has no word of prose there."""
    kinds = [symbols.KINDS.get(name := symbol_of(token).name) or symbols.SIZED.get(name) for token in tokens]
    is_balanced = kinds.count(Kind.OPEN) == kinds.count(Kind.CLOSE) - tokens.count("!")
    is_open = kinds[0] in (Kind.REL, Kind.CLOSE, Kind.PUNCT) or kinds[-1] in (Kind.REL, Kind.BIN, Kind.OP, Kind.OPEN)
    return is_balanced and not (is_open or _begins_with_word(tokens) or _begins_with_word(tokens[::-1]))


def _begins_with_word(tokens: Sequence[str]) -> bool:
    """Whether upright letters come first, and are set apart or too many for a symbol, and no function's name."""
    count = len(list(takewhile(lambda token: symbol_of(token).font == r"\mathrm", tokens)))
    after = tokens[count] if count < len(tokens) else ""
    return (count > 1 and after == r"\;") or (count > _LONGEST_SYMBOL and after not in ("(", SUB, SUP))
