"""A page's ink with what the finder says of it, and the first conclusions: its lines, and which pieces are maths."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from statistics import median

import numpy as np

from unrender.document.geometry.boxes import Floats, Indices, Marks, centred_in, cluster, members, phrases
from unrender.document.geometry.columns import PLAIN, find_columns
from unrender.document.ink.pieces import Ink, Kind, Labels
from unrender.document.ink.region import Region, Role, boxes_of

MATHS, WORDS = [Kind.INLINE, Kind.DISPLAY], [Kind.PROSE, Kind.HEADING]
_UNSEEN = [Kind.FIGURE, Kind.FURNITURE]  # the finder does not look for maths in these

# Lengths are in ems, and costs in log-odds.
_NARROWEST_GUTTER = 0.8
_WIDEST_SPACE = 4.0  # across more, parts of a line are joined only once they are known to share a column
_FAR_LINK = 0.4  # the most that a level one across more counts for; a title in large type has many
_RUNNING = 11.0  # the least width of a line of running text
_PHRASE_GAP = 1.2  # a wider blank ends a stretch of words
_LINE_GAP, _INDENT = 0.7, 2  # the most between a paragraph's last two lines, and between their left ends
_LEVEL = 0.3  # the most between the baselines of one line
_WITHIN_WORD = 0.14
_BRACKET_RISE, _BRACKET_DROP = 0.6, 0.12  # the least, from the baseline
_BRACKET_WIDTH, _BAR_WIDTH, _COMMA_WIDTH, _COMMA_HEIGHT, _DASH_HEIGHT = 0.38, 0.13, 0.22, 0.36, 0.12  # the most
_MID_LINE = 0.6, 0.2  # above the baseline; a dot there is a crumb of some letter, and no punctuation
_ROUND = 1.5  # the most width of such a dot, against its height
_STACKED = 0.25  # twice the most between the middles of a sign's parts that lie one above another
_OVERLAP, _DOUBLE_BAR = 0.2, 0.22  # two pieces that overlap by more are one sign, and so are two bars that are nearer
_DOUBT = 0.01  # the least chance of either kind, so that no one piece outweighs its word
_CHANGE, _CHANGE_WITHIN_WORD = 0.2, 6.0  # from prose to maths or back
_ONE_SIDE, _OTHER_SIDE = 1, 2  # marks, whose sum only a link from one to the other has


@dataclass(frozen=True)
class LabelledInk:
    ink: Ink
    labels: Labels

    @cached_property
    def em(self) -> float:
        """The size of the body's type, in pixels."""
        is_text = self.labels.chances[:, [Kind.PROSE, *MATHS]].sum(1) > 0.5
        return float(np.median(self.labels.sizes[is_text])) if is_text.any() else self.ink.em

    @cached_property
    def lines(self) -> Indices:
        """For each piece, a number that it shares with the others of its line. No line crosses a plain gutter."""
        everything = np.arange(len(self.ink))
        left, _, right, _ = self.ink.boxes[self.labels.pairs].T
        is_near = left.max(0) - right.min(0) < _WIDEST_SPACE * self.em
        is_level = np.ptp(self.labels.baselines[self.labels.pairs], axis=1) < _LEVEL * self.em
        chances = np.minimum(self.labels.same_line, np.where(is_near, 1, _FAR_LINK * is_level), dtype=np.float32)
        lines = cluster(everything, self.labels.pairs, chances)
        is_type = self.labels.chances[:, [*WORDS, *MATHS, Kind.NUMBER]].sum(1) > 0.5
        gap = _NARROWEST_GUTTER * self.em
        parts = [
            part for line in members(everything[is_type], lines[is_type]) for part in phrases(self.ink.boxes, line, gap)
        ]
        boxes = np.array([self.ink.box(part) for part in parts], np.intp).reshape(-1, 4)
        is_prose = np.array([self.chance(part, [Kind.PROSE]) > 0.5 for part in parts], np.bool_)
        columns = np.full(len(self.ink), -1)
        for number, column in enumerate(find_columns(boxes, is_prose, self.em, PLAIN)):
            columns[np.concatenate([parts[index] for index in column])] = number
        ends = columns[self.labels.pairs]
        crosses = (ends[:, 0] != ends[:, 1]) & (ends >= 0).all(1)
        if not (chances[crosses] > 0.5).any():
            return lines
        return cluster(everything, self.labels.pairs, chances * ~crosses)

    def with_rules(self, pieces: list[int]) -> "LabelledInk":
        """Take some pieces for rules, which are in no line."""
        chances = self.labels.chances.copy()
        chances[pieces] = np.eye(len(Kind))[Kind.RULE]
        same_line = self.labels.same_line * ~np.isin(self.labels.pairs, pieces).any(1)
        return LabelledInk(self.ink, replace(self.labels, chances=chances, same_line=same_line))

    def region(self, role: Role, pieces: Indices) -> Region:
        size, baseline = (median(values[pieces].tolist()) for values in (self.labels.sizes, self.labels.baselines))
        return Region(role, pieces, self.ink.box(pieces), size, baseline)

    def joined(self, role: Role, regions: list[Region]) -> Region:
        return self.region(role, np.concatenate([part for region in regions for part in region.all_pieces]))

    def merged(self, role: Role, lines: list[Region], groups: list[Marks], other: Role) -> list[Region]:
        """Make one region of each group of lines. A line with that role which is in no group gets the other."""
        is_free, found = np.ones(len(lines), np.bool_), []
        for group in groups:
            if (group & is_free).any():
                found.append(self.joined(role, list(compress(lines, group & is_free))))
                is_free &= ~group
        return found + [replace(line, role=other) if line.role == role else line for line in compress(lines, is_free)]

    def running_text(self, lines: list[Region]) -> Marks:
        """Mark the lines that have a long stretch of words, the short ones that end their paragraphs, and listings."""
        is_text = np.array([line.role in ("text", "heading", "table") for line in lines], np.bool_)
        boxes = boxes_of(lines)
        is_long = is_text & (boxes[:, 2] - boxes[:, 0] > _RUNNING * self.em)
        for index in np.flatnonzero(is_long):
            parts = map(self.ink.box, phrases(self.ink.boxes, lines[index].pieces, _PHRASE_GAP * self.em))
            is_long[index] = any(right - left > _RUNNING * self.em for left, _, right, _ in parts)
        gaps, indents = boxes[:, 1, None] - boxes[is_long, 3], boxes[is_long, 0] - boxes[:, 0, None]
        follows = (np.abs(gaps) < _LINE_GAP * self.em) & (np.abs(indents) < _INDENT * self.em)
        return is_long | (is_text & follows.any(1)) | np.array([line.role == "code" for line in lines], np.bool_)

    def between(self, left: float, right: float, pieces: Indices) -> Indices:
        """Those of some pieces whose middles lie between two columns."""
        return pieces[centred_in((left, 0, right, np.inf), self.ink.boxes[pieces])]

    def chance(self, pieces: Indices, kinds: list[Kind]) -> float:
        """The mean chance of some pieces to be of one of the kinds."""
        return float(self.labels.chances[pieces][:, kinds].sum() / len(pieces))

    def formula_links(self, one: Indices, other: Indices) -> Floats:
        """For each link between two sets of pieces, its chance to lie within one formula."""
        sides = np.zeros(len(self.ink), np.int8)
        sides[one], sides[other] = _ONE_SIDE, _OTHER_SIDE
        return self.labels.same_formula[sides[self.labels.pairs].sum(1) == _ONE_SIDE + _OTHER_SIDE]

    def stretches(self, line: Region, is_set_as_maths: Marks | None = None) -> list[tuple[bool, Indices]]:
        """Cut a line into prose and maths, from left to right: whether each stretch is maths, and its pieces.

        It is the likeliest such cut, by Viterbi's algorithm, given that the kind seldom changes within a word.
        Where the finder has not looked for maths, a PDF may tell which of the page's pieces are set as that.
        """
        boxes = self.ink.boxes
        pieces = line.pieces[np.argsort(boxes[line.pieces, 0] + boxes[line.pieces, 2], kind="stable")]
        maths, words, unseen = (self.labels.chances[pieces][:, kinds].sum(1) for kinds in (MATHS, WORDS, _UNSEEN))
        told = 0 if is_set_as_maths is None else unseen * is_set_as_maths[pieces]
        maths, words = maths + told + _DOUBT, words + unseen - told + _DOUBT
        left, top, right, bottom = (boxes[pieces] - [0, line.baseline, 0, line.baseline]).T / line.size
        gaps = np.minimum.accumulate(left[::-1])[-2::-1] - np.maximum.accumulate(right)[:-1]
        is_bracket = (top < -_BRACKET_RISE) & (bottom > _BRACKET_DROP) & (right - left < _BRACKET_WIDTH)
        is_comma = (bottom - top < _COMMA_HEIGHT) & (right - left < _COMMA_WIDTH)
        is_crumb = (top > -_MID_LINE[0]) & (bottom < -_MID_LINE[1]) & (right - left < _ROUND * (bottom - top))
        is_mark = is_bracket | ((is_comma | (bottom - top < _DASH_HEIGHT)) & ~is_crumb)
        is_bar = is_bracket & (right - left < _BAR_WIDTH)
        is_stacked = (np.abs(np.diff(left + right)) < _STACKED) & ((top[1:] >= bottom[:-1]) | (bottom[1:] <= top[:-1]))
        is_one_sign = is_stacked | (gaps < -_OVERLAP) | (is_bar[1:] & is_bar[:-1] & (gaps < _DOUBLE_BAR))
        # A formula may begin just after a bracket, a quotation mark or a hyphen, and end just before punctuation.
        begin, end = (
            np.where(is_one_sign | ((gaps < _WITHIN_WORD) & ~marks), _CHANGE_WITHIN_WORD, _CHANGE)
            for marks in (is_mark[:-1], is_mark[1:])
        )
        is_maths = _likeliest(np.log(maths / words).tolist(), begin.tolist(), end.tolist())
        starts = np.flatnonzero(np.diff(is_maths, prepend=~is_maths[0]))
        return list(zip(is_maths[starts].tolist(), np.split(pieces, starts[1:]), strict=True))


def _likeliest(odds: list[float], begin: list[float], end: list[float]) -> Marks:
    """Say yes or no at each place, given its log-odds, and what it costs to begin or end a run of yes after it."""
    leads = odds[:1]  # of the best sequence that ends in yes, over the best that ends in no
    for here, to_begin, to_end in zip(odds[1:], begin, end, strict=True):
        leads.append(here + min(max(leads[-1], -to_begin), to_end))
    found = [leads[-1] > 0]
    for lead, to_begin, to_end in zip(leads[-2::-1], begin[::-1], end[::-1], strict=True):
        found.append(lead > (-to_begin if found[-1] else to_end))
    return np.array(found[::-1])
