"""A model folder, run with ONNX Runtime."""

import zlib
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from unrender.errors import UnrenderError
from unrender.files import read_description
from unrender.latex.grammar import Grammar
from unrender.latex.tokens import ESSENTIAL
from unrender.picture import Ink

VERSION = 1
WEIGHTS, ENCODER, DECODER = "weights.safetensors", "encoder.onnx", "decoder.onnx"
SHIPPED = Path(__file__).parent / "weights"

Floats = NDArray[np.float32]


class Encoded(NamedTuple):
    scale: float  # the size of the type, against 12 pt at 100 dpi
    memory: dict[str, Floats]
    state: list[Floats]
    ink: Ink
    places: Floats  # cells × 2: the row and column of each
    valid: NDArray[np.bool_]  # False for the padding of a coarse cell


class Step(NamedTuple):
    scores: Floats  # beams × tokens: the log-probabilities of the next token
    state: list[Floats]
    weights: Floats  # attention, in blocks of consecutive cells
    opened: NDArray[np.int64]  # the number of each row's block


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
    for name in (WEIGHTS, ENCODER, DECODER):
        try:
            checksum = zlib.crc32((folder / name).read_bytes())
        except OSError as error:
            raise UnrenderError(f"the model in {folder} is damaged: {name}: {error.strerror}") from error
        if checksum != checksums.get(name):
            raise UnrenderError(f"the model in {folder} is damaged: {name} does not match its checksum")
    return description


class Model:
    def __init__(self, folder: Path, threads: int = 1) -> None:
        description = verified_description(folder)
        self.grammar = Grammar(description["vocabulary"])
        self.attention = str(description["network"].get("attention"))
        self.rescales = bool(description.get("rescales"))
        self._encoder, self._decoder = (_session(folder / name, threads) for name in (ENCODER, DECODER))
        self._encoder_inputs = [value.name for value in self._encoder.get_inputs()]
        self._decoder_inputs = [value.name for value in self._decoder.get_inputs()]
        outputs = [value.name for value in self._encoder.get_outputs()]
        self._memories = [name for name in outputs if name.startswith("memory")]
        self._states = [name for name in outputs if name.startswith("state")]
        if self._decoder.get_outputs()[0].shape[-1] != len(self.grammar.vocabulary):
            raise UnrenderError(f"the model in {folder} is damaged: its vocabulary does not fit its network")

    def encode(self, ink: Ink) -> Encoded:
        feed = {"ink": ink[None], "sizes": np.array([ink.shape], np.int64)}
        log_scale, places, valid, *rest = self._encoder.run(None, {name: feed[name] for name in self._encoder_inputs})
        memory = dict(zip(self._memories, rest, strict=False))
        return Encoded(float(np.exp(log_scale[0])), memory, rest[len(memory) :], ink, places[0], valid[0])

    def step(self, memory: dict[str, Floats], state: list[Floats], tokens: list[int], openers: list[int]) -> Step:
        feed = {"tokens": np.array(tokens, np.int64), "openers": np.array(openers, np.int64), **memory}
        feed.update(zip(self._states, state, strict=True))
        scores, weights, opened, *state = self._decoder.run(None, {name: feed[name] for name in self._decoder_inputs})
        return Step(scores, state, weights, opened)


def _session(path: Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    try:
        return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise UnrenderError(f"ONNX Runtime cannot load {path}: {str(error).splitlines()[0]}") from error
