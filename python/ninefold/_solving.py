"""Solves, grades and shuffles boards, and puts them in canonical form."""

from __future__ import annotations

import operator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from . import _native
from ._batches import Boards, batch_of, common_shape, prepare
from ._results import VALID, Column, shaped
from ._returning import as_they_came
from ._settings import Keywords

if TYPE_CHECKING:
    from typing_extensions import Unpack


def solve(
    boards: Boards,
    **keywords: Unpack[Keywords],
) -> Boards:
    """Each board's only solution, in the form and the digits in which the boards came.

    A board without exactly one solution gives all blanks in an array, and `None` as text.

    >>> solve(["1... ..1. .2.. ...3", "." * 16], size=4)
    ['1432231432414123', None]
    """
    batch, settings = prepare(boards, keywords, with_solution=True)
    columns = _native.check(batch.source(), None, None, batch.count, settings)
    return as_they_came(columns["solutions"], columns["solutions"][:: settings.side**2] > 0, boards, batch, settings)


def canonical(
    boards: Boards,
    **keywords: Unpack[Keywords],
) -> Boards:
    """The form that each board shares with all that differ from it only by symmetry and relabelling.

    It exists at 4x4, 6x6 and 9x9. A board that is not valid gives all blanks in an array, and `None` as text.

    >>> canonical("5" + "." * 80) == canonical("." * 40 + "7" + "." * 40)
    True
    """
    batch, settings = prepare(boards, keywords, with_canonical=True)
    columns = _native.check(batch.source(), None, None, batch.count, settings)
    return as_they_came(columns["canonical_forms"], columns["status"] == VALID, boards, batch, settings)


def grade(
    boards: Boards,
    **keywords: Unpack[Keywords],
) -> Column:
    """The name of each 9x9 puzzle's grade, or "" unless it has exactly one solution.

    >>> grade(["53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79", None]).tolist()
    ['simple', '']
    """
    batch, settings = prepare(boards, keywords, with_difficulty=True)
    columns = _native.check(batch.source(), None, None, batch.count, settings)
    return shaped(np.array(_native.GRADES)[columns["grades"]], batch.shape)


def shuffle(boards: Boards, solutions: Boards = None, *, seed: int, **keywords: Unpack[Keywords]) -> Boards:
    """Each board under a random symmetry of its own. With `solutions`, a pair of the boards and their solutions.

    A seed gives the same boards with or without solutions, on any number of threads. A malformed board gives all
    blanks in an array, and `None` as text.

    >>> puzzle, solution = shuffle("12343412........", "1234341221434321", seed=1, size=4)
    >>> puzzle.count("."), all(clue in (".", cell) for clue, cell in zip(puzzle, solution))
    (8, True)
    """
    batch, settings = prepare(boards, keywords)
    parts = [(boards, batch), *([] if solutions is None else [(solutions, batch_of(solutions, settings.side))])]
    shape = common_shape(*(it for _, it in parts))
    shuffled = []
    for given, it in parts:
        whole = replace(it, shape=shape)
        digits, exists = _native.shuffle(it.source(shape), whole.count, operator.index(seed) % 2**64, settings)
        shuffled.append(as_they_came(digits, exists, given if it.shape == shape else None, whole, settings))
    return shuffled[0] if solutions is None else tuple(shuffled)
