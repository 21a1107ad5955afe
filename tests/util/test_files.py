import errno
import os

import pytest

from unrender import UnrenderError
from unrender.util.files import write_atomically


def test_a_full_disk_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    write_atomically(tmp_path / "file", "old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UnrenderError, match="No space left"):
        write_atomically(tmp_path / "file", "new")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"file": "old"}


def test_a_link_stays_a_link_and_its_file_keeps_its_mode(tmp_path):
    (real := tmp_path / "real").write_text("old")
    real.chmod(0o640)
    (link := tmp_path / "link").symlink_to("real")
    write_atomically(link, "new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "new", 0o640)


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as other_end:
        write_atomically(pipe, "new")
        assert (other_end.read(), pipe.is_fifo()) == ("new", True)


def test_two_writers_of_one_file_do_not_spoil_each_other(tmp_path, monkeypatch):
    def meanwhile(_):
        monkeypatch.undo()
        write_atomically(tmp_path / "file", "the quicker")

    monkeypatch.setattr(os, "fsync", meanwhile)
    write_atomically(tmp_path / "file", "the slower")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"file": "the slower"}


def test_what_a_crash_left_long_ago_is_removed(tmp_path):
    (left := tmp_path / ".file.partial").touch(0o444)
    os.utime(left, (0, 0))
    write_atomically(tmp_path / "file", "new")
    assert os.listdir(tmp_path) == ["file"]
