"""The form of a formula that handwriting can show: no fonts or spaces, one size of bracket, fraction and accent."""

import re

from unrender.errors import LatexError
from unrender.latex import symbols
from unrender.latex.normalise import normal_form, normalise
from unrender.latex.printer import to_latex
from unrender.latex.tree import EMPTY, Command, Fenced, Node, Row, Scripts, Styled, Symbol, Table

_UNSEEN = frozenset([*symbols.SPACES, *symbols.QUADS, EMPTY.name])
_SIZE = re.compile(r"^\\(?:[bB]igg?[lr]?|middle)(?![a-zA-Z])")
_ALIKE = {r"\mid": "|", r"\colon": ":", r"\cfrac": r"\frac"}
_ALIKE |= {r"\bot": r"\perp", r"\leqslant": r"\leq", r"\geqslant": r"\geq", r"\varnothing": r"\emptyset"}
_ALIKE |= {r"\longrightarrow": r"\to", r"\Longrightarrow": r"\Rightarrow"}
_ALIKE |= {fixed: name for fixed, (name, _) in symbols.FIXED_FRACTIONS.items()}
_WIDE = {r"\bar": r"\overline", r"\hat": r"\widehat", r"\tilde": r"\widetilde", r"\vec": r"\overrightarrow"}
_NARROW = {wide: narrow for narrow, wide in _WIDE.items()}
TABLE_FENCES = symbols.FENCED_MATRICES | {"cases": (r"\{", ".")}
_TABLE_WITHIN = {fences: name for name, fences in TABLE_FENCES.items()}
_WEB_ONLY = re.compile(r"\\(?:lt(?!imes)|gt(?!r))|(?<!\\)\$")
CIRCLED = r"\textcircled"
_CIRCLED_DIGIT, _CIRCLED_DIGITS = re.compile(r"\\textcircled\s*\{\s*([1-9])\s*\}"), "①②③④⑤⑥⑦⑧⑨"
# In the normal form these are foreign characters, which the network would leave to the recogniser of prose.
_WRITTEN_AS = {rf"\text{{{sign}}}": f"{CIRCLED}{{{number}}}" for number, sign in enumerate(_CIRCLED_DIGITS, 1)}
CIRCLED_TOKENS = frozenset(_WRITTEN_AS.values())


def plain_label(label: str) -> str:
    """CROHME spells one formula in many ways, some of which TeX refuses. A label with no normal form stays so."""
    label = _WEB_ONLY.sub(lambda found: {r"\lt": "<", r"\gt": ">", "$": ""}[found[0]], label).strip()
    try:
        return normalise(to_latex(plain_form(label)))
    except LatexError:
        return label


def plain_form(source: str) -> Row:
    """Parse a formula into the plain form. Raises `LatexError` if it has none."""
    return plain(normal_form(_CIRCLED_DIGIT.sub(lambda found: _CIRCLED_DIGITS[int(found[1]) - 1], source)))


def written_token(token: str) -> str:
    """Return the token that a model of handwriting writes for one of the plain form."""
    return _WRITTEN_AS.get(token, token)


def plain(row: Row) -> Row:
    nodes: list[Node] = []
    for node in row:
        nodes += _unwrapped(node.base if isinstance(node, Scripts) else node)
        if isinstance(node, Scripts):
            _attach(nodes, plain(node.sup or ()) or None, plain(node.sub or ()) or None)
    return tuple(nodes)


def _attach(nodes: list[Node], sup: Row | None, sub: Row | None) -> None:
    last = nodes.pop() if nodes else EMPTY
    if not isinstance(last, Scripts):
        nodes.append(Scripts(last, sup, sub))
    elif (sup and last.sup) or (sub and last.sub):
        nodes += last, Scripts(EMPTY, sup, sub)
    else:
        nodes.append(Scripts(last.base, sup or last.sup, sub or last.sub))


def _unwrapped(node: Node) -> Row:
    match node:
        case Symbol():
            name = _SIZE.sub("", node.name)
            if str(node) in _WRITTEN_AS:
                return (node,)
            return () if name in _UNSEEN else (Symbol(_ALIKE.get(name, name)),)
        case Styled():
            return plain(node.body)
        case Fenced():
            return _fenced(node.left, plain(node.body), node.right)
        case Command(name=symbols.BRACED):
            return plain(node.args[0])
        case Command() if node.name in _WIDE or node.name in _NARROW:
            body = plain(node.args[0])
            return (Command((_WIDE if len(body) > 1 else _NARROW).get(node.name, node.name), (body,)),)
        case Command():
            return (Command(_ALIKE.get(node.name, node.name), tuple(map(plain, node.args))),)
        case Table():
            name = "gathered" if node.name == "matrix" and max(map(len, node.rows)) == 1 else node.name
            return (Table(name, tuple(tuple(map(plain, cells)) for cells in node.rows), node.columns),)
    raise TypeError(f"not in normal form: {node}")


def _fenced(left: str, body: Row, right: str) -> Row:
    """A table between brackets becomes the environment that has them. Other brackets become symbols."""
    match body, _TABLE_WITHIN.get((left, right)):
        case (Table() as table,), str(name) if max(map(len, table.rows)) <= symbols.TABLES[name][1]:
            if "|" not in table.columns:
                return (Table(name, table.rows),)
    before, after = ((Symbol(name),) * (name != ".") for name in (left, right))
    return (*before, *body, *after)
