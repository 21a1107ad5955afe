"""Typeset documents whose source is known, read them, and check what is written of them.

A command has come back if the written LaTeX has it with the same first letters, and shows the same number once it is
compiled. Pandoc, 3.1.9 or later, reads each dialect of Markdown. `--schemas` names a folder of ECMA-376's schemas,
such as `ooxml-xsds` in Debian's source package `libapache-poi-java`, and needs lxml.
"""

import argparse
import json
import re
import subprocess
import sys
from collections import Counter, defaultdict
from itertools import count
from pathlib import Path
from typing import Any

import msgspec
from typeset_documents import Material, source_of
from word_schemas import WordSchemas

from unrender import Reader
from unrender.document.model.page import PageResult
from unrender.render.tex import run_pdflatex_in
from unrender.result import Document
from unrender.writers.inline import latex_of
from unrender.writers.options import Dialect

_SECONDS = 120
_LETTERS = 12  # of a title, a caption or a footnote, by which it is known
_TEXT, _LABEL = r"\{(?P<text>.{0,150})", r".*?\\label\{(?P<label>[^}]*)\}"
_COMMANDS = {
    "sections": rf"\\(?P<name>(?:sub)*section)(?={_TEXT})(?={_LABEL})",
    "numbered equations": r"\\label\{(?P<label>(?:e\d|eq:)[^}]*)\}",
    "references to equations": r"\\eqref\{(?P<label>[^}]*)\}",
    "footnotes": rf"\\footnote(?={_TEXT})",
    "captions": rf"\\caption(?={_TEXT})(?={_LABEL})",
    "titles": rf"\\title(?={_TEXT})",
    "theorems and proofs": rf"\\begin\{{(?P<name>theorem|lemma)\}}(?={_LABEL})|\\begin\{{proof\}}",
    "entries of bibliographies": r"\\bibitem(?:\[\w*\])?\{(?P<label>[^}]*)\}",
    "citations": r"\\cite\{(?P<label>[^}]*)\}",
    "frames": r"\\begin\{frame\}",
}
_READERS: tuple[tuple[Dialect, str], ...] = (
    ("dollars", "markdown"),
    ("github", "gfm"),
    ("brackets", "markdown+tex_math_single_backslash"),
)
_Found = Counter[tuple[str, ...]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("passages", type=Path)
    parser.add_argument("structures", type=Path)
    parser.add_argument("folder", type=Path, help="for the documents, and what is written of them")
    parser.add_argument("--first", type=int, default=0, help="the first seed; the rules were chosen on 100-119")
    parser.add_argument("--count", type=int, default=20)
    parser.add_argument("--schemas", type=Path, metavar="FOLDER")
    parser.add_argument("--pandoc", default="pandoc", metavar="PROGRAM")
    parser.add_argument("--threads", type=int)
    parser.add_argument("--reuse", action="store_true", help="take the blocks that an earlier run has read")
    parser.add_argument("--misses", action="store_true", help="list them on stderr")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    material, reader = Material(arguments.passages, arguments.structures), Reader(threads=arguments.threads)
    schemas = arguments.schemas and WordSchemas(arguments.schemas, arguments.folder)
    totals: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0])  # found, of so many, and written without cause

    def tally(figure: str, true: _Found, found: _Found) -> None:
        for at, some in enumerate((true & found, true, found - true)):
            totals[figure][at] += some.total()
        if arguments.misses and true != found:
            print(f"{index}, {figure}: lacks {list(true - found)}, has {list(found - true)}", file=sys.stderr)

    def check(figure: str, errors: list[str]) -> None:
        tally(figure, Counter([()]), Counter([()] * (not errors)))
        if arguments.misses and errors:
            print(*errors[:3], sep="\n", file=sys.stderr)

    for index in range(arguments.first, arguments.first + arguments.count):
        folder = arguments.folder.resolve() / str(index)
        _typeset(material, index, folder / "true")
        document = _read(reader, folder / "true", arguments.reuse)
        document.save(folder / "read/job.tex")
        check("the `.tex` compiles", _compile(folder / "read"))
        for figure, pattern in _COMMANDS.items():
            tally(figure, _commands(folder / "true", pattern), _commands(folder / "read", pattern))
        written: _Found = Counter((_plain(latex_of(formula)),) for formula in document.formulas)
        for dialect, format in _READERS:
            found = _formulas(arguments.pandoc, format, document.to_markdown(maths=dialect, page_markers=True))
            tally(f"formulas of `--maths {dialect}`, by Pandoc's `{format}`", written, found)
        document.save(folder / "read.docx")
        if schemas:
            check("the `.docx` is valid", list(schemas.errors((folder / "read.docx").read_bytes())))
    print("| | % | count | written without cause |\n|---|---|---|---|")
    for figure, (right, whole, extra) in totals.items():
        print(f"| {figure} | {100 * right / max(whole, 1):.1f} | {right:,} of {whole:,} | {extra} |")


