import random
import re
import subprocess

import pypdfium2
import pytest
from msgspec.structs import replace

from unrender.document.model.blocks import (
    Caption,
    Cell,
    Display,
    Environment,
    Heading,
    Paragraph,
    Place,
    Table,
)
from unrender.document.model.spans import Formula, Text
from unrender.result import Document
from unrender.writers import files

AT = {"places": (Place(1, (0, 0, 9, 9)),)}


@pytest.fixture
def compiled(tmp_path):
    """Save some pages, compile them twice, and return the source, the text of the PDF and the log."""

    def run(pages, change=lambda source: source):
        Document(pages).save(file := tmp_path / "my 100%.tex")
        (tmp_path / "a.tex").write_text(source := change(file.read_text()))
        for _ in range(2):
            command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "a.tex"]
            run = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
            assert run.returncode == 0, run.stdout[-600:]
        pdf = pypdfium2.PdfDocument((tmp_path / "a.pdf").read_bytes())
        text = " ".join(word for page in pdf for word in page.get_textpage().get_text_range().split())
        return source, text, run.stdout.decode(errors="replace")

    return run


def prose(text):
    return Paragraph((Text(text),), **AT)


def display(latex, number=None):
    return Display(Formula(latex=latex, display=True, number=number, page=1, box=(0, 0, 9, 9), confidence=1), **AT)


def test_a_paper_is_written_as_its_author_would_and_shows_its_numbers(compiled, paper):
    source, text, _ = compiled(paper)
    for part in (
        "\\title{A Study of Rain}\n\\author{A. Gardener}\n\\date{May 4, 2020}\n\\maketitle",
        "\\begin{abstract}\nWe count barrels.",
        r"\section{Barrels}\label{sec:1}",
        r"See Section~\ref{sec:2.1}, Fig.~\ref{fig:1}, Table~\ref{tab:1}, Lemma~\ref{lemma:1.2} and~\cite{ref:1,ref:2}",
        r"but not f(1.1), (9) or Theorem 1.1 of~\cite[{p. 5}]{ref:2}.",
        r"\href{https://example.org/}{known}\footnote{\href{https://example.org/n}{To} some.} that",
        "\\begin{equation}\n  t=v/r \\label{eq:1.1}\n\\end{equation}\nholds, and by~\\eqref{eq:1.1}",
        "\\begin{align}\n  a&=b \\label{eq:1.2} \\\\\n  c&=d \\notag \\\\\n",
        "\\begin{theorem}[Full]\\label{theorem:1.1}\nAll fill.\n\\end{theorem}\n\n\\begin{proof}\nWait.\n\\end{proof}",
        "\\newtheorem{lemma}[theorem]{Lemma}\n\\theoremstyle{definition}\n\\newtheorem*{remark*}{Remark}",
        r"\numberwithin{equation}{section}",
        r"\caption{A barrel.}\label{fig:1}",
        r"\begin{enumerate}[label={(}\alph*{)}, start=8]",
        "\\item Ash\n\\item Elm",
        r"\subsection{Rye}",
        r"\multirow{2}{*}{Crop} & \multicolumn{2}{c}{Mass} \\ \cmidrule(lr){2-3}" + "\n & dry & wet \\\\\n\\midrule",
        "\\item loop\n\\item \\quad pour",
        "\\appendix\n\\section{Proofs}",
        r"\bibitem{ref:2} Gene Kelly.",
    ):
        assert part in source
    assert not re.search(r"\\tag|\\setcounter|\\gdef|running head", source)
    printed = "1 Barrels|Section 2.1, Fig. 1, Table 1, Lemma 1.2 and [1, 2]|by (1.1) and (1.3)|Theorem 1.1 (Full)."
    printed += "|(i) Ash|2.1 Rye|TABLE 1: Masses|2: pour|A Proofs|(A.1)|[2] Gene"
    assert [part for part in printed.split("|") if part not in text] == []


def test_a_page_that_is_read_comes_back_as_its_commands_and_shows_its_numbers(compiled, reader, repository):
    source, text, _ = compiled(reader.read_document(repository / "tests/writers/structure.pdf").pages)
    commands = r"\section{Rain} \eqref{eq:1} \footnote{The \href{https://example.org/rain} {theorem} {proof} {align}"
    assert [part for part in commands.split() if part not in source] == []
    printed = "1 Rain|equation (1).|Theorem 1.|Algorithm 1 Filling|6: end for|Figure 1: A barrel|(2)|(3)|(4)"
    assert [part for part in printed.split("|") if part not in text] == []
    assert not re.search(r"\\tag|\\setcounter", source)


