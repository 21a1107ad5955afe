"""The training loop of one worker. Workers average their gradients, and the first one writes the files."""

import math
import random
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from pathlib import Path

import torch
from torch import Tensor, distributed, nn
from tqdm import tqdm

from unrender.data.formula import Formula
from unrender.errors import UnrenderError
from unrender.nn.attention.coarse_to_fine import Hierarchical
from unrender.training import checkpoint
from unrender.training.batches import Batch, Sampler, collate, group_by_length
from unrender.training.feed import Chunk, Chunks, drawers, drawn_ahead, used_again
from unrender.training.hardware import has_bf16
from unrender.training.history import report_scores
from unrender.training.objective import Objective, batch_counts
from unrender.training.optimiser import clip_gradients, make_optimisers, take_step
from unrender.training.recipe import Recipe
from unrender.training.teacher import Teacher

CHECKPOINT = "checkpoint.safetensors"


class Trainer:
    def __init__(
        self,
        recipe: Recipe,
        start: checkpoint.Checkpoint,
        sampler: Sampler,
        folder: Path,
        device: torch.device,
        teacher: Path | None = None,
    ) -> None:
        self.config, self.sampler, self.folder, self.device = recipe.training, sampler, folder, device
        self.network, self.progress = start.network.to(device).train(), start.progress
        taught_by = Teacher(teacher, self.network, device, self.config.fixed_shapes) if teacher else None
        self.objective = Objective(self.network, self.config, taught_by)
        self.optimisers = make_optimisers(self.network, self.config)
        start.restore(self.optimisers)
        self.rank, self.workers = 0, 1
        self.synchronised: nn.Module = self.objective
        if distributed.is_initialized():
            self.rank, self.workers = distributed.get_rank(), distributed.get_world_size()
            self.synchronised = nn.parallel.DistributedDataParallel(self.objective)

    def run(self, development: Sequence[Formula]) -> None:
        """Train until the budget is spent, scoring and saving on the way."""
        config, progress = self.config, self.progress
        dev_batches = self._development_batches(development)
        began = time.monotonic() - progress.seconds
        saved = progress.seconds
        scored = 60 * progress.history[-1]["minutes"] if progress.history else 0.0
        tally = torch.zeros(4)
        batches = self._batches()
        bar = tqdm(total=100, bar_format="{l_bar}{bar}| {elapsed}{postfix}", disable=True if self.rank else None)
        while self._budget_used() < 1:
            latest = self.step(next(batches))
            # Every worker takes the first one's clock, so that all take the same decisions.
            totals = self._all_reduce(
                torch.cat([latest, latest.new_tensor([(time.monotonic() - began) * (not self.rank)])])
            )
            tally += totals[:4]
            progress.steps += 1
            progress.samples += int(totals[3])
            progress.seconds = float(totals[4])
            bar.set_postfix_str(f"{progress.samples:,} formulas, loss {tally[0] / tally[1]:.3f}", refresh=False)
            bar.update(min(self._budget_used(), 1) * 100 - bar.n)
            finished = self._budget_used() >= 1
            if finished or self._ends_epoch() or progress.seconds - scored >= 60 * config.score_minutes:
                self._score(tally, dev_batches)
                scored, tally = progress.seconds, torch.zeros(4)
            if not self.rank and (finished or progress.seconds - saved >= 60 * config.checkpoint_minutes):
                checkpoint.save(self.folder / CHECKPOINT, self.network, self.optimisers, progress)
                saved = progress.seconds
        bar.close()

    def _budget_used(self) -> float:
        """The share of the budget, in time or in epochs, that is used."""
        epochs = self.progress.samples / self.sampler.epoch_size
        return max(self.progress.seconds / (60 * self.config.minutes), epochs / self.config.epochs)

    def _learning_rate(self) -> float:
        config = self.config
        rate = config.learning_rate * min((self.progress.steps + 1) / (config.warmup_steps + 1), 1)
        if config.schedule == "decay":
            return rate * min((1 - self._budget_used()) / config.decay_share, 1)
        return math.ldexp(rate, -self.progress.halvings)

    def _epoch(self, samples: float) -> int:
        """How many whole epochs so many samples make."""
        return int(samples // self.sampler.epoch_size)

    def _ends_epoch(self) -> bool:
        """Whether the schedule goes by epochs, and one has ended since the last scoring."""
        history = self.progress.history
        scored = self._epoch(history[-1]["samples"]) if history else 0
        return self.config.schedule == "halve-by-epoch" and self._epoch(self.progress.samples) > scored

    def _loss_to_beat(self) -> float:
        """The development loss that this scoring must fall below, or else the rate is halved."""
        if not self._ends_epoch():
            return math.inf
        epochs = groupby(self.progress.history, lambda row: self._epoch(row["samples"]))
        rows = [next(scorings) for epoch, scorings in epochs if epoch]
        return rows[-1].get("dev loss", math.inf) if rows else math.inf

    def _batches(self) -> Iterator[Batch]:
        chunks, processes = Chunks(self.sampler, self.rank), drawers(self.device, self.workers)

        def counted() -> Iterator[Chunk]:
            for chunk in drawn_ahead(chunks, self.progress.chunks, self.workers, processes):
                self.progress.chunks += self.workers
                yield chunk

        uses = self.config.uses if processes else 1
        return map(collate, used_again(counted(), uses) if uses > 1 else chain.from_iterable(counted()))

    def _forward(self, objective: nn.Module, batch: Batch, share: Tensor | None = None) -> tuple[Tensor, Tensor]:
        with torch.autocast(self.device.type, torch.bfloat16, enabled=has_bf16(self.device)):
            loss, tally = objective(batch.to(self.device), share)
        return loss, tally

    def step(self, batch: Batch) -> Tensor:
        """Update the weights on one batch, and return its tally, as `Objective` gives it."""
        self._hand_over()
        share = self._all_reduce(batch_counts(batch).to(self.device)).to(self.device) / self.workers
        loss, tally = self._forward(self.synchronised, batch, share)
        loss.backward()
        if not clip_gradients(self.network, self.config):
            raise UnrenderError("training diverged; lower learning_rate and run again to resume")
        take_step(self.optimisers, self._learning_rate())
        return tally

    def _hand_over(self) -> None:
        """Lower the fine scores' say, at first fast: the coarse grid learns only once they leave it errors to mend."""
        attention = getattr(self.network.decoder, "attention", None)
        if self.config.handover_steps and isinstance(attention, Hierarchical):
            attention.fine_say = max(1 - self.progress.steps / self.config.handover_steps, 0) ** 3

    def _all_reduce(self, values: Tensor) -> Tensor:
        if self.workers > 1:
            distributed.all_reduce(values)
        return values.cpu()

    def _development_batches(self, formulas: Sequence[Formula]) -> dict[str, list[Batch]]:
        """This worker's share of a fixed sample of each development corpus."""
        corpora = defaultdict(list)
        for formula in formulas:
            if formula.tokens.count(" ") < self.sampler.config.max_tokens:
                corpora[formula.corpus].append(formula)
        batches = {}
        for name, corpus in corpora.items():
            chosen = random.Random(0).sample(corpus, min(len(corpus), self.sampler.config.dev_formulas))
            samples = list(self.sampler.development_samples(chosen[self.rank :: self.workers]))
            batches[name] = (
                [collate(part) for part in group_by_length(samples, len(samples) // 24 + 1)] if samples else []
            )
        return batches

    @torch.no_grad()
    def _score(self, training: Tensor, development: dict[str, list[Batch]]) -> None:
        """Score the development sets, halve the rate if the schedule says so, and write the history.

        A formula is right if every token but its spaces is the likeliest.
        """
        progress = self.progress
        row = {"minutes": progress.seconds / 60, "samples": progress.samples, "loss": float(training[0] / training[1])}
        self.network.eval()
        total = torch.zeros(4)
        for name, batches in development.items():
            tallies = (self._forward(self.objective, batch)[1] for batch in batches)
            tally = self._all_reduce(sum(tallies, torch.zeros(4, device=self.device)))
            if tally[3]:
                row[f"{name} right"] = float(100 * tally[2] / tally[3])
                total += tally
        self.network.train()
        if total[1]:
            row["dev loss"] = float(total[0] / total[1])
            progress.halvings += row["dev loss"] >= self._loss_to_beat()
        progress.history.append(row)
        if not self.rank:
            report_scores(progress.history, self.folder)
