import numpy as np
import pytest

from unrender.document.layout.network.answers import ROLES, Relation, Trait
from unrender.document.layout.network.judge import Judgement


@pytest.mark.parametrize(("rows", "cells"), [([0, 1, 0, 1], [[0], [1], [2], [3]]), ([0, 0, 0, 0], [[0, 1], [2], [3]])])
def test_two_lines_are_no_cell_if_their_neighbours_are_in_two_rows(rows, cells):
    boxes = np.array([[0, 0, 50, 10], [0, 12, 50, 22], [80, 0, 130, 10], [80, 12, 130, 22]])
    relations = np.full((len(Relation), 4, 4), -8, np.float32)
    relations[Relation.BLOCK, [0, 1], [1, 0]] = 2
    relations[Relation.ROW] = np.where(np.equal.outer(rows, rows), 6, -6)
    phrases = list(np.arange(4)[:, None])
    judged = Judgement(phrases, boxes, np.zeros((4, len(ROLES))), np.zeros((4, len(Trait))), relations, 4)
    assert sorted(cell.tolist() for cell in judged.cells(np.arange(4))) == cells
