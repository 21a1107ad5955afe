"""From formulas to batches: draw, vary, typeset, capture, and group."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from unrender.data.formula import Formula
from unrender.errors import UnrenderError
from unrender.latex.families import family_of
from unrender.latex.grammar import Grammar
from unrender.latex.languages import network_token
from unrender.latex.tokens import ESSENTIAL, is_spacing
from unrender.preprocess.ink import Ink, prepare
from unrender.render.fonts import TEX
from unrender.synthesis.config import DataConfig
from unrender.synthesis.diagrams.drawing import font_for_diagram, is_diagram
from unrender.synthesis.formulas.annotations import annotated
from unrender.synthesis.formulas.matrices import with_matrices
from unrender.synthesis.formulas.notation import with_any_notation
from unrender.synthesis.formulas.random_symbols import SymbolRandomiser
from unrender.synthesis.formulas.restyle import restyled
from unrender.synthesis.formulas.swap_symbols import SymbolSwapper, as_inline
from unrender.synthesis.image_augment import Points
from unrender.synthesis.render_samples import SampleRenderer

BATCHES_PER_CHUNK = 48  # typeset together, since TeX is slow to start
_LARGE_CHUNK = 3072  # formulas; with large batches a chunk has fewer, so that the first comes soon
_FONTS_PER_CHUNK = 12  # drawn by their shares, so one may come several times
_RARE = 0.012  # uses for each formula; a construct with fewer is repeated to make them up
PADDING = -100


class Sample(NamedTuple):
    """One training image with its label."""

    ink: Ink
    tokens: list[int]  # ends with END
    openers: list[int]
    anchors: Points
    dpi: float


class Batch(NamedTuple):
    ink: Tensor  # batch × height × width
    sizes: Tensor  # batch × 2
    targets: Tensor  # batch × steps; PADDING after END
    openers: Tensor  # batch × steps
    anchors: Tensor  # batch × steps × 2: each token's glyph, in pixels; NaN if it has none
    log_scale: Tensor  # batch

    def to(self, device: torch.device) -> "Batch":
        return Batch(*(tensor.to(device) for tensor in self))


def count_tokens(formulas: Sequence[Formula]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for formula in formulas:
        tokens = formula.tokens.split()
        counts.update(tokens if formula.tokens.isascii() else map(network_token, tokens))
    return counts


def choose_vocabulary(counts: Counter[str], min_count: int) -> list[str]:
    """List the tokens that every model has, then those that occur often enough."""
    return ESSENTIAL + sorted(token for token, n in counts.items() if n >= min_count and token not in ESSENTIAL)


def _repeats(counts: dict[str, int], formulas: int, most: int) -> dict[str, int]:
    """How often an epoch holds a formula with each rare construct. Rare symbols are left to `SymbolSwapper`."""
    constructs = (token for token in counts if not (family_of(token) or is_spacing(token)))
    repeats = {token: min(round(_RARE * formulas / max(counts[token], 1)), most) for token in constructs}
    return {token: times for token, times in repeats.items() if times > 1}


def collate(samples: Sequence[Sample]) -> Batch:
    """Pad samples to one shape, and stack them."""
    sizes = np.array([sample.ink.shape for sample in samples])
    shape = len(samples), max(len(sample.tokens) for sample in samples)
    ink = np.zeros((len(samples), *sizes.max(0)), np.float32)
    targets, openers = np.full(shape, PADDING), np.zeros(shape, np.int64)
    anchors = np.full((*shape, 2), np.nan, np.float32)
    for i, sample in enumerate(samples):
        ink[i, : sizes[i, 0], : sizes[i, 1]] = sample.ink
        targets[i, : len(sample.tokens)], openers[i, : len(sample.tokens)] = sample.tokens, sample.openers
        anchors[i, : len(sample.anchors)] = sample.anchors
    log_scale = np.log(np.array([sample.dpi / 100 for sample in samples], np.float32))
    return Batch(*map(torch.from_numpy, (ink, sizes, targets, openers, anchors, log_scale)))


def group_by_length(samples: Sequence[Sample], batches: int, sizes: int = 1) -> list[list[Sample]]:
    """Split into batches of about as many tokens: by length, shortest first, and then `sizes` ways by area."""
    by_length = _split(sorted(samples, key=lambda sample: len(sample.tokens)), -(-batches // sizes))
    return [batch for part in by_length for batch in _split(sorted(part, key=lambda sample: sample.ink.size), sizes)]


def group_by_size(samples: Sequence[Sample], batches: int) -> list[list[Sample]]:
    """Split into batches of as many pictures, of one height and similar widths, so that little is padding."""
    heights = sorted({sample.ink.shape[0] for sample in samples})

    def place(sample: Sample) -> tuple[int, int]:
        """Widths rise and fall in turn, so that they are similar in a batch that spans two heights too."""
        height, width = sample.ink.shape
        return height, -width if heights.index(height) % 2 else width

    ordered = sorted(samples, key=place)
    cuts = [len(ordered) * number // batches for number in range(batches + 1)]
    return [ordered[start : max(end, start + 1)] for start, end in pairwise(cuts)]


def _split(ordered: list[Sample], batches: int) -> list[list[Sample]]:
    totals = np.cumsum([len(sample.tokens) for sample in ordered])
    cuts = [0, *np.searchsorted(totals, totals[-1] * np.arange(1, batches) / batches), len(ordered)]
    return [ordered[start : max(end, start + 1)] for start, end in pairwise(cuts)]


def _turned(sample: Sample) -> Sample:
    """Turn a picture upside down, with an empty label: the network's way to say so. Its margins are cut anew."""
    ink, _ = prepare((255 * (1 - sample.ink[::-1, ::-1])).round().astype(np.uint8), paper=255)
    return Sample(ink, sample.tokens[-1:], sample.openers[:1], sample.anchors[:0], sample.dpi)


