import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from unrender.errors import UnrenderError
from unrender.inputs import inkml
from unrender.inputs.image import open_grey
from unrender.latex.handwriting_form import plain_label

STROKES = st.lists(
    st.lists(st.tuples(st.integers(-500, 500), st.integers(-500, 500)), min_size=1, max_size=6), min_size=1, max_size=4
)


def ink(*traces, head=""):
    body = "".join(f"<trace>{trace}</trace>" for trace in traces)
    return f'<ink xmlns="http://www.w3.org/2003/InkML">{head}{body}</ink>'.encode()


def spelt(points):
    return ", ".join(f"{x} {y}" for x, y in points)


@given(STROKES)
def test_plain_points_and_their_differences_give_the_same_strokes(strokes):
    def by_differences(stroke):
        first, second = np.diff(stroke, 1, axis=0)[:1], np.diff(stroke, 2, axis=0)
        later = [f'"{x}"{y}' if not i else f"{x}{y:+}" for i, (x, y) in enumerate(second)]
        return ",".join([spelt(stroke[:1]), *(f"'{x}'{y}" for x, y in first), *later])

    for spell in (spelt, by_differences):
        found = inkml.parse(ink(*map(spell, strokes))).strokes
        assert [[tuple(point) for point in stroke] for stroke in found] == strokes


@given(st.lists(st.text("0123456789 ,.-e'\"*T?nainf\n", max_size=20), min_size=1, max_size=3))
def test_any_trace_gives_a_picture_or_a_clear_error(traces):
    try:
        assert open_grey(ink(*traces)).getextrema() == (0, 255)
    except UnrenderError as error:
        assert "InkML" in str(error) or "too far apart" in str(error)


def test_units_channels_and_encodings_do_not_change_the_picture():
    points = [(0, 0), (8, 32), (16, 0)]
    channels = '<traceFormat><channel name="T"/><channel name="Y"/><channel name="X"/></traceFormat>'
    others = [
        ink(spelt((1000 + 8 * x, 8 * y - 70) for x, y in points)),
        ink(",".join(f"7 {y} {x}" for x, y in points), head=channels),
        ('<?xml version="1.0" encoding="UTF-16"?>\r\n' + ink(spelt(points)).decode()).encode("utf-16"),
        b"\xef\xbb\xbf" + ink(spelt(points) + ",\n"),
    ]
    assert {open_grey(other).tobytes() for other in others} == {open_grey(ink(spelt(points))).tobytes()}


UPWARDS = (
    '<traceFormat xml:id="up"><channel name="T"/><channel name="Y" orientation="-ve"/><channel name="X"/></traceFormat>'
)
DEFINED = f"""<definitions>
    <context xml:id="plain"><traceFormat><channel name="X"/><channel name="Y"/></traceFormat></context>
    <context xml:id="heir" contextRef="#pen"/>
    <context xml:id="pen"><inkSource xml:id="tablet">{UPWARDS}</inkSource></context>
    <context xml:id="by-format" traceFormatRef="#up"/><context xml:id="by-source" inkSourceRef="#tablet"/>
</definitions>"""
UP, DOWN = "7 -2 1, 8 -4 3", "1 2, 3 4"


@pytest.mark.parametrize(
    "body",
    [
        f"{UPWARDS}<trace>{UP}</trace>",
        f"<definitions>{UPWARDS}</definitions><trace>{UP}</trace>",
        f'<trace>{DOWN}</trace><context>{UPWARDS}</context><context brushRef="#b"/><trace>{UP}</trace>',
        *(f'{DEFINED}<trace contextRef="#{name}">{UP}</trace>' for name in ("pen", "heir", "by-format", "by-source")),
        f'{DEFINED}<traceGroup contextRef="#pen"><trace>{UP}</trace><trace contextRef="#plain">{DOWN}</trace>'
        f"</traceGroup><trace>{DOWN}</trace>",
        f'{DEFINED}<context contextRef="#pen"/><trace>{UP}</trace><trace contextRef="#DefaultContext">{DOWN}</trace>',
    ],
    ids=range(9),
)
def test_each_trace_has_the_channels_and_the_orientation_of_its_own_context(body):
    strokes = inkml.parse(ink(head=body)).strokes
    assert [stroke.tolist() for stroke in strokes] == [[[1, 2], [3, 4]]] * body.count("</trace>")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (ink(), "no strokes"),
        (ink("1 2, 3 4")[:-9], "cut off or damaged"),
        (ink("1 2", head='<context id="a" contextRef="#a"/>'), "in a circle"),
        (ink("1 2", head='<context contextRef="pens.inkml#a"/>'), "another file"),
        (ink("1, 3"), "without both X and Y"),
        (ink("0 0, 0 1", "9e8 0, 9e8 1"), "too far apart"),
        (b'<!DOCTYPE ink [<!ENTITY a "1 2">]>' + ink("&a;"), "entities"),
        (ink("1 2," * 1_300_000), "larger than 5 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_names_its_fault(data, cause):
    with pytest.raises(UnrenderError, match=cause):
        open_grey(data)


@pytest.mark.parametrize(
    ("label", "plain"),
    [
        (r"$x \lt \dfrac{a}{b}\gt0$", r"x<\frac{a}{b}>0"),
        (r" { \mbox { F } + { \mbox { z } } _ { d } } ", "F+z_{d}"),
        (r"\left| \frac12 \right| \, \Bigl( {x_1}^2 \Bigr)^3", r"|\frac{1}{2}|(x_{1}^{2})^{3}"),
        (r"\int\limits_0^1 {(a^2+b)}^2 \ltimes", r"\int_{0}^{1}(a^{2}+b)^{2}\ltimes"),
        (r"\bigcup A", r"\bigcup A"),
        (r"\overline{x}\vec{AB}", r"\bar{x}\overrightarrow{AB}"),
        (r"\left\{\begin{array}{r}x\\y\end{array}\right.", r"\begin{cases}x\\ y\end{cases}"),
        (r"$\frac{a$", r"\frac{a"),
    ],
)
def test_a_handwritten_label_loses_what_a_hand_does_not_show(label, plain):
    assert plain_label(label) == plain
