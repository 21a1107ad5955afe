"""Run inside a reader's own environment: `readers.py NAME JOB.json` prints a JSON line for each picture.

Each reader is loaded once and uses one thread. The peers are imported from their own packages.
"""

import json
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

Read = Callable[[str, int], str | None]  # a path and the label's length in tokens → LaTeX, if the reader has weights


def unrender() -> Read:
    from unrender import Reader

    reader = Reader(threads=1)
    return lambda path, _: next(reader.read_many([path])).latex or ""


def pix2tex() -> Read:
    """Its package has no weights: this is its network alone, with random ones, made to write as much as the label."""
    from types import SimpleNamespace
    from unittest.mock import MagicMock

    for name in ("torchvision", "torchvision.datasets", "torchvision.transforms", "timm.data"):
        sys.modules[name] = MagicMock()  # timm imports them, but the network never calls them
    import numpy as np
    import pix2tex
    import torch
    import yaml
    from PIL import Image, ImageOps
    from pix2tex.models import get_model

    torch.set_num_threads(1)
    settings = yaml.safe_load(Path(pix2tex.__file__).with_name("model").joinpath("settings/config.yaml").read_text())
    model = get_model(SimpleNamespace(**settings, device="cpu", wandb=False)).eval()

    def read(path: str, length: int) -> None:
        ink = ImageOps.invert(Image.open(path).convert("L"))
        ink = ink.crop(ink.getbbox())
        ink.thumbnail((settings["max_width"], settings["max_height"]))
        pixels = np.pad(np.asarray(ink, np.float32) / 255, [(0, -side % 32) for side in ink.size[::-1]])
        with torch.no_grad():
            context, start = (
                model.encoder(torch.from_numpy(pixels)[None, None]),
                torch.tensor([[settings["bos_token"]]]),
            )
            model.decoder.generate(start, min(length + 1, settings["max_seq_len"]), context=context)

    return read


def junia() -> Read:
    """Its `predict_image` builds the model at every call; here the first one built is kept."""
    import torch
    from latex_ocr_junia import predict

    torch.set_num_threads(1)
    model = predict.build_model(predict.load_model_config(predict.ASSETS_DIR / "model_config.json"))
    predict.load_checkpoint(model, predict.ASSETS_DIR / "best.pt", device=torch.device("cpu"))
    predict.build_model, predict.load_checkpoint = lambda _: model, lambda *_, **__: None
    return lambda path, _: _bare(predict.predict_image(path, device="cpu"))


def _bare(latex: str) -> str:
    """Without the display environment that a peer puts around its answer, which cannot stand inside a formula."""
    latex = re.sub(r"\\(begin|end)\{(equation|displaymath)\*?\}", "", latex)
    return re.sub(r"\\(begin|end)\{(align|gather)\*?\}", r"\\\1{\2ed}", latex)


def main() -> None:
    job: list[Any] = json.loads(Path(sys.argv[2]).read_text())
    read = {"unrender": unrender, "pix2tex": pix2tex, "junia": junia}[sys.argv[1]]()
    for path, length in job:
        began = time.perf_counter()
        latex = read(path, length)
        print(json.dumps({"seconds": time.perf_counter() - began, "latex": latex}), flush=True)


if __name__ == "__main__":
    main()
