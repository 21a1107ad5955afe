import numpy as np
from PIL import Image, ImageDraw, ImageFont

from unrender.preprocess.background import remove_background
from unrender.preprocess.grain import without_grain


def shown():
    image = Image.new("L", (900, 300), 220)
    ImageDraw.Draw(image).text((120, 90), "3x + 5y = a - b", 40, ImageFont.load_default(90))
    return image


def test_the_stripes_of_a_photographed_screen_are_no_ink():
    stripes = 0.35 + 0.65 * np.eye(3)[np.arange(900) // 2 % 3]
    gaps = np.where(np.arange(300) % 4, 1, 0.6)[:, None, None]
    photo = Image.fromarray((np.asarray(shown())[..., None] * stripes * gaps).astype(np.uint8))
    assert np.allclose(remove_background(photo).pixels.shape, remove_background(shown()).pixels.shape, atol=6)


def test_a_little_noise_is_left_alone():
    noisy = Image.fromarray((np.asarray(shown()) + np.random.default_rng(0).normal(0, 3, (300, 900))).astype(np.uint8))
    assert without_grain(noisy) is noisy
