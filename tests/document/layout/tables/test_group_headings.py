import numpy as np

from unrender.document.layout.tables.grid import Axis, find_grid
from unrender.document.layout.tables.group_headings import hold_group_headings, with_group_headings_apart

EM = 10
# A heading over two others, which stand over a row of numbers.
BOXES = np.array([(20, 0, 90, 10), (0, 14, 40, 24), (70, 14, 110, 24), (0, 30, 40, 40), (70, 30, 110, 40)])


def parted(boxes):
    cells = [np.array([0, 2]), np.array([1]), np.array([3]), np.array([4])]
    return [cell.tolist() for cell in with_group_headings_apart(cells, np.arange(4) < 2, boxes, EM)]


def test_a_line_that_reaches_over_the_next_heading_is_a_cell_of_its_own():
    assert parted(BOXES) == [[0], [2], [1], [3], [4]]


def test_a_wrapped_heading_stays_whole():
    assert parted(np.array([(60, 0, 120, 10), *BOXES[1:]])) == [[0, 2], [1], [3], [4]]


def test_it_gets_a_row_and_both_columns_whatever_the_network_says():
    def axis(tracks, middles):
        return Axis(middles, np.where(np.equal.outer(tracks, tracks), 5.0, -5.0), np.full(5, -5.0))

    middles = BOXES.reshape(-1, 2, 2).mean(1)
    rows, columns = axis([0, 0, 0, 1, 1], middles[:, 1]), axis([1, 0, 1, 0, 1], middles[:, 0])
    hold_group_headings(rows, columns, np.arange(5) < 3, BOXES, EM)
    found = [[(slot.cells.tolist(), slot.column_span) for slot in row] for row in find_grid(rows, columns)[0]]
    assert found == [[([0], 2)], [([1], 1), ([2], 1)], [([3], 1), ([4], 1)]]
