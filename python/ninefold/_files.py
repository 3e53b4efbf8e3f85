"""Checks and reads dumps."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np

from . import _native
from ._batches import maps_of
from ._results import MALFORMED, VALID, DataWarning, Dump, Results, summary_of
from ._settings import FileKeywords, Match, require_an_index, require_known, settings_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

Path: TypeAlias = str | PathLike[str]


def _settings_of(keywords: Mapping[str, Any], **own: object) -> _native.Settings:
    require_known(keywords, FileKeywords)
    side = settings_of({name: keywords.get(name) for name in ("size", "box")}).side
    own["extra_regions"] = maps_of(keywords.get("extra_regions"), side).ravel().tolist()
    if not isinstance(keywords.get("regions"), str | int | None):
        own |= {"regions": None, "map": maps_of(keywords["regions"], side).item()}
    return settings_of({**keywords, **own})


def check_file(
    path: Path,
    *,
    solution_file: Path | None = None,
    unique_solution: bool = False,
    minimal: bool = False,
    duplicates: bool = False,
    against: Path | Sequence[Path] | None = None,
    match: Match = "exact",
    **keywords: Unpack[FileKeywords],
) -> Results:
    """Checks a file or a folder as `ninefold check` does. Each keyword is that command's flag.

    Columns are counted from 1, and ``solution="none"`` checks no solutions. `extract` is `True` or a tag.

    >>> results = check_file("data/three-boards.txt")
    >>> results.line.tolist(), results.status.tolist()
    ([1, 2, 3], ['valid', 'invalid', 'invalid'])
    """
    others = [against] if isinstance(against, str | PathLike) else list(against or [])
    require_an_index(match, duplicates or bool(others))
    settings = _settings_of(
        keywords, unique_solution=unique_solution, minimal=minimal, duplicates=duplicates, match=match
    )
    columns = _native.check_file(path, solution_file, others, settings)
    summary = summary_of(columns)
    results = Results(columns, columns["status"].shape, summary["counts"])
    results.line, results.summary = columns["line"].view(np.int64), summary
    return results


def read(
    path: Path,
    *,
    errors: Literal["raise", "skip"] = "raise",
    **keywords: Unpack[FileKeywords],
) -> Dump:
    """The boards of a file or a folder in any format, and their solutions if it has any.

    Invalid boards and wrong solutions are kept. A board or a solution that is malformed or missing raises `Error`;
    ``errors="skip"`` leaves such rows out, and warns.

    >>> read("data/three-boards.txt").boards[0, 0].tolist()
    [1, 2, 0, 0, 3, 0, 0, 0, 0]
    """
    if errors not in ("raise", "skip"):
        raise ValueError(f"errors must be 'raise' or 'skip', not {errors!r}")
    settings = _settings_of(keywords, with_board=True)
    columns = _native.check_file(path, None, [], settings)
    summary_of(columns)
    boards, solutions = (columns[it].reshape(-1, settings.side, settings.side) for it in ("boards", "given_solutions"))
    line, is_sound = columns["line"].view(np.int64), columns["status"] != MALFORMED
    if len(solutions):
        # A solution that could not be read is all blanks. Its row is a problem, unless its whole file has none.
        suspects = np.flatnonzero((columns["status"] != VALID) | (len(columns["inputs"]) > 1))
        suspects = suspects[solutions[suspects, 0, 0] == 0]
        is_sound[suspects] &= solutions[suspects].any((1, 2))
    if is_sound.all():
        return Dump(boards, solutions if len(solutions) else None, line)
    first = int(is_sound.argmin())
    name, _, counts_records = [it for it in columns["inputs"] if it[1] <= first][-1]
    detail = Results(columns, line.shape, {}).detail(first) or "no solution in this row"
    problem = f"{name}, {'record' if counts_records else 'line'} {line[first]}: {detail}"
    if errors == "raise":
        raise _native.Error(f"{problem}; errors='skip' leaves such rows out, and solution='none' reads no solutions")
    warnings.warn(
        f"malformed rows were left out: {(~is_sound).sum()}, the first in {problem}",
        DataWarning,
        stacklevel=2,
    )
    return Dump(boards[is_sound], solutions[is_sound] if len(solutions) else None, line[is_sound])
