import multiprocessing
import os
import signal
import subprocess
import sys

import pytest

from unrender.cli import read
from unrender.util import process_map


@pytest.fixture
def folder(tmp_path, png):
    for number in range(400):
        (tmp_path / f"{number:03}.png").write_bytes(png[:50] if number == 5 else png)
    return tmp_path


def test_processes_give_what_threads_give_and_end_with_the_run(cli, folder, monkeypatch):
    arguments = *sorted(folder.iterdir())[:10], "--json", "--threads", 2, "--region", "0,0,90,60"
    by_threads, started, run = cli(*arguments), [], process_map.map_in_processes
    monkeypatch.setattr(read, "_WORTH_A_PROCESS", 2)
    monkeypatch.setattr(process_map, "map_in_processes", lambda *given: started.append(given[3]) or run(*given))
    assert cli(*arguments) == by_threads
    assert started == [2] and "005.png" in by_threads[2]
    assert not multiprocessing.active_children()


@pytest.mark.skipif(os.name != "posix", reason="signals a group of processes")
def test_ctrl_c_ends_every_process_without_a_traceback(folder):
    command = [sys.executable, "-m", "unrender", folder, "--threads", "2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True) as run:
        run.stdout.readline()
        os.killpg(run.pid, signal.SIGINT)
        out, err = run.communicate(timeout=60)  # it waits for all that hold the pipes
    # Python ends by the signal itself, which a shell shows as 130 too, if it came during an `exec`, as in an import.
    assert run.returncode in (130, -signal.SIGINT) and len(out.splitlines()) < 399
    assert all(line.startswith(b"unrender: ") for line in err.splitlines())
