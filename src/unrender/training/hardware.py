"""Get the most out of the machine that trains."""

import contextlib
import ctypes
import ctypes.util
import os
import platform
import sys
from functools import cache
from pathlib import Path

import torch

from unrender.util.process_map import environment_defaults


def has_bf16(device: torch.device) -> bool:
    """Whether the hardware multiplies faster in bf16 than in fp32. Intel's does so only with AMX."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    if device.type != "cpu" or not torch.cpu._is_avx512_bf16_supported():
        return False
    return torch.cpu._is_amx_tile_supported() or not _is_intel()


@cache
def _is_intel() -> bool:
    try:
        return "GenuineIntel" in Path("/proc/cpuinfo").read_text()
    except OSError:
        return "Intel" in platform.processor()


def tune_process() -> None:
    """Set up a worker: one thread, no denormal numbers, and a malloc that keeps its memory."""
    if os.environ.get("LD_PRELOAD", "").startswith("libtcmalloc"):
        del os.environ["LD_PRELOAD"]  # it is loaded by now, and Chromium would not start with it
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.backends.cuda.enable_cudnn_sdp(False)  # it would make a plan for every new shape
    if sys.platform == "linux":
        # Keep freed memory: glibc would hand each large tensor back to the kernel and fault it in again.
        with contextlib.suppress(AttributeError):
            libc, trim_threshold, mmap_max = ctypes.CDLL(None), -1, -4
            libc.mallopt(trim_threshold, 2**31 - 1)
            libc.mallopt(mmap_max, 0)


def faster_malloc() -> contextlib.AbstractContextManager[None]:
    """Processes started within use TCMalloc, if it is installed. glibc's own takes a fifth of a worker's time."""
    library = sys.platform == "linux" and ctypes.util.find_library("tcmalloc_minimal")
    return environment_defaults({"LD_PRELOAD": library} if library else {})
