"""Start or resume a run: one worker for each GPU, or else for each core."""

import os
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import torch
from torch import distributed
from torch.multiprocessing.spawn import ProcessExitedException, ProcessRaisedException, spawn

from unrender.data import dataset
from unrender.errors import UnrenderError
from unrender.nn.network import Network
from unrender.runtime.manifest import WEIGHTS, verified_description
from unrender.synthesis.compose.typefaces import FOLDER_VARIABLE
from unrender.synthesis.formulas.notation_tokens import LOOK_ALIKES
from unrender.training import bundle, checkpoint
from unrender.training.batches import Sampler, choose_vocabulary, count_tokens
from unrender.training.calibrate import calibrate, development_pictures, run_trials
from unrender.training.distributed import backend, last_checkpoint, process_group
from unrender.training.export.model_folder import Traits, export, load_network, load_prior
from unrender.training.hardware import faster_malloc, tune_process
from unrender.training.loop import CHECKPOINT, Trainer
from unrender.training.prior import train_prior
from unrender.training.recipe import Recipe
from unrender.training.warm_start import blend, warm_start
from unrender.util.process_map import stop_with_parent
from unrender.util.thread_map import usable_cores

_MAX_CPU_WORKERS = 8  # more would make the whole batch too large to learn well from


@dataclass(frozen=True)
class Run:
    """What to train, on which data, and where to keep it."""

    recipe: Recipe
    data: Sequence[Path]  # a data set, or its shards
    folder: Path
    workers: int | None = None
    init: Path | None = None  # a model folder to start from
    look_alikes: Mapping[str, str] = field(default_factory=dict)  # the token as which each new one begins
    teacher: Path | None = None  # a model folder whose probabilities are learnt too


def train(run: Run) -> Path | None:
    """Train, export and calibrate. Returns the model's folder, in the worker that wrote it."""
    start = _to_blend_with(run)
    if not (final := fit(run)):
        return None
    if start:
        blend(final.network, start, run.recipe.training.init_share)
    data, training, folder = run.recipe.data, run.recipe.training, run.folder / "model"
    traits = Traits(training.scale_loss > 0, data.read_at, data.is_handwriting, training.borrows_scale)
    export(final.network, folder, final.progress.history, traits, _prior(run), training.compact)
    if data.calibration_formulas:
        pictures = development_pictures(dataset.load_shards(run.data, "dev"), data, final.network.vocabulary)
        calibrate(folder, run_trials(folder, pictures))
    return folder


def _prior(run: Run) -> bytes | None:
    training = run.recipe.training
    if training.prior_steps:
        return train_prior(dataset.load_shards(run.data, "train"), training.prior_steps, training.seed)
    return load_prior(run.init) if run.init and run.recipe.data.is_handwriting else None


def _to_blend_with(run: Run) -> Network | None:
    if not (run.init and run.recipe.training.init_share):
        return None
    start = load_network(run.init)
    if (
        replace(start.config, judge=run.recipe.network.judge) != run.recipe.network
        or run.recipe.data.vocabulary == "data"
    ):
        raise UnrenderError(f"init_share needs the network and the vocabulary of the model in {run.init}")
    return start


def fit(run: Run) -> checkpoint.Checkpoint | None:
    """Train until the recipe's budget is spent. Only the first worker of a cluster gets the result."""
    workers = run.workers or torch.cuda.device_count() or min(usable_cores(), _MAX_CPU_WORKERS)
    if distributed.is_torchelastic_launched():
        with process_group() as (rank, local_rank):
            _work(local_rank, run)
        if rank:
            return None
    elif workers == 1:
        _work(0, run)
    else:
        _spawn(run, workers)
    return checkpoint.load(run.folder / CHECKPOINT)


def _spawn(run: Run, workers: int) -> None:
    with tempfile.TemporaryDirectory(prefix="unrender-") as folder, faster_malloc():
        try:
            spawn(_join, (run, workers, Path(folder)), workers)
        except (ProcessExitedException, ProcessRaisedException) as error:
            if (message := Path(folder, "error")).exists():
                raise UnrenderError(message.read_text()) from error
            if isinstance(error, ProcessRaisedException):
                raise
            raise UnrenderError(f"a worker stopped ({error}); run again to resume") from error


def _join(rank: int, run: Run, workers: int, meeting: Path) -> None:
    stop_with_parent()
    distributed.init_process_group(backend(), (meeting / "group").as_uri(), world_size=workers, rank=rank)
    try:
        _work(rank, run)
    except UnrenderError as error:
        (meeting / "error").write_text(str(error))
        sys.exit(1)
    distributed.destroy_process_group()


def _work(rank: int, run: Run) -> None:
    tune_process()
    recipe = run.recipe
    torch.manual_seed(recipe.training.seed)
    if (fonts := run.data[0] / bundle.FONTS).is_dir():
        os.environ[FOLDER_VARIABLE] = str(fonts)
    formulas = dataset.load_shards(run.data, "train")
    counts = count_tokens(formulas)
    vocabulary = choose_vocabulary(counts, recipe.data.min_count)
    start = _starting_point(run, list(dict.fromkeys([*vocabulary, *(LOOK_ALIKES if recipe.data.notation else ())])))
    sampler = Sampler(recipe.data, formulas, start.network.vocabulary, counts, recipe.training.seed)
    device = torch.device("cpu")
    if torch.cuda.is_available():
        device = torch.device("cuda", rank % torch.cuda.device_count())
        torch.cuda.set_device(device)
    Trainer(recipe, start, sampler, run.folder, device, run.teacher).run(dataset.load_shards(run.data, "dev"))


def _starting_point(run: Run, vocabulary: list[str]) -> checkpoint.Checkpoint:
    if start := last_checkpoint(path := run.folder / CHECKPOINT):
        if start.network.config != run.recipe.network:
            raise UnrenderError(f"{path} holds another network than the recipe describes")
        if run.init and run.recipe.training.init_share and not _began_with(start, run.init):
            raise UnrenderError(f"init_share needs the model that {path} began with, which is not {run.init}")
        return start
    if not run.init:
        return checkpoint.Checkpoint(Network(run.recipe.network, vocabulary), checkpoint.Progress(origin=0))
    network = warm_start(run.recipe, run.init, vocabulary, {**LOOK_ALIKES, **run.look_alikes})
    origin = verified_description(run.init)["checksums"][WEIGHTS]
    return checkpoint.Checkpoint(network, checkpoint.Progress(origin=origin))


def _began_with(resumed: checkpoint.Checkpoint, model: Path) -> bool:
    description = verified_description(model)
    is_same = resumed.progress.origin in (None, description["checksums"][WEIGHTS])
    return is_same and resumed.network.vocabulary[: len(description["vocabulary"])] == description["vocabulary"]
