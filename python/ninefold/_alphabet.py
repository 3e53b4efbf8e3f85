"""From the keywords `digits`, `blank`, `size` and `box` to the library's alphabet."""

import numbers
from collections.abc import Sequence
from typing import TypeAlias

from ._native import Alphabet

Blank: TypeAlias = str | int | float | Sequence[str | int | float] | None
Box: TypeAlias = tuple[int, int] | None


def alphabet_of(digits: str | None, blank: Blank, size: int | None, box: Box) -> Alphabet:
    if isinstance(size, bool):
        raise TypeError("size must be a number, not a boolean")
    if isinstance(box, str):
        raise TypeError("box must be a pair (rows, columns)")
    is_one_mark = isinstance(blank, str | bytes) or not hasattr(blank, "__iter__")
    marks: list[object] = [] if blank is None else [blank] if is_one_mark else list(blank)  # type: ignore[arg-type]
    return Alphabet(size, None if box is None else tuple(box), digits, [_spelled(mark) for mark in marks])


def _spelled(mark: object) -> str:
    if isinstance(mark, str):
        return mark
    if isinstance(mark, bool) or not isinstance(mark, numbers.Real):
        raise TypeError(f"a blank is a string or a number, not {type(mark).__name__}")
    return str(mark).removesuffix(".0")
