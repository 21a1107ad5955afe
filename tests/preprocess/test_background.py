import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from unrender.preprocess.background import remove_background


def test_pencil_beside_print_is_kept_in_a_blurred_and_tight_photograph():
    photo, font = Image.new("L", (104, 24), 170), ImageFont.load_default(26)
    ImageDraw.Draw(photo).text((1, -4), "348=", 40, font)
    ImageDraw.Draw(photo).text((66, -4), "86", 128, font)
    blurred = np.asarray(photo.filter(ImageFilter.GaussianBlur(1.3))) * np.linspace(1, 0.85, photo.width)
    pixels = remove_background(Image.fromarray(blurred.astype(np.uint8))).pixels
    assert pixels.shape[1] > 90
    assert (pixels[:, -28:] < 230).mean() > 0.25
