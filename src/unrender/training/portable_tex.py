"""Copy this machine's pdfLaTeX for another Linux, with only the files that some work of it reads."""

import contextlib
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from unrender.errors import UnrenderError
from unrender.render.tex import INSTALL, run_pdflatex
from unrender.util.process_map import environment_defaults

_OF_EVERY_LINUX = re.compile(r"lib(c|m|dl|pthread|gcc_s|stdc\+\+)\.so")
_PATHS = "TEXMFCNF TEXMFDBS TEXFORMATS TFMFONTS VFFONTS T1FONTS TTFONTS PKFONTS ENCFONTS TEXFONTMAPS SFDFONTS".split()
_LAUNCHER = f"""#!/bin/sh
here=${{0%/*}}; files=$here/../files
export LD_LIBRARY_PATH="$here" TEXINPUTS=".:$files" MKTEXPK=0 MKTEXFMT=0
export {" ".join(f'{name}="$files"' for name in _PATHS)}
exec "$here/pdftex" -fmt=pdflatex -progname=pdflatex "$@"
"""
_EVERY_GLYPH = r"""\documentclass{article}\begin{document}\def\F#1{\font\f=#1 \shipout\hbox{\f\count1=0
\loop\iffontchar\f\count1 \char\count1 \fi\ifnum\count1<255 \advance\count1 1 \repeat}}FONTS\end{document}"""
_IN_FORMAT = "cmr5 cmr7 cmr10 cmmi5 cmmi7 cmmi10 cmsy5 cmsy7 cmsy10 cmex10 line10 linew10 lcircle10 lcirclew10".split()
_FONTS_AT_ONCE, _SECONDS = 50, 300


@contextlib.contextmanager
def packing_tex(folder: Path) -> Iterator[None]:
    """Note what TeX reads within, and then pack it. `folder / "bin"` belongs on the other machine's `PATH`."""
    if sys.platform != "linux" or not (program := shutil.which("pdflatex")):
        raise UnrenderError(f"a bundle is made on Linux, with pdflatex; on Debian or Ubuntu: {INSTALL}")
    with tempfile.NamedTemporaryFile("r") as log, environment_defaults({"TEXMFLOG": log.name}):
        yield
        _use_every_glyph(_IN_FORMAT + [path.stem for path in _logged(log.name) if path.suffix == ".tfm"])
        (files := folder / "files").mkdir(parents=True)
        for path in _logged(log.name):
            if path.name != "ls-R":
                shutil.copyfile(path, files / path.name)
    settings = _output_of("kpsewhich", "-all", "texmf.cnf").splitlines()  # the first to set a value has the say
    (files / "texmf.cnf").write_bytes(b"\n".join(Path(path).read_bytes() for path in settings))
    _copy_program(Path(program), folder / "bin")


def _logged(log: str) -> list[Path]:
    """List the files that Kpathsea has found, in order. Each line has a time and a path."""
    paths = dict.fromkeys(Path(line.partition(" ")[2]) for line in Path(log).read_text().splitlines())
    return [path for path in paths if path.is_absolute() and path.is_file()]


def _use_every_glyph(fonts: list[str]) -> None:
    """Make TeX read each font's outlines too. Missing metrics cost one formula, but missing outlines the whole run."""
    for start in range(0, len(fonts), _FONTS_AT_ONCE):
        calls = "".join(f"\\F{{{font}}}\n" for font in fonts[start : start + _FONTS_AT_ONCE])
        run_pdflatex({"job.tex": _EVERY_GLYPH.replace("FONTS", calls)}, "pdf", _SECONDS)


def _copy_program(program: Path, folder: Path) -> None:
    folder.mkdir()
    shutil.copy(program, folder / "pdftex")
    for library in map(Path, re.findall(r"=> (/\S+)", _output_of("ldd", program))):
        if not _OF_EVERY_LINUX.match(library.name):
            shutil.copy(library, folder)
    (folder / "pdflatex").write_text(_LAUNCHER)
    (folder / "pdflatex").chmod(0o755)


def _output_of(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout
