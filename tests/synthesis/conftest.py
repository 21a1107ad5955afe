import pytest

from unrender.synthesis.compose import house_style, sorts, typefaces
from unrender.synthesis.web.material import Material

MATHS = "texgyretermes-math.otf"


@pytest.fixture(autouse=True)
def few_fonts(monkeypatch):
    """Compose in the fonts that a plain installation has."""
    monkeypatch.setattr(house_style, "_typefaces", lambda *_: (typefaces.TIMES[:1], (MATHS,)))
    for name in ("COMPLETE", "CALLIGRAPHIC", "SCRIPT"):
        monkeypatch.setattr(sorts, name, MATHS)
    for name in ("CHINESE", "BOLD_CHINESE"):
        monkeypatch.setattr(sorts, name, ("wqy-microhei.ttc",) * 2)
    monkeypatch.setattr(sorts, "TYPEWRITER", typefaces.TYPEWRITER[-1:] * 4)


@pytest.fixture(scope="module")
def material(passages_and_tables):
    return Material(passages_and_tables)
