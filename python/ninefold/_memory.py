"""Checks and scores boards in memory."""

import math
from typing import Literal, TypeAlias

import numpy as np

from . import _native
from ._alphabet import Blank, Box, alphabet_of
from ._batches import Boards, batch_of, common_shape
from ._results import Column, Results, Scores, shaped, summary_of

Match: TypeAlias = Literal["exact", "symmetry", "solution"]


def is_valid(
    boards: Boards,
    *,
    digits: str | None = None,
    blank: Blank = None,
    size: int | None = None,
    box: Box = None,
    threads: int | None = None,
) -> Column:
    """Whether each board is well-formed, and repeats no digit in a row, a column or a box.

    >>> is_valid(["." * 81, "11" + "." * 79, "too short"]).tolist()
    [True, False, False]
    """
    is_plain = digits is None and blank is None and size is None and box is None and threads is None
    if is_plain and (valid := _native.few_are_valid(boards)) is not None:
        return valid
    alphabet = alphabet_of(digits, blank, size, box)
    batch = batch_of(boards, alphabet.side)
    return shaped(_native.is_valid(batch.source(), math.prod(batch.shape), alphabet, {"threads": threads}), batch.shape)


def check(
    boards: Boards,
    solutions: Boards = None,
    *,
    unique_solution: bool = False,
    minimal: bool = False,
    duplicates: bool = False,
    against: Boards = None,
    match: Match = "exact",
    digits: str | None = None,
    blank: Blank = None,
    size: int | None = None,
    box: Box = None,
    threads: int | None = None,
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
    alphabet = alphabet_of(digits, blank, size, box)
    require_an_index(match, duplicates or against is not None)
    batch = batch_of(boards, alphabet.side)
    given, others = (None if it is None else batch_of(it, alphabet.side) for it in (solutions, against))
    shape = common_shape(batch, given)
    source = batch.source(shape)
    count = math.prod(shape) + (math.prod(others.shape) if others else 0)
    settings = dict(
        unique_solution=unique_solution, minimal=minimal, duplicates=duplicates, match=match, threads=threads
    )
    columns = _native.check(
        source,
        given.source(shape) if given else None,
        others.source() if others else None,
        count,
        alphabet,
        settings,
    )
    results = Results(columns, shape, summary_of(columns)["counts"])
    original = np.full(math.prod(shape), -1, np.int64)
    original[columns["duplicates"]] = columns["originals"] - 1
    if source[1] is not None:
        is_repeat = (original >= 0) & (np.ravel(results.reason) == "repeat")
        original[is_repeat] = source[1][original[is_repeat]]
    results.original = shaped(original, shape)
    return results


def require_an_index(match: object, has_index: bool) -> None:
    if match in ("symmetry", "solution") and not has_index:
        raise ValueError("match needs duplicates=True or against=")


def score(
    puzzles: Boards,
    predictions: Boards,
    labels: Boards = None,
    *,
    digits: str | None = None,
    blank: Blank = None,
    size: int | None = None,
    box: Box = None,
    threads: int | None = None,
) -> Scores:
    """Whether each prediction solves its puzzle and, with labels, how many of its cells are right.

    A puzzle may have several solutions, so `solved` does not ask for the label. `exact` does.

    >>> scores = score("12343412........", ["1234341243212143", None], labels="1234341221434321", size=4)
    >>> scores.solved.tolist(), scores.exact.tolist(), scores.cells_right.tolist()
    ([True, False], [False, False], [8, 0])
    """
    alphabet = alphabet_of(digits, blank, size, box)
    asked, answered = batch_of(puzzles, alphabet.side), batch_of(predictions, alphabet.side)
    expected = None if labels is None else batch_of(labels, alphabet.side)
    shape = common_shape(asked, answered, expected)
    sources = asked.source(shape), answered.source(shape), expected.source(shape) if expected else None
    return Scores(_native.score(*sources, math.prod(shape), alphabet, {"threads": threads}), shape, alphabet.side**2)


def extract(
    texts: Boards,
    tag: str | None = None,
    *,
    digits: str | None = None,
    blank: Blank = None,
    size: int | None = None,
    box: Box = None,
    threads: int | None = None,
) -> Column:
    """A list with each text's last board, whole or damaged, as it stands there; or `None` if it has none.

    With a `tag`, the board must lie inside the last ``<tag>...</tag>``. One text gives one board.

    >>> extract(["So it is <answer>1234341221434321</answer>.", "I give up."], tag="answer", size=4)
    ['1234341221434321', None]
    """
    alphabet = alphabet_of(digits, blank, size, box)
    batch = batch_of(texts, alphabet.side) if not isinstance(texts, list | tuple) or texts else None
    if batch is None:
        return []
    if batch.dtype is not None or not isinstance(batch.items, _native.Texts):
        raise TypeError("boards are extracted from text, not from numbers")
    found = _native.extract(batch.items, tag, alphabet, {"threads": threads})
    return np.array(found, dtype=object).reshape(batch.shape).tolist()
