import os
import shutil

import pytest
import torch
from hypothesis import HealthCheck, settings
from PIL import Image
from playwright.sync_api import sync_playwright

import unrender
from unrender.cli import main
from unrender.render.raster import as_in_paper, render

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=300, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
torch.set_num_threads(1)


@pytest.fixture(scope="session")
def reader():
    return unrender.Reader()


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


@pytest.fixture
def page():
    """A page in the system's Chromium."""
    found = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=os.environ.get("CHROMIUM") or next(filter(None, found)))
        yield browser.new_page()
