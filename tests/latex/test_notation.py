"""Chinese, other languages, chemistry and school notation: their spelling, their packages, and their conversions."""

import re
import subprocess
from pathlib import Path

import pytest

from unrender import convert
from unrender.data.formula_lists import read_labels
from unrender.formats import FORMATS
from unrender.latex import packages, symbols
from unrender.latex.languages import ACCENTED, network_token, with_cyrillic
from unrender.latex.normalise import normal_form, normalise
from unrender.latex.packages import packages_of
from unrender.latex.printer import to_latex
from unrender.latex.tokens import from_tokens, to_tokens
from unrender.outputs.listings import WRITERS
from unrender.outputs.records import record_of
from unrender.reader import Result
from unrender.render.tex import typeset

LABELS = dict(read_labels(Path(__file__).parents[1] / "faults/notation/labels.tsv"))
NEW = [r"\oiiint\bcancel{x}\xcancel{y}", rf"\text{{{ACCENTED}}}", *map(normalise, LABELS.values())]


@pytest.mark.parametrize(
    "latex",
    [
        r"\text{für alle }x",
        r"M_{\text{外}\mathrm{c}}",
        r"A\text{、}B\text{两点}",
        r"U_{\text{вых}}=5\,\text{кВт}",
        r"a\xlongequal[b]{c}d\xrightleftharpoons{e}f",
        r"7\times\underline{\qquad}=56",
    ],
)
def test_it_is_spelt_as_a_person_would(latex):
    assert normalise(latex) == latex


def test_every_symbol_of_amssymb_has_a_normal_form():
    path = subprocess.run(["kpsewhich", "amssymb.sty"], capture_output=True, text=True, check=True).stdout.strip()
    names = re.findall(r"(?m)^\\DeclareMathSymbol\{(\\[a-zA-Z]+)\}", Path(path).read_text())
    assert len(names) > 200 and all(normalise(f"a{name} b") for name in names)


def test_a_wide_matrix_keeps_its_tokens_and_is_printed_as_an_array():
    tokens = to_tokens(normal_form(LABELS["wide-matrix-6.png"]))
    assert tokens[0] == r"\begin{pmatrix}"
    assert to_latex(from_tokens(tokens)).startswith(r"\left(\begin{array}{" + "c" * 12 + "}")


@pytest.mark.parametrize(
    "latex", [r"\text{Теорема}", r"P_{\text{ср}}=P_{\text{вх}}\mathrm{e}^{x}+\mathrm{CO}", r"c_{\mathrm{cp}}"]
)
def test_cyrillic_is_restored_from_the_latin_twins_that_the_network_writes(latex):
    written = [network_token(token) for token in to_tokens(normal_form(latex))]
    assert r"\text{р}" not in written and to_latex(from_tokens(with_cyrillic(written))) == latex


def test_a_russian_word_loses_the_latin_letters_that_were_misread_in_it():
    tokens = to_tokens(normal_form(r"P_{\text{дon}}+P_{\mathrm{on}}+P_{\text{дf}}"))
    assert to_latex(from_tokens(with_cyrillic(tokens))) == r"P_{\text{доп}}+P_{\mathrm{on}}+P_{\text{дf}}"


def test_only_what_the_four_packages_cannot_spell_names_another():
    needs = {name: found for name, latex in LABELS.items() if (found := packages_of(latex))}
    assert needs["rare-2.png"] == ("cancel",) and needs["chemistry-5.png"] == ("extarrows",)
    assert not {"ddd.png", "lneq.png", "arc-2.png", "blank-1.png", "reaction-9.png", "big-matrix-4.png"} & needs.keys()


def test_a_tex_file_loads_the_packages_and_compiles_without_losing_a_character(tmp_path):
    records = [record_of(Result(source="a.png", latex=latex, confidence=1.0)) for latex in NEW]
    assert rb"\usepackage[T2A]{fontenc}" in WRITERS[".tex"](records)
    records = [own for own in records if "fontenc" not in own.get("packages", ())]  # TeX would first make those fonts
    (tmp_path / "a.tex").write_bytes(WRITERS[".tex"](records))
    run = subprocess.run(
        ["pdflatex", "-halt-on-error", "-draftmode", "a"], cwd=tmp_path, capture_output=True, timeout=120
    )
    assert not run.returncode and b"Missing character" not in (tmp_path / "a.log").read_bytes(), run.stdout[-500:]
    assert len({line.count(b'","') for line in WRITERS[".csv"](records).splitlines()}) == 1


def test_a_missing_package_costs_only_the_formulas_that_need_it(monkeypatch):
    monkeypatch.setitem(packages._PACKAGE_OF, r"\cancel", "nonesuch")
    errors = typeset(["x", r"\cancel{x}", r"\xrightleftharpoons{x}"]).errors
    assert list(errors) == [1] and "nonesuch" in errors[1]


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_converts_it(format):
    assert all(convert(latex, format) for latex in [*NEW, *(f"a{name} b" for name in symbols.RELATIONS)])
    assert "平均" in convert(LABELS["cjk-1.png"], format)
