import json

import pytest

from unrender.evaluation import screenshots


@pytest.fixture(autouse=True)
def installed_fonts(monkeypatch):
    monkeypatch.setattr(screenshots, "FONTS", ("cm", "times", "katex"))
    monkeypatch.setattr(screenshots, "_POPPLER", 0.5)


def test_screenshots_are_scored_by_font_theme_size_and_rasteriser(cli, tmp_path):
    labels = [rf"\frac{{x+{n}}}{{y}}=a^{{2}}+b" for n in range(48)] + [r"\begin{matrix}a\\ b\end{matrix}"]
    (tmp_path / "labels.txt").write_text("\n".join(labels))
    scores = json.loads(cli("eval", tmp_path / "labels.txt", "--screenshots", "--lines", "single", "--json")[1])
    wanted = [f"theme {theme}" for theme in screenshots.THEMES] + [f"font {font}" for font in screenshots.FONTS]
    assert {*wanted, "rasteriser poppler", "rasteriser pdfium", "dpi over 250"} <= scores["groups"].keys()
    assert scores["scored"] == 48
    assert scores["exact"] > 85


def test_the_same_labels_give_the_same_pictures_and_a_broken_one_gives_none():
    labels = ["a+b", r"\nonesuch", r"x^{2}", r"\raisebox{1pt}{$y$}"]
    first = screenshots.screenshots(labels)
    assert first == screenshots.screenshots(labels)
    assert [shot is not None for shot in first] == [True, False, True, True]
