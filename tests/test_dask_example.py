import os
import runpy
import signal
import subprocess
import sys
import time

import psutil
from dask.distributed import Client


def test_a_folder_is_converted_on_a_cluster_although_a_worker_is_killed(repository, notes, tmp_path):
    example, folder, output = repository / "examples/convert_on_dask.py", tmp_path / "in", tmp_path / "out"
    (folder / "more").mkdir(parents=True)
    for name, data in {"a.pdf": notes.read_bytes(), "more/a.pdf": notes.read_bytes(), "bad.pdf": b"%PDF-1.4"}.items():
        (folder / name).write_bytes(data)
    (folder / "notes.txt").write_text("passed over")

    earlier = psutil.Process().net_connections()
    with runpy.run_path(example)["local_cluster"](2) as cluster, Client(cluster) as client:
        pids = client.run(os.getpid)
        sockets = (found for pid in (os.getpid(), *pids.values()) for found in psutil.Process(pid).net_connections())
        assert {found.laddr.ip for found in sockets if found not in earlier} == {"127.0.0.1"}
        command = [sys.executable, example, folder, output, "--scheduler", cluster.scheduler_address]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
            while not (busy := [worker for worker, tasks in client.processing().items() if len(tasks) > 1]):
                assert run.poll() is None, run.stderr.read()
                time.sleep(0.01)
            os.kill(pids[busy[0]], signal.SIGKILL)  # at least one of its two is a real document
            complaints = run.communicate(timeout=240)[1]
        assert busy[0] not in client.nthreads()

    assert (run.returncode, complaints) == (1, f"{folder / 'bad.pdf'}: the PDF is cut off or damaged\n")
    assert sorted(output.rglob("*.md")) == [output / "a.pdf.md", output / "more/a.pdf.md"]
    assert (output / "a.pdf.md").read_text() == (output / "more/a.pdf.md").read_text()
    assert "The Gaussian integral" in (output / "a.pdf.md").read_text()
