"""Make new diagrams of real ones, so that every kind of arrow is seen in every direction and every place."""

import random
from collections.abc import Sequence
from string import ascii_lowercase, ascii_uppercase

from unrender.latex import symbols
from unrender.latex.tokens import from_tokens, to_tokens
from unrender.latex.tree import Row, Symbol
from unrender.synthesis.diagrams.model import EQUALS, OTHER_STYLES, PLAIN, Arrow, Diagram

_ALPHABETS = (ascii_uppercase, (*ascii_lowercase, *symbols.GREEK))
_WIDEST = 4  # columns, of a diagram that may be laid on its side


def varied(diagram: Diagram, others: Sequence[Diagram], rng: random.Random) -> Diagram:
    """Turn a diagram, change some arrows and letters, and borrow objects and labels from the others."""
    diagram = _turned(_ragged(diagram, rng), rng)
    arrows = [_relabelled(arrow, others, rng) for arrow in _restyled(diagram, rng)]
    is_plain, borrows = rng.random() < 0.15, rng.choice((0.0, 0.0, 0.3, 1.0))

    def replaced(row: Row) -> Row:
        if is_plain:
            return (Symbol(rng.choice(ascii_uppercase)),)
        return rng.choice(list(rng.choice(others).objects.values())) if rng.random() < borrows else row

    changed = Diagram({place: replaced(row) for place, row in diagram.objects.items()}, tuple(arrows))
    share = rng.choice((0.0, 0.3, 1.0))
    swaps = {letter: rng.choice(own) for own in _ALPHABETS for letter in own if rng.random() < share}
    return changed.respelt(lambda row: from_tokens([swaps.get(token, token) for token in to_tokens(row)]))


def _ragged(diagram: Diagram, rng: random.Random) -> Diagram:
    """Now and then take a corner away, or add an object before a row, so that rows begin in different columns."""
    (rows, columns), chance = diagram.shape, rng.random()
    if chance < 0.12 and (end := (rng.randrange(rows), 0)) in diagram.objects:
        first = rng.choice([(Symbol("0"),), rng.choice(list(diagram.objects.values()))])
        arrows = *diagram.arrows, Arrow(start := (end[0], -1), end)
        return Diagram(diagram.objects | {start: first}, arrows).compact()
    corner = rng.choice((0, rows - 1)), rng.choice((0, 0, columns - 1))
    arrows = tuple(arrow for arrow in diagram.arrows if corner not in (arrow.start, arrow.end))
    rest = Diagram({end: diagram.objects[end] for arrow in arrows for end in (arrow.start, arrow.end)}, arrows)
    return rest.compact() if chance > (0.75 if columns > 2 else 0.94) and not rest.is_flat else diagram


def _turned(diagram: Diagram, rng: random.Random) -> Diagram:
    rows, columns = diagram.shape
    if rng.random() < 0.15:
        diagram = diagram.moved(lambda place: (rows - 1 - place[0], place[1]))
    if rng.random() < 0.15:
        diagram = diagram.moved(lambda place: (place[0], columns - 1 - place[1]))
    if columns <= _WIDEST and rng.random() < 0.2 and not (turned := diagram.moved(lambda place: place[::-1])).is_flat:
        return turned
    return diagram


def _restyled(diagram: Diagram, rng: random.Random) -> list[Arrow]:
    """Take away what `CD` lacks, or add one such thing, or neither."""
    arrows, chance = list(diagram.arrows), rng.random()
    if chance < 0.35:
        plain = diagram._replace(arrows=tuple(arrow._replace(style=PLAIN) for arrow in arrows))
        kept = [arrow for arrow, name in plain.names().items() if name != symbols.OTHER_ARROW]
        is_whole = {end for arrow in kept for end in (arrow.start, arrow.end)} == diagram.objects.keys()
        arrows = kept if is_whole and any(arrow.step[0] for arrow in kept) else arrows
    elif chance < 0.5:
        arrows.append(arrows.pop(rng.randrange(len(arrows)))._replace(style=rng.choice(OTHER_STYLES)))
    elif chance < 0.6:
        start, end = rng.sample(list(diagram.objects), 2)
        arrows.append(Arrow(start, end, style=rng.choice((PLAIN, "dashed"))))
    return [Arrow(arrow.start, arrow.end, style=EQUALS) if rng.random() < 0.025 else arrow for arrow in arrows]


def _relabelled(arrow: Arrow, others: Sequence[Diagram], rng: random.Random) -> Arrow:
    if arrow.style != EQUALS and rng.random() < 0.25:
        arrow = arrow._replace(left=max(rng.choice(rng.choice(others).arrows).labels, key=len))
    arrow = arrow.swapped() if rng.random() < 0.4 else arrow
    return arrow.turned() if rng.random() < 0.06 else arrow
