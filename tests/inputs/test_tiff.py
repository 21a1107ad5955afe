import io

import pytest
from PIL import Image, TiffImagePlugin

from unrender import UnrenderError
from unrender.inputs.image import open_opaque
from unrender.inputs.selection import WHOLE, Selection

PAGE, THUMBNAIL, MASK, OLD_THUMBNAIL = {254: 2}, {254: 1}, {254: 4}, {255: 2}


def tiff(*frames):
    """Each frame has these tags, and its place in the file as its shade."""
    with TiffImagePlugin.AppendingTiffWriter(file := io.BytesIO()) as writer:
        for shade, tags in enumerate(frames):
            Image.new("L", (40, 30), shade).save(writer, "TIFF", tiffinfo=tags)
            writer.newFrame()
    return file.getvalue()


def frame_of(data, selection=WHOLE):
    return open_opaque(data, selection).getpixel((0, 0))


def test_of_several_pages_one_must_be_chosen():
    data = tiff(PAGE, THUMBNAIL, {})
    assert [frame_of(data, Selection(page, (5, 5, 9, 9))) for page in (1, 2)] == [0, 2]
    with pytest.raises(UnrenderError, match=r"the TIFF has 2 pages; choose a page \(--page\)"):
        frame_of(data)
    with pytest.raises(UnrenderError, match="there is no page 3: the TIFF has 2"):
        frame_of(data, Selection(3))


@pytest.mark.parametrize(
    ("frames", "page"), [([{}, THUMBNAIL, MASK], 0), ([THUMBNAIL, {}], 1), ([{}, OLD_THUMBNAIL], 0), ([THUMBNAIL], 0)]
)
def test_thumbnails_and_masks_are_no_pages(frames, page):
    assert frame_of(tiff(*frames)) == page


@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
def test_a_file_that_is_cut_off_keeps_its_first_page():
    data = tiff({}, {})[: len(tiff({})) + 10]
    assert frame_of(data, Selection(1)) == 0
    with pytest.raises(UnrenderError, match="cut off"):
        frame_of(data, Selection(2))


def test_the_command_reads_the_chosen_page_and_never_one_in_silence(cli, tmp_path, picture, formula):
    Image.new("L", (40, 30), 255).save(path := tmp_path / "two.tif", save_all=True, append_images=[picture.copy()])
    assert cli(path, "--page", 2) == (0, formula + "\n", "")
    status, out, err = cli(path)
    assert (status, out, "has 2 pages" in err) == (1, "\n", True)
