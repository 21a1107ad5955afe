import base64
import re
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unrender import UnrenderError
from unrender.inputs.image import open_grey, open_image


def svg(body, size='width="300" height="80"'):
    names = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"<svg {names} {size}>{body}</svg>".encode()


@pytest.fixture(scope="module")
def outlines(paper):
    """`formula` as paths that `use` places, on no background, as MathJax and dvisvgm write it too."""
    drawn = subprocess.run(["pdftocairo", "-svg", "-f", "2", "-l", "2", paper, "-"], capture_output=True, check=True)
    return re.search(r"<svg[^>]*>(.*)</svg>", drawn.stdout.decode(), re.DOTALL)[1]


@pytest.mark.parametrize("size", ['width="210pt" height="60pt"', 'width="39.5ex" height="11.3ex"', 'width="100%"'])
def test_an_svg_is_read_whatever_its_units(reader, outlines, formula, size):
    assert reader.read(svg(f"<title>x</title>{outlines}", f'{size} viewBox="200 200 210 60"')).latex == formula


def test_a_picture_inside_the_file_is_drawn(reader, png, formula):
    link = "data:image/png;base64," + base64.b64encode(png).decode()
    assert reader.read(svg(f'<image xlink:href="{link}" width="300" height="80"/>')).latex == formula


def test_a_huge_canvas_is_drawn_smaller(monkeypatch):
    monkeypatch.setattr("unrender.inputs.svg._MAX_PIXELS", 90_000)
    data = svg("", 'width="9000in" height="1000in"')
    assert open_image(data).size == (900, 100)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('<image href="a.png"/>', "another file"),
        ('<image href="#a" xlink:href="a.png"/>', "another file"),
        ('<filter id="f"><feImage xlink:href="a.png"/></filter>', "another file"),
        ('<image href="data:image/svg+xml,x"/>', "another file"),
        ('<use href="glyphs.svg#x"/>', "another file"),
        ("<text><tspan>x</tspan></text>", "needs a font"),
        ("<foreignObject><math/></foreignObject>", "needs a font"),
        ("<g>", "cut off or damaged"),
        ("<g>" * 5000 + "</g>" * 5000, "damaged"),
        ("<text><tspan/></text>", "blank"),
    ],
    ids=lambda text: text[:30],
)
def test_what_cannot_be_drawn_from_the_file_alone_is_refused(reader, png, tmp_path, monkeypatch, body, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.png").write_bytes(png)
    with pytest.raises(UnrenderError, match=cause):
        reader.read(svg(body))


@settings(max_examples=10)
@given(st.lists(st.sampled_from(["0", "-1", "1e999", "1e-9", "7", "3mm", "50%", "", "x"]), min_size=4, max_size=4))
def test_any_size_gives_a_picture_or_a_clear_error(sizes):
    data = svg('<rect width="5" height="5"/>', 'width="{}" height="{}" viewBox="0 0 {} {}"'.format(*sizes))
    try:
        assert open_grey(data).mode == "L"
    except UnrenderError as error:
        assert "SVG cannot be drawn" in str(error)
