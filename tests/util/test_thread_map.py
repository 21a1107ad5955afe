import itertools
import threading
import time

import pytest

from unrender.util.thread_map import map_in_order


def test_as_many_threads_work_as_were_asked_for_and_results_keep_their_order():
    together, seen = threading.Barrier(3, timeout=20), set()

    def work(item):
        seen.add(threading.get_ident())
        together.wait()
        return -item

    assert list(map_in_order(work, range(12), 3)) == [-item for item in range(12)]
    assert len(seen) == 3


def test_an_endless_source_is_read_only_a_little_ahead():
    source = itertools.count()
    assert list(itertools.islice(map_in_order(str, source, 2), 5)) == list("01234")
    assert next(source) < 30


def test_a_slow_source_gets_each_result_before_it_is_asked_again():
    events = []

    def source():
        for item in range(2):
            time.sleep(0.06)
            events.append(f"gave {item}")
            yield item

    for result in map_in_order(lambda item: time.sleep(0.02) or item, source(), 2):
        events.append(f"got {result}")
    assert events == ["gave 0", "got 0", "gave 1", "got 1"]


def test_results_before_a_failure_of_the_source_are_not_lost():
    results = map_in_order(lambda item: time.sleep(0.02) or item, (6 // n for n in (1, 2, 0)), 2)
    assert [next(results), next(results)] == [6, 3]
    with pytest.raises(ZeroDivisionError):
        next(results)
