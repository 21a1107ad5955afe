"""`unrender --document`: whole pages to stdout, the clipboard, a file or a folder."""

import argparse
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from unrender.cli.common import check_output, complain, tell_of_backup
from unrender.cli.document_job import DocumentJob
from unrender.document.model.blocks import Heading, Place
from unrender.document.model.spans import Picture, Text
from unrender.document.structure.page_breaks import link_pages
from unrender.errors import UnrenderError
from unrender.outputs.folder import MarkdownFolder
from unrender.runtime.tesseract import check_language
from unrender.util.backup import replace_with_backup
from unrender.util.files import check_writable, write_atomically
from unrender.writers import files
from unrender.writers.figure_folder import FigureFolder
from unrender.writers.options import DEFAULT, Options
from unrender.writers.pictures import embedded

_NOT_FOR_DOCUMENTS = {
    "page": "choose pages with --pages",
    "region": "it reads whole pages",
    "format": "name the format with -o, as in -o paper.docx",
    "verify": "a PDF's formulas are checked against its text layer without it",
    "tokens": "it is for single formulas",
}


def run(arguments: argparse.Namespace) -> int:
    for option, advice in _NOT_FOR_DOCUMENTS.items():
        if getattr(arguments, option):
            arguments.refuse(f"--{option} does not go with --document: {advice}")
    name: str = arguments.output or ""
    is_folder = name.endswith(("/", os.sep)) or os.path.isdir(name)
    suffix = ".md" if is_folder else Path(name).suffix.lower() if name else ".jsonl" if arguments.json else ".md"
    if suffix not in files.SUFFIXES:
        arguments.refuse(f"with --document, -o must end in one of {', '.join(files.SUFFIXES)}, or in / for a folder")
    if arguments.json and suffix != ".jsonl":
        arguments.refuse("--json does not go with this -o; use -o NAME.jsonl")
    if arguments.page_markers and suffix != ".md":
        arguments.refuse("--page-markers is only for Markdown")
    if arguments.maths and suffix not in (".md", ".jsonl"):
        arguments.refuse("--maths is only for Markdown and JSON")
    if arguments.clipboard and arguments.images and name:
        arguments.refuse("with --document and -o, --clipboard is the input; give either it or files")
    if is_folder and Path(name).is_file():
        arguments.refuse(f"{Path(name)} is a file, not a folder")
    if is_folder:
        check_writable(Path(name, "unrender"))
    elif name:
        check_output(arguments, Path(name))
    try:
        check_language(arguments.language)
    except UnrenderError as error:
        arguments.refuse(f"--language: {error}")
    job = DocumentJob(arguments)
    if not name:
        _print(job, arguments, suffix)
    elif is_folder:
        _fill(job, arguments, Path(name))
    else:
        _write(job, arguments, Path(name))
    return int(job.failed)


def _options(arguments: argparse.Namespace) -> Options:
    maths = arguments.maths or DEFAULT.maths
    return Options(maths=maths, page_markers=arguments.page_markers, furniture=arguments.furniture)


def _joined(job: DocumentJob, shard: slice, suffix: str) -> Iterator[files.SourcePage]:
    """The pages of all files. Where there are several and the format has no field for it, each has its name above."""
    tasks = job.tasks[shard]
    for task, pages in job.read(tasks):
        for count, page in enumerate(link_pages(pages)):
            if suffix == ".jsonl" or (len(tasks) == 1 and page.number) or count:
                yield task.name, page
            elif len(tasks) > 1:
                name = task.name.encode(errors="backslashreplace").decode()
                title = Heading((Text(name),), 1, places=(Place(page.number, (0, 0, 0, 0)),))
                yield task.name, replace(page, tree=(title, *page.tree))


def _print(job: DocumentJob, arguments: argparse.Namespace, suffix: str) -> None:
    """Figures are saved in the working folder. They are embedded if that fails, and for the clipboard."""
    folder, texts = FigureFolder("unrender", lambda name, png: write_atomically(Path(name), png)), []

    def link(figure: Picture) -> str:
        try:
            return embedded(figure) if arguments.clipboard else folder(figure)
        except UnrenderError as error:
            complain(f"{error}; the figure is embedded instead")
            return embedded(figure)

    for text in files.stream(suffix, _joined(job, arguments.shard, suffix), link, _options(arguments)):
        sys.stdout.write(text)
        texts += [text] * arguments.clipboard
    _tell_of_figures(folder, Path())
    if job.answered and (copied := "".join(texts).strip()):
        from unrender.cli.clipboard import copy

        copy(copied)


def _write(job: DocumentJob, arguments: argparse.Namespace, path: Path) -> None:
    folder = FigureFolder(path.name, lambda name, png: write_atomically(path.parent / name, png))
    suffix = path.suffix.lower()
    written = files.write(suffix, _joined(job, arguments.shard, suffix), folder, _options(arguments))
    if job.failed and not job.answered:
        raise UnrenderError(f"nothing was read, so {path} is {'left as it was' if path.exists() else 'not written'}")
    tell_of_backup(path, replace_with_backup(path, written))
    _tell_of_figures(folder, path.parent)


def _fill(job: DocumentJob, arguments: argparse.Namespace, path: Path) -> None:
    settings = {"pages": arguments.pages, "model": arguments.model and str(arguments.model), "beam": arguments.beam}
    settings |= {"language": arguments.language} if arguments.language else {}  # a stored journal may have no such key
    sources = [("stdin" if task.name == "-" else task.name, task.picture) for task in job.tasks]
    folder = MarkdownFolder(path, sources, settings, _options(arguments))
    chosen = ((task, folder.entry(task.picture)) for task in job.tasks[arguments.shard])
    found = {entry.path: (task, entry) for task, entry in chosen}  # a file that is named twice is read once
    entries = {task: entry for task, entry in found.values() if not entry.is_done}
    if done := sum(entry.is_done for _, entry in found.values()):
        complain(f"{path} already has {done:,} of the {len(found):,} documents; to read one again, delete its .md file")
    tasks = [task._replace(done=entry.pages) for task, entry in entries.items()]
    for (task, pages), entry in zip(job.read(tasks), entries.values(), strict=True):
        if entry.pages:
            complain(f"{task.name}: going on, with {len(entry.pages):,} of its pages already read")
        is_open = True
        for page in pages:
            if is_open := page.number > 0:
                entry.add(page)
        if is_open:
            tell_of_backup(entry.path, entry.finish())
            if entry.displaced:
                complain(f"{entry.path} held other pages; they are kept in {entry.displaced}")
            if entry.path.stem != Path(task.name).stem:
                complain(f"{task.name} is written as {entry.path}")


def _tell_of_figures(folder: FigureFolder, parent: Path) -> None:
    if folder.saved:
        complain(f"saved {folder.saved:,} figure{'s' * (folder.saved > 1)} in {parent / folder.name}{os.sep}")
