import io
import itertools
import json
import lzma
import os
import random
import subprocess
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import HealthCheck, settings
from PIL import Image

import unrender
from unrender.cli import main
from unrender.data.build import Corpus, build
from unrender.document.model.blocks import Cell, Display, Figure, Heading, Item, List, Paragraph, Place, Table
from unrender.document.model.page import PageResult
from unrender.document.model.spans import Formula, Picture, Text
from unrender.inputs.image import open_opaque
from unrender.inputs.selection import Selection
from unrender.latex.grammar import Grammar, State
from unrender.latex.printer import to_latex
from unrender.latex.symbols import OTHER_ARROW
from unrender.latex.tokens import Role, from_tokens, role
from unrender.render.raster import as_in_paper, render
from unrender.runtime.manifest import SHIPPED, verified_description
from unrender.synthesis.formulas.notation_tokens import LOOK_ALIKES

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=300, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
os.environ.setdefault("OMP_NUM_THREADS", "1")  # for PyTorch, which only the tests of training import

TINY = """
[network]
encoder = "sparse"
channels = [16, 16, 16, 16]
width = 48
encoder_layers = 1
attention = "tracking"
key = 24
embedding = 16
hidden = 48
[data]
batch = 2
mutated = 0.5
captured = 0.5
[training]
optimiser = "muon"
learning_rate = 0.01
schedule = "decay"
glyph_loss = 0.3
attention_loss = 0.3
checkpoint_minutes = 0.002
"""


def pytest_addoption(parser):
    parser.addoption("--rewrite", action="store_true", help="write today's readings to tests/documents/expected")


@pytest.fixture(scope="session")
def reader():
    return unrender.Reader()


@pytest.fixture(scope="session")
def repository():
    return Path(__file__).parents[1]


@pytest.fixture
def with_handwriting(repository, monkeypatch):
    """As after `pip install ./models/handwriting`, for a reader that is made from now on."""
    monkeypatch.setattr("unrender.runtime.handwriting.installed_folder", lambda: repository / "models/handwriting")


@pytest.fixture(scope="session")
def formula():
    return r"\frac{a+b}{2}\geq\sqrt{ab}+x_{i}^{2}"


@pytest.fixture(scope="session")
def picture(formula):
    """`formula` as the paper renders it, in grey."""
    return Image.fromarray(as_in_paper(render([formula])[0]))


@pytest.fixture
def cli(capsys):
    """Run the command line; returns its exit status, stdout and stderr."""

    def run(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def png(picture):
    file = io.BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()


@pytest.fixture(scope="session")
def compile_latex(tmp_path_factory):
    def run(source):
        folder = tmp_path_factory.mktemp("latex")
        (folder / "main.tex").write_text(source)
        command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "-no-shell-escape", "main.tex"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=60)
        return folder / "main.pdf"

    return run


@pytest.fixture(scope="session")
def paper(compile_latex, formula):
    """Two pages of text. On the second, `formula` is alone within 200,200,410,260 (in points)."""
    text = "Some words of running text fill the lines of this page. " * 8
    box = rf"\AddToHookNext{{shipout/foreground}}{{\put(240,-235){{$\displaystyle {formula}$}}}}"
    return compile_latex(
        rf"\documentclass[12pt]{{article}}\begin{{document}}{text}\newpage{box}{text[:99]}\end{{document}}"
    )


@pytest.fixture(scope="module")
def browser():
    """The system's Chromium, in which `colleague.test` is this computer under another's name."""
    from playwright.sync_api import sync_playwright

    from unrender.render.browser import chromium

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium(), args=["--host-resolver-rules=MAP *.test 127.0.0.1"]
        )


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        context.set_default_timeout(20_000)
        yield context.new_page()


@pytest.fixture(scope="session")
def grammar():
    return Grammar(list(dict.fromkeys([*verified_description(SHIPPED)["vocabulary"], *LOOK_ALIKES])))


def _walk(grammar, rng):
    """A random sequence that the grammar accepts, in which structure is as common as symbols."""
    roles = [role(token) for token in grammar.vocabulary]
    state, tokens = State(), []
    while True:
        allowed = {}
        for token in np.flatnonzero(grammar.mask(state) == 0):
            if grammar.vocabulary[token] != OTHER_ARROW:  # with which reading ends in an error
                allowed.setdefault(roles[token], []).append(token)
        closing = state.closer in allowed and rng.random() < len(tokens) / 25
        token = rng.choice(allowed[state.closer if closing else rng.choice(list(allowed))])
        if roles[token] == Role.END:
            return tokens
        tokens.append(grammar.vocabulary[token])
        state = grammar.advance(state, token)


