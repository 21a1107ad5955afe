"""A model folder's files, and its `model.json`."""

import zlib
from pathlib import Path
from typing import Any

from unrender.errors import UnrenderError
from unrender.latex.tokens import ESSENTIAL
from unrender.preprocess.ink import BLOCK
from unrender.runtime.backend import Capabilities
from unrender.util.versioned_json import read_description

VERSION = 1
WEIGHTS, ENCODER, DECODER = "weights.safetensors", "encoder.onnx", "decoder.onnx"
FAST_ENCODER, FAST_DECODER = "fast-encoder.onnx", "fast-decoder.onnx"
PRIOR, JUDGE = "prior.onnx", "judge.onnx"
N_FEATURES = 7  # that confidence is computed from
SHIPPED, SPECIALIST = (Path(__file__).parents[1] / name for name in ("weights", "specialist"))


def verified_description(folder: Path) -> dict[str, Any]:
    """Return the folder's `model.json`, once every file is known to be whole."""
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
    dpis = description.get("read_at") or list(Capabilities.read_at)
    if not (isinstance(dpis, list) and len(dpis) == 2 and all(isinstance(dpi, int) and dpi > 0 for dpi in dpis)):
        raise UnrenderError(f"the model in {folder} is damaged: read_at is not two numbers")
    if not (isinstance(block := description["network"].get("block", BLOCK), int) and block > 0):
        raise UnrenderError(f"the model in {folder} is damaged: block is not a positive whole number")
    optional = (FAST_ENCODER, FAST_DECODER) * (FAST_ENCODER in checksums)
    for name in (WEIGHTS, ENCODER, DECODER, *optional, *sorted({PRIOR, JUDGE} & checksums.keys())):
        try:
            checksum = zlib.crc32((folder / name).read_bytes())
        except OSError as error:
            raise UnrenderError(f"the model in {folder} is damaged: {name}: {error.strerror}") from error
        if checksum != checksums.get(name):
            raise UnrenderError(f"the model in {folder} is damaged: {name} does not match its checksum")
    return description


def capabilities_of(description: dict[str, Any], fast: bool) -> Capabilities:
    """Derive what a model can do from its verified description. `fast` asks for its int8 graphs, if it has them."""
    network, read_at = description["network"], description.get("read_at")
    return Capabilities(
        read_at=read_at or Capabilities.read_at,
        estimates_scale=bool(description.get("rescales")),
        fixed_zoom=sum(read_at) / 200 if read_at else 1.0,
        borrows_scale=bool(description.get("borrows_scale")),
        takes_fallbacks=network.get("encoder") == "sparse",
        has_greedy_loop=fast and FAST_ENCODER in description["checksums"],
        has_prior=PRIOR in description["checksums"],
        has_judge=JUDGE in description["checksums"],
        reads_handwriting=bool(description.get("handwriting")),
        calibration=description.get("calibration"),
        attention=str(network.get("attention")),
        block=network.get("block", BLOCK),
    )
