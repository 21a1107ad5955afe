import os
import subprocess
import sys

import pytest
from PIL import ImageGrab

from unrender.cli import clipboard


@pytest.fixture
def xclip(monkeypatch):
    """The clipboard of an X server of the test's own."""
    ready, told = os.pipe()
    server = subprocess.Popen(["Xvfb", "-displayfd", str(told), "-noreset"], pass_fds=[told], stderr=subprocess.DEVNULL)
    os.close(told)
    with os.fdopen(ready) as pipe:
        monkeypatch.setenv("DISPLAY", ":" + pipe.readline().strip())
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)

    def run(data=None, kind="UTF8_STRING"):
        command = ["xclip", "-selection", "clipboard", "-target", kind]
        if data is not None:
            subprocess.run(command, input=data, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
        for _ in range(100):  # xclip takes the clipboard over after it has returned
            if (found := subprocess.run([*command, "-out"], capture_output=True).stdout) == (data or found) != b"":
                break
        return found

    yield run
    server.terminate()
    server.wait()


def test_x11_the_picture_is_replaced_by_its_answer(cli, xclip, png, formula):
    xclip(png, "image/png")
    assert cli("--clipboard", "--format", "inline") == (0, f"${formula}$\n", "")
    assert xclip().decode() == f"${formula}$"


def test_x11_a_copied_file_is_read(cli, xclip, png, formula, tmp_path):
    (path := tmp_path / "my formula.png").write_bytes(png)
    xclip(path.as_uri().encode() + b"\r\n", "text/uri-list")
    assert cli("--clipboard")[:2] == (0, formula + "\n")


@pytest.mark.parametrize(
    ("data", "kind", "cause"), [(b"mine", "UTF8_STRING", "no picture"), (b"x", "image/png", "not a PNG")]
)
def test_x11_a_failure_leaves_the_clipboard_alone(cli, xclip, data, kind, cause):
    xclip(data, kind)
    status, _, err = cli("--clipboard")
    assert (status, cause in err, xclip(kind=kind)) == (1, True, data)


@pytest.fixture
def stand_in(picture, png, tmp_path, monkeypatch):
    """Pretend to be another system, with shell scripts for its programs and `shot.png` on its clipboard."""

    def install(system, **scripts):
        for name, script in scripts.items():
            (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
            (tmp_path / name).chmod(0o755)
        monkeypatch.setattr(clipboard, "_system", lambda: system)

    (tmp_path / "shot.png").write_bytes(png)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setattr(ImageGrab, "grabclipboard", lambda: picture)
    return install


def test_macos_copied_files_are_read_and_not_their_icon(cli, stand_in, formula):
    stand_in("darwin", osascript="""echo '["shot.png", "shot.png"]'""", pbcopy="cat > copied")
    assert cli("--clipboard") == (0, f"{formula}\n" * 2, "")


@pytest.mark.parametrize(("system", "program"), [("darwin", "pbcopy"), ("win32", "powershell"), ("wayland", "wl-copy")])
def test_other_systems_get_utf8_through_their_own_program(cli, stand_in, tmp_path, system, program):
    paste = 'if [ "$1" = --list-types ]; then echo image/png; else cat shot.png; fi'
    stand_in(system, osascript="echo []", **{program: "cat > copied", "wl-paste": paste})
    status, out, _ = cli("--clipboard", "--format", "mathml")
    assert (status, "≥" in out) == (0, True)
    assert (tmp_path / "copied").read_text("utf-8") == out.strip()


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the programs come with the system")
def test_a_missing_program_or_display_is_named(cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("WAYLAND_DISPLAY", "none")
    assert "install wl-clipboard" in cli("--clipboard")[2]
    monkeypatch.delenv("WAYLAND_DISPLAY")
    monkeypatch.delenv("DISPLAY", raising=False)
    assert "no clipboard here" in cli("--clipboard")[2]
