"""Find the model of handwriting. Its licence keeps it out of the wheel, so it is a package of its own."""

from importlib.util import find_spec
from pathlib import Path

NEEDS_PACKAGE = (
    "needs the handwriting model, which is for non-commercial use; in a clone, run: pip install ./models/handwriting"
)


def installed_folder() -> Path | None:
    spec = find_spec("unrender_handwriting")
    return Path(spec.submodule_search_locations[0]) if spec and spec.submodule_search_locations else None
