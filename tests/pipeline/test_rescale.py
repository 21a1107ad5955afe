import pytest

from unrender.pipeline.budget import Budget
from unrender.pipeline.rescale import rescale
from unrender.render.raster import render
from unrender.runtime.manifest import SHIPPED
from unrender.runtime.onnx_model import OnnxModel


@pytest.mark.parametrize("dpi", [95, 110, 300])
def test_a_tall_picture_is_sized_on_a_band_of_itself(monkeypatch, dpi):
    rows = [rf"y_{{{n}}}&=\frac{{a+{n}}}{{b}}x^{{2}}-\sum_{{k=1}}^{{n}}\sqrt{{c+kz}}+\alpha(t)" for n in range(10)]
    (pixels,) = render([r"\begin{aligned}" + r"\\".join(rows) + r"\end{aligned}"], dpi)
    model, heights = OnnxModel(SHIPPED, fast=True), []
    encode = model.encode
    monkeypatch.setattr(model, "encode", lambda ink: heights.append(len(ink)) or encode(ink))
    scaled = rescale(model, Budget(), pixels)
    assert scaled.em == pytest.approx(12 * dpi / 72.27, rel=0.1)
    assert sum(heights) < 0.5 * len(scaled.ink)
