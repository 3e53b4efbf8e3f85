"""Checks and reads dumps."""

import warnings
from collections.abc import Sequence
from os import PathLike
from typing import Literal, TypeAlias

import numpy as np

from . import _native
from ._alphabet import Blank, Box, alphabet_of
from ._memory import Match, require_an_index
from ._results import MALFORMED, DataWarning, Dump, Results, summary_of

Path: TypeAlias = str | PathLike[str]
Format: TypeAlias = Literal["table", "grids", "json", "jsonl", "xml", "parquet", "npy", "prose"]


def check_file(
    path: Path,
    *,
    column: str | int | None = None,
    solution: str | int | None = None,
    solution_file: Path | None = None,
    format: Format | None = None,
    glob: str | Sequence[str] | None = None,
    extract: bool | str = False,
    delimiter: str | None = None,
    unique_solution: bool = False,
    minimal: bool = False,
    duplicates: bool = False,
    against: Path | Sequence[Path] | None = None,
    match: Match = "exact",
    digits: str | None = None,
    blank: Blank = None,
    size: int | None = None,
    box: Box = None,
    threads: int | None = None,
) -> Results:
    """Checks a file or a folder as `ninefold check` does. Each keyword is that command's flag.

    Columns are counted from 1, and ``solution="none"`` checks no solutions. `extract` is `True` or a tag.

    >>> results = check_file("data/three-boards.txt")
    >>> results.line.tolist(), results.status.tolist()
    ([1, 2, 3], ['valid', 'invalid', 'invalid'])
    """
    alphabet = alphabet_of(digits, blank, size, box)
    others = [against] if isinstance(against, str | PathLike) else list(against or [])
    require_an_index(match, duplicates or bool(others))
    settings = {
        **dict(column=column, solution=solution, format=format, extract=extract, delimiter=delimiter),
        **dict(unique_solution=unique_solution, minimal=minimal, duplicates=duplicates, match=match),
        **dict(glob=[glob] if isinstance(glob, str) else glob, threads=threads),
    }
    columns = _native.check_file(path, solution_file, others, alphabet, settings)
    summary = summary_of(columns)
    results = Results(columns, columns["status"].shape, summary["counts"])
    results.line, results.summary = columns["line"].view(np.int64), summary
    return results


def read(
    path: Path,
    *,
    column: str | int | None = None,
    solution: str | int | None = None,
    format: Format | None = None,
    glob: str | Sequence[str] | None = None,
    extract: bool | str = False,
    delimiter: str | None = None,
    errors: Literal["raise", "skip"] = "raise",
    digits: str | None = None,
    blank: Blank = None,
    size: int | None = None,
    box: Box = None,
    threads: int | None = None,
) -> Dump:
    """The boards of a file or a folder in any format, and their solutions if it has any.

    Invalid boards are kept. A malformed row raises `Error`; ``errors="skip"`` leaves such rows out, and warns.

    >>> read("data/three-boards.txt").boards[0, 0].tolist()
    [1, 2, 0, 0, 3, 0, 0, 0, 0]
    """
    if errors not in ("raise", "skip"):
        raise ValueError(f"errors must be 'raise' or 'skip', not {errors!r}")
    alphabet = alphabet_of(digits, blank, size, box)
    settings = {
        **dict(column=column, solution=solution, format=format, extract=extract, delimiter=delimiter),
        **dict(glob=[glob] if isinstance(glob, str) else glob, with_board=True, threads=threads),
    }
    columns = _native.check_file(path, None, [], alphabet, settings)
    summary = summary_of(columns)
    boards, solutions = (
        columns[name].reshape(-1, alphabet.side, alphabet.side) for name in ("boards", "given_solutions")
    )
    line, is_sound = columns["line"].view(np.int64), columns["status"] != MALFORMED
    if is_sound.all():
        return Dump(boards, solutions if len(solutions) else None, line)
    first = int(is_sound.argmin())
    number = sum(row <= first for _, row in columns["inputs"]) - 1
    name = columns["inputs"][number][0]
    is_record = any(it["name"] == name and "record's number" in it["layout"] for it in summary["inputs"])
    detail = Results(columns, line.shape, {}).detail(first)
    problem = f"{name}, {'record' if is_record else 'line'} {line[first]}: {detail}"
    if errors == "raise":
        raise _native.Error(f"{problem}; errors='skip' leaves malformed rows out")
    warnings.warn(
        f"malformed rows were left out: {(~is_sound).sum()}, the first in {problem}",
        DataWarning,
        stacklevel=2,
    )
    return Dump(boards[is_sound], solutions[is_sound] if len(solutions) else None, line[is_sound])