class Sampler:
    """Makes chunks of batches. A chunk depends only on its number, so a resumed run needs only a counter."""

    def __init__(
        self,
        config: DataConfig,
        formulas: Sequence[Formula],
        vocabulary: Sequence[str],
        counts: Counter[str],
        seed: int,
    ) -> None:
        self.config, self.seed, self.grammar = config, seed, Grammar(vocabulary)
        self._ids = {token: index for index, token in enumerate(vocabulary)}
        known = {token: counts[token] for token in vocabulary}
        self._mutate, self._scramble = SymbolSwapper(known, not config.is_handwriting), SymbolRandomiser(known)
        self._renderer = SampleRenderer(config, vocabulary, formulas)
        self._corpora: dict[str, list[Formula]] = defaultdict(list)
        repeats = _repeats(known, len(formulas), config.rare_repeats)
        for formula in formulas:
            if formula.tokens.count(" ") < config.max_tokens:
                rare = repeats.keys() & formula.tokens.split() if repeats else ()
                self._corpora[formula.corpus] += [formula] * max(map(repeats.__getitem__, rare), default=1)
        shares = config.corpora or {name: len(corpus) for name, corpus in self._corpora.items()}
        if missing := set(shares) - set(self._corpora) or not shares:
            raise UnrenderError(f"the data set has no short enough formula in: {missing or 'any corpus'}")
        self._batches = min(max(_LARGE_CHUNK // config.batch, config.sizes), BATCHES_PER_CHUNK)
        size = config.batch * self._batches / sum(shares.values())
        self._quotas = {name: max(round(share * size), 1) for name, share in shares.items()}
        self._orders = {name: (0, self._shuffled(name, 0)) for name in shares}
        self.epoch_size = sum(len(order) for _, order in self._orders.values())

    def chunk(self, number: int, fonts_of: int | None = None) -> list[list[Sample]]:
        """Draw, vary and render the formulas of one chunk, and group them into batches.

        It takes the fonts of the chunk `fonts_of`, so that workers who must wait for each other draw equally long.
        """
        rng = random.Random(f"{self.seed} {number}")
        by_font = defaultdict(list)
        font_rng = random.Random(f"{self.seed} fonts {number if fonts_of is None else fonts_of}")
        fonts = font_rng.choices(list(self.config.fonts), list(self.config.fonts.values()), k=_FONTS_PER_CHUNK)
        tex_font = next((font for font in fonts if font in TEX), None)  # one, since each package takes a run of TeX
        for formula in self._drawn(number):
            if is_diagram(formula):
                varied, font = formula, font_for_diagram(rng, tex_font)
            elif not formula.picture and rng.random() < self.config.notation:
                is_typeset = rng.random() < self.config.notation_by_tex
                varied, font = with_any_notation(formula, rng, tex_font if is_typeset else None)
            else:
                varied, font = self._varied(formula, rng), rng.choice(fonts)
            by_font[font].append(varied)
        samples = [sample for font, formulas in by_font.items() for sample in self.samples(formulas, font, rng)]
        if not samples:
            raise UnrenderError("none of the training formulas can be typeset with this vocabulary")
        if self.config.batch_by == "size":
            batches = group_by_size(samples, self._batches)
        else:
            batches = group_by_length(samples, self._batches, self.config.sizes)
        turned = self.config.upside_down
        return [[_turned(sample) if rng.random() < turned else sample for sample in batch] for batch in batches]

    def samples(
        self, formulas: Sequence[Formula], font: str = "cm", rng: random.Random | None = None
    ) -> Iterator[Sample]:
        """Render and encode formulas, leaving out those that cannot be used. Without `rng`, as in the paper."""
        for formula, (ink, anchors, dpi) in self._renderer.pictures(formulas, font, rng):
            ids = [self._ids.get(network_token(token), -1) for token in formula.tokens.split()] + [0]
            if -1 not in ids and (openers := self.grammar.openers(ids)):
                yield Sample(ink, ids, openers, anchors, dpi)

    def varied_formulas(self, rng: random.Random) -> Iterator[Formula]:
        """Yield formulas without end, drawn and varied as for chunks, in any order."""
        for number in count():
            drawn = [self._varied(formula, rng) for formula in self._drawn(number)]
            yield from rng.sample(drawn, len(drawn))

    def development_samples(self, formulas: Sequence[Formula]) -> Iterator[Sample]:
        """Render formulas for the learning curve, alike in every run."""
        fonts = self.config.dev_fonts
        if not fonts:
            yield from self.samples(formulas)
        for number, font in enumerate(fonts):
            yield from self.samples(formulas[number :: len(fonts)], font, random.Random(number))

    def _varied(self, formula: Formula, rng: random.Random) -> Formula:
        """Vary a formula at random, unless it comes with a picture, or is a diagram, which is varied as it is drawn."""
        config, chance = self.config, rng.random()
        if formula.picture or is_diagram(formula):
            return formula
        if chance < config.mutated + config.scrambled:
            formula = (self._mutate if chance < config.mutated else self._scramble)(formula, rng)
        elif chance < config.mutated + config.scrambled + config.matrices:
            formula = with_matrices(formula, rng)
        elif chance < config.mutated + config.scrambled + config.matrices + config.annotated:
            formula = annotated(formula, rng)
        if rng.random() < config.restyled:
            formula = restyled(formula, rng)
        return as_inline(formula) if rng.random() < config.inline else formula

    def _drawn(self, number: int) -> Iterator[Formula]:
        """Yield a chunk's formulas. Each corpus is read through in one shuffled order after another."""
        for name, quota in self._quotas.items():
            for position in range(number * quota, (number + 1) * quota):
                epoch, index = divmod(position, len(self._orders[name][1]))
                if epoch != self._orders[name][0]:
                    self._orders[name] = epoch, self._shuffled(name, epoch)
                yield self._orders[name][1][index]

    def _shuffled(self, name: str, epoch: int) -> list[Formula]:
        """One epoch of a corpus. Long formulas sit some out, but every epoch is of the same size."""
        rng, corpus = random.Random(f"{self.seed} {name} {epoch}"), self._corpora[name]
        odds = [min((self.config.usual_tokens / (formula.tokens.count(" ") + 1)) ** 2, 1.0) for formula in corpus]
        kept = sorted(range(len(corpus)), key=lambda i: rng.random() / odds[i])[: max(round(sum(odds)), 1)]
        rng.shuffle(kept)
        return [corpus[i] for i in kept]
