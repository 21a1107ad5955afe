import os
import re
import sys
from pathlib import Path
from urllib.parse import unquote

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a name is always Unicode")
LATIN_1 = "caf\udce9"


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".md", ".tex", ".docx"])
def test_formulas_are_written_whatever_the_bytes_of_a_name(cli, png, suffix):
    Path(f"{LATIN_1}.png").write_bytes(png)
    assert cli(f"{LATIN_1}.png", "-o", LATIN_1 + suffix) == (0, "", "")
    assert os.path.getsize(LATIN_1 + suffix)


@pytest.mark.parametrize("suffix", [".jsonl", ".md", ".tex", ".docx"])
def test_documents_are_written_whatever_the_bytes_of_a_name(cli, fake_pages, tiff_of, suffix):
    Path(name := f"{LATIN_1}.tif").write_bytes(tiff_of(1))
    assert cli("--document", name, name, "-o", LATIN_1 + suffix)[0] == 0
    assert suffix == ".docx" or "udce9.tif" in Path(LATIN_1 + suffix).read_text()


@pytest.mark.parametrize(("stem", "written"), [(LATIN_1, LATIN_1), ("数" * 80, "数" * 66)], ids=["Latin-1", "long"])
def test_a_folder_has_the_document_under_its_name_with_links_that_work(cli, fake_pages, tiff_of, stem, written):
    Path(f"{stem}.tif").write_bytes(tiff_of(1))
    assert [cli("--document", f"{stem}.tif", "-o", "out/")[0] for _ in range(2)] == [0, 0]
    links = re.findall(r"!\[Figure\]\((.*)\)", Path(f"out/{written}.md").read_text())
    assert ([Path("out", unquote(link)).is_file() for link in links], fake_pages.read) == ([True], [1])
