"""Scores predictions, and tells a mistake in the call from a bad model."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from . import _native
from ._batches import Batch, Boards, batch_of, common_shape, prepare
from ._nesting import Shape
from ._results import MALFORMED, VALID, Results, Scores
from ._settings import Keywords, settings_of

if TYPE_CHECKING:
    from typing_extensions import Unpack


def score(puzzles: Boards, predictions: Boards, labels: Boards = None, **keywords: Unpack[Keywords]) -> Scores:
    """Whether each prediction solves its puzzle and, with labels, how many of its cells are right.

    A puzzle may have several solutions, so `solved` does not ask for the label. `exact` does. A bad or missing
    prediction is a result. Puzzles, labels or symbols that cannot be what was meant are a `ValueError`.

    >>> scores = score("12343412........", ["1234341243212143", None], labels="1234341221434321", size=4)
    >>> scores.solved.tolist(), scores.exact.tolist(), scores.cells_right.tolist()
    ([True, False], [False, False], [8, 0])
    """
    asked, settings = prepare(puzzles, keywords)
    answered = batch_of(predictions, settings.side)
    expected = None if labels is None else batch_of(labels, settings.side)
    shape = common_shape(asked, answered, expected)
    count, sources = math.prod(shape), (asked.source(shape), answered.source(shape))
    columns = _native.score(*sources, expected.source(shape) if expected else None, count, settings)

    def check() -> Results:
        return Results(_native.check(*sources, None, count, settings), (count,), {})

    if count and (columns["status"] == MALFORMED).all():
        raise ValueError(f"no puzzle is well-formed: {check().detail(0)}; state their size=, digits= or blank=")
    if (bad := columns["first_bad_label"]) is not None:
        raise ValueError(f"label {bad} is no full grid; labels need the clues too, and the same digits= as the puzzles")
    if not (columns["status"] == VALID).any() and _count_from_zero(asked, answered, shape, settings):
        raise ValueError("no prediction is right, but some would be if they counted from 1; add 1 to the argmax")
    return Scores(columns, shape, settings.side**2, check)


def _count_from_zero(asked: Batch, answered: Batch, shape: Shape, settings: _native.Settings) -> bool:
    """Whether some prediction would be right if its numbers were one higher. A reply in words is what it is."""
    numbers = [number for number in settings.numbers()[1:] if number]
    if answered.dtype is None or answered.dtype.kind == "O" or len(numbers) < settings.side or min(numbers) < 1:
        return False
    digits = ",".join(str(number - 1) for number in numbers)
    lower = settings_of({"size": settings.side, "digits": digits, "with_board": True})
    read = _native.check(answered.source(), None, None, answered.count, lower)["boards"]
    # A cell that could not be read becomes a number that is no digit.
    raised = batch_of(
        np.array([127, *numbers], np.int8)[read].reshape(*answered.shape, settings.side**2), settings.side
    )
    statuses = _native.score(asked.source(shape), raised.source(shape), None, math.prod(shape), settings)["status"]
    return bool((statuses == VALID).any())