def test_any_run_of_numbers_is_shown_as_it_was_printed(compiled, page_of):
    rng, blocks, wanted = random.Random(0), [], []
    numbers = "1 2 3 7 1.1 1.2 2.1 2.2 2.1.1 A.1 A.2 B.1".split()
    for index in range(120):
        kind, number = rng.randrange(4), rng.choice(numbers + ["3a", "S1", "IV", "007"] * (index % 2))
        if kind == 0 and number in numbers:
            blocks.append(Heading((Text(printed := f"{number} Part{index}"),), 2, **AT))
        elif kind == 1:
            blocks.append(Environment("lemma", (prose(printed := f"Lemma {number}. Part{index}"),)))
        elif kind == 2:
            blocks.append(Caption((Text(printed := f"Table {number}: Part{index}"),), **AT))
            blocks[-1] = Environment("table", (blocks[-1],))
        else:
            blocks.append(Environment("remark", (prose("Remark."), display(rf"\text{{Part{index}}}", number))))
            printed = f"Part{index} ({number})"
        wanted.append(printed)
    source, text, log = compiled([replace(page_of(), tree=tuple(blocks))])
    assert [printed for printed in wanted if f" {printed} " not in f" {text} "] == []
    assert "multiply" not in log and "section*" not in source


def test_wide_and_long_tables_fit_the_page_and_keep_their_numbers(compiled, page_of):
    def table(columns, rows, text):
        head = tuple(Cell((Text("Head"),), is_header=True) for _ in range(columns))
        return Table((head, *[(Cell((Text(text),)),) * columns] * rows), **AT)

    def captioned(number, table):
        return Environment("table", (Caption((Text(f"Table {number}: Wide"),), **AT), table))

    long, doubtful = table(18, 70, "123.45"), replace(table(2, 1, "x"), picture=page_of().tree[-1].picture)
    tree = captioned(1, table(30, 2, "MW12")), long, captioned(2, long), captioned(3, table(4, 2, "many words " * 20))
    source, text, log = compiled([replace(page_of(), tree=(*tree, doubtful))])
    assert "Overfull" not in log
    assert re.findall(r"Table (\d): Wide", text) == ["1", "2", "3"]
    assert (text.count("123.45"), source.count(r"\endhead"), source.count(r"\includegraphics")) == (2 * 18 * 70, 2, 1)


def test_slides_are_beamers_frames(compiled, paper, hostile):
    title = replace(paper[0], tree=paper[0].tree[:4])
    rest = replace(paper[0], tree=paper[0].tree[5:]), replace(paper[1], tree=paper[1].tree[1:]), hostile
    source, text, _ = compiled([replace(page, size=(1600, 900)) for page in (title, *rest)])
    assert source.startswith(r"\documentclass[aspectratio=169,notheorems]{beamer}")
    assert "\\date{May 4, 2020}\n\\titlepage\n\\end{frame}" in source and r"\begin{frame}[shrink]{2 Crops}" in source
    assert all(part in text for part in ("A. Gardener", "Theorem 1.1", "(1.3)", "(i) Ash", "some.", "First note"))


@pytest.mark.parametrize(("size", "is_slide"), [((400, 300), True), ((842, 595), False), ((792, 612), False)])
def test_a_sheet_of_paper_on_its_side_is_no_slide(page_of, size, is_slide):
    assert (b"{beamer}" in files.write(".tex", [(None, page_of(size=size))], lambda _: "a.png")) == is_slide


@pytest.mark.parametrize("has_fonts", [True, False])
def test_the_tex_file_compiles_whatever_the_prose_holds(compiled, hostile, has_fonts):
    ranges = [(0x20, 0x500), (0x1E00, 0x2400), (0x3000, 0x3020), (0xFB00, 0xFB07), (0xFF01, 0xFF20), (0x1D400, 0x1D800)]
    every = prose(" ".join(chr(code) for first, end in ranges for code in range(first, end, 7)))
    page = replace(hostile, tree=(*hostile.tree, every))
    source, text, _ = compiled([page], lambda tex: tex if has_fonts else re.sub("Exists{(t2a|c70)", "Exists{no", tex))
    notes = "First note", "Second note", "Third note", "Without a mark", "running head"
    assert [text.count(part) for part in notes] == [1, 1, 1, 1, 0]
    assert all(part in source for part in (r"\footnote{First note", r"\multicolumn{2}", r"\multirow{2}"))
    assert all(part in text for part in (r"\input{x} 100% $5 #1 a_b ^^M ~ & {<} --", "α ≤", "[U+D55C]", "(1.2)"))
    assert ("[U+4E2D]" in text, "[U+0436]" in text) == (not has_fonts, not has_fonts)
    assert source.count(r"\includegraphics") == 1


def test_the_tex_file_loads_the_packages_of_its_formulas(compiled, page_of):
    assert "平 均" in compiled([replace(page_of(), tree=(display(r"\cancel{v}_{\text{平均}}"),))])[1]
