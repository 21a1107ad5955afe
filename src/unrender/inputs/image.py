"""Open whatever a user calls a picture, as one opaque image."""

import contextlib
import io
import os
import stat
import struct
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from unrender.errors import UnrenderError
from unrender.inputs import strokes
from unrender.inputs.selection import WHOLE, Selection


@runtime_checkable
class OpenFile(Protocol):
    def read(self, size: int, /) -> bytes: ...


Picture = str | os.PathLike[str] | bytes | bytearray | OpenFile | Image.Image | NDArray[Any]

MAX_BYTES = 50_000_000
MAX_PIXELS = 50_000_000
MAX_SIDE = 200_000  # each row costs memory and time of its own
FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "AVIF")
_TOO_MANY_PIXELS = f"the picture has more than {MAX_PIXELS // 10**6} megapixels"
# Pillow and its plug-ins raise them all.
DAMAGE = (OSError, SyntaxError, ValueError, EOFError, TypeError, LookupError, RuntimeError, struct.error)
_HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
_MOST_FRAMES = 10_000  # of a TIFF that are looked at; each takes longer to find than the last
_THUMBNAIL_OR_MASK = 0b101  # bits of a TIFF frame's NewSubfileType
_THUMBNAIL = 2  # its older SubfileType
_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*")


def open_grey(picture: Picture) -> Image.Image:
    return open_opaque(picture).convert("L")


def open_opaque(picture: Picture, selection: Selection | None = None, *, trim: bool = True) -> Image.Image:
    """The picture, or a place in it, upright, opaque and in mode `L` or `RGB`. `trim` cuts off a transparent margin."""
    if not isinstance(picture, bytes) and isinstance(picture, str | os.PathLike | OpenFile):  # a protocol is slow
        picture = snapshot(picture)
    if isinstance(picture, bytes | bytearray) and is_pdf(picture):
        from unrender.inputs.pdf import render_page

        check_bytes(len(picture))
        return render_page(bytes(picture), selection or WHOLE).image
    image = open_image(picture, selection)
    try:
        return _plain(image, trim)
    except ValueError as error:
        raise UnrenderError(f"a picture in the mode {image.mode} cannot be read") from error


def snapshot(picture: Picture) -> Picture:
    """The picture as it is now, whatever then becomes of its file or its buffer."""
    if isinstance(picture, str | os.PathLike):
        return contents(picture)
    if isinstance(picture, bytes | bytearray):
        return bytes(picture)
    if isinstance(picture, OpenFile):
        return _read_whole(picture)
    return open_image(picture).copy()


def is_written(image: Image.Image) -> bool:
    """Whether an image was drawn from strokes, and so is surely handwriting."""
    return image.info.get(strokes.WRITTEN) is True


def is_pdf(data: bytes | bytearray) -> bool:
    return b"%PDF-" in data[:1024] and not data.startswith(_SIGNATURES)


def open_image(picture: Picture, selection: Selection | None = None, *, upright: bool = True) -> Image.Image:
    """A picture that is in memory and is no PDF, in its own colours. `upright` turns it as its EXIF data says.

    Of a TIFF file's several pages, a selection must name one. A caller that offers no choice gets the first.
    """
    if isinstance(picture, np.ndarray):
        picture = _from_array(picture)
    if not isinstance(picture, bytes | bytearray | Image.Image):
        raise UnrenderError(
            f"a picture is a path, bytes, an open file, a PIL image or an array, not {type(picture).__name__}"
        )
    try:
        image = picture if isinstance(picture, Image.Image) else _decoded(picture)
        selection = selection or Selection(page=1)
        if image.format == "TIFF" and not isinstance(picture, Image.Image):  # the caller's image stays at its frame
            scout = _decoded(picture)  # seeking a damaged frame spoils an image
            image.seek(_chosen_frame(scout, selection.page))
            selection = selection._replace(page=None)
        _check_size(image.width, image.height)
        image.load()
        return selection.cut(_upright(image) if upright else image)
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise UnrenderError(_TOO_MANY_PIXELS) from error
    except DAMAGE as error:
        raise UnrenderError(f"the picture is cut off or damaged ({error})") from error


