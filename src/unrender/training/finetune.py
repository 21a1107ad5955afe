"""Teach a trained model a user's own pictures, without losing what it knew."""

import io
import tempfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from unrender.data import dataset
from unrender.data.formula import Formula, dedup_key
from unrender.data.label_table import Fault, Row
from unrender.errors import LatexError, UnrenderError
from unrender.latex.handwriting_form import plain_label
from unrender.latex.normalise import normal_form
from unrender.latex.printer import to_latex
from unrender.latex.tokens import MAX_TOKENS, has_glyph, to_tokens
from unrender.pipeline.recognizer import Recognizer
from unrender.reader import load_recognizer
from unrender.runtime.backend import Capabilities
from unrender.synthesis.config import DataConfig
from unrender.training.calibrate import Trial, calibrate, run_trials
from unrender.training.export.model_folder import Traits, export, load_network, load_prior
from unrender.training.recipe import Recipe, TrainingConfig
from unrender.training.run import Run, fit
from unrender.training.token_init import look_alikes
from unrender.util.process_map import map_batches

FEWEST = 10
_HELD_OUT, _MOST_HELD_OUT = 0.15, 1000
_PASSES = 16  # over the user's pictures
_OWN, _TYPESET = "own", "typeset"
_TYPESET_SHARE = 0.35
_FONTS = {"cm": 6.0, "cm-10": 2.0, "times": 1.0, "palatino": 1.0}  # a plain installation of TeX has them
_BATCH = 250


class Pair(NamedTuple):
    """One of the user's pictures, with its label."""

    formula: Formula  # its picture is the user's file
    png: bytes  # the formula as the model sees it, before rescaling


def prepare_pairs(rows: Sequence[Row], start: Path, workers: int | None) -> Iterator[Pair | Fault]:
    """Normalise each row's label and preprocess its picture, or say why the row cannot be used."""
    return map_batches(partial(_prepare_batch, start=start), rows, _BATCH, workers, "opening")


def _prepare_batch(rows: Sequence[Row], start: Path) -> list[Pair | Fault]:
    recognizer = load_recognizer(start)
    return [_pair(row, recognizer) for row in rows]


def _pair(row: Row, recognizer: Recognizer) -> Pair | Fault:
    try:
        tree = normal_form(
            plain_label(row.label) if recognizer.backend.capabilities.reads_handwriting else row.label,
            own_commands=True,
        )
        tokens = to_tokens(tree)
        if len(tokens) >= MAX_TOKENS or not any(map(has_glyph, tokens)):
            raise LatexError(f"it must draw something, in fewer than {MAX_TOKENS:,} tokens")
    except LatexError as error:
        return Fault(row.line, f"the label cannot be used: {error}")
    try:
        scaled = recognizer.prepare(row.picture).scaled
    except UnrenderError as error:
        return Fault(row.line, f"{row.picture.name}: {error}")
    assert scaled
    file, dpi = (
        io.BytesIO(),
        100 * scaled.scale / scaled.zoom if recognizer.backend.capabilities.estimates_scale else 100,
    )
    Image.fromarray(np.pad(scaled.pixels, round(dpi / 16), constant_values=255)).save(file, "PNG", dpi=(dpi, dpi))
    return Pair(Formula(_OWN, to_latex(tree), " ".join(tokens), str(row.picture)), file.getvalue())


def split(pairs: Sequence[Pair]) -> tuple[list[Pair], list[Pair]]:
    """Split into the pairs to train on and those to hold out. All pictures of one formula go the same way."""
    formulas = sorted({dedup_key(pair.formula.tokens) for pair in pairs})
    formulas.sort(key=lambda formula: zlib.crc32(formula.encode()))
    if len(formulas) < FEWEST:
        raise UnrenderError(f"fine-tuning needs pictures of at least {FEWEST} formulas, and has {len(formulas)}")
    held = set(formulas[: min(round(_HELD_OUT * len(formulas)), _MOST_HELD_OUT)])
    train, held_out = ([p for p in pairs if (dedup_key(p.formula.tokens) in held) == side] for side in (False, True))
    return train, held_out


def finetune(
    pairs: Sequence[Pair], start: Path, output: Path, minutes: float, workers: int | None, say: Callable[[str], None]
) -> None:
    """Train from the model in `start`, export to `output`, and `say` the held-out score before and after."""
    recognizer, (train, held_out) = load_recognizer(start), split(pairs)
    model, vocabulary = recognizer.backend.capabilities, recognizer.backend.grammar.vocabulary
    recipe = _recipe(start, model, minutes)
    say(f"Training on {len(train):,} pictures; {len(held_out):,} are held out.")
    if new := sorted({token for pair in train for token in pair.formula.tokens.split()} - {*vocabulary}):
        say(f"New in the vocabulary: {' '.join(new)}")
    checks = [(pair.formula, pair.formula.picture) for pair in held_out]
    say(f"Before: {_score(before := run_trials(start, checks))}")
    origins = look_alikes(recognizer, (pair.formula for pair in train), new)
    with tempfile.TemporaryDirectory(prefix="unrender-") as name:
        folder = Path(name)
        _write_data(folder, train, with_typeset=not model.reads_handwriting)
        final = fit(Run(recipe, [folder], folder / "run", workers, start, origins))
    if final:
        traits = Traits(model.estimates_scale, recipe.data.read_at, model.reads_handwriting)
        export(final.network, output, final.progress.history, traits, load_prior(start))
        calibrate(output, after := run_trials(output, checks), model.calibration)
        say(f"After:  {_score(after)}")
        if sum(trial.is_right for trial in after) < sum(trial.is_right for trial in before):
            say("That is worse than before. Look for wrong labels, or bring more pictures.")


def _score(trials: Sequence[Trial]) -> str:
    right = sum(trial.is_right for trial in trials)
    return f"Exact {100 * right / len(trials):.1f}, {right:,} of the {len(trials):,} held out"


def _write_data(folder: Path, pairs: Sequence[Pair], with_typeset: bool) -> None:
    """Write a data set of the pictures, and of their labels to be typeset, so that the usual fonts are not lost."""
    formulas = []
    for number, (formula, png) in enumerate(pairs):
        (folder / f"{number}.png").write_bytes(png)
        formulas += [formula._replace(picture=f"{number}.png")]
        formulas += [formula._replace(corpus=_TYPESET, picture="")] * with_typeset
    dataset.save(folder, {"train": formulas, "dev": [], "test": []}, [])


def _recipe(start: Path, model: Capabilities, minutes: float) -> Recipe:
    corpora = {_OWN: 1.0} if model.reads_handwriting else {_OWN: 1 - _TYPESET_SHARE, _TYPESET: _TYPESET_SHARE}
    data = DataConfig(
        corpora=corpora,
        fonts=_FONTS,
        max_tokens=MAX_TOKENS,
        vocabulary="both",
        mutated=0.7,
        captured=0.4,
        read_at=tuple(model.read_at) if model.estimates_scale or model.fixed_zoom != 1 else (),
        batch=12,
    )
    training = TrainingConfig(
        minutes=minutes,
        epochs=_PASSES / corpora[_OWN] / len(corpora),
        optimiser="muon",
        learning_rate=0.0003,
        schedule="decay",
        decay_share=1.0,
        warmup_steps=10,
        clip=2.0,
        scale_loss=0.3 * model.estimates_scale,
        score_minutes=1.0,
        checkpoint_minutes=minutes,
    )
    return Recipe(load_network(start).config, data, training)
