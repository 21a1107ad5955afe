"""Read the public im2latex-100k release as it is: a list of formulas, a list for each split, and full pages."""

from pathlib import Path

from unrender.data.build import Corpus, Entry
from unrender.data.formula_lists import read_lines, strip_delimiters
from unrender.errors import UnrenderError

_SPLITS = {"test": "test", "dev": "validate", "train": "train"}


def corpora(folder: Path) -> list[Corpus]:
    """Read the release's three splits, with each formula's page."""
    formulas = read_lines(_find(folder, "im2latex_formulas.lst", "formulas.lst"))
    pages = _find(folder, "formula_images", "images")
    found = []
    for split, name in _SPLITS.items():
        path, entries = _find(folder, f"im2latex_{name}.lst", f"{name}.lst"), []
        for number, line in enumerate(read_lines(path), 1):
            if not (fields := line.split()):
                continue
            if (
                len(fields) < 2
                or not fields[0].isdecimal()
                or int(fields[0]) >= len(formulas)
                or not fields[1].isalnum()
            ):
                raise UnrenderError(f"{path}, line {number}: expected a formula's index and an image's name")
            page = pages / f"{fields[1]}.png"
            # The pages were set without the comment signs that begin some formulas.
            entries.append(Entry(page.name, strip_delimiters(formulas[int(fields[0])].lstrip("%")), page))
        found.append(Corpus(split, "im2latex", entries))
    return found


def _find(folder: Path, *names: str) -> Path:
    for name in names:
        if (folder / name).exists():
            return folder / name
    raise UnrenderError(f"{folder} is not the im2latex release: it has no {' or '.join(names)}")
