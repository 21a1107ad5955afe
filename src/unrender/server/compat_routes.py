"""The routes of pix2tex and Pix2Text, for programs that were written for those."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form

from unrender.server.jobs import Job, ThisJob
from unrender.server.routes import Upload

_DISPLAY = "$$\n,\n$$"
router = APIRouter()


@router.post("/predict/")
@router.post("/bytes/")
@router.post("/predict", include_in_schema=False)
@router.post("/bytes", include_in_schema=False)
async def pix2tex(job: ThisJob, file: Upload) -> str:
    """As pix2tex: the LaTeX, as a bare JSON string."""
    return await _latex(job, await file.read())


@router.post("/pix2text")
async def pix2text(
    job: ThisJob,
    image: Upload,
    file_type: Annotated[
        Literal["formula", "text_formula", "text", "page"], Form(description="Only `formula` gives bare LaTeX.")
    ] = "text_formula",
    isolated_sep: Annotated[str, Form(description="What goes before and after the LaTeX, with a comma between.")] = "",
) -> dict[str, object]:
    """As Pix2Text: `results` holds the text."""
    latex = await _latex(job, await image.read())
    before, after = (isolated_sep if isolated_sep.count(",") == 1 else _DISPLAY).split(",")
    return {
        "status_code": 200,
        "results": latex if file_type == "formula" else before + latex + after,
        "output_dir": None,
    }


async def _latex(job: Job, picture: bytes) -> str:
    return await job.run(lambda: job.read(picture).answer.latex)