@pytest.fixture(scope="session")
def random_answers(grammar):
    """So many random formulas that the grammar accepts, and then every symbol alone."""

    def make(count):
        rng = random.Random(0)
        walks = [to_latex(from_tokens(_walk(grammar, rng))) for _ in range(count)]
        first = [grammar.vocabulary[token] for token in np.flatnonzero(grammar.mask(State()) == 0)]
        return walks + [token for token in first if role(token) == Role.SYMBOL]

    return make


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    formulas = [f"{a}{sign}{b}" for a, sign, b in itertools.product("abxy", "+=^_", "12n")]
    (folder / "train.txt").write_text("\n".join(formulas))
    (folder / "dev.txt").write_text("n+a\nb^x\n")
    build([Corpus.from_list(split, folder / f"{split}.txt") for split in ("train", "dev")], folder / "set", workers=1)
    return folder / "set"


@pytest.fixture
def recipe(tmp_path):
    path = tmp_path / "tiny.toml"
    path.write_text(TINY)
    return path


@pytest.fixture(scope="session")
def page_of():
    """Make the result of a page with blocks of the usual kinds. Its prose names its number, and `y` is doubtful."""

    def make(number=1, total=1, size=(600, 800)):
        def formula(latex, confidence=0.9, **fields):
            return Formula(latex=latex, page=number, box=(100, 20, 160, 40), confidence=confidence, **fields)

        Image.new("L", (30, 20), number).save(file := io.BytesIO(), "PNG")
        picture = Picture(name=f"page-{number}-1.png", page=number, box=(0, 0, 300, 200), png=file.getvalue())
        prose = Text("Let ", italic=True), formula("x>0"), Text(" cost $5 <b> & "), formula("y", 0.2)
        places = (Place(number, (10, 20, 310, 60)),)
        tree = (
            Heading((Text(f"Part {number}"),), 1, places=places),
            Paragraph(prose, places=places),
            Display(formula(r"\frac{a}{b}", display=True, number="1.2"), places=places),
            List((Item("(a)", (Paragraph((Text("one"),), places=places),)),)),
            Table(((Cell((Text("n"),)), Cell((formula("n^2"),))),), places=places),
            Figure(picture, places=places),
        )
        return PageResult(number=number, total=total, size=size, tree=tree)

    return make


@pytest.fixture
def fake_pages(page_of, monkeypatch):
    """Give every page the result of `page_of`. `read` lists their numbers, and `change` may alter a result."""
    fake = SimpleNamespace(read=[], change=lambda page: page, is_cancelled=None)

    def read_opened(recognizer, opened, threads=1, is_cancelled=None, language=None):
        fake.is_cancelled, fake.language = is_cancelled, language
        for number in opened.numbers:
            fake.read.append(number)
            yield fake.change(page_of(number, len(opened)))

    monkeypatch.setattr("unrender.cli.document_job.read_opened", read_opened)
    monkeypatch.setattr("unrender.cli.page_processes._MOST_PROCESSES", 1)
    monkeypatch.setattr("unrender.server.jobs.read_opened", read_opened)
    monkeypatch.setattr("unrender.server.mathpix.shelf.read_opened", read_opened)
    return fake


@pytest.fixture(scope="session")
def tiff_of():
    """Make a file of so many blank pages, which opens faster than a PDF."""

    def make(count, shade=255):
        first, *rest = [Image.new("L", (60, 80), shade)] * count
        first.save(file := io.BytesIO(), "TIFF", save_all=True, append_images=rest)
        return file.getvalue()

    return make


@pytest.fixture(scope="session")
def notes(repository):
    return repository / "examples/notes.pdf"


@pytest.fixture(scope="session")
def screenshot(notes):
    """A PNG of the theorem in `notes`, with the sentence before it."""
    open_opaque(notes, Selection(1, (40, 70, 380, 165))).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


_PASSAGES = [
    "The river carries sand towards the harbour every spring. Nobody has measured how much of it stays there.",
    "Several gardeners compared their methods of watering. The results differ between northern and southern plots.",
    r"Let $a_n = 2n$ count the steps. Then $$\sum_{n=1}^{k} a_n = k(k+1)$$ holds for every $k > 0$ of the walk.",
]


@pytest.fixture(scope="session")
def passages_and_tables(tmp_path_factory):
    """A data folder with what pages are made of."""
    data = tmp_path_factory.mktemp("data")
    table = r"\begin{tabular}{lr} Plot & Yield \\ North & 12 \\ South & 15 \end{tabular}"
    for name, lines in {
        "passages/prose": [{"text": text} for text in _PASSAGES],
        "structures/tables": [{"document": "plots", "latex": table}],
    }.items():
        path = data / f"{name}.jsonl.xz"
        path.parent.mkdir()
        path.write_bytes(lzma.compress("\n".join(map(json.dumps, lines)).encode()))
    return data


@pytest.fixture(scope="session")
def drawn_pdf():
    """Makes a PDF of one page from its operators, with Helvetica as `/F` and its bold as `/B`."""

    def make(content):
        font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica{}>>".format
        objects = [
            "<</Type/Catalog/Pages 2 0 R>>",
            "<</Type/Pages/Kids[3 0 R]/Count 1>>",
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 500 400]/Contents 4 0 R"
            f"/Resources<</Font<</F{font('')}/B{font('-Bold')}>>>>>>",
            f"<</Length {len(content)}>>stream\n{content}\nendstream",
        ]
        body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
        return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()

    return make
