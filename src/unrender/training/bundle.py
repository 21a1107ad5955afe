"""Pack all that training needs into one small archive, for a machine that has no TeX, browser or fonts.

It is a data set with two additions: a pdfLaTeX with the recipe's fonts, and the compositor's fonts.
"""

import io
import logging
import random
import shutil
import tarfile
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

from unrender.data import dataset
from unrender.data.formula import Formula
from unrender.errors import UnrenderError
from unrender.render import fonts
from unrender.render.tex import typeset
from unrender.synthesis.compose import typefaces
from unrender.synthesis.config import DataConfig
from unrender.synthesis.diagrams.drawing import draw_diagrams, is_diagram
from unrender.synthesis.formulas.notation import common_characters, with_any_notation
from unrender.training.batches import Sampler, choose_vocabulary, count_tokens
from unrender.training.portable_tex import packing_tex
from unrender.training.scans import SCANS
from unrender.util.files import check_writable, write_atomically

FONTS, TEX = "fonts", "tex"  # folders
_TO_TRY = 1000  # formulas in each of TeX's fonts, so that it reads the files that training will need
_WITH_NOTATION, _DIAGRAMS = 300, 40  # likewise
_TEXT = [*range(0x20, 0x180), *range(0x391, 0x460), *range(0x2010, 0x2040)]
_MATHS = [*_TEXT, *range(0x2040, 0x2C00), *range(0x1D400, 0x1D800)]


def write_bundle(config: DataConfig, data: Sequence[Path], output: Path) -> None:
    """Write an xz-compressed tar."""
    check_writable(output)
    train, development = (dataset.load_shards(data, split) for split in ("train", "dev"))
    scanned = [formula for formula in train if formula.picture and formula.corpus == SCANS]
    train = [formula for formula in train if not (formula.picture and formula.corpus == SCANS)]
    if any(formula.picture for formula in (*train, *development)):
        raise UnrenderError("a bundle is made of scans, and of formulas without pictures of their own")
    with tempfile.TemporaryDirectory(prefix="unrender-") as name:
        folder = Path(name)
        with packing_tex(folder / TEX):
            _try_fonts(config, train)
        _copy_fonts(folder / FONTS)
        dataset.save(folder, {"train": [*train, *_copied(scanned, folder)], "dev": development, "test": []}, [])
        packed = io.BytesIO()
        with tarfile.open(fileobj=packed, mode="w:xz") as archive:
            archive.add(folder, output.name.partition(".")[0])
    write_atomically(output, packed.getvalue())


def _try_fonts(config: DataConfig, formulas: Sequence[Formula]) -> None:
    """Typeset some formulas, varied as in training, in each font of TeX that the recipe has."""
    counts, rng = count_tokens(formulas), random.Random(0)
    config = replace(config, corpora={name: share for name, share in config.corpora.items() if name != SCANS})
    varied = Sampler(config, formulas, choose_vocabulary(counts, config.min_count), counts, 0).varied_formulas(rng)
    diagrams = list(islice(filter(is_diagram, formulas), _DIAGRAMS))
    for font in sorted({"cm", *config.fonts, *config.dev_fonts} & fonts.TEX.keys()):
        tried = [formula for formula in islice(varied, _TO_TRY) if not is_diagram(formula)]
        noted = (with_any_notation(formula, rng, font) for formula in tried[: _WITH_NOTATION * bool(config.notation)])
        tried += [formula for formula, own_font in noted if own_font == font]
        typeset([formula.source for formula in tried], font=font)
        list(draw_diagrams(diagrams, font, rng))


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
