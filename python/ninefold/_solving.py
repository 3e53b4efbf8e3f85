"""Solves and grades boards, and puts them in canonical form."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._alphabet import Blank, Box, alphabet_of
from ._batches import Batch, Boards, batch_of
from ._results import VALID, Column, shaped


def analyse(boards: Boards, alphabet: _native.Alphabet, **settings: object) -> tuple[Batch, dict[str, Any]]:
    batch = batch_of(boards, alphabet.side)
    return batch, _native.check(batch.source(), None, None, math.prod(batch.shape), alphabet, settings)


def solve(
    boards: Boards,
    *,
    digits: str | None = None,
    blank: Blank = None,
    size: int | None = None,
    box: Box = None,
    threads: int | None = None,
) -> Boards:
    """Each board's only solution, in the form and the digits in which the boards came.

    A board without exactly one solution gives all blanks in an array, and `None` as text.

    >>> solve(["1... ..1. .2.. ...3", "." * 16], size=4)
    ['1432231432414123', None]
    """
    alphabet = alphabet_of(digits, blank, size, box)
    batch, columns = analyse(boards, alphabet, with_solution=True, threads=threads)
    solutions = columns["solutions"].reshape(-1, alphabet.side**2)
    return _as_they_came(solutions, solutions[:, 0] > 0, batch, alphabet)


def canonical(
    boards: Boards,
    *,
    digits: str | None = None,
    blank: Blank = None,
    size: int | None = None,
    box: Box = None,
    threads: int | None = None,
) -> Boards:
    """The form that each 9x9 board shares with all that differ from it only by symmetry and relabelling.

    A board that is not valid gives all blanks in an array, and `None` as text.

    >>> canonical("5" + "." * 80) == canonical("." * 40 + "7" + "." * 40)
    True
    """
    alphabet = alphabet_of(digits, blank, size, box)
    batch, columns = analyse(boards, alphabet, with_canonical=True, threads=threads)
    return _as_they_came(columns["canonical_forms"].reshape(-1, 81), columns["status"] == VALID, batch, alphabet)


def grade(
    boards: Boards,
    *,
    digits: str | None = None,
    blank: Blank = None,
    size: int | None = None,
    box: Box = None,
    threads: int | None = None,
) -> Column:
    """The name of each 9x9 puzzle's grade, or "" unless it has exactly one solution.

    >>> grade(["53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79", None]).tolist()
    ['simple', '']
    """
    alphabet = alphabet_of(digits, blank, size, box)
    batch, columns = analyse(boards, alphabet, with_difficulty=True, threads=threads)
    return shaped(np.array(_native.GRADES)[columns["grades"]], batch.shape)


def _as_they_came(
    digits: NDArray[np.uint8], exists: NDArray[np.bool_], batch: Batch, alphabet: _native.Alphabet
) -> Boards:
    symbols, numbers = alphabet.symbols(), alphabet.numbers()
    if batch.dtype is None:
        gap = "" if all(len(symbol) == 1 for symbol in symbols) else " "
        spelled = np.array(symbols)[digits[exists]]
        texts = np.full(len(digits), None, dtype=object)
        texts[exists] = (
            [gap.join(row) for row in spelled.tolist()] if gap else spelled.view(f"U{digits.shape[1]}")[:, 0]
        )
        return texts.reshape(batch.shape).tolist()
    table = np.zeros(len(symbols), batch.dtype)
    for digit, (symbol, number) in enumerate(zip(symbols, numbers, strict=True)):
        if symbol.lower() == "nan" and batch.dtype.kind == "f":
            table[digit] = np.nan
        elif number is not None and (number >= 0 or batch.dtype.kind != "u"):
            table[digit] = number
        elif (digits == digit).any():
            what = f"the digit {symbol!r}" if digit else "a blank"
            raise ValueError(f"no number of type {batch.dtype} stands for {what}; state one with digits= and blank=")
    return table[digits].reshape(batch.shape + batch.board_shape)
