"""Put each caption in one environment with its figure, its table or the steps of its algorithm."""

import re
from collections.abc import Sequence
from itertools import takewhile

from unrender.document.model.blocks import Block, Caption, Code, Environment, Figure, List, Paragraph, Table
from unrender.document.model.content import text_of
from unrender.document.model.patterns import CAPTION

_OF_ALGORITHM = re.compile(r"(Input|Output|Require|Ensure|Data|Result|Parameter|Initiali[sz]e)s?\b")


def with_captions_joined(blocks: Sequence[Block]) -> list[Block]:
    found, rest = list[Block](), list(blocks)
    while rest:
        block = rest.pop(0)
        if not (isinstance(block, Caption) and (head := CAPTION.match(text_of(block.spans))) and head.lastgroup):
            found.append(block)
            continue
        before, after = _reach(head.lastgroup, found[::-1], rest)
        start = len(found) - before
        held = (*found[start:], block, *rest[:after])
        found[start:], rest = [Environment(head.lastgroup, held) if before or after else block], rest[after:]
    return found


def _reach(name: str, before: Sequence[Block], after: Sequence[Block]) -> tuple[int, int]:
    """Count the blocks on either side, nearest first, that a caption is of. Mostly a figure's is beneath it."""
    if name == "algorithm":
        return 0, len(list(takewhile(_is_step, after)))
    if name == "figure":
        above, below = (len(list(takewhile(lambda block: isinstance(block, Figure), side))) for side in (before, after))
        return (above, 0) if above else (0, below)
    above, below = (int(bool(side) and _is_table(side[0])) for side in (before, after))
    return (above, 0) if above else (0, below)


def _is_step(block: Block) -> bool:
    is_preamble = isinstance(block, Paragraph) and _OF_ALGORITHM.match(text_of(block.spans))
    return bool(is_preamble) or isinstance(block, List | Code)


def _is_table(block: Block) -> bool:
    return isinstance(block, Table) or (isinstance(block, Figure) and block.picture.reason is not None)