def tiff_pages(image: Image.Image) -> list[int]:
    """The frames that are pages, and no thumbnails or masks. One where the file breaks off counts, to be reported."""
    pages = []
    for frame in range(_MOST_FRAMES):
        try:
            image.seek(frame)
        except EOFError:
            break
        except DAMAGE:
            pages += [frame] * _is_page(image)
            break
        pages += [frame] * _is_page(image)
    return pages or [0]


def _is_page(image: Image.Image) -> bool:
    tags = getattr(image, "tag_v2", {})
    kind = tags.get(ExifTags.Base.NewSubfileType)
    is_extra = isinstance(kind, int) and kind & _THUMBNAIL_OR_MASK
    return not is_extra and tags.get(ExifTags.Base.SubfileType) != _THUMBNAIL


def _chosen_frame(image: Image.Image, page: int | None) -> int:
    pages = tiff_pages(image)
    if page is None and len(pages) > 1:
        raise UnrenderError(f"the TIFF has {len(pages)} pages; choose a page (--page), or read them all (--document)")
    if (page or 1) > len(pages):
        raise UnrenderError(f"there is no page {page}: the TIFF has {len(pages)}")
    return pages[(page or 1) - 1]


def contents(path: str | os.PathLike[str]) -> bytes:
    try:
        with open(path, "rb") as file:
            status = os.fstat(file.fileno())
            check_bytes(status.st_size if stat.S_ISREG(status.st_mode) else 1)
            return file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        raise UnrenderError(f"cannot open the file: {getattr(error, 'strerror', None) or error}") from error


def _read_whole(file: OpenFile) -> bytes:
    """Read an open file, from its start if it can seek, as Pillow does: a buffer just saved to stands at its end."""
    if isinstance(file, io.TextIOBase):
        raise UnrenderError('the file is open as text; open it with "rb"')
    with contextlib.suppress(AttributeError, OSError, ValueError):
        file.seek(0)  # type: ignore[attr-defined]
    data = bytearray()
    try:
        while len(data) <= MAX_BYTES and (part := file.read(MAX_BYTES + 1 - len(data))):
            data += part
    except Exception as error:  # each kind of file, such as a member of an archive, has errors of its own
        raise UnrenderError(f"cannot read the file: {error}") from error
    return bytes(data)


def check_bytes(size: int) -> None:
    if not size:
        raise UnrenderError("the file is empty")
    if size > MAX_BYTES:
        raise UnrenderError(f"the file is larger than {MAX_BYTES // 10**6} MB")


def _check_size(width: int, height: int) -> None:
    if not width * height:
        raise UnrenderError("the picture is empty")
    if width * height > MAX_PIXELS:
        raise UnrenderError(_TOO_MANY_PIXELS)
    if max(width, height) > MAX_SIDE:
        raise UnrenderError(f"a side of the picture is longer than {MAX_SIDE:,} pixels")


def _decoded(data: bytes | bytearray) -> Image.Image:
    check_bytes(len(data))
    try:
        return Image.open(io.BytesIO(data), formats=FORMATS)
    except UnidentifiedImageError as error:
        if data[4:8] == b"ftyp" and data[8:12] in _HEIF_BRANDS:
            return _heif(data)
        if data.startswith(_SIGNATURES) or data[4:12] == b"ftypavif":
            raise UnrenderError("the picture is cut off or damaged") from error
        return _drawing(data)


def _drawing(data: bytes | bytearray) -> Image.Image:
    from unrender.inputs import inkml, svg, xml_files  # slow to import

    if xml_files.opens_with(data, "ink"):
        written = inkml.parse(data).strokes
        return strokes.draw(written, strokes.size_of(written))[0]
    if xml_files.opens_with(data, "svg"):
        return svg.draw(data)
    raise UnrenderError("not a PNG, JPEG, WebP, AVIF, BMP, GIF, TIFF, HEIC or SVG picture, nor a PDF or InkML")


