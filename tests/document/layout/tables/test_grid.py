import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from unrender.document.layout.tables.grid import Axis, find_grid
from unrender.document.model.blocks import Cell, Place, Table, width_of


def axis_of(extents, noise=0.0, seed=0):
    starts, ends = np.array(extents, float).T
    shared = np.where((starts < ends[:, None]) & (ends > starts[:, None]), 4.0, -4.0)
    errors = np.random.default_rng(seed).normal(0, noise, shared.shape)
    return Axis((starts + ends) / 2, shared + (errors + errors.T) / 2**0.5, np.where(ends - starts > 1, 3.0, -6.0))


def grid_of(cells, noise=0.0):
    """Each cell is its first row and column, and how many of each it spans."""
    rows = axis_of([(row, row + down) for row, _, down, _ in cells], noise)
    columns = axis_of([(column, column + across) for _, column, _, across in cells], noise, 1)
    slots, chances = find_grid(rows, columns)
    return [[(slot.cells.tolist(), slot.row_span, slot.column_span) for slot in row] for row in slots], chances


def test_cells_span_rows_and_columns_and_empty_places_stay():
    cells = [(0, 1, 1, 2), (1, 0, 2, 1), (1, 1, 1, 1), (1, 2, 1, 1), (2, 2, 1, 1), (3, 0, 1, 1), (3, 1, 1, 1)]
    assert grid_of(cells)[0] == [
        [([], 1, 1), ([0], 1, 2)],
        [([1], 2, 1), ([2], 1, 1), ([3], 1, 1)],
        [([], 1, 1), ([4], 1, 1)],
        [([5], 1, 1), ([6], 1, 1), ([], 1, 1)],
    ]


def test_a_cell_that_is_out_of_line_makes_no_column_but_a_sparse_one_with_a_heading_stays():
    body = [(row, column, 1, 1) for row in range(3) for column in (0, 2)]
    assert grid_of([*body, (3, 1, 1, 1), (3, 2, 1, 1)])[0][3] == [([6], 1, 1), ([7], 1, 1)]
    assert grid_of([*body, (3, 1, 1, 1), (3, 2, 1, 1), (0, 1, 1, 1)])[0][3] == [([], 1, 1), ([6], 1, 1), ([7], 1, 1)]


def test_a_free_place_goes_to_the_cell_that_wants_it_surely():
    """A heading over two columns is faintly drawn to a third, whose own heading spans both rows."""
    rows = axis_of([(0, 1), (0.2, 2), (1, 2), (1, 2), (2, 3), (2, 3), (2, 3)])
    columns = axis_of([(1, 3), (0, 1), (1, 2), (2, 3), (0, 1), (1, 2), (2, 3)])
    columns.shared[0, [1, 4]] = columns.shared[[1, 4], 0] = 0.5
    head = find_grid(rows, columns)[0][0]
    assert [(slot.cells.tolist(), slot.row_span, slot.column_span) for slot in head] == [([1], 2, 1), ([0], 1, 2)]


def test_wrong_pairs_are_outvoted():
    cells = [(row, column, 1, 1) for row in range(9) for column in range(8)]
    assert grid_of(cells, noise=2.5)[0] == grid_of(cells)[0]


def test_a_cell_whose_row_is_in_doubt_has_a_low_chance():
    rows, columns = axis_of([(0, 1), (0, 1), (1, 2), (1, 2)]), axis_of([(0, 1), (1, 2), (0, 1), (1, 2)])
    rows.shared[2, 3] = rows.shared[3, 2] = 0.2
    chances = find_grid(rows, columns)[1]
    assert chances[:2].min() > 0.95 and chances[2:].max() < 0.6


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(1, 25), st.integers(0, 1000))
def test_any_odds_give_a_whole_grid_with_each_cell_once(count, seed):
    rng = np.random.default_rng(seed)
    odds = rng.normal(0, 3, (2, count, count))
    rows, _ = find_grid(*(Axis(rng.random(count), one + one.T, rng.normal(0, 3, count)) for one in odds))
    assert sorted(cell for row in rows for slot in row for cell in slot.cells) == list(range(count))
    cells = tuple(tuple(Cell((), slot.row_span, slot.column_span) for slot in row) for row in rows)
    width = width_of(Table(cells, places=(Place(1, (0, 0, 1, 1)),)).slots()[0])
    assert sum(slot.row_span * slot.column_span for row in rows for slot in row) == len(rows) * width
