"""A model folder's files, and its `model.json`."""

import zlib
from pathlib import Path
from typing import Any

from unrender.errors import UnrenderError
from unrender.latex.tokens import ESSENTIAL
from unrender.preprocess.ink import BLOCK
from unrender.util.versioned_json import read_description

VERSION = 1
WEIGHTS, ENCODER, DECODER = "weights.safetensors", "encoder.onnx", "decoder.onnx"
FAST_ENCODER, FAST_DECODER = "fast-encoder.onnx", "fast-decoder.onnx"
N_FEATURES = 7  # that confidence is computed from
SHIPPED = Path(__file__).parents[1] / "weights"
DEFAULT_READ_AT = (95, 122)  # dpi for 12 pt type, for a model that names no range


def verified_description(folder: Path) -> dict[str, Any]:
    """The folder's `model.json`, once every file is known to be whole."""
    description = read_description(folder, "model", VERSION)
    vocabulary, checksums = description.get("vocabulary"), description.get("checksums")
    if not (
        isinstance(checksums, dict)
        and isinstance(description.get("network"), dict)
        and isinstance(vocabulary, list)
        and vocabulary[: len(ESSENTIAL)] == ESSENTIAL
        and all(isinstance(token, str) for token in vocabulary)
    ):
        raise UnrenderError(f"the model in {folder} is damaged: model.json lacks its vocabulary, network or checksums")
    weights = description.get("calibration", [0.0] * N_FEATURES)
    if not (isinstance(weights, list) and len(weights) == N_FEATURES and all(isinstance(w, float) for w in weights)):
        raise UnrenderError(f"the model in {folder} is damaged: its calibration is not {N_FEATURES} numbers")
    dpis = description.get("read_at") or list(DEFAULT_READ_AT)
    if not (isinstance(dpis, list) and len(dpis) == 2 and all(isinstance(dpi, int) and dpi > 0 for dpi in dpis)):
        raise UnrenderError(f"the model in {folder} is damaged: read_at is not two numbers")
    if not (isinstance(block := description["network"].get("block", BLOCK), int) and block > 0):
        raise UnrenderError(f"the model in {folder} is damaged: block is not a positive whole number")
    for name in (WEIGHTS, ENCODER, DECODER, *(FAST_ENCODER, FAST_DECODER) * (FAST_ENCODER in checksums)):
        try:
            checksum = zlib.crc32((folder / name).read_bytes())
        except OSError as error:
            raise UnrenderError(f"the model in {folder} is damaged: {name}: {error.strerror}") from error
        if checksum != checksums.get(name):
            raise UnrenderError(f"the model in {folder} is damaged: {name} does not match its checksum")
    return description
