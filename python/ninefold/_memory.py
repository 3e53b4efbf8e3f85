"""Checks boards in memory, and finds them in texts."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from . import _native
from ._batches import Boards, batch_of, common_shape, prepare
from ._results import Column, Results, shaped, summary_of
from ._returning import as_column
from ._settings import Keywords, Match, require_an_index, require_known, settings_of

if TYPE_CHECKING:
    from typing_extensions import Unpack


def is_valid(
    boards: Boards,
    **keywords: Unpack[Keywords],
) -> Column:
    """Whether each board is well-formed, and repeats no digit in a row, a column or a box.

    >>> is_valid(["." * 81, "11" + "." * 79, "too short"]).tolist()
    [True, False, False]
    """
    if not keywords and (valid := _native.few_are_valid(boards)) is not None:
        return valid
    batch, settings = prepare(boards, keywords)
    return shaped(_native.is_valid(batch.source(), batch.count, settings), batch.shape)


def check(
    boards: Boards,
    solutions: Boards = None,
    *,
    unique_solution: bool = False,
    minimal: bool = False,
    duplicates: bool = False,
    against: Boards = None,
    match: Match = "exact",
    **keywords: Unpack[Keywords],
) -> Results:
    """Gives each board the status that `ninefold check` would.

    `solutions` must solve their boards. `unique_solution` requires exactly one solution, and `minimal` that every
    clue is needed. `duplicates` flags a board that repeats an earlier valid one, and `against` one that is among
    those boards; `match` says what counts as the same.

    >>> results = check(["1" + "." * 80, "11" + "." * 79, "1" + "0" * 80], duplicates=True)
    >>> results.status.tolist(), results.original.tolist()
    (['valid', 'invalid', 'duplicate'], [-1, -1, 0])
    >>> results.detail(1)
    'digit 1 repeats in row 1: r1c1 and r1c2'
    """
    require_an_index(match, duplicates or against is not None)
    batch, settings = prepare(
        boards, keywords, unique_solution=unique_solution, minimal=minimal, duplicates=duplicates, match=match
    )
    given, others = (None if it is None else batch_of(it, settings.side) for it in (solutions, against))
    if others and batch.maps is not None:
        raise ValueError("against= needs one map of regions for all boards; or use duplicates=True on both together")
    shape = common_shape(batch, given)
    source, count = batch.source(shape), math.prod(shape) + (others.count if others else 0)
    sources = source, given.source(shape) if given else None, others.source() if others else None
    columns = _native.check(*sources, count, settings)
    results = Results(columns, shape, summary_of(columns)["counts"])
    original = np.full(math.prod(shape), -1, np.int64)
    original[columns["duplicates"]] = columns["originals"] - 1
    if source[1] is not None:
        is_repeat = (original >= 0) & (np.ravel(results.reason) == "repeat")
        original[is_repeat] = source[1][original[is_repeat]]
    results.original = shaped(original, shape)
    return results


def extract(
    texts: Boards,
    tag: str | None = None,
    **keywords: Unpack[Keywords],
) -> Column:
    """Each text's last attempt at a board, whole or damaged, as it stands there; or `""` if it has none.

    With a `tag`, the board must lie inside the last ``<tag>...</tag>``. One text gives one board.

    >>> extract(["So it is <answer>1234341221434321</answer>.", "I give up."], tag="answer", size=4)
    ['1234341221434321', '']
    """
    require_known(keywords, Keywords)
    settings = settings_of({**keywords, "regions": None, "extra_regions": None, "extract": tag})
    batch = batch_of(texts, 0)
    if not isinstance(batch.items, _native.Texts):
        raise TypeError("boards are extracted from text, not from numbers")
    found = np.array(_native.extract(batch.items, settings), dtype=object)
    return as_column(found.reshape(batch.shape).tolist(), texts, is_text=True)
