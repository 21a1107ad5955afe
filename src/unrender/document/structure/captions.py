"""Put each caption in one environment with its figure, its table or the steps of its algorithm."""

from collections.abc import Sequence
from itertools import takewhile

from unrender.document.model.blocks import Block, Caption, Code, Display, Environment, Figure, List, Paragraph, Table
from unrender.document.model.content import text_of
from unrender.document.model.patterns import CAPTION
from unrender.document.structure.algorithms import PREAMBLE


def with_captions_joined(blocks: Sequence[Block]) -> list[Block]:
    found, rest = list[Block](), list(blocks)
    while rest:
        if not isinstance(block := rest.pop(0), Caption):
            found.append(block)
            continue
        name = _name(block, [*found[-1:], *rest[:1]])
        before, after = _reach(name, found[::-1], rest)
        start = len(found) - before
        held = (*found[start:], block, *rest[:after])
        held = tuple(inner for part in held for inner in (part.blocks if isinstance(part, Environment) else [part]))
        found[start:], rest = [Environment(name, held) if before or after else block], rest[after:]
    return found


def _name(caption: Caption, neighbours: Sequence[Block]) -> str:
    """What a caption says that it is of, or else what lies beside it."""
    if (head := CAPTION.match(text_of(caption.spans))) and head.lastgroup:
        return head.lastgroup
    return "figure" if any(isinstance(block, Figure) and not _is_table(block) for block in neighbours) else "table"


def _reach(name: str, before: Sequence[Block], after: Sequence[Block]) -> tuple[int, int]:
    """Count the blocks on either side, nearest first, that a caption is of. Mostly a figure's is beneath it."""
    if name == "algorithm":
        last = max((at for at, block in enumerate(takewhile(_may_be_step, after), 1) if _is_step(block)), default=0)
        return (0, last) if last else (int(bool(before) and _are_steps(before[0])), 0)
    if name == "figure":
        above, below = (len(list(takewhile(lambda block: isinstance(block, Figure), side))) for side in (before, after))
        return (above, 0) if above else (0, below)
    above, below = (int(bool(side) and _is_table(side[0])) for side in (before, after))
    return (above, 0) if above else (0, below)


def _are_steps(block: Block) -> bool:
    return isinstance(block, Environment) and block.name == "algorithm" and not isinstance(block.blocks[0], Caption)


def _is_step(block: Block) -> bool:
    is_preamble = isinstance(block, Paragraph) and PREAMBLE.match(text_of(block.spans))
    return bool(is_preamble) or isinstance(block, List | Code) or _are_steps(block)


def _may_be_step(block: Block) -> bool:
    return _is_step(block) or isinstance(block, Display)


def _is_table(block: Block) -> bool:
    return isinstance(block, Table) or (isinstance(block, Figure) and block.picture.reason is not None)
