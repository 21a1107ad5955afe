import re
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from unrender.inputs import inkml

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A new environment with nothing but the wheel and what it depends on."""
    folder = tmp_path_factory.mktemp("installed")
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
    venv.create(folder / "env", symlinks=True)
    (wheel,) = folder.glob("*.whl")
    subprocess.run([*pip, "--python", folder / "env/bin/python", "install", "--no-compile", wheel], check=True)
    assert wheel.stat().st_size < 20_000_000
    return lambda *words, **env: subprocess.run(
        [folder / "env/bin/unrender", *words], cwd=folder, env={"PATH": "", **env}, capture_output=True, text=True
    )


def test_the_wheel_reads_the_readmes_example_without_pytorch_or_tex(installed):
    expected = re.search(r"```latex\n(.*)\n```", (ROOT / "README.md").read_text())[1]
    run = installed(ROOT / "examples/formula.png")
    assert (run.returncode, run.stdout, run.stderr) == (0, expected + "\n", "")


def test_handwriting_is_read_once_the_package_that_the_warning_names_is_installed(installed, tmp_path):
    written = ROOT / "examples/handwriting.inkml"
    package = re.search(r"pip install (\S+)", installed(written).stderr)[1]
    pip = [sys.executable, "-m", "pip", "--quiet", "install", "--target", tmp_path, package]
    subprocess.run(pip, cwd=ROOT, check=True)
    run = installed(written, PYTHONPATH=str(tmp_path))
    assert (run.stdout, run.stderr) == (inkml.parse(written.read_bytes()).label + "\n", "")
    assert "non-commercial" in (tmp_path / "unrender_handwriting/NOTICE").read_text()


@pytest.mark.parametrize("words", [["train", "recipe.toml", "--data", "data"], ["serve"], ["mcp", "."]])
def test_a_command_that_needs_an_extra_says_how_to_install_it(installed, words):
    run = installed(*words)
    assert run.returncode == 1
    assert re.fullmatch(rf"unrender: {words[0]} needs .* pip install '\.\[{words[0]}\]'\n", run.stderr)


def test_the_tests_of_reading_import_neither_pytorch_nor_playwright():
    reading = ["inputs", "preprocess", "runtime", "decoding", "pipeline", "util", "test_reader.py", "test_compat.py"]
    barred = "import sys, pytest; sys.modules.update(torch=None, playwright=None); sys.exit(pytest.main())"
    command = [sys.executable, "-c", barred, "--collect-only", "--quiet", *(ROOT / "tests" / name for name in reading)]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout
