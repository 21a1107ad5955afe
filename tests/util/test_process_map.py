import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import pytest

from unrender import UnrenderError
from unrender.util.process_map import map_batches, map_in_processes


@pytest.fixture(autouse=True)
def importable(monkeypatch, pytestconfig):
    monkeypatch.syspath_prepend(pytestconfig.rootpath)  # the workers import this file


def settings(names):
    return [os.environ.get(name) for name in names]


def test_workers_multiply_on_one_thread_unless_the_user_says_otherwise(monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    monkeypatch.setenv("MKL_NUM_THREADS", "3")
    names = ["OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"]
    assert list(map_batches(settings, names, 1, 2, "asking")) == ["1", "3"]
    assert settings(names) == [None, "3"]


def test_a_killed_worker_is_an_error_that_names_the_flag():
    with pytest.raises(UnrenderError, match=r"a worker was killed.*fewer --threads"):
        list(map_in_processes(partial(map, os._exit), [1], 1, 2, "--threads"))


def hold_a_folder(parent, batch):
    """The second batch makes a temporary folder and stays in it. The first ends once that is there."""
    while batch == ["first"] and not any(Path(parent).iterdir()):
        time.sleep(0.01)
    if batch == ["second"]:
        with tempfile.TemporaryDirectory(dir=parent) as folder:
            time.sleep(120)
            return [folder]
    time.sleep(0.2)
    return batch


@pytest.mark.skipif(os.name != "posix", reason="elsewhere a worker is killed outright")
def test_abandoned_work_ends_at_once_and_leaves_no_files(tmp_path):
    results = map_in_processes(partial(hold_a_folder, tmp_path), ["first", "second"], 1, 2, "--workers")
    assert (next(results), len(list(tmp_path.iterdir()))) == ("first", 1)
    deadline = time.monotonic() + 30
    results.close()
    while any(tmp_path.iterdir()) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert (list(tmp_path.iterdir()), time.monotonic() < deadline) == ([], True)


BUSY_MACHINE = """
import os, sys, time
from multiprocessing.connection import Connection
from multiprocessing.queues import Queue
from unrender.util import process_map

def send_late(connection, data):
    handle = connection.fileno()
    time.sleep(0.3)
    os.write(handle, data)

if __name__ == "__main__":
    Queue.join_thread = lambda queue, join=Queue.join_thread: time.sleep(0.15) or join(queue)
    print(sum(process_map.map_in_processes(list, range(9), 1, 2, "--threads")))
    Connection._send = send_late
else:
    try:
        os.mkdir(sys.argv[1])
    except FileExistsError:  # the second worker is still starting when the work is done
        process_map.stop_with_parent = lambda: time.sleep(60)
    else:
        time.sleep(0.5)
"""


@pytest.mark.skipif(os.name != "posix", reason="elsewhere a worker is killed outright")
def test_a_run_ends_in_silence_even_if_its_threads_and_workers_are_held_up(tmp_path):
    (script := tmp_path / "script.py").write_text(BUSY_MACHINE)
    run = subprocess.run([sys.executable, script, tmp_path / "first"], capture_output=True, text=True, timeout=50)
    assert (run.stdout, run.stderr) == ("36\n", "")
