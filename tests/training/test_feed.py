import threading
from collections import Counter
from itertools import count, islice

import numpy as np

from unrender.training.batches import Sample
from unrender.training.feed import used_again


def chunk(number):
    ink = np.zeros((8, 16), np.float32)
    ink[2, 9] = 1
    return [[Sample(ink, [2 * number + place], [0], np.array([[2, 9]], np.float32), 100)] for place in range(2)]


def test_while_drawing_stalls_batches_come_again_moved_with_their_anchors_and_then_new_ones():
    may_go_on = threading.Event()
    batches = used_again((chunk(number) for number in count() if not number or may_go_on.wait()), 3)
    samples = [sample for (sample,) in islice(batches, 6)]
    may_go_on.set()
    assert [sample.tokens for sample in samples] == [[0], [1]] * 3
    for sample in samples:
        assert np.argwhere(sample.ink).tolist() == sample.anchors.tolist()
        assert not any(side % 8 for side in sample.ink.shape)
    assert len({tuple(sample.anchors[0]) for sample in samples}) > 2
    later = Counter(sample.tokens[0] for (sample,) in islice(batches, 40))
    assert min(later) == 2
    assert max(later.values()) <= 3
