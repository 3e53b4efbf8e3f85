"""What the functions return. Each column is an array with the boards' leading axes, or a scalar for one board."""

import json
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NoReturn, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._native import REASONS, STATUSES
from ._nesting import Shape

#: An array, or a NumPy scalar where there is one board. Which it is depends on the caller's boards.
Column: TypeAlias = Any

VALID = STATUSES.index("valid")
MALFORMED = STATUSES.index("malformed")


class DataWarning(UserWarning):
    """Something about the data is worth a look, although the results are right."""


def shaped(flat: NDArray[Any], shape: Shape) -> Column:
    return flat.reshape(shape)[()]


def summary_of(columns: dict[str, Any]) -> dict[str, Any]:
    """The library's summary. Its warnings are raised at the line that called the public function."""
    summary: dict[str, Any] = json.loads(columns["summary"])
    for warning in summary["warnings"]:
        warnings.warn(warning, DataWarning, stacklevel=3)
    return summary


class _Verdicts:
    """Statuses and reasons are kept as codes, and only become words when they are asked for."""

    def __init__(self, columns: dict[str, Any], shape: Shape) -> None:
        self._shape = shape
        self._statuses: NDArray[np.uint8] = columns["status"]
        self._reasons: NDArray[np.uint8] = columns["reason"]

    @cached_property
    def status(self) -> Column:
        """The words of the command's `status` column."""
        return shaped(np.array(STATUSES)[self._statuses], self._shape)

    @cached_property
    def reason(self) -> Column:
        """The words of its `reason` column, which may be empty."""
        return shaped(np.array(REASONS)[self._reasons], self._shape)

    def _flat(self, *names: str) -> dict[str, Column]:
        columns = {name: getattr(self, name) for name in names}
        return {name: np.ravel(it) if self._shape else it.item() for name, it in columns.items() if it is not None}

    def _row(self, index: int | tuple[int, ...]) -> int:
        if isinstance(index, tuple):
            return int(
                np.ravel_multi_index([range(n)[i] for n, i in zip(self._shape, index, strict=True)], self._shape)
            )
        return range(len(self._statuses))[index]

    def __len__(self) -> int:
        if not self._shape:
            raise TypeError("the result for one board has no length")
        return self._shape[0]

    def __bool__(self) -> NoReturn:
        raise TypeError(f"{type(self).__name__} is neither true nor false; ask one of its columns")

    def __repr__(self) -> str:
        counts = zip(STATUSES, np.bincount(self._statuses), strict=False)
        return f"<{type(self).__name__} {self._shape}: {', '.join(f'{n} {word}' for word, n in counts if n)}>"


class Results(_Verdicts):
    """What `check` or `check_file` found."""

    #: Whether the status is "valid".
    valid: Column
    #: The filled cells, or -1 for a malformed board.
    clues: Column
    #: How many boards have each status.
    counts: dict[str, int]
    #: From `check`: a duplicate's flat index in the boards or, if its reason says so, in `against`. Else -1.
    original: Column = None
    #: From `check_file`: the line on which each row starts, or its record's number.
    line: Column = None
    #: From `check_file`: what `--stats` writes.
    summary: dict[str, Any] | None = None

    def __init__(self, columns: dict[str, Any], shape: Shape, counts: dict[str, int]) -> None:
        super().__init__(columns, shape)
        self.valid = shaped(self._statuses == VALID, shape)
        self.clues = shaped(np.where(self._statuses == MALFORMED, -1, columns["clues"].astype(np.int32)), shape)
        self.counts = counts
        self._detailed_rows: NDArray[np.intp] = columns["detailed_rows"].astype(np.intp)
        self._detail_lines: bytes = columns["details"]
        self._inputs: list[tuple[str, int, bool]] = columns["inputs"]

    @cached_property
    def file(self) -> Column:
        """From `check_file`: the name of each row's file."""
        if self.line is None:
            return None
        names, firsts, _ = zip(*self._inputs, strict=True)
        return np.repeat(np.array(names), np.diff([*firsts, len(self._statuses)]))

    @cached_property
    def _details(self) -> list[str]:
        return self._detail_lines.decode().split("\n")

    def detail(self, index: int | tuple[int, ...] = 0) -> str:
        """What is wrong with one board and where, given its flat index or its index on each axis."""
        row = self._row(index)
        return "" if self._statuses[row] == VALID else self._details[np.searchsorted(self._detailed_rows, row)]

    def to_dict(self) -> dict[str, Column]:
        """Flat columns, for `pandas.DataFrame` or `polars.DataFrame`. One board gives scalars."""
        return self._flat("file", "line", "valid", "status", "reason", "clues", "original")


class Scores(_Verdicts):
    """What `score` found. Without labels, the last three columns are `None`."""

    #: Whether the prediction solves its puzzle.
    solved: Column
    #: The puzzle's blanks, or 0 if it is malformed.
    blanks: Column
    #: Whether the prediction is the label.
    exact: Column = None
    #: The cells in which it has the label's digit.
    cells_right: Column = None
    #: Those of them that are blanks of the puzzle.
    blanks_right: Column = None

    def __init__(self, columns: dict[str, Any], shape: Shape, cells: int, check: Callable[[], Results]) -> None:
        super().__init__(columns, shape)
        self._check: Callable[[], Results] | Results = check
        self.solved = shaped(self._statuses == VALID, shape)
        self.blanks = shaped(columns["blanks"].view(np.int32), shape)
        if "cells_right" in columns:
            self.cells_right = shaped(columns["cells_right"].view(np.int32), shape)
            self.blanks_right = shaped(columns["blanks_right"].view(np.int32), shape)
            self.exact = self.cells_right == cells

    def detail(self, index: int | tuple[int, ...] = 0) -> str:
        """Why one prediction does not solve its puzzle. The boards are read again for this, when first asked."""
        row, checked = self._row(index), self._checked()
        is_unchanged = checked._reasons[row] == self._reasons[row]
        return checked.detail(row) if is_unchanged else REASONS[self._reasons[row]]

    def _checked(self) -> Results:
        if not isinstance(self._check, Results):
            self._check = self._check()
        return self._check

    def __getstate__(self) -> dict[str, Any]:
        """The boards cannot be pickled, so their details are."""
        self._checked()
        return self.__dict__

    def to_dict(self) -> dict[str, Column]:
        """Flat columns, for `pandas.DataFrame` or `polars.DataFrame`. One board gives scalars."""
        return self._flat("solved", "status", "reason", "blanks", "exact", "cells_right", "blanks_right")


@dataclass(frozen=True, eq=False)
class Dump:
    """The boards of a file, with 0 for a blank."""

    #: Of shape (N, 9, 9).
    boards: NDArray[np.uint8] = field(repr=False)
    #: The same, if the file has solutions.
    solutions: NDArray[np.uint8] | None = field(repr=False)
    #: The line on which each row starts, or its record's number.
    line: NDArray[np.int64] = field(repr=False)

    def __len__(self) -> int:
        return len(self.boards)

    def __repr__(self) -> str:
        return f"<Dump of {len(self)} boards{'' if self.solutions is None else ' with solutions'}>"
