import pathlib

import numpy as np
import pytest

ROOT = pathlib.Path(__file__).parents[2]


@pytest.fixture
def root(monkeypatch):
    monkeypatch.chdir(ROOT)
    return ROOT


@pytest.fixture
def random_boards():
    """Makes puzzles, of which some are invalid or repeated, and predictions, of which some are wrong."""

    def make(count, box=(3, 3)):
        rng, side = np.random.default_rng(count), box[0] * box[1]
        row, column = np.divmod(np.arange(side * side), side)
        pattern = (row % box[0] * box[1] + row // box[0] + column) % side
        grids = rng.permuted(np.tile(np.arange(1, side + 1, dtype=np.uint8), (count, 1)), axis=1)[:, pattern]
        puzzles = grids * (rng.random(grids.shape) < rng.uniform(0.5, 0.9, (count, 1)))
        puzzles[-1], grids[-1] = puzzles[0], grids[0]
        for boards in puzzles, grids:
            rows = 1 + rng.integers(count - 2, size=count // 5)
            boards[rows, rng.integers(side * side, size=len(rows))] = rng.integers(side + 1, size=len(rows))
        return puzzles, grids

    return make
