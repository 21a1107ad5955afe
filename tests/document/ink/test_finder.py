"""The shipped finder, on a page that LaTeX lays out itself. Each kind is told by a copy in which it alone is drawn."""

import numpy as np
import pypdfium2 as pdfium
import pytest

from unrender.document.ink.finder import WEIGHTS, label
from unrender.document.ink.pieces import Kind, find_ink
from unrender.errors import UnrenderError
from unrender.preprocess.components import merge
from unrender.render.raster import rasterise
from unrender.render.tex import run_pdflatex

KINDS = (Kind.PROSE, Kind.INLINE, Kind.DISPLAY, Kind.NUMBER, Kind.HEADING, Kind.FURNITURE)
SOURCE = r"""\documentclass{article}\usepackage{amsmath,amssymb,color}\usepackage[a5paper]{geometry}
\def\K#1{\ifnum\shown=#1 \color{black}\else\ifnum\shown<0 \color{black}\else\color{white}\fi\fi}
\def\m#1{{\K1$#1$}}\makeatletter\def\@oddfoot{\hfil{\K5 12}\hfil}\makeatother
\def\page#1{\def\shown{#1}\K0\section*{{\K6 3\quad Sums of squares}}
Let \m{n} be a positive integer, and let \m{a_1,\dots,a_n} be real numbers whose mean is \m{\mu=\frac1n\sum_i a_i}.
A short calculation, which goes back to Lagrange [4], shows that for every \m{x\in\mathbb{R}} we have
\begin{equation*}{\K2\sum_{i=1}^n(a_i-x)^2=n(x-\mu)^2+\sum_{i=1}^n(a_i-\mu)^2.}\tag*{{\K3(3.1)}}\end{equation*}
The second term does not depend on \m{x}, so the sum is least at the mean. We use this in Section 4 to bound
\m{\log\det(A+tB)} from below, and again in the proof of the main result.\par\medskip\noindent
\textbf{Lemma 3.2.} \textit{If \m{f} is a convex function and \m{f(0)\le 0}, then the quotient \m{f(t)/t} does not
decrease on the positive reals, and it has a limit there.}\par\medskip
The proof is an exercise, and we leave it to the reader. In what follows we need only the estimate
\[{\K2\int_0^1 f(t)\,dt\le\frac{f(1)}{2},}\]
which holds with equality for a linear function and for no other.\newpage}
\begin{document}\page{-1}PAGES\end{document}"""


@pytest.fixture(scope="module")
def pdf():
    source = SOURCE.replace("PAGES", "".join(rf"\page{{{kind.value}}}" for kind in KINDS))
    with pdfium.PdfDocument(run_pdflatex({"job.tex": source}, "pdf", 120)[1]) as document:
        yield document


@pytest.fixture(scope="module", params=[130, 200], ids="{} dpi".format)
def page(request, pdf):
    """The ink, its labels, each piece's true kind, and the true size of the type."""
    ink = find_ink(rasterise(pdf[0], request.param))
    inked = ink.owners >= 0
    shares = [np.bincount(ink.owners[inked], 255 - rasterise(pdf[n], request.param)[inked]) for n in range(1, len(pdf))]
    return ink, label(ink), np.array(KINDS)[np.argmax(shares, 0)], 10 * request.param / 72.27


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
def test_each_kind_of_ink_is_told(page, kind):
    _, labels, truth, _ = page
    assert (labels.kinds[truth == kind] == kind).mean() > (0.98 if kind == Kind.PROSE else 0.9)


def test_links_join_each_display_and_keep_the_two_apart(page):
    ink, labels, truth, _ = page
    formulas = merge(len(ink), *labels.pairs[labels.same_formula > 0.5].T)
    assert len(set(formulas[truth == Kind.DISPLAY])) == 2


def test_prose_has_the_size_and_the_baseline_of_its_line(page):
    ink, labels, truth, size = page
    prose = truth == Kind.PROSE
    assert np.median(labels.sizes[prose]) == pytest.approx(size, rel=0.08)
    first, second = labels.pairs[(labels.same_line > 0.5) & prose[labels.pairs].all(1)].T
    assert len(first) > 2 * prose.sum()
    assert np.percentile(np.abs(labels.baselines[first] - labels.baselines[second]), 98) < 0.2 * size
    assert np.median(np.abs(labels.baselines - ink.boxes[:, 3])[prose]) < 0.06 * size


@pytest.mark.parametrize("shape", [(1, 1), (1, 300), (300, 1), (40, 40)])
@pytest.mark.parametrize("dots", [0, 1, 30])
def test_a_picture_with_next_to_no_ink_is_labelled(shape, dots):
    pixels = np.full(shape, 255, np.uint8)
    pixels.ravel()[: 7 * dots : 7] = 0
    ink = find_ink(pixels)
    labels = label(ink)
    assert labels.chances.shape == (len(ink), len(Kind))
    assert np.allclose(labels.chances.sum(1), 1, atol=1e-4)


def test_a_page_with_too_many_marks_is_refused():
    pixels = np.full((2000, 2000), 255, np.uint8)
    pixels[::8, ::8] = 0
    with pytest.raises(UnrenderError, match="62,500 separate marks, and the limit is 60,000"):
        label(find_ink(pixels))


def test_the_weights_stay_small():
    assert WEIGHTS.stat().st_size < 1_500_000
