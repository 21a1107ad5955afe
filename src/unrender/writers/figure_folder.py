"""Where the figures of a document go."""

import hashlib
import re
from collections.abc import Callable
from pathlib import PurePath

from unrender.document.model.spans import Picture

_SAVED = re.compile(r"page-[\d-]+[\da-f]{8}\.png")
_NOT_UNICODE = re.compile(r"[\ud800-\udfff]")  # how Python holds the bytes of a name that are no characters


class FigureFolder:
    """Saves each figure that it is called with, and returns the link to it.

    A file's name ends in its checksum. So documents can share a folder, and no run spoils the links of an earlier one.
    """

    def __init__(self, beside: str, save: Callable[[str, bytes], object]) -> None:
        """`beside` names the file that holds the links. `save` takes a path from that file's folder."""
        stem = _NOT_UNICODE.sub("_", PurePath(beside).stem)  # a link is text
        if beside.lower().endswith(".tex"):
            stem = re.sub(r"[^A-Za-z0-9]+", "-", stem).strip("-") or "document"  # which TeX can open
        self.name, self.saved, self._save = f"{stem}-figures", 0, save

    def __call__(self, figure: Picture) -> str:
        path = f"{self.name}/{PurePath(figure.name).stem}-{hashlib.sha256(figure.png).hexdigest()[:8]}.png"
        self._save(path, figure.png)
        self.saved += 1
        return path


def is_saved_figure(path: str) -> bool:
    return PurePath(path).parent.name.endswith("-figures") and bool(_SAVED.fullmatch(PurePath(path).name))
