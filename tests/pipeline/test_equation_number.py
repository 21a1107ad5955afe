import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unrender.decoding.hypothesis import Answer
from unrender.pipeline.equation_number import split_number
from unrender.render.raster import render

INK = Path(__file__).parents[1] / "faults/ink"


def split(written):
    answer = split_number(Answer(written.split(), [0.0] * (written.count(" ") + 2)))
    assert len(answer.scores) == len(answer.tokens) + 1
    return answer


@pytest.mark.parametrize(
    ("written", "kept", "number"),
    [
        (r"x , \qquad \qquad ( \mathrm{A} . 3 )", "x ,", "A.3"),
        (r"\begin{aligned} x & = 1 \\ & = y & \qquad ( 3 ) }", r"\begin{aligned} x & = 1 \\ & = y }", "3"),
        (r"\begin{gathered} x \quad ( 1 ) \\ y \quad ( 2 ) }", r"\begin{gathered} x \\ y }", "1, 2"),
        (r"\begin{gathered} x \\ y } \quad \left( 1 b \right)", r"\begin{gathered} x \\ y }", "1b"),
        (r"( 4 . 0 ) \quad - x = 1", "- x = 1", "4.0"),
        (r"F = m a \; ( 1 ^{ \prime } )", "F = m a", "1'"),
        (r"x = y \qquad ( * )", "x = y", "*"),
    ],
)
def test_a_number_that_was_read_with_the_formula_is_split_from_it(written, kept, number):
    answer = split(written)
    assert (answer.tokens, answer.number.text) == (kept.split(), number)


@pytest.mark.parametrize(
    "written",
    [
        r"x \qquad ( x > 0 )",
        r"y = x \qquad ( 1 , 3 )",
        r"y = f \, ( 3 )",
        r"y = f \; ( 0 )",
        r"y = \sin \; ( 3 )",
        r"y = \quad ( 1 2 )",
        r"( 1 2 ) \quad = y",
        r"a \equiv b \; ( 4 )",
        r"S U \; ( 2 )",
        r"( 1 2 ) \qquad ( 3 4 )",
        r"\qquad ( 3 )",
        r"\sqrt{ x \qquad ( 3 ) }",
        r"\begin{cases} x & \quad ( 1 ) }",
    ],
)
def test_what_only_looks_like_a_number_stays(written):
    answer = split(written)
    assert (answer.tokens, answer.number) == (written.split(), None)


def test_a_number_after_a_narrow_space_lowers_the_confidence():
    assert split(r"F = m a \; ( 1 )").confidence < 0.9 < split(r"F = m a \quad ( 1 )").confidence


@given(st.lists(st.sampled_from([*"()()12x=,", r"\quad", r"\;"]), min_size=1, max_size=12))
def test_every_symbol_is_kept_in_the_formula_or_in_its_number(tokens):
    answer = split(" ".join(tokens))
    number = [f"({answer.number.text})"] if answer.number else []
    parts = [*number, *answer.inked] if number and answer.number.is_left else [*answer.inked, *number]
    assert "".join(parts) == "".join(token for token in tokens if not token.startswith("\\"))


@pytest.mark.parametrize("line", (INK / "labels.tsv").read_text().splitlines())
def test_points_stay_in_the_formula_and_near_numbers_leave_it(reader, line):
    name, label, kind = line.split("\t")
    result = reader.read(INK / name)
    assert (result.latex, result.number) == (label, name[-5] if kind == "number" else None)


@pytest.mark.parametrize(
    ("source", "number"),
    [
        (r"FORMULA\hspace{9em}(2.14)", "2.14"),
        (r"(7)\hspace{9em}FORMULA", "7"),
        (r"FORMULA\hspace{9em}(2,14)", None),
    ],
)
def test_a_number_at_either_margin_is_reported_and_verified(reader, source, number):
    result = reader.read(render([source.replace("FORMULA", "y=ax^{2}+b")], 200)[0], verify=True)
    assert (result.number, result.verified, result.latex == "y=ax^{2}+b") == (number, True, bool(number))


@pytest.mark.parametrize(("second", "number"), [("(2)", "1, 2"), ("(k)", None)])
def test_a_column_at_the_margin_is_cut_only_if_every_row_of_it_is_a_number(reader, second, number):
    source = rf"\begin{{aligned}}y&=ax+b&\hspace{{3em}}(1)\\ z&=cx+d&{second}\end{{aligned}}"
    result = reader.read(render([source], 200)[0])
    assert number in (None, result.number)
    assert ("k" in result.latex) == (number is None)


def test_the_command_line_gives_the_number_as_a_field_or_as_a_tag(cli, tmp_path, compile_latex):
    path = INK / "near-number-2.png"
    assert cli(path)[1] == "y=kx+b\n"
    assert json.loads(cli(path, "--json")[1])["number"] == "2"
    assert cli(path, "--tags")[1] == "y=kx+b\\tag{2}\n"
    assert cli(path, "--tags", "--format", "inline")[0] == 2
    assert cli(path, "--tags", "-o", tmp_path / "a.tex")[0] == 0
    source = (tmp_path / "a.tex").read_text()
    assert r"\tag{2}" in source
    compile_latex(source)


def test_a_results_file_is_read_again_when_tags_are_switched(cli, tmp_path):
    for flags, latex in (([], "y=kx+b"), (["--tags"], r"y=kx+b\tag{2}"), ([], "y=kx+b")):
        cli(INK / "near-number-2.png", "-o", tmp_path / "a.jsonl", *flags)
        assert json.loads((tmp_path / "a.jsonl").read_text())["latex"] == latex
