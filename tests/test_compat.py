"""Other ways in: pix2tex's class, a notebook, a phone's picture, a generator, and a GPU."""

import io
import sys

import numpy as np
import onnxruntime
import pillow_heif
import pytest

import unrender
from unrender.compat import LatexOCR


def test_a_program_for_pix2tex_works_with_another_import(picture, formula):
    model = LatexOCR()
    assert model(picture.convert("RGB")) == model() == formula


def test_a_notebook_gets_maths_for_an_answer_and_plain_text_for_an_error(reader, picture, formula):
    good, bad = reader.read_many([picture, b""])
    assert (good._repr_latex_(), bad._repr_latex_()) == (rf"$\displaystyle {formula}$", None)


def test_heic_is_read_or_the_error_says_what_to_install(reader, picture, formula, monkeypatch):
    file = io.BytesIO()
    pillow_heif.from_pillow(picture.convert("RGB")).save(file, quality=90)
    assert reader.read(file.getvalue()).latex == formula
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(unrender.UnrenderError, match="pip install pillow-heif"):
        reader.read(file.getvalue())


def test_a_generator_may_reuse_its_buffer(picture, formula):
    def frames():
        for _ in range(6):
            yield (buffer := np.array(picture))
            buffer[:] = 255

    assert [result.latex for result in unrender.Reader(threads=2).read_many(frames())] == [formula] * 6


@pytest.mark.parametrize("starts", [True, False])
def test_the_encoder_goes_to_a_gpu_if_that_starts(monkeypatch, picture, formula, starts):
    """The GPU is a stand-in that computes on the CPU."""
    runs = []

    class Session(onnxruntime.InferenceSession):
        def __init__(self, path, options, providers):
            if providers[0] == "CUDAExecutionProvider" and not starts:
                raise RuntimeError("no driver")
            self.name, self.asked = path.name, providers
            super().__init__(path, options, providers[-1:])

        def get_providers(self):
            return self.asked

        def run(self, *arguments):
            runs.append((self.name, self.asked[0]))
            return super().run(*arguments)

    monkeypatch.setattr(onnxruntime, "InferenceSession", Session)
    monkeypatch.setattr(
        onnxruntime, "get_available_providers", lambda: ["CUDAExecutionProvider", "CPUExecutionProvider"]
    )
    assert unrender.Reader().read(picture).latex == formula
    assert (("encoder.onnx", "CUDAExecutionProvider") in runs) == starts
