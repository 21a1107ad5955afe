import gzip
import io
import struct
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from unrender import UnrenderError
from unrender.inputs.image import FORMATS, open_grey


def saved(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def ink_on_nothing(picture, colour):
    image = Image.new("RGBA", picture.size, colour)
    image.putalpha(ImageOps.invert(picture))
    return image


def sheet_on_nothing(picture):
    return ImageOps.expand(picture.convert("RGBA"), 30, (0, 0, 0, 0))


def keyed(picture):
    """A palette picture whose paper is black, but marked as transparent."""
    image = Image.frombytes("P", picture.size, picture.tobytes())
    image.putpalette([level for level in [*range(255), 0] for _ in range(3)])
    image.info["transparency"] = 255
    return image


def turned(picture, kind):
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(
        picture.transpose(Image.Transpose.ROTATE_90), kind, exif=exif, **({} if kind == "TIFF" else {"quality": 95})
    )


def sixteen_bits(picture):
    return Image.fromarray(np.asarray(picture).astype(np.uint16) * 257)


VARIANTS = {
    **{kind: lambda p, kind=kind: saved(p.convert("RGB"), kind) for kind in FORMATS},
    **{mode: lambda p, mode=mode: saved(p.convert(mode), "TIFF") for mode in "LA RGBA CMYK YCbCr P I F".split()},
    **{f"exif {kind}": lambda p, kind=kind: turned(p, kind) for kind in ("JPEG", "PNG", "WEBP", "TIFF")},
    "CMYK JPEG": lambda p: saved(p.convert("CMYK"), "JPEG", quality=95),
    "16-bit PNG": lambda p: saved(sixteen_bits(p)),
    "16-bit TIFF": lambda p: saved(sixteen_bits(p), "TIFF"),
    "black on nothing": lambda p: saved(ink_on_nothing(p, "black")),
    "white on nothing": lambda p: saved(ink_on_nothing(p, "white")),
    "sheet on nothing": lambda p: saved(sheet_on_nothing(p)),
    "keyed PNG": lambda p: saved(keyed(p)),
    "keyed GIF": lambda p: saved(keyed(p), "GIF"),
    "dark mode": lambda p: ImageOps.colorize(p, "#ddd", "#202124"),
    "blue on cream": lambda p: ImageOps.colorize(p, "#03c", "#fed"),
    "no margin": lambda p: p.crop(ImageOps.invert(p).getbbox()),
    "wide margin": lambda p: ImageOps.expand(p, (1500, 3, 40, 900), 255),
    "open file": lambda p: io.BytesIO(saved(p)),
    "array": np.asarray,
    "float array": lambda p: np.asarray(p.convert("RGB")) / 255,
    "int array": lambda p: np.asarray(p).astype(np.int64)[..., None],
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_picture_reads_the_same_however_it_was_saved(reader, picture, formula, name):
    assert reader.read(VARIANTS[name](picture)).latex == formula


def claims_size(width, height):
    """A PNG whose header claims this size. It holds one pixel, so only a check before decoding names the size."""
    png = saved(Image.new("L", (1, 1)))
    header = b"IHDR" + struct.pack(">II", width, height) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


BAD = {
    "file is empty": lambda p: b"",
    "not a PNG": lambda p: b"hello, world",
    "cut off or damaged": lambda p: saved(p)[:400],
    "cut off": lambda p: saved(p, "JPEG")[:30],
    "larger than 50 MB": lambda p: saved(p) + bytes(50_000_000),
    "more than 50 megapixels": lambda p: claims_size(10_000, 5001),
    "50 megapixels": lambda p: claims_size(60_000, 60_000),
    "is blank": lambda p: Image.new("RGB", (300, 80), "white"),
    "picture is blank": lambda p: saved(Image.new("RGBA", (300, 80))),
    "the picture is blank": lambda p: np.random.default_rng(0).integers(245, 256, (80, 300)),
    "picture is empty": lambda p: np.zeros((0, 5)),
    "1 to 4 channels": lambda p: np.zeros((3, 40, 40)),
    "picture is cut off": lambda p: saved(p, "AVIF")[:40],
    "open as text": lambda p: io.StringIO("x"),
    "cannot read the file": lambda p: gzip.open(io.BytesIO(gzip.compress(saved(p))[:99])),  # noqa: SIM115
    "file is larger": lambda p: io.BytesIO(saved(p) + bytes(50_000_000)),
    "not NoneType": lambda p: None,
    "No such file": lambda p: "no/such/file.png",
    "more than a formula": lambda p: np.tile(np.asarray(p), (20, 10)),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_picture_gets_a_one_line_error(reader, picture, cause):
    with pytest.raises(UnrenderError, match=cause) as caught:
        reader.read(BAD[cause](picture))
    assert "\n" not in str(caught.value)


@given(st.sampled_from(FORMATS), st.integers(0, 300), st.binary(max_size=6), st.booleans())
def test_a_corrupted_file_opens_or_gets_our_error(picture, kind, place, junk, cut):
    data = saved(picture, kind)
    try:
        image = open_grey(data[:place] + junk + (b"" if cut else data[place + len(junk) :]))
    except UnrenderError as error:
        assert "\n" not in str(error)
    else:
        assert image.mode == "L"
