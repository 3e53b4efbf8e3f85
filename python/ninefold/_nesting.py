"""Finds the boards in nested lists of any shape, and spells each as text for the library to judge."""

import math
import numbers
import sys
from collections.abc import Mapping
from typing import Any, NamedTuple, NoReturn, TypeAlias

import numpy as np

Shape: TypeAlias = tuple[int, ...]

#: A number from here on is a whole board that has lost its quotes, and not a cell.
LARGE = 10**9


class Nested(NamedTuple):
    boards: list[Any]
    #: The axes that lead to the boards.
    shape: Shape
    #: The axes of a board: none if it is one text, and one if each row is.
    board_shape: Shape = ()
    has_text_cells: bool = False


def split(nested: Any, side: int) -> Nested:
    """Goes down a level at a time, to the first that has a board. Whatever stands beside that is one too."""
    level: list[Any] = [nested]
    shape: Shape = ()
    while not all(map(is_missing, level)):
        are_batches = any(_is_a_batch(_items(item), side) for item in level)
        for item in level:
            if isinstance(item, str | bytes):
                return Nested(level, shape)
            rows = [] if are_batches else _items(item)
            if len(rows) == side and sum(_is_a_row(row, side) for row in rows) * 2 > side:
                return Nested(level, shape, (side,), has_text_cells=True)
            in_rows = len(rows) == side and sum(len(_items(row)) == side for row in rows) * 2 > side
            cells = [cell for row in rows for cell in _items(row)] if in_rows else rows
            if side and (in_rows or len(cells) == side * side) and _are_cells(cells, is_outermost=not shape):
                has_text_cells = any(isinstance(cell, str) for cell in cells)
                return Nested(level, shape, (side, side) if in_rows else (side * side,), has_text_cells)
        odd: object = next((item for item in level if not _items(item) and not is_missing(item)), [])
        if not _is_a_sequence(odd):
            refuse(odd, shape, side)
        lengths = {len(_items(item)) for item in level}
        if len(lengths) > 1:
            raise ValueError(f"these lists differ in length, and none is a {side}x{side} board; state size=")
        level, shape = [inner for item in level for inner in _items(item)], (*shape, *lengths)
    return Nested(level, shape)


def refuse(item: object, shape: Shape, side: int) -> NoReturn:
    """Raises the error for an array of this shape, which has this item where boards should be."""
    if isinstance(item, Mapping):
        raise TypeError("boards are numbers or text, not dict; of a chat message, pass message['content']")
    if isinstance(item, bool) or not isinstance(item, numbers.Real) or not side:
        raise TypeError(f"boards are {'numbers or ' * bool(side)}text here, not {type(item).__name__}")
    if abs(float(item)) >= LARGE:
        raise TypeError("these boards were read as numbers, which loses digits; read them with dtype=str")
    is_one_hot = len(shape) > 1 and 0 <= shape[-1] - side <= 2 and shape[-2] in (side, side * side)
    remedy = "for one-hot boards or logits, take argmax(-1)" if is_one_hot else "for other boards, state their size="
    raise ValueError(f"boards have the shape (..., {side * side}) or (..., {side}, {side}), not {shape}; {remedy}")


def is_missing(item: object) -> bool:
    if item is None or item is np.ma.masked or (isinstance(item, float | np.floating) and math.isnan(item)):
        return True
    return "pandas" in sys.modules and item is sys.modules["pandas"].NA


def text_of(board: Any) -> str | bytes | None:
    if isinstance(board, str | bytes):
        return board
    if isinstance(board, Mapping):
        refuse(board, (), 0)
    return None if is_missing(board) else _spelled(board)


def _is_a_sequence(item: object) -> bool:
    return isinstance(item, list | tuple) or (hasattr(item, "__array__") and np.ndim(item) > 0)


def _items(item: Any) -> Any:
    """What is in a list, an array or a tensor. Anything else has nothing in it."""
    return item if isinstance(item, list | tuple) else np.asanyarray(item).tolist() if _is_a_sequence(item) else ()


def _is_a_batch(items: Any, side: int) -> bool:
    """Whether as many items as a board has rows or cells include a whole board. The others may then be failures such
    as `None` and `N/A`, which would pass for rows and cells."""

    def is_a_board(item: object) -> bool:
        if isinstance(item, str | bytes):
            return len(item) == side**2 or sum(map(str.isdigit, str(item))) >= side**2
        rows = _items(item)
        return len(rows) == side**2 or (len(rows) == side and len(_items(rows[0])) == side)

    return side > 0 and len(items) in (side, side**2) and any(map(is_a_board, items))


def _is_a_row(item: object, side: int) -> bool:
    """Whether it is a text such as `53..7....`. A short reply such as `I give up` is not."""
    return isinstance(item, str) and len(item) == side and " " not in item


def _are_cells(values: list[Any], is_outermost: bool) -> bool:
    """Whether they are mostly small numbers and short strings. A list of 81 empty replies is no empty board."""
    written = [it for it in values if not is_missing(it) and not (isinstance(it, str) and not it)]
    small = sum(len(it) <= 3 if isinstance(it, str | bytes) else _is_small(it) for it in written)
    return small * 2 > len(written) or not (written or is_outermost or "" in values)


def _is_small(value: Any) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool) and -LARGE < value < LARGE  # type: ignore[operator]


def _spelled(value: Any) -> str:
    """A board or one of its cells, as in JSON. What is no cell becomes one that is wrong."""
    if is_missing(value):
        return "null"
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    if isinstance(value, str):
        return "null" if not value.strip() else f'"{value}"' if len(value) > 3 else value.strip(" \"'[](){},;|&") or "?"
    if _is_a_sequence(value):
        return f"[{','.join(map(_spelled, _items(value)))}]"
    if hasattr(value, "__array__"):
        value = np.asarray(value).item()
    return str(value) if isinstance(value, numbers.Number) else "?"
