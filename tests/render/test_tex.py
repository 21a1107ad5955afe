import os
import shutil

import numpy as np
import pytest

from unrender.errors import UnrenderError
from unrender.render import fonts, tex
from unrender.render.raster import render

GOOD = [r"a+b", r"\frac{x}{y}"]
HANGS = r"\loop\iftrue\repeat"


@pytest.mark.parametrize(
    "bad",
    [
        r"\nonesuch",
        r"\nonesuch " * 150,
        "{a",
        "a}",
        r"\left(a",
        r"\begin{array}{c}a",
        r"\iffalse a",
        r"\iftrue a",
        r"\begingroup a",
        r"\egroup\egroup",
        r"\frac{a}",
        r"\end{document}",
        r"\gdef\frac#1#2{}",
        r"a\hspace{9000pt}b",
    ],
    ids=lambda text: text[:24],
)
def test_a_bad_formula_costs_only_itself(bad):
    first, failed, last = render([GOOD[0], bad, GOOD[1]])
    assert failed is None
    for picture, alone in zip((first, last), render(GOOD), strict=True):
        assert np.array_equal(picture, alone)


def test_errors_in_many_formulas_do_not_add_up_to_a_stop():
    result = tex.typeset([r"\nonesuch"] * 250 + ["x"])
    assert set(result.errors) == set(range(250))
    assert [document.pages for document in result.documents] == [{250: 250}]


def test_a_formula_that_hangs_costs_only_itself():
    result = tex.typeset([GOOD[0], HANGS, GOOD[1]], patience=4)
    assert result.errors == {1: "Time limit exceeded"}
    assert sorted(index for document in result.documents for index in document.pages) == [0, 2]


def test_a_slow_start_gets_a_second_try():
    result = tex.typeset(GOOD[:1], patience=0)
    assert (result.errors, [document.pages for document in result.documents]) == ({}, [{0: 0}])


@pytest.mark.parametrize("screened", [True, False])
def test_tex_cannot_touch_files_outside_its_folder(tmp_path, monkeypatch, screened):
    if not screened:
        monkeypatch.setattr(tex, "objection", lambda tokens: None)
    (tmp_path / "secret.tex").write_text("x")
    written = tmp_path / "written.tex"
    formulas = [
        rf"\input{{{tmp_path}/secret.tex}}",
        rf"\immediate\openout9={written} \immediate\closeout9",
        rf"\immediate\write18{{touch {written}}}",
        "y",
    ]
    pictures = render(formulas)
    assert pictures[0] is None
    assert not written.exists()
    assert pictures[3].size


def test_a_missing_tex_says_how_to_install_it(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(UnrenderError, match="apt-get install texlive"):
        render(GOOD)


@pytest.mark.parametrize("font", sorted(fonts.TEX.keys() - fonts.MORE_TEX.keys() - {"cm"}))
def test_each_font_draws_another_picture(font):
    assert not np.array_equal(render(GOOD, font=font)[0], render(GOOD)[0])
    assert render(GOOD, font=font)[0].min() < 128


def test_a_tex_that_ends_its_lines_as_on_windows_is_understood(tmp_path, monkeypatch):
    (tmp_path / "pdflatex").write_text(f"""#!/bin/sh\n{shutil.which("pdflatex")} "$@" | awk '{{print $0 "\\r"}}'\n""")
    (tmp_path / "pdflatex").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    result = tex.typeset(["x", r"\nonesuch"])
    assert (list(result.documents[0].pages), result.errors) == ([0], {1: "Undefined control sequence"})


def test_a_formula_with_chinese_is_set():
    plain, chinese = render(["x+", r"x+\text{函数}"])
    assert chinese.shape[1] > 2 * plain.shape[1]
