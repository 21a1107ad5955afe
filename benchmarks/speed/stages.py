"""The time of each stage of reading, and the least that the network could take on this machine."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from onnx import TensorProto, helper, numpy_helper
from torch.utils.flop_counter import FlopCounterMode

from unrender.inputs.image import open_opaque
from unrender.nn.network import Network
from unrender.pipeline.attempt import FIRST, Attempt, Crop
from unrender.pipeline.clean_up import clean_up
from unrender.pipeline.decode import decode
from unrender.pipeline.decoding_fallbacks import DECODING_FALLBACKS
from unrender.pipeline.loop import improve
from unrender.preprocess.background import remove_background
from unrender.preprocess.ink import Ink
from unrender.reader import load_recognizer
from unrender.runtime.manifest import SHIPPED
from unrender.runtime.offline import onnxruntime
from unrender.training.export.model_folder import load_network

T = TypeVar("T")
_ENCODING, _SEARCH = "find the scale, encode, clean up", "search under the grammar"


def _quickest(work: Callable[[], object], times: int) -> float:
    spans = []
    for _ in range(times):
        began = time.perf_counter()
        work()
        spans.append(time.perf_counter() - began)
    return min(spans)


def _product_rate(side: int = 512) -> float:
    """Operations a second in one large int8 matrix product."""
    rows = helper.make_tensor_value_info("rows", TensorProto.UINT8, [side, side])
    product = helper.make_tensor_value_info("product", TensorProto.INT32, None)
    weights = numpy_helper.from_array(np.ones((side, side), np.int8), "weights")
    node = helper.make_node("MatMulInteger", ["rows", "weights"], ["product"])
    graph = helper.make_graph([node], "product", [rows], [product], [weights])
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    feed = {"rows": np.ones((side, side), np.uint8)}
    return 2 * side**3 / _quickest(lambda: session.run(None, feed), 100)


def _bandwidth(size: int) -> float:
    """Bytes a second, in reading a block of this size again and again."""
    block = np.ones(size, np.uint8)
    return size / _quickest(block.max, 500)


def _encoder_operations(network: Network, inks: Sequence[Ink]) -> float:
    with FlopCounterMode(display=False) as counter:
        for ink in inks:
            network.decoder.precompute(network.encoder(torch.from_numpy(ink)[None], torch.tensor([ink.shape])))
    return counter.get_total_flops() / len(inks)


def report(paths: Sequence[Path]) -> None:
    recognizer, inks, steps = load_recognizer(), [], 0.0
    spent: dict[str, float] = defaultdict(float)

    def timed(stage: str, work: Callable[..., T], *arguments: object) -> T:
        began = time.perf_counter()
        result = work(*arguments)
        spent[stage] += 1000 * (time.perf_counter() - began) / len(paths)
        return result

    for path in paths:
        image, context = timed("open the file", open_opaque, path), recognizer.context()
        cleaned = timed("remove the background", remove_background, image)
        start = timed(_ENCODING, clean_up, context, Attempt(FIRST, Crop(cleaned, cleaned.pixels)))
        first = timed(_SEARCH, decode, context, start)
        best = timed("fallbacks, where unsure", improve, context, first, DECODING_FALLBACKS)
        if start.scaled and first.answer and best.answer:
            timed("write the LaTeX", getattr, best.answer, "latex")
            inks.append(start.scaled.ink)
            steps += len(first.answer.scores) / len(paths)
    network = load_network(SHIPPED).eval().requires_grad_(False)
    # A step streams a byte for each weight of its products, and only looks up the embeddings.
    weights = sum(layer.weight.numel() for layer in network.decoder.modules() if isinstance(layer, torch.nn.Linear))
    operations = _encoder_operations(network, inks)
    rate, bandwidth = _product_rate(), _bandwidth(weights)
    floors = {
        _ENCODING: f"{1000 * operations / rate:.2f} | {operations / 1e6:.0f}M operations at {rate / 1e9:.0f}G a second",
        _SEARCH: f"{1000 * steps * weights / bandwidth:.2f} | {steps:.0f} steps × {weights / 1e6:.1f} MB of weights"
        f" at {bandwidth / 1e9:.0f} GB a second",
    }
    print("| stage | mean ms | floor ms | from |\n|---|---|---|---|")
    for stage, milliseconds in spent.items():
        print(f"| {stage} | {milliseconds:.2f} | {floors.get(stage, ' | ')} |")
    print(flush=True)
