"""Labelled boxes on a scanned page become pictures that show their labels."""

import pypdfium2
import pytest
from PIL import Image

from unrender.data import dataset
from unrender.inputs.pages import Pages
from unrender.training import scans

BOX = "200,200,410,260"


@pytest.fixture
def run(paper, data, tmp_path):
    page = pypdfium2.PdfDocument(paper)[1].render(scale=3).to_pil().convert("L").rotate(0.8, fillcolor=255)
    page.save(tmp_path / "scan.pdf", resolution=216)

    def run(*lines):
        (tmp_path / "labels.tsv").write_text("\n".join(("# a comment", *lines)))
        scans.main([*map(str, (tmp_path / "labels.tsv", tmp_path, "--data", data, "-o", tmp_path / "set"))])
        return dataset.load(tmp_path / "set", "train")

    return run


def test_a_picture_has_its_formula_alone_and_the_size_of_its_type(run, formula, reader, capsys, tmp_path):
    (own,) = run(f"scan.pdf\t1\t{BOX}\t{formula}", f"scan.pdf\t1\t{BOX}\tn+a,")
    assert "1 more are left out" in capsys.readouterr().out
    assert own.corpus == "scans" and reader.read(own.picture).latex == formula
    with Image.open(own.picture) as picture, Pages(tmp_path / "scan.pdf") as pages:
        assert picture.info["dpi"][0] == pytest.approx(72 * pages.load(1).scale, rel=0.15)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("scan.pdf\t1\t1,2,3\tx", "line 2"),
        (f"scan.pdf\t1\t{BOX}\t\\frac{{", "line 2"),
        ("scan.pdf\t1\t10,700,50,720\tx", "has no ink where x should be"),
        (f"scan.pdf\t2\t{BOX}\tx", "scan.pdf: "),
        (f"gone.pdf\t1\t{BOX}\tx", "gone.pdf: "),
    ],
)
def test_a_bad_line_is_named(run, capsys, line, cause):
    with pytest.raises(SystemExit):
        run(line)
    assert cause in capsys.readouterr().err


def test_the_projects_own_labels_are_all_usable(repository):
    labels = list(scans.read_scan_labels(repository / "recipes/scans.tsv"))
    assert len({label.tokens for label in labels}) == len(labels) > 800
