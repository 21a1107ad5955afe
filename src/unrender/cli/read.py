"""Turn pictures of formulas into LaTeX, one line for each; or, with --document, whole pages into Markdown."""

import argparse
import json
import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from unrender import __version__
from unrender.cli.common import (
    add_reader_options,
    add_selection_options,
    add_shard_option,
    check_output,
    complain,
    shows_progress,
    tell_of_backup,
)
from unrender.cli.sources import expand, results
from unrender.document.prose_check import is_prose
from unrender.errors import UnrenderError
from unrender.formats import FORMATS
from unrender.inputs.image import Picture
from unrender.inputs.selection import Selection
from unrender.latex.printer import with_tag
from unrender.outputs.originals import Originals
from unrender.outputs.records import Record, record_of, warning_of
from unrender.reader import Reader, Result
from unrender.util.thread_map import usable_cores

# The format that each kind of file holds; None where --format chooses.
_FILES = {".jsonl": None, ".csv": None, ".md": "latex", ".tex": "latex", ".docx": "omml"}
_WORTH_A_PROCESS = 150  # pictures; for fewer, its start costs more than it saves
_MOST_PROCESSES = 32  # each holds about 130 MB
_FILES_AT_ONCE = 4  # that a process is given
_Pictures = Iterable[Picture]


def _pages(text: str) -> str:
    from unrender.inputs.pages import check_choice

    try:
        check_choice(text)
    except UnrenderError as error:
        raise argparse.ArgumentTypeError(str(error).removeprefix("pages ")) from error
    return text


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("images", nargs="*", metavar="IMAGE", help="a picture or a PDF, a folder of them, or - for stdin")
    add("--document", action="store_true", help="read prose and maths: a PDF, a page or a screenshot, as Markdown")
    add("--pages", type=_pages, metavar="1-3,7", help="with --document, the pages to read (default: all)")
    text = "with --document, Tesseract's language for a scan's prose, as rus or rus+eng (default: chosen if needed)"
    add("--language", metavar="L", help=text)
    text = "with --document, Markdown's delimiters: dollars (the default), github or brackets"
    add("--maths", choices=("dollars", "github", "brackets"), metavar="D", help=text)
    add("--page-markers", action="store_true", help="with --document, a comment in the Markdown where each page begins")
    add("--furniture", action="store_true", help="with --document, write running heads, feet and page numbers too")
    text = "JSON Lines: source, latex, confidence, error, number; with --document, a line for each block"
    add("--json", action="store_true", help=text)
    add("--verify", action="store_true", help="typeset the candidates with pdfLaTeX and compare them with the picture")
    add("--tokens", action="store_true", help="add to JSON each token with its probability")
    add("--tags", action="store_true", help=r"write an equation's number as \tag{…}")
    add("--format", choices=FORMATS, metavar="F", help=f"one of {', '.join(FORMATS)} (default: latex)")
    text = f"write {', '.join(_FILES)}; with --document also .html, .xlsx or DIR/. A .jsonl or DIR/ is continued"
    add("-o", "--output", metavar="FILE", help=text)
    add("--clipboard", action="store_true", help="copy the answer; without IMAGE, read the clipboard's picture")
    add_shard_option(parser, "pictures")
    add_selection_options(parser)
    add_reader_options(parser)
    add("--version", action="version", version=f"unrender {__version__}", help="show the version and exit")
    parser.epilog = "Other commands, each with its own --help: serve, mcp, explain, finetune, dataset, train and eval."
    parser.set_defaults(refuse=parser.error)


def run(arguments: argparse.Namespace) -> int:
    if not (arguments.images or arguments.clipboard):
        arguments.refuse("give an IMAGE, or --clipboard")
    if arguments.output == "":
        arguments.refuse("-o needs a name")
    if arguments.document:
        from unrender.cli import document

        return document.run(arguments)
    output = Path(arguments.output) if arguments.output else None
    suffix = output.suffix.lower() if output else ""
    format = _FILES.get(suffix) or arguments.format or "latex"
    if arguments.pages:
        arguments.refuse("--pages is only for --document; for one formula, choose its --page")
    for option in ("language", "maths", "page_markers", "furniture"):
        if getattr(arguments, option) not in (None, False):
            arguments.refuse(f"--{option.replace('_', '-')} is only for --document")
    if output and suffix not in _FILES:
        arguments.refuse(f"-o must end in one of {', '.join(_FILES)}; only --document writes to a folder")
    if arguments.format not in (None, format) or (arguments.json and suffix not in ("", ".jsonl")):
        arguments.refuse(f"a {suffix} file has its own format")
    if arguments.tokens and not (arguments.json or suffix == ".jsonl"):
        arguments.refuse("--tokens is only for --json or a .jsonl file")
    if arguments.tags and format == "inline":
        arguments.refuse("an inline formula cannot have a tag")
    if output:
        check_output(arguments, output)
    job = _Job(arguments, format, suffix)
    if not output:
        for record in job.records(job.sources):
            print(json.dumps(record) if arguments.json else record[format] or "")
    elif suffix == ".jsonl":
        _continue(job, output)
    else:
        from unrender.util.backup import replace_with_backup

        written = _listing(job, suffix)
        if not job.answered and output.exists():
            raise UnrenderError(f"nothing was read, so {output} is left as it was")
        tell_of_backup(output, replace_with_backup(output, written))
    if job.to_copy:
        from unrender.cli.clipboard import copy

        copy("\n".join(job.to_copy))
    return int(job.failed)


