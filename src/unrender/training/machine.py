"""Get the most out of the machine that trains."""

import contextlib
import ctypes
import ctypes.util
import os
import sys
from collections.abc import Iterator

import torch


def has_bf16(device: torch.device) -> bool:
    """Whether the hardware itself multiplies in bf16. Emulated, it is slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def tune_process() -> None:
    if os.environ.get("LD_PRELOAD", "").startswith("libtcmalloc"):
        del os.environ["LD_PRELOAD"]  # it is loaded by now, and Chromium would not start with it
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    if sys.platform == "linux":
        # Keep freed memory: glibc would hand each large tensor back to the kernel and fault it in again.
        with contextlib.suppress(AttributeError):
            libc, trim_threshold, mmap_max = ctypes.CDLL(None), -1, -4
            libc.mallopt(trim_threshold, 2**31 - 1)
            libc.mallopt(mmap_max, 0)


@contextlib.contextmanager
def faster_malloc() -> Iterator[None]:
    """Processes started within use TCMalloc, if it is installed. glibc's own takes a fifth of a worker's time."""
    library = (
        sys.platform == "linux" and "LD_PRELOAD" not in os.environ and ctypes.util.find_library("tcmalloc_minimal")
    )
    if library:
        os.environ["LD_PRELOAD"] = library
    try:
        yield
    finally:
        if library:
            del os.environ["LD_PRELOAD"]
