"""A model folder, run with ONNX Runtime."""

import contextlib
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from unrender.errors import UnrenderError
from unrender.latex.grammar import Grammar
from unrender.preprocess.ink import Ink
from unrender.runtime.backend import Encoded, Floats, GreedyChunk, Step
from unrender.runtime.manifest import (
    DECODER,
    ENCODER,
    FAST_DECODER,
    FAST_ENCODER,
    JUDGE,
    PRIOR,
    capabilities_of,
    verified_description,
)
from unrender.runtime.offline import onnxruntime
from unrender.runtime.prior import ids_of, padded

_COVERAGE = 4  # its place in the state
_GPU_PROVIDERS = ("CUDAExecutionProvider", "MIGraphXExecutionProvider", "ROCMExecutionProvider")


class OnnxModel:
    """A `Backend`. With `fast`, the folder's int8 graphs are used if it has them. Every graph runs on one thread."""

    def __init__(self, folder: Path, fast: bool = False) -> None:
        description = verified_description(folder)
        self.grammar, self.capabilities = Grammar(description["vocabulary"]), capabilities_of(description, fast)
        self._folder, is_fast = folder, self.capabilities.has_greedy_loop
        self._encoder = _on_gpu(folder / ENCODER) or open_session(folder / (FAST_ENCODER if is_fast else ENCODER))
        self._takes_sizes = len(self._encoder.get_inputs()) > 1
        outputs = [value.name for value in self._encoder.get_outputs()]
        self._memories = [name for name in outputs if name.startswith("memory")]
        self._states = [name for name in outputs if name.startswith("state")]
        if is_fast:
            self._greedy = open_session(folder / FAST_DECODER)
            size = int(self._greedy.get_modelmeta().custom_metadata_map["vocabulary"])
        else:
            size = self._decoder[0].get_outputs()[0].shape[-1]
        if size != len(self.grammar.vocabulary):
            raise UnrenderError(f"the model in {folder} is damaged: its vocabulary does not fit its network")

    @cached_property
    def _decoder(self) -> tuple[onnxruntime.InferenceSession, list[str]]:
        return _with_inputs(self._folder / DECODER)

    @cached_property
    def _prior(self) -> tuple[onnxruntime.InferenceSession, dict[str, int]]:
        session = open_session(self._folder / PRIOR)
        return session, ids_of(session.get_modelmeta().custom_metadata_map["vocabulary"].split())

    @cached_property
    def _judge(self) -> tuple[onnxruntime.InferenceSession, list[str]]:
        return _with_inputs(self._folder / JUDGE)

    def encode(self, ink: Ink) -> Encoded:
        sizes = {"sizes": np.array([ink.shape], np.int64)} if self._takes_sizes else {}
        log_scale, places, valid, *rest = self._encoder.run(None, {"ink": ink[None], **sizes})
        memory = dict(zip(self._memories, rest, strict=False))
        return Encoded(float(np.exp(log_scale[0])), places[0], valid[0], memory, rest[len(memory) :])

    def step(self, encoded: Encoded, state: list[Floats], tokens: list[int], openers: list[int]) -> Step:
        feed = {"tokens": np.array(tokens, np.int64), "openers": np.array(openers, np.int64), **encoded.memory}
        feed.update(zip(self._states, state, strict=True))
        session, names = self._decoder
        scores, weights, opened, *state = session.run(None, {name: feed[name] for name in names})
        return Step(scores, state, weights, opened)

    def select(self, state: list[Floats], beams: list[int]) -> list[Floats]:
        return [part[beams] for part in state]

    def coverage(self, state: list[Floats]) -> Floats | None:
        return state[_COVERAGE] if self.capabilities.attention == "tracking" else None

    def run_greedily(
        self, encoded: Encoded, state: list[Floats], token: int, stack: list[int], steps: int
    ) -> GreedyChunk:
        feed = {"steps": np.array(steps, np.int64), "token": np.array([token], np.int64), **encoded.memory}
        feed |= {"stack": np.array(stack, np.int64)}
        feed.update(zip(self._states, state, strict=True))
        records = self._greedy.run(None, feed)[0][:, 0]
        cuts = list(accumulate((part.shape[1] for part in state), initial=len(self.grammar.vocabulary)))
        return GreedyChunk(
            records[:, : cuts[0]], lambda step: [records[step, None, a:b].copy() for a, b in pairwise(cuts)]
        )

    def prior_scores(self, formulas: Sequence[Sequence[str]]) -> list[Floats]:
        session, ids = self._prior
        (scores,) = session.run(None, {"tokens": padded(formulas, ids)})
        return [row[: len(formula) + 1] for row, formula in zip(scores, formulas, strict=True)]

    def judge_scores(self, encoded: Encoded, formulas: Sequence[Sequence[str]]) -> Floats:
        (session, names), lengths = self._judge, np.array(list(map(len, formulas)))
        rows = np.zeros((len(formulas), lengths.max() + 2), np.int64)  # the end's token is on both sides
        for row, formula in zip(rows, formulas, strict=True):
            row[len(formula) : 0 : -1] = list(map(self.grammar.vocabulary.index, formula))
        feed = {"places": encoded.places[None], "valid": encoded.valid[None], **encoded.memory}
        state, totals = self.select(encoded.state, [0] * len(rows)), np.zeros(len(rows), np.float32)
        for step, (tokens, following) in enumerate(pairwise(rows.T.copy())):
            feed |= {"tokens": tokens, **dict(zip(self._states, state, strict=True))}
            scores, *state = session.run(None, {name: feed[name] for name in names})
            totals += scores[np.arange(len(rows)), following] * (step <= lengths)
        return totals


def run_graph(path: Path, inputs: dict[str, Any]) -> list[Floats]:
    """Run a graph that stands alone, such as the finder. It stays open for the next call."""
    return _kept_session(path).run(None, inputs)


@cache
def _kept_session(path: Path) -> onnxruntime.InferenceSession:
    return open_session(path)


def _on_gpu(path: Path) -> onnxruntime.InferenceSession | None:
    """Open the encoder on a GPU, if one starts. A step of the decoder takes less time than starting its kernels."""
    providers = [name for name in onnxruntime.get_available_providers() if name in _GPU_PROVIDERS]
    with contextlib.suppress(UnrenderError):
        if providers and (session := open_session(path, providers[:1])).get_providers()[0] in providers:
            return session
    return None


def open_session(path: Path, providers: Sequence[str] = (), has_arena: bool = True) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    # A plan of memory is kept for every shape of the inputs. Only the loop's are few, and are used many times over.
    options.enable_mem_pattern = path.name == FAST_DECODER
    # An arena would hold twice a large picture's need, and is slower than malloc for the loop's small values.
    options.enable_cpu_mem_arena = has_arena and not path.name.endswith((ENCODER, FAST_DECODER))
    if path.name in (FAST_ENCODER, FAST_DECODER):  # they are stored optimised
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    try:
        return onnxruntime.InferenceSession(path, options, [*providers, "CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise UnrenderError(f"ONNX Runtime cannot load {path}: {str(error).splitlines()[0]}") from error


def _with_inputs(path: Path) -> tuple[onnxruntime.InferenceSession, list[str]]:
    session = open_session(path)
    return session, [value.name for value in session.get_inputs()]
