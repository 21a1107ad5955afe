"""Take a picture from the system's clipboard, and put text on it, through each system's own programs."""

import json
import os
import subprocess
import sys
from urllib.parse import unquote, urlsplit

from unrender.errors import UnrenderError
from unrender.inputs.image import Picture

_SECONDS = 10
_NO_PICTURE = "the clipboard holds no picture"
_PACKAGES = {"xclip": "xclip", "wl-paste": "wl-clipboard", "wl-copy": "wl-clipboard"}
_FILES = "text/uri-list"
_XCLIP = ("xclip", "-selection", "clipboard")
# clip.exe would guess the encoding, or keep a byte-order mark.
_POWERSHELL = "[Console]::InputEncoding = [Text.Encoding]::UTF8; Set-Clipboard -Value ([Console]::In.ReadToEnd())"
_FINDER_FILES = (
    'ObjC.import("AppKit"); const board = $.NSPasteboard.generalPasteboard;'
    'JSON.stringify(ObjC.deepUnwrap(board.propertyListForType("NSFilenamesPboardType")) || [])'
)


def _system() -> str:
    if sys.platform in ("darwin", "win32"):
        return sys.platform
    if os.environ.get("WAYLAND_DISPLAY"):
        return "wayland"
    if os.environ.get("DISPLAY"):
        return "x11"
    raise UnrenderError("there is no clipboard here: neither DISPLAY nor WAYLAND_DISPLAY is set")


def _run(*command: str, text: str | None = None) -> bytes | None:
    """The program's output, or None if it failed. One that takes text stays behind to serve it, so it gets no pipe."""
    try:
        run = subprocess.run(
            command,
            input=(text or "").encode(),
            stdout=subprocess.PIPE if text is None else subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=os.environ | ({"LC_ALL": "en_US.UTF-8"} if command[0] == "pbcopy" else {}),
            timeout=_SECONDS,
            check=False,
        )
    except FileNotFoundError as error:
        package = _PACKAGES.get(command[0])
        hint = f"; install it, as with: sudo apt-get install {package}" if package else ""
        raise UnrenderError(f"the clipboard needs {command[0]}{hint}") from error
    except subprocess.TimeoutExpired as error:
        raise UnrenderError(f"the clipboard gave no answer within {_SECONDS} seconds") from error
    return None if run.returncode else run.stdout or b""


def paste() -> list[Picture]:
    """The picture on the clipboard, or the files that were copied to it."""
    system = _system()
    if system == "darwin":  # files first, since the Finder copies their icon too
        pictures = json.loads(_run("osascript", "-l", "JavaScript", "-e", _FINDER_FILES) or "[]")
        pictures = pictures or _paste_with_pillow()
    else:
        pictures = _paste_with_pillow() if system == "win32" else _paste_by_type(system)
    if not pictures:
        raise UnrenderError(_NO_PICTURE)
    return pictures


def _paste_with_pillow() -> list[Picture]:
    from PIL import ImageGrab

    try:
        found = ImageGrab.grabclipboard()
    except OSError as error:
        raise UnrenderError(f"cannot read the clipboard: {error}") from error
    return [] if found is None else [*found] if isinstance(found, list) else [found]


def _paste_by_type(system: str) -> list[Picture]:
    get = ("wl-paste", "--no-newline", "--type") if system == "wayland" else (*_XCLIP, "-out", "-target")
    listed = _run("wl-paste", "--list-types") if system == "wayland" else _run(*get, "TARGETS")
    types = (listed or b"").decode(errors="replace").split()
    if offered := [name for name in ("image/png", *types) if name in types and name.startswith("image/")]:
        return [_run(*get, offered[0]) or b""]
    if _FILES not in types:
        return []
    addresses = map(urlsplit, os.fsdecode(_run(*get, _FILES) or b"").split())
    return [unquote(address.path) for address in addresses if address.scheme == "file"]


def copy(text: str) -> None:
    command = {
        "darwin": ("pbcopy",),
        "win32": ("powershell", "-NoProfile", "-NonInteractive", "-Command", _POWERSHELL),
        "wayland": ("wl-copy", "--type", "text/plain"),
        "x11": (*_XCLIP, "-in"),
    }[_system()]
    if _run(*command, text=text) is None:
        raise UnrenderError(f"{command[0]} could not write to the clipboard")