def _typeset(material: Material, index: int, folder: Path) -> None:
    """Take the first source that compiles, and whose lines keep within their margins."""
    folder.mkdir(parents=True, exist_ok=True)
    for attempt in count() if not (folder / "done").exists() else ():
        (folder / "job.tex").write_text(source_of(material, index, attempt), encoding="utf-8")
        if not _compile(folder) and not re.search(r"Overfull \\hbox \(\d\d", (folder / "job.log").read_text("latin-1")):
            (folder / "done").touch()
            break


def _compile(folder: Path) -> list[str]:
    """Run pdfLaTeX twice, for the references, and return its errors."""
    for suffix in ("aux", "pdf"):
        (folder / f"job.{suffix}").unlink(missing_ok=True)
    for _ in range(2):
        log, pdf = run_pdflatex_in(folder, "pdf", _SECONDS)
        if errors := re.findall("^!.*", log, re.M) + ["no PDF"] * (pdf is None):
            return errors
    return re.findall("There were undefined references|multiply-defined labels", log)


def _read(reader: Reader, folder: Path, reuse: bool) -> Document:
    if not (reuse and (folder / "blocks.json").exists()):
        (folder / "blocks.json").write_bytes(msgspec.json.encode(reader.read_document(folder / "job.pdf").pages))
    return Document(msgspec.json.decode((folder / "blocks.json").read_bytes(), type=list[PageResult]))


def _commands(folder: Path, pattern: str) -> _Found:
    """Each with its name, its first letters and its number. An equation with a tag has no number of LaTeX's."""
    aux = (folder / "job.aux").read_text("latin-1")
    numbers = dict(re.findall(r"\\(?:newlabel|bibcite)\{([^}]*)\}\{+([^{}]*)", aux))
    source = re.sub(r"\\tag\{[^}]*\} \\label", "", (folder / "job.tex").read_text("utf-8"))
    found: _Found = Counter()
    for match in re.finditer(pattern, source):
        parts = match.groupdict("")
        words = re.sub(r"\\[A-Za-z]+", "", re.split(r"\}\\(?:label|author)|\}$", parts.get("text", ""))[0])
        letters = re.sub("[^a-z]", "", words.lower())[:_LETTERS]
        found[parts.get("name", ""), letters, numbers.get(parts.get("label", ""), "")] += 1
    return found


def _formulas(pandoc: str, format: str, markdown: str) -> _Found:
    found: _Found = Counter()

    def note(node: dict[str, Any]) -> None:
        if node.get("t") == "Math":
            found[(_plain(node["c"][1]),)] += 1

    run = subprocess.run([pandoc, "-f", format, "-t", "json"], input=markdown.encode(), capture_output=True, check=True)
    json.loads(run.stdout, object_hook=note)
    return found


def _plain(latex: str) -> str:
    """Without what Markdown adds, or spells otherwise within a table."""
    return re.sub(r"\s|\{\}|\\(?=\|)", "", re.sub(r"\\[vV]ert", "|", latex))


if __name__ == "__main__":
    main()
