"""The tools, and the server that offers them. They only read."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Annotated, TypeVar

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from unrender import __version__
from unrender.document.read import read_opened
from unrender.document.structure.page_breaks import link_pages
from unrender.errors import UnrenderError, without_flags
from unrender.inputs.pages import Pages
from unrender.inputs.selection import Selection
from unrender.mcp_server.folder import Folder
from unrender.mcp_server.replies import Files, FormulaReply, PagesReply, TablesReply
from unrender.pipeline.budget import IsCancelled
from unrender.pipeline.recognizer import Recognizer
from unrender.reader import result_of
from unrender.result import Document
from unrender.runtime.tesseract import check_language
from unrender.util.files import printable

MAX_PAGES, MAX_FILES = 20, 200  # in one reply
_AT_ONCE = 2  # calls; further ones wait
_INSTRUCTIONS = "Reads formulas, pages and tables from the pictures and PDFs in one folder. Begin with list_files."
_BOX = "Left, top, right and bottom, from the top left, in a picture's pixels or a PDF's points."

T = TypeVar("T")
Name = Annotated[str, Field(description="A picture or a PDF, as list_files names it.", max_length=4096)]
Choice = Annotated[str | None, Field(description=f'Such as "1-3,7"; at most {MAX_PAGES}. Without it, all are read.')]
Language = Annotated[str | None, Field(description='Tesseract\'s, such as "rus", for a scan in another script.')]


class Tools:
    def __init__(self, folder: Folder, recognizer: Recognizer, threads: int) -> None:
        self._folder, self._recognizer, self._threads = folder, recognizer, threads
        self._pool = ThreadPoolExecutor(_AT_ONCE)

    async def list_files(
        self,
        subfolder: Annotated[str, Field(description="List only what is in this one.", max_length=4096)] = "",
        start: Annotated[int, Field(description="How many files to pass over.", ge=0, le=10**9)] = 0,
    ) -> Files:
        """List the pictures and PDFs that can be read."""
        names = await self._run(lambda _: list(islice(self._folder.names(subfolder), start, start + MAX_FILES + 1)))
        next_start = start + MAX_FILES if len(names) > MAX_FILES else None
        return Files(files=list(map(printable, names[:MAX_FILES])), next_start=next_start)

    async def read_formula(
        self,
        path: Name,
        page: Annotated[int | None, Field(description="Of a PDF or a TIFF, from 1.")] = None,
        region: Annotated[list[float] | None, Field(description=_BOX)] = None,
    ) -> FormulaReply:
        """Read a picture of one formula, or a region of a page, as LaTeX. For prose with maths, use read_pages."""

        def work(is_cancelled: IsCancelled) -> FormulaReply:
            reading = self._recognizer.read(self._folder.file(path), Selection.checked(page, region), is_cancelled)
            return FormulaReply.model_validate(result_of(reading.answer, None), from_attributes=True)

        return await self._run(work)

    async def read_pages(self, path: Name, pages: Choice = None, language: Language = None) -> PagesReply:
        """Read pages of a PDF, a scan or a screenshot as Markdown with LaTeX. Figures are only named."""
        return await self._run(lambda is_cancelled: PagesReply.of(*self._read(path, pages, language, is_cancelled)))

    async def read_tables(self, path: Name, pages: Choice = None, language: Language = None) -> TablesReply:
        """Read the tables on pages of a PDF, a scan or a screenshot, as rows of cells."""
        return await self._run(lambda is_cancelled: TablesReply.of(*self._read(path, pages, language, is_cancelled)))

    def _read(
        self, path: str, pages: str | None, language: str | None, is_cancelled: IsCancelled
    ) -> tuple[Document, int]:
        """The chosen pages, and how many the file has."""
        check_language(language)
        with Pages(self._folder.file(path), pages) as opened:
            if len(opened) > MAX_PAGES:
                raise UnrenderError(f"the file has {opened.count} pages; choose at most {MAX_PAGES} for each call")
            found = read_opened(self._recognizer, opened, self._threads, is_cancelled, language)
            return Document(link_pages(found)), opened.count

    async def _run(self, work: Callable[[IsCancelled], T]) -> T:
        """Do the work on a thread. It ends when the call is cancelled."""
        is_over = threading.Event()
        try:
            return await asyncio.wrap_future(self._pool.submit(work, is_over.is_set))
        except UnrenderError as error:
            raise ToolError(without_flags(printable(str(error)))) from error
        finally:
            is_over.set()


def create_server(folder: Folder, recognizer: Recognizer, threads: int) -> MCPServer:
    server = MCPServer("unrender", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING")
    tools = Tools(folder, recognizer, threads)
    for tool in (tools.list_files, tools.read_formula, tools.read_pages, tools.read_tables):
        server.add_tool(tool, annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))
    return server
