import os

from unrender.util.process_map import map_batches


def settings(names):
    return [os.environ.get(name) for name in names]


def test_workers_multiply_on_one_thread_unless_the_user_says_otherwise(monkeypatch, pytestconfig):
    monkeypatch.syspath_prepend(pytestconfig.rootpath)  # the workers import this file
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    monkeypatch.setenv("MKL_NUM_THREADS", "3")
    names = ["OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"]
    assert list(map_batches(settings, names, 1, 2, "asking")) == ["1", "3"]
    assert settings(names) == [None, "3"]
