"""The routes of pix2tex and Pix2Text, for programs that were written for those."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form

from unrender.server.jobs import ThisJob
from unrender.server.routes import Upload
from unrender.writers import markdown
from unrender.writers.pictures import embedded
from unrender.writers.text import Delimiters, delimited, lines_of

_INLINE, _DISPLAY = (" $", "$ "), ("$$\n", "\n$$")
_TYPE = "`formula` gives bare LaTeX. For prose, `page` gives Markdown, and the others plain text with maths."
router = APIRouter()


@router.post("/predict/")
@router.post("/bytes/")
@router.post("/predict", include_in_schema=False)
@router.post("/bytes", include_in_schema=False)
async def pix2tex(job: ThisJob, file: Upload) -> str:
    """As pix2tex: the LaTeX, as a bare JSON string."""
    picture = await file.read()
    return await job.run(lambda: job.read(picture).answer.latex)


@router.post("/pix2text")
async def pix2text(
    job: ThisJob,
    image: Upload,
    file_type: Annotated[Literal["formula", "text_formula", "text", "page"], Form(description=_TYPE)] = "text_formula",
    isolated_sep: Annotated[str, Form(description="What goes before and after a display, with a comma between.")] = "",
    embed_sep: Annotated[str, Form(description="The same for a formula within a line.")] = "",
) -> dict[str, object]:
    """As Pix2Text: `results` holds the text."""
    picture = await image.read()
    inline, display = _delimiters(embed_sep, _INLINE), _delimiters(isolated_sep, _DISPLAY)

    def work() -> dict[str, object]:
        if file_type == "formula":
            return {"results": job.read(picture).answer.latex}
        if reading := job.read_unless_prose(picture):
            return {"results": reading.answer.latex.join(display)}
        page = job.read_prose(picture)
        if file_type == "page":
            text = "".join(markdown.write([page], embedded)).strip()
        else:
            lines = (line for block in page.blocks for line in lines_of(block, delimited(inline, display, tagged=True)))
            text = "\n".join(filter(None, lines))
        return {"results": text} | ({"warnings": page.warnings} if page.warnings else {})

    return {"status_code": 200, **await job.run(work), "output_dir": None}


def _delimiters(text: str, default: Delimiters) -> Delimiters:
    before, _, after = text.partition(",")
    return (before, after) if text.count(",") == 1 else default