def _heif(data: bytes | bytearray) -> Image.Image:
    try:
        from pillow_heif import HeifImageFile
    except ImportError as error:
        raise UnrenderError("a HEIC picture needs one more package; run: pip install pillow-heif") from error
    return HeifImageFile(io.BytesIO(data))


def _from_array(array: NDArray[Any]) -> Image.Image:
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if array.dtype.kind not in "buif" or not (array.ndim == 2 or (array.ndim == 3 and 2 <= array.shape[2] <= 4)):
        raise UnrenderError(f"an array must be numbers, height × width with 1 to 4 channels, not {array.shape}")
    _check_size(*array.shape[:2])
    return Image.fromarray(_eight_bits(array))


def _eight_bits(array: NDArray[Any]) -> NDArray[np.uint8]:
    """Scale from the smallest usual range that holds the values: 0 to 1, 8 bits, 16 bits or more."""
    if array.dtype == np.uint8:
        return array
    values = np.nan_to_num(array.astype(np.float32), copy=False, posinf=0, neginf=0)
    values -= min(values.min(), 0)
    highest = float(values.max())
    values *= 255 / next((top for top in (1, 255, 4095, 65535) if highest <= top), highest)
    return values.round().astype(np.uint8)


def _upright(image: Image.Image) -> Image.Image:
    try:
        if image.getexif().get(ExifTags.Base.Orientation, 1) == 1:
            return image  # and spare a large picture the copy
        return ImageOps.exif_transpose(image) or image
    except DAMAGE:  # broken EXIF; viewers show such a picture as stored
        return image


def _plain(image: Image.Image, trim: bool) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        levels = np.asarray(image)
        grey = Image.fromarray(_eight_bits(levels))
        if isinstance(clear := image.info.get("transparency"), int):
            return _opaque(grey, Image.fromarray(levels != clear).convert("L"), trim)
        return grey
    if image.mode == "LAB":
        return image.getchannel("L")
    if image.has_transparency_data:
        if image.mode not in ("LA", "RGBA"):
            image = image.convert("LA" if image.mode in ("L", "La") else "RGBA")
        if (alpha := image.getchannel("A")).getextrema() != (255, 255):
            return _opaque(image.convert("L"), alpha, trim)
    return image if image.mode in ("L", "RGB") else image.convert("L" if image.mode in ("1", "LA") else "RGB")


def _opaque(grey: Image.Image, alpha: Image.Image, trim: bool) -> Image.Image:
    """Put a background behind transparent pixels: the paper's own colour, or else the opposite of the ink's."""
    faintest, strongest = np.flatnonzero(alpha.histogram())[[0, -1]]
    if faintest == strongest > 0:
        return grey
    if not (box := alpha.getbbox()):
        return Image.new("L", (1, 1) if trim else grey.size)
    if trim:
        grey, alpha = (image.crop((box[0] - 8, box[1] - 8, box[2] + 8, box[3] + 8)) for image in (grey, alpha))
    solid = alpha.point(lambda level: 255 * (level > strongest / 2))
    counts, box = np.array(grey.histogram(solid)), solid.getbbox() or box
    usual = int(np.searchsorted(counts.cumsum(), counts.sum() / 2))
    is_sheet = counts.sum() > 0.8 * (box[2] - box[0]) * (box[3] - box[1]) and np.ptp(np.flatnonzero(counts)) > 24
    if is_sheet:
        return Image.composite(grey, Image.new("L", grey.size, usual), solid)
    # Where transparency is all or nothing, the strokes' rims were blended with the paper that they were made for.
    levels, inside = np.asarray(grey.crop(box)), np.asarray(solid.crop(box)) > 0
    core = levels[1:-1, 1:-1][inside[2:, 1:-1] & inside[:-2, 1:-1] & inside[1:-1, 2:] & inside[1:-1, :-2]]
    lighter_rim = levels[inside].mean() - core.mean() if core.size else 0
    is_dark = lighter_rim > 0 if abs(lighter_rim) > 12 else usual < 128
    return Image.composite(grey, Image.new("L", grey.size, 255 if is_dark else 0), alpha)
