import importlib.util
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from unrender import UnrenderError
from unrender.runtime import ocr


def test_a_line_is_read_with_each_characters_place_and_none_of_the_packages_code():
    image, font = Image.new("L", (330, 36), 255), ImageFont.load_default(26)
    ImageDraw.Draw(image).text((6, 2), "Hence all 12 roots agree.", 0, font)
    characters = ocr.read_line(np.asarray(image))
    assert "".join(character.text for character in characters) == "Hence all 12 roots agree."
    assert font.getlength("Hence all 12 roots ") < characters[19].x < font.getlength("Hence all 12 roots agr")
    assert "rapidocr" not in sys.modules


def test_without_the_extra_the_message_names_the_command(monkeypatch):
    monkeypatch.setattr(ocr, "_weights", lambda: None)
    ocr._recogniser.cache_clear()
    assert not ocr.is_installed()
    with pytest.raises(UnrenderError, match=r"pip install '\.\[ocr\]'"):
        ocr.read_line(np.zeros((20, 50), np.uint8))


def test_recognisers_that_rapidocr_has_downloaded_are_never_taken(tmp_path, monkeypatch):
    bundled = ocr._weights().name
    monkeypatch.setattr(importlib.util, "find_spec", lambda _: SimpleNamespace(origin=tmp_path / "__init__.py"))
    (models := tmp_path / "models").mkdir()
    for name in ("PP-OCRv6_rec_tiny.onnx", "arabic_PP-OCRv5_rec_mobile.onnx"):
        (models / name).touch()
    assert ocr._weights.__wrapped__() is None
    (models / bundled).touch()
    assert ocr._weights.__wrapped__() == models / bundled
