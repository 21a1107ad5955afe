import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from unrender.document.geometry.boxes import cluster, gather
from unrender.document.geometry.columns import LIKELY, find_columns

EM = 10


def lines(left, right, top, count):
    return [(left, top + 12 * row, right, top + 12 * row + 9) for row in range(count)]


def columns_of(*parts):
    """The columns found among the boxes of some parts, each as the set of parts that it has boxes of."""
    boxes = np.array([box for part in parts for box in part])
    owners = np.repeat(range(len(parts)), [len(part) for part in parts])
    return [set(owners[own].tolist()) for own in find_columns(boxes, np.ones(len(boxes), bool), EM, LIKELY)]


def test_columns_are_read_in_turn_between_what_spans_them():
    title, wide = lines(100, 400, 0, 1), lines(0, 500, 200, 2)
    upper, lower = ([lines(0, 245, top, 10), lines(255, 500, top, 10)] for top in (30, 240))
    assert columns_of(title, *upper, wide, *lower) == [{0}, {1}, {2}, {3}, {4}, {5}]


def test_a_figure_over_two_of_three_columns_comes_after_the_first():
    parts = lines(0, 150, 0, 20), [(170, 0, 490, 100)], lines(170, 320, 120, 10), lines(340, 490, 120, 10)
    assert columns_of(*parts) == [{0}, {1}, {2}, {3}]


def test_the_heading_of_wide_text_is_not_the_end_of_the_left_column():
    parts = lines(0, 240, 0, 8), lines(260, 500, 0, 8), lines(0, 90, 120, 1), lines(0, 500, 140, 3)
    assert columns_of(*parts) == [{0}, {1}, {2, 3}]


def test_the_numbers_that_hang_out_of_the_right_column_are_its_own():
    marks, equation_numbers = lines(255, 268, 0, 1) + lines(255, 268, 36, 1), lines(225, 240, 96, 1)
    assert columns_of(lines(0, 240, 0, 8), equation_numbers, marks, lines(280, 500, 0, 9)) == [{0, 1}, {2, 3}]


def test_wide_spaces_in_two_lines_and_a_lists_marks_make_no_columns():
    assert len(columns_of(lines(0, 500, 0, 2), lines(0, 300, 24, 2), lines(309, 500, 24, 2))) == 1
    assert len(columns_of(lines(0, 15, 0, 9), lines(40, 500, 0, 9))) == 1


@given(st.lists(st.tuples(*[st.integers(0, 300)] * 2, st.integers(1, 150), st.integers(1, 40)), max_size=12))
def test_every_box_is_in_one_column(shapes):
    boxes = np.array([(x, y, x + width, y + height) for x, y, width, height in shapes], int).reshape(-1, 4)
    found = find_columns(boxes, np.ones(len(boxes), bool), EM, LIKELY)
    assert sorted(index for column in found for index in column) == list(range(len(boxes)))


def test_one_wrong_link_does_not_join_two_lines():
    pairs = np.array([(0, 1), (1, 2), (3, 4), (4, 5), (0, 3), (1, 4), (2, 5)])
    groups = cluster(np.arange(6), pairs, np.array([0.99] * 4 + [0.02, 0.9, 0.02], np.float32))
    assert groups.tolist() == [0, 0, 0, 3, 3, 3]


def test_the_parts_of_a_figure_are_gathered_but_not_across_text():
    parts = np.array([(0, 0, 50, 50), (60, 0, 110, 50), (0, 75, 110, 120)])
    assert sorted(gather(parts, EM, (4, 3), np.array([(0, 58, 110, 67)]))) == [(0, 0, 110, 50), (0, 75, 110, 120)]
