"""Gives boards back in the container, the form and the symbols in which they came."""

import contextlib
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._batches import Batch, Boards, library_of
from ._native import Settings


def as_they_came(
    digits: NDArray[np.uint8], exists: NDArray[np.bool_], boards: Boards, batch: Batch, settings: Settings
) -> Boards:
    """`digits` has a byte for each cell, and `batch` is what `boards` were read as."""
    digits, symbols = digits.reshape(-1, settings.side**2), settings.symbols()
    gap = "" if all(len(symbol) == 1 for symbol in symbols) else " "
    if batch.board_shape == (settings.side,):
        rows = [gap.join(row) for row in np.array(symbols)[digits].reshape(-1, settings.side).tolist()]
        return as_column(np.reshape(rows, batch.shape + batch.board_shape).tolist(), boards, is_text=False)
    if batch.dtype is None:
        spelled = np.array(symbols)[digits[exists]]
        texts = np.full(len(digits), None, dtype=object)
        texts[exists] = (
            [gap.join(row) for row in spelled.tolist()] if gap else spelled.view(f"U{digits.shape[1]}")[:, 0]
        )
        return as_column(texts.reshape(batch.shape).tolist(), boards, is_text=True)
    digits = digits.reshape(batch.shape + batch.board_shape)
    if batch.dtype.kind == "O":
        return as_column(np.array(symbols)[digits].tolist(), boards, is_text=False)
    table = [_number(symbol, number, batch.dtype) for symbol, number in zip(symbols, settings.numbers(), strict=True)]
    for digit, number in enumerate(table):
        if number is None and (digits == digit).any():
            what = f"the digit {symbols[digit]!r}" if digit else "a blank"
            raise ValueError(f"no number of type {batch.dtype} stands for {what}; state one with digits= and blank=")
    if table == list(range(len(table))):
        cells = digits.astype(batch.dtype, copy=False)
    else:
        cells = np.array([number or 0 for number in table], batch.dtype)[digits]
    return as_column(cells.tolist(), boards, is_text=False) if library_of(boards) else cells


def as_column(values: Any, like: object, is_text: bool) -> Boards:
    """The values as a column of the same library as `like`, or as they are if that is no column."""
    match library_of(like):
        case "pandas":
            return sys.modules["pandas"].Series(values, index=getattr(like, "index", None), dtype=object)
        case "polars":
            polars = sys.modules["polars"]
            return polars.Series(getattr(like, "name", ""), values, dtype=polars.String if is_text else None)
        case "pyarrow":
            return sys.modules["pyarrow"].array(values, "string" if is_text else None)
    return values


def _number(symbol: str, usual: int | None, dtype: np.dtype[Any]) -> float | None:
    """What stands for a symbol in an array of this type: the number that it spells, or else the usual one."""
    number: float | None = usual
    with contextlib.suppress(ValueError):
        number = float(symbol)
    if number is None or dtype.kind == "f":
        return number
    return int(number) if np.iinfo(dtype).min <= number <= np.iinfo(dtype).max else None