class _Job:
    """Reads what the arguments name, and keeps track of how that went."""

    def __init__(self, arguments: argparse.Namespace, format: str, suffix: str) -> None:
        self._arguments, self.format, self.selection = arguments, format, Selection(arguments.page, arguments.region)
        self._reader = Reader(arguments.model, beam=arguments.beam, threads=arguments.threads)
        self.sources, self.failed = expand(arguments.images)[arguments.shard], False
        self.settings = {**self.selection._asdict(), "tags": arguments.tags}
        self.answered, writes_json = False, arguments.json or suffix == ".jsonl"
        self.to_copy: list[str] = []
        self.extras = ["verified"] * arguments.verify + ["tokens"] * arguments.tokens
        self._fields = self.extras + ["number"] * writes_json
        self._warns = not (writes_json or suffix == ".csv")
        self.originals, self._may_hint = Originals(self.selection), not arguments.region

    def records(self, sources: Sequence[str], via: Callable[[_Pictures], _Pictures] = list) -> Iterator[Record]:
        """The pictures pass through `via` on their way to the reader."""

        def read(pictures: Sequence[Picture]) -> Iterator[Result]:
            return self._read(via(self.originals.noted(pictures)), self._processes(pictures))

        found = results(read, sources) if self._arguments.images else _pasted(read)
        for result in self._with_progress(found, len(sources)):
            self.originals.advance()
            record = record_of(_tagged(result) if self._arguments.tags else result, self.format, self._fields)
            yield record
            if record["error"]:
                complain(f"{record['source']}: {record['error']}")
                self.failed = True
            else:
                self.answered = True
                if self._warns and (warning := warning_of(record)):
                    complain(f"{record['source']}: {warning}")
                if self._arguments.clipboard:
                    self.to_copy.append(record[self.format])
            self._hint(result)

    def _processes(self, pictures: Sequence[Picture]) -> int:
        """Only a file can be opened by another process. Verifying is quicker for many answers at once."""
        most = min(self._arguments.threads or usable_cores(), len(pictures) // _WORTH_A_PROCESS, _MOST_PROCESSES)
        are_files = most > 1 and all(isinstance(picture, str) and os.path.isfile(picture) for picture in pictures)
        return most if are_files and not self._arguments.verify else 0

    def _read(self, pictures: _Pictures, processes: int) -> Iterator[Result]:
        arguments = self._arguments
        if not processes:
            return self._reader.read_many(pictures, **self.selection._asdict(), verify=arguments.verify)
        from unrender.util.process_map import map_in_processes

        alone = Reader(arguments.model, beam=arguments.beam, threads=1)
        work = partial(_read_in_worker, alone, self.selection)
        return map_in_processes(work, pictures, _FILES_AT_ONCE, processes, "--threads")

    def _hint(self, result: Result) -> None:
        """Point to --document, once in a run."""
        if self._may_hint and is_prose(result.latex, result.confidence, self.originals.typical_page):
            pages = f" --pages {self.selection.page}" if self.selection.page else ""
            complain(f"{result.source} holds prose; to read that with its maths, use --document{pages}")
            self._may_hint = False

    def _with_progress(self, found: Iterable[Result], total: int) -> Iterable[Result]:
        if total < 2 or not shows_progress(self._arguments.output):
            return found
        from tqdm import tqdm

        return tqdm(found, total=len(self.sources), initial=len(self.sources) - total, unit=" pictures")


def _read_in_worker(reader: Reader, selection: Selection, paths: _Pictures) -> Iterator[Result]:
    warnings.filterwarnings("ignore", module="PIL")  # as `main` does
    return reader.read_many(paths, **selection._asdict())


def _pasted(read: Callable[[Sequence[Picture]], Iterator[Result]]) -> list[Result]:
    from unrender.cli.clipboard import paste

    return [replace(result, source=result.source or "clipboard") for result in read(paste())]


def _tagged(result: Result) -> Result:
    return replace(result, latex=with_tag(result.latex, result.number)) if result.latex else result


def _listing(job: _Job, suffix: str) -> bytes:
    if suffix != ".docx":
        from unrender.outputs.listings import WRITERS

        return WRITERS[suffix](job.records(job.sources))
    from unrender.outputs import docx

    return docx.write(job.records(job.sources), lambda _: job.originals.image())


def _continue(job: _Job, path: Path) -> None:
    from unrender.outputs.jsonl import JsonlFile

    results_file = JsonlFile(path, job.format, {key: value for key, value in job.settings.items() if value}, job.extras)
    if done := results_file.resume(job.sources):
        complain(f"{path} already has {len(done):,} of the {len(job.sources):,} answers; to read them again, delete it")
    results_file.extend(job.records([source for source in job.sources if source not in done], results_file.checksummed))
    if done:
        results_file.put_in_order(job.sources)
