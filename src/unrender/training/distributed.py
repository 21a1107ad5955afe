"""Join the workers that `torchrun` has started. Their machines need not share a file system."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import torch
from torch import distributed

from unrender.errors import UnrenderError
from unrender.training import checkpoint


def backend() -> str:
    """Name the `torch.distributed` backend for this machine."""
    return "cpu:gloo,cuda:nccl" if torch.cuda.is_available() else "gloo"


@contextlib.contextmanager
def process_group() -> Iterator[tuple[int, int]]:
    """Join the process group, and yield this worker's rank among all and on its own machine."""
    try:
        distributed.init_process_group(backend())
        yield distributed.get_rank(), int(os.environ["LOCAL_RANK"])
    except RuntimeError as error:
        if not isinstance(error, distributed.DistError) and "gloo" not in str(error):
            raise
        raise UnrenderError("the connection to another worker is lost; run again to resume") from error
    distributed.destroy_process_group()


def last_checkpoint(path: Path) -> checkpoint.Checkpoint | None:
    """Load the first worker's checkpoint in every worker, if it has one."""
    if not distributed.is_initialized():
        return checkpoint.load(path) if path.exists() else None
    is_first = distributed.get_rank() == 0
    data = bytearray(path.read_bytes() if is_first and path.exists() else b"")
    distributed.broadcast(length := torch.tensor(len(data)), 0)
    if not length:
        return None
    data = data if is_first else bytearray(int(length))
    distributed.broadcast(torch.frombuffer(data, dtype=torch.uint8), 0)
    with tempfile.TemporaryDirectory(prefix="unrender-") as folder:
        Path(folder, path.name).write_bytes(data)
        return checkpoint.load(path if is_first else Path(folder, path.name))
