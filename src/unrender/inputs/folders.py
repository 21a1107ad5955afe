"""Find the images in a folder."""

import os

SUFFIXES = frozenset(".png .jpg .jpeg .jfif .webp .bmp .gif .tif .tiff .heic .heif .pdf .inkml".split())


def pictures_in(folder: str) -> list[str]:
    """Pictures in a folder and those below it, by name. Hidden files, such as macOS's `._x.png`, are left out."""
    paths: list[str] = []
    # A folder that cannot be listed stays in, so that it gets an error of its own.
    for parent, folders, names in os.walk(folder, onerror=lambda error: paths.append(error.filename)):
        folders[:] = [name for name in folders if not name.startswith(".")]
        visible = (name for name in names if not name.startswith("."))
        paths.extend(os.path.join(parent, name) for name in visible if os.path.splitext(name)[1].lower() in SUFFIXES)
    return sorted(paths)
