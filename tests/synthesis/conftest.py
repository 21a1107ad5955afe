import json
import lzma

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


PASSAGES = [
    "The river carries sand towards the harbour every spring. Nobody has measured how much of it stays there.",
    "Several gardeners compared their methods of watering. The results differ between northern and southern plots.",
    r"Let $a_n = 2n$ count the steps. Then $$\sum_{n=1}^{k} a_n = k(k+1)$$ holds for every $k > 0$ of the walk.",
]


@pytest.fixture(scope="module")
def material(tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    table = r"\begin{tabular}{lr} Plot & Yield \\ North & 12 \\ South & 15 \end{tabular}"
    for name, lines in {
        "passages/prose": [{"text": text} for text in PASSAGES],
        "structures/tables": [{"document": "plots", "latex": table}],
    }.items():
        path = data / f"{name}.jsonl.xz"
        path.parent.mkdir()
        path.write_bytes(lzma.compress("\n".join(map(json.dumps, lines)).encode()))
    return Material(data)
