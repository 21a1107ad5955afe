"""Read the diagrams that authors write with xy and tikz-cd. Whatever is not understood is refused."""

import re
from collections.abc import Callable, Iterator

from unrender.errors import LatexError
from unrender.latex.lexer import lex
from unrender.latex.normalise import normal_form
from unrender.latex.stream import END, Stream
from unrender.latex.tree import Row, Scripts, Table
from unrender.synthesis.diagrams.model import EQUALS, PLAIN, Arrow, Diagram, Place

_XY = re.compile(r"\\xymatrix[^{}]*\{(.*)\}", re.DOTALL)
_TIKZ = re.compile(r"\\begin\{tikzcd\}(?:\[[^]]*\])?(.*)\\end\{tikzcd\}", re.DOTALL)
_XY_STYLES = {"->": PLAIN, ">": PLAIN, "=": EQUALS, "-->": "dashed", "..>": "dotted", ".>": "dotted", "->>": "onto"}
_XY_STYLES |= {"^{(}->": "hook", "_{(}->": "hook", "|->": "mapsto", "=>": "double", "-": "line", "<->": "both"}
_TIKZ_STYLES = {"->": PLAIN, "rightarrow": PLAIN, "equal": EQUALS, "equals": EQUALS, "hook": "hook", "hook'": "hook"}
_TIKZ_STYLES |= {"dashed": "dashed", "dotted": "dotted", "twoheads": "onto", "mapsto": "mapsto", "dash": "line"}
_TIKZ_LABEL = re.compile(r'"(.*)"\s*(\'|swap)?', re.DOTALL)
_TIKZ_END = re.compile(r"(from|to)=(\d)-(\d)")

_ReadArrow = Callable[[Stream, Place], Arrow]


def read_diagram(source: str) -> Diagram:
    """Raises `LatexError` for what it does not know the look of."""
    for pattern, read_arrow in ((_XY, _xy_arrow), (_TIKZ, _tikz_arrow)):
        if body := pattern.fullmatch(source.strip()):
            return _grid(Stream(lex(body[1])), read_arrow)
    raise LatexError("neither xy nor tikz-cd")


def _grid(stream: Stream, read_arrow: _ReadArrow) -> Diagram:
    cells, arrows, place = dict[Place, list[str]](), list[Arrow](), (0, 0)
    while (token := stream.next_raw()) != END:
        if token in ("&", r"\\"):
            place = (place[0], place[1] + 1) if token == "&" else (place[0] + 1, 0)
        elif token in (r"\ar", r"\arrow"):
            arrows.append(read_arrow(stream, place))
        else:
            cells.setdefault(place, []).extend(["{", *stream.until("}"), "}"] if token == "{" else [token])
    objects = {place: row for place, tokens in cells.items() if (row := _object(_text(tokens)))}
    if not arrows or any(arrow.start == arrow.end or {arrow.start, arrow.end} - objects.keys() for arrow in arrows):
        raise LatexError("has no arrows, or one that does not join two objects")
    return Diagram(objects, tuple(arrows)).compact()


def _text(tokens: list[str]) -> str:
    return "".join(token + " " * (token[1:].isalpha()) for token in tokens)


def _object(latex: str) -> Row:
    """Normalise what is set in text style."""
    match normal_form(rf"\begin{{matrix}}{latex}\end{{matrix}}"):
        case (Table(rows=((cell,),)),):
            return cell
    raise LatexError("an object is no formula")


def _label(latex: str) -> Row:
    (node,) = normal_form(f"x^{{{latex}}}")
    return node.sup or () if isinstance(node, Scripts) else ()


def _target(start: Place, steps: str) -> Place:
    if not re.fullmatch("[udlr]+", steps):
        raise LatexError(f"unsupported direction: {steps}")
    return start[0] + steps.count("d") - steps.count("u"), start[1] + steps.count("r") - steps.count("l")


def _xy_arrow(stream: Stream, start: Place) -> Arrow:
    arrow = Arrow(start, start)
    while stream.peek() in ("@", "[", "^", "_", "|"):
        if (token := stream.next()) == "[":
            arrow = arrow._replace(end=_target(start, "".join(stream.until("]")).replace(" ", "")))
        elif token == "@" and stream.accept("/"):
            stream.until("/")
            arrow = arrow._replace(style="bent")
        elif token == "@" and stream.accept("<"):  # it is moved aside, for another beside it
            stream.until(">")
        elif token == "@" and (style := _XY_STYLES.get(stream.word())):
            arrow = arrow._replace(style=style if arrow.style == PLAIN else arrow.style)
        elif token in "^_":
            stream.accept("-")
            if stream.peek() in ("(", "<", ">"):
                raise LatexError("a label is moved along its arrow")
            label = _label(_text(stream.argument()))
            arrow = arrow._replace(left=label) if token == "^" else arrow._replace(right=label)
        else:
            raise LatexError("unsupported arrow")
    return arrow


def _options(stream: Stream) -> Iterator[str]:
    stream.expect("[")
    options = Stream([*stream.until("]"), ","])
    while options.peek():
        yield _text(options.until(",")).strip()


def _tikz_arrow(stream: Stream, start: Place) -> Arrow:
    arrow, is_swapped = Arrow(start, start), False
    for option in _options(stream):
        word = option.replace(" ", "")
        if label := _TIKZ_LABEL.fullmatch(option):
            row = _label(label[1])
            arrow = arrow._replace(right=row) if bool(label[2]) != is_swapped else arrow._replace(left=row)
        elif end := _TIKZ_END.fullmatch(word):
            place = int(end[2]) - 1, int(end[3]) - 1
            arrow = arrow._replace(start=place) if end[1] == "from" else arrow._replace(end=place)
        elif word == "swap" and not any(arrow.labels):
            is_swapped = True
        elif word in _TIKZ_STYLES or word.startswith("bend"):
            arrow = arrow._replace(style=_TIKZ_STYLES.get(word, "bent") if arrow.style == PLAIN else arrow.style)
        else:
            arrow = arrow._replace(end=_target(start, word))
    return arrow
