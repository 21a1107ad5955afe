"""Annotate formulas as teachers do, with braces, boxes and remarks. Papers have few of them, and slides have many."""

import random

from unrender.data.formula import Formula
from unrender.latex.printer import to_latex
from unrender.latex.tokens import from_tokens
from unrender.latex.tree import Row, Table
from unrender.synthesis.formulas.swap_symbols import with_source

_WORDS = """
    and or if for where with when then so thus since because by from such that otherwise all some every the of in is
    subject to given assume definition theorem lemma induction hypothesis inequality linearity symmetry identity rule
    constant term terms times factor error loss bias variance mean prior likelihood energy force mass velocity work
    input output weight gradient step kinetic potential odd even positive negative independent convex zero equal law
    Bayes Cauchy Euler Gauss Jensen Newton Taylor Schwarz Fourier Lagrange Hooke Kepler Ohm Young Why Use Note QED
    und oder wenn mit also et ou si avec donc pour
""".split()
_LONGEST = 14  # parts of a formula that are kept


def annotated(formula: Formula, rng: random.Random) -> Formula:
    """Put braces or boxes on some of a formula's parts, a remark after it, or a brace beside its rows."""
    tree = from_tokens(formula.tokens.split())
    if len(tree) == 1 and isinstance(tree[0], Table):
        return with_source(formula, rf"\left.{formula.source}\right\}}{rng.choice(('', _remark(rng)))}")
    start = rng.randint(0, max(len(tree) - _LONGEST, 0))
    rest, pieces = tree[start : start + _LONGEST], []
    kind = rng.choices(("underbrace", "overbrace", "boxed", "underset", "remark"), (8, 2, 3, 2, 5))[0]
    while rest and kind != "remark":
        marked, plain = rng.randint(1, 5), rng.choice((0, 1, 1, 3, 6))
        pieces += [_marked(kind, rest[:marked], tree, rng), to_latex(rest[marked : marked + plain])]
        rest = rest[marked + plain :]
        if rng.random() < 0.35:
            break
    return with_source(formula, " ".join([*pieces, to_latex(rest), _remark(rng) * (kind == "remark")]))


def _marked(kind: str, body: Row, whole: Row, rng: random.Random) -> str:
    start = rng.randrange(len(whole))
    label = rng.choice((_words(rng), to_latex(whole[start : start + rng.randint(1, 4)])))
    if kind == "boxed":
        return rf"\boxed{{{to_latex(body)}}}" + rng.choice(("", rf"\quad{_words(rng)}\quad"))
    if kind == "underset":
        return rf"\underset{{{label}}}{{{to_latex(body)}}}"
    return rf"\{kind}{{{to_latex(body)}}}{'_' if kind == 'underbrace' else '^'}{{{label}}}"


def _remark(rng: random.Random) -> str:
    return rng.choice((r"\quad", r"\qquad")) + rng.choice(("({})", "({})", "{}", "[{}]")).format(_words(rng))


def _words(rng: random.Random) -> str:
    return rf"\text{{{' '.join(rng.choices(_WORDS, k=rng.randint(1, 3)))}}}"
