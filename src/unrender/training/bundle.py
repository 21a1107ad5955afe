"""Pack all that training needs into one small archive, for a machine that has no TeX, browser or fonts.

It is a data set with two additions: formulas that TeX has set beforehand, and the compositor's fonts.
"""

import io
import logging
import random
import shutil
import tarfile
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

from unrender.data import dataset
from unrender.data.formula import Formula
from unrender.errors import UnrenderError
from unrender.render import fonts
from unrender.render.raster import small_pages
from unrender.render.tex import BATCH, Typeset, typeset
from unrender.synthesis import stored_pages
from unrender.synthesis.compose import typefaces
from unrender.synthesis.config import DataConfig
from unrender.synthesis.diagrams.drawing import DIAGRAMS
from unrender.synthesis.formulas.notation import common_characters
from unrender.synthesis.glyph_positions import GlyphLocator
from unrender.training.batches import Sampler, choose_vocabulary, count_tokens
from unrender.training.scans import SCANS
from unrender.util.files import check_writable, write_atomically
from unrender.util.process_map import map_batches

FONTS = "fonts"  # the folder
TYPESET = "typeset"  # the corpus
_TO_COMPOSE = 4  # formulas for each page
_TEXT = [*range(0x20, 0x180), *range(0x391, 0x460), *range(0x2010, 0x2040)]
_MATHS = [*_TEXT, *range(0x2040, 0x2C00), *range(0x1D400, 0x1D800)]
_Job = tuple[str, str, list[Formula]]  # a document's name, its font and its formulas


def write_bundle(config: DataConfig, data: Sequence[Path], output: Path, pages: int, workers: int | None) -> None:
    """Write an xz-compressed tar of a data set with so many typeset pages."""
    check_writable(output)
    train, development = (dataset.load_shards(data, split) for split in ("train", "dev"))
    scanned = [formula for formula in train if formula.picture and formula.corpus == SCANS]
    train = [formula for formula in train if not (formula.picture and formula.corpus == SCANS)]
    if any(formula.picture for formula in (*train, *development)):
        raise UnrenderError("a bundle is made of scans, and of formulas without pictures of their own")
    counts, rng = count_tokens(train), random.Random(0)
    vocabulary = choose_vocabulary(counts, config.min_count)
    typeset_corpora = {name: share for name, share in config.corpora.items() if name not in (SCANS, DIAGRAMS)}
    config = replace(config, corpora=typeset_corpora)
    jobs = list(_jobs(Sampler(config, train, vocabulary, counts, 0), pages, rng))
    kept = rng.sample(train, min(_TO_COMPOSE * pages, len(train)))
    with tempfile.TemporaryDirectory(prefix="unrender-") as name:
        folder = Path(name)
        _copy_fonts(folder / FONTS)
        kept += _copied(scanned, folder)
        kept += map_batches(partial(_set, folder, vocabulary), jobs, 1, workers, "Typesetting")
        dataset.save(folder, {"train": kept, "dev": development, "test": []}, [])
        packed = io.BytesIO()
        with tarfile.open(fileobj=packed, mode="w:xz") as archive:
            archive.add(folder, output.name.partition(".")[0])
    write_atomically(output, packed.getvalue())


def _jobs(sampler: Sampler, pages: int, rng: random.Random) -> Iterator[_Job]:
    """Share out varied formulas among the recipe's TeX fonts."""
    shares = {font: share for font, share in sampler.config.fonts.items() if font in fonts.TEX}
    varied = sampler.varied_formulas(rng)
    for font, share in shares.items():
        count = round(pages * share / sum(shares.values()))
        for start in range(0, count, BATCH):
            yield f"{font}-{start}", font, [next(varied) for _ in range(min(BATCH, count - start))]


def _set(folder: Path, vocabulary: Sequence[str], jobs: Sequence[_Job]) -> list[Formula]:
    """Typeset and store one job's formulas, and return them with their pictures."""
    ((name, font, formulas),) = jobs
    locator, stored = GlyphLocator(vocabulary, font), []
    for part, document in enumerate(typeset([formula.source for formula in formulas], font=font).documents):
        found = {i: locator.locate(formulas[i].tokens.split(), page) for i, page in small_pages(Typeset([document]))}
        anchors = {document.pages[index]: points for index, points in found.items()}
        paths = stored_pages.store(folder, f"{name}-{part}", document.data, font, anchors)
        stored += [Formula(TYPESET, "", formulas[index].tokens, path) for index, path in zip(found, paths, strict=True)]
    return stored


def _copied(formulas: Sequence[Formula], folder: Path) -> Iterator[Formula]:
    for number, formula in enumerate(formulas):
        shutil.copyfile(formula.picture, folder / (name := f"{SCANS}-{number}.png"))
        yield formula._replace(picture=name)


def _copy_fonts(folder: Path) -> None:
    """Copy the compositor's fonts, each cut to the characters that it may be asked for."""
    folder.mkdir()
    logging.getLogger("fontTools").setLevel(logging.ERROR)  # it warns of every table that it drops
    wanted = (_TEXT, _MATHS, [*_TEXT, *map(ord, common_characters())])
    for files, codes in zip(typefaces.all_files(), wanted, strict=True):
        for file in files:
            cutter = subset.Subsetter(subset.Options(layout_features=[], hinting=False, layout_closure=False))
            cutter.options.drop_tables += ["MATH", "OS/2"]  # neither is used, and Clara's OS/2 is cut short
            cutter.populate(unicodes=codes)
            with TTFont(typefaces.path_of(file), fontNumber=0) as font:
                cutter.subset(font)
                font.save(folder / file)
