"""Ask the layout network what each phrase of a page is, and what each pair shares."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from unrender.document.geometry.boxes import Floats, Indices, cluster, members
from unrender.document.layout.network.answers import ROLES, Relation, Trait
from unrender.document.layout.network.graph import Graphs
from unrender.document.layout.network.phrases import find_phrases
from unrender.document.layout.network.tags import add_tags
from unrender.document.prepare.page import PreparedPage
from unrender.runtime.onnx_model import run_graph

WEIGHTS = Path(__file__).with_name("layout.onnx")
_AT_ONCE = 640  # phrases, of which each pair takes 600 bytes
_FAR_AFTER = 4.0  # the log-odds that a phrase is read after one that lies too far above to be judged with it
_NEAREST = {Relation.BLOCK: 12, Relation.TABLE: 40}
_SUREST = 20.0  # log-odds


@dataclass(frozen=True)
class Judgement:
    phrases: Sequence[Indices]  # from the top
    boxes: Indices  # (phrases, 4)
    roles: Floats  # (phrases, roles): chances
    traits: Floats  # (phrases, traits): log-odds
    relations: Floats  # (relations, phrases, phrases): log-odds, and 0 for what was not judged
    pieces: int  # of the page

    @cached_property
    def owners(self) -> Indices:
        """For each piece, its phrase or -1."""
        owners = np.full(self.pieces, -1)
        for index, phrase in enumerate(self.phrases):
            owners[phrase] = index
        return owners

    @cached_property
    def _blocks(self) -> Indices:
        blocks = np.zeros(len(self.phrases), np.intp)
        for index, block in enumerate(self.groups(np.arange(len(blocks)), Relation.BLOCK)):
            blocks[block] = index
        return blocks

    def block_of(self, pieces: Indices) -> int:
        """Number the block that most of some pieces are in. It is -1 if they are in no phrase."""
        owners = self.owners[pieces]
        return int(np.bincount(self._blocks[owners[owners >= 0]]).argmax()) if owners.max() >= 0 else -1

    def phrases_in(self, pieces: Indices) -> Indices:
        return np.setdiff1d(self.owners[pieces], -1)

    def chances(self, pieces: Indices) -> dict[str, float]:
        """For each role, the mean chance of those of some pieces that are in phrases. It is empty if none is."""
        owners = self.owners[pieces]
        owners = owners[owners >= 0]
        return dict(zip(ROLES, self.roles[owners].mean(0).tolist(), strict=True)) if len(owners) else {}

    def block_chances(self, pieces: Indices) -> dict[str, float]:
        """The same, of the whole block that most of them are in."""
        phrases = np.flatnonzero(self._blocks == self.block_of(pieces)).tolist()
        return self.chances(np.concatenate([pieces, *(self.phrases[phrase] for phrase in phrases)]))

    def groups(self, phrases: Indices, relation: Relation) -> list[Indices]:
        """Sort some phrases into blocks or tables. Of blocks only the nearest pairs count, which are judged best."""
        pairs = _nearest(self.boxes[phrases], _NEAREST[relation])
        return _clustered(phrases, pairs, self.relations[relation][*phrases[pairs].T].astype(np.float32))

    def cells(self, phrases: Indices) -> list[Indices]:
        """Sort a table's phrases into cells. Two are less likely of one if a third shares a row with only one."""
        pairs = _nearest(self.boxes[phrases], _NEAREST[Relation.BLOCK])
        odds = self.relations[Relation.BLOCK][*phrases[pairs].T].astype(np.float32)
        for at in np.flatnonzero(odds > 0):
            rows = np.delete(self.relations[Relation.ROW][phrases[pairs[at]]][:, phrases], pairs[at], 1)
            odds[at] -= np.minimum(rows, -rows[::-1]).max(initial=0)
        return _clustered(phrases, pairs, odds)

    def between(self, groups: Sequence[Indices], relation: Relation) -> Floats:
        """For each pair of groups of phrases, the mean log-odds of a relation."""
        order, counts = np.concatenate(groups), np.array(list(map(len, groups)))
        odds = self.relations[relation][np.ix_(order, order)].astype(np.float32)
        for axis in (0, 1) if len(order) > len(groups) else ():
            odds = np.add.reduceat(odds, counts.cumsum() - counts, axis)
        odds /= counts
        odds /= counts[:, None]
        return odds


def judge(prepared: PreparedPage) -> Judgement:
    page, phrases = prepared.labelled, find_phrases(prepared.labelled, prepared.text_layer)
    count, boxes = len(phrases), np.array([page.ink.box(phrase) for phrase in phrases], np.intp).reshape(-1, 4)
    roles, traits = (np.zeros((count, len(kinds)), np.float32) for kinds in (ROLES, Trait))
    relations = np.zeros((len(Relation), count, count), np.float32 if count <= _AT_ONCE else np.float16)
    relations[Relation.BEFORE] = _FAR_AFTER * (1 - 2 * np.tri(count, dtype=np.int8))
    graphs = Graphs(page, prepared.pixels, prepared.text_layer, phrases) if phrases else None
    for shown, kept in _bands(count):
        assert graphs
        found = run_graph(WEIGHTS, graphs.of(np.arange(shown.start, shown.stop))._asdict())
        within = slice(kept.start - shown.start, kept.stop - shown.start)
        roles[kept], traits[kept], relations[:, shown, shown] = found[0][within], found[1][within], found[2]
    if prepared.text_layer:
        add_tags(prepared.text_layer, phrases, roles, traits, relations)
    return Judgement(phrases, boxes, roles, traits, relations, len(page.ink))


def _clustered(phrases: Indices, pairs: Indices, odds: Floats) -> list[Indices]:
    chances = 1 / (1 + np.exp(-odds.clip(-_SUREST, _SUREST)))
    return members(phrases, cluster(np.arange(len(phrases)), pairs, chances))


def _nearest(boxes: Indices, count: int) -> Indices:
    """Pair each box with those nearest to it. They are taken in parts, to bound the memory."""
    ranks = []
    for part in np.array_split(boxes, len(boxes) // _AT_ONCE + 1):
        across, down = (
            np.maximum.outer(part[:, k], boxes[:, k]) - np.minimum.outer(part[:, k + 2], boxes[:, k + 2])
            for k in (0, 1)
        )
        ranks.append(np.argsort(across.clip(0) + down.clip(0), axis=1)[:, 1 : count + 1].copy())
    others = np.concatenate(ranks)
    return np.stack([np.indices(others.shape)[0].ravel(), others.ravel()], 1)


def _bands(count: int) -> Iterator[tuple[slice, slice]]:
    """Yield the phrases that are shown at once, and those of them that have enough around them to be judged there."""
    margin = _AT_ONCE // 4
    for start in range(0, max(count - 2 * margin, min(count, 1)), 2 * margin):
        end = min(start + _AT_ONCE, count)
        yield (
            slice(max(end - _AT_ONCE, 0), end),
            slice(start and start + margin, count if end == count else end - margin),
        )
