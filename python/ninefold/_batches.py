"""Turns whatever holds boards into what the native module takes, and remembers its shape."""

import math
import numbers
import sys
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._native import Texts

#: Anything that holds boards. Tensors and Arrow columns share no type that could be named here.
Boards: TypeAlias = Any
Shape: TypeAlias = tuple[int, ...]
Items: TypeAlias = tuple[NDArray[np.uint8], str] | Texts
Source: TypeAlias = tuple[Items, NDArray[np.uintp] | None]


@dataclass(frozen=True)
class Batch:
    items: Items
    #: The leading axes. A single board has none.
    shape: Shape
    #: The axes and the type of one board, unless it is text.
    board_shape: Shape = ()
    dtype: np.dtype[Any] | None = None

    def source(self, shape: Shape | None = None) -> Source:
        """The items, with the indices that repeat them to fill `shape` if they do not by themselves."""
        if shape is None or shape == self.shape:
            return self.items, None
        indices = np.arange(math.prod(self.shape), dtype=np.uintp).reshape(self.shape)
        return self.items, np.ascontiguousarray(np.broadcast_to(indices, shape)).reshape(-1)


def common_shape(*batches: Batch | None) -> Shape:
    """The leading axes of boards that go together."""
    shapes = [batch.shape for batch in batches if batch and batch.shape]
    lengths = [set(axis) - {1} for axis in zip(*shapes, strict=False)]
    if len({len(shape) for shape in shapes}) > 1 or any(len(axis) > 1 for axis in lengths):
        raise ValueError(
            f"boards with the leading axes {' and '.join(map(str, shapes))} do not go together: "
            "they need as many axes, each of equal length or 1"
        )
    return tuple(axis.pop() if axis else 1 for axis in lengths)


def batch_of(boards: Boards, side: int) -> Batch:
    if isinstance(boards, str | bytes):
        return Batch(Texts([boards]), ())
    if isinstance(boards, list) and boards and _are_texts(boards):
        return Batch(Texts(boards), (len(boards),))
    is_pandas = type(boards).__module__.partition(".")[0] == "pandas"
    if not isinstance(boards, np.ndarray | list | tuple):
        texts = _arrow_column(boards, is_pandas)
        if texts:
            board_shape = {0: (), 1: (side * side,)}.get(texts.depth, (side, side))
            return Batch(texts, (texts.count,), board_shape, np.dtype(np.int64) if texts.depth else None)
    if isinstance(boards, list | tuple):
        # NumPy would make numbers into strings, and pad each string to the length of the longest.
        array = np.array(boards, dtype=object) if _has_texts_or_gaps(boards) else np.asarray(boards)
    else:
        array = np.asarray(boards)
    is_column = array.ndim == 1 and (is_pandas or hasattr(boards, "null_count"))
    if is_column and array.dtype.kind == "f" and np.isnan(array).all():
        # A column of nothing but nulls has no type of its own.
        return Batch(Texts([None] * len(array)), array.shape)
    if array.dtype.kind in "iuf":
        return _of_numbers(array, side)
    if array.dtype.kind in "SUT":
        return Batch(_texts_of(array.ravel().tolist()), array.shape)
    if array.dtype.kind == "O" and array.ndim > 0:
        return _of_objects(array, side)
    what = type(boards).__name__ if array.dtype.kind == "O" else array.dtype.name
    raise TypeError(f"boards are numbers or text, not {what}")


def _arrow_column(column: object, is_pandas: bool) -> Texts | None:
    try:
        return Texts.from_arrow(column)
    except (ImportError, ValueError, TypeError, NotImplementedError):
        # pandas needs pyarrow for this, and cannot export mixed objects. Those are read one by one.
        if is_pandas:
            return None
        raise


def _has_texts_or_gaps(items: Any) -> bool:
    """Whether its first value, however deep, is text, or one of its items is missing."""
    first = items
    while isinstance(first, list | tuple) and first:
        first = first[0]
    return isinstance(first, str | bytes) or _is_missing(first) or any(map(_is_missing, items))


def _is_missing(item: object) -> bool:
    pandas = sys.modules.get("pandas")
    return item is None or (isinstance(item, float) and math.isnan(item)) or (pandas is not None and item is pandas.NA)


def _board_axes(shape: Shape, side: int) -> int:
    """How many of the last axes make a board, or 0."""
    return 1 if shape[-1:] == (side * side,) else 2 if shape[-2:] == (side, side) else 0


def _of_numbers(array: NDArray[Any], side: int) -> Batch:
    if array.shape == (0,):
        array = array.reshape(0, side * side)
    axes = _board_axes(array.shape, side)
    if not axes:
        raise ValueError(
            f"boards have the shape (..., {side * side}) or (..., {side}, {side}), not {array.shape}; "
            "for other boards, state their size="
        )
    cells = np.ascontiguousarray(array, dtype=np.float64 if array.itemsize > 8 else None)
    items = cells.reshape(-1).view(np.uint8), cells.dtype.str
    return Batch(items, array.shape[:-axes], array.shape[-axes:], array.dtype)


def _of_objects(array: NDArray[Any], side: int) -> Batch:
    """Each item is a board, as text or as a list. Or else the items are cells, with `None` for a blank."""
    items = array.ravel().tolist()
    first = next((item for item in items if not _is_missing(item)), None)
    if first is None or isinstance(first, str | bytes):
        return Batch(_texts_of(items), array.shape)
    if isinstance(first, numbers.Real):
        axes = _board_axes(array.shape, side)
        if not axes:
            raise ValueError(f"boards have the shape (..., {side * side}) or (..., {side}, {side}), not {array.shape}")
        texts = [_spelled(board) for board in array.reshape(-1, side * side)]
        return Batch(Texts(texts), array.shape[:-axes], array.shape[-axes:], np.dtype(np.int64))
    is_nested = len(first) > 0 and hasattr(first[0], "__len__") if hasattr(first, "__len__") else False
    board_shape = (side, side) if is_nested else (side * side,)
    return Batch(_texts_of(items), array.shape, board_shape, np.dtype(np.int64))


def _are_texts(items: list[Any]) -> bool:
    """Whether the native part takes them as they are. This looks at each without running a line of Python."""
    return set(map(type, items)) <= {str, bytes, type(None)}


def _texts_of(items: list[Any]) -> Texts:
    return Texts(items if _are_texts(items) else [_text_of(item) for item in items])


def _text_of(item: Any) -> str | bytes | None:
    if isinstance(item, str | bytes):
        return item
    if _is_missing(item):
        return None
    if isinstance(item, list | tuple) or hasattr(item, "__array__"):
        return _spelled(item)
    raise TypeError(f"a board is text or a list of cells, not {type(item).__name__}")


def _spelled(value: Any) -> str:
    """A board or one of its cells, as in JSON."""
    if isinstance(value, bool | np.bool_):
        raise TypeError("boards are numbers or text, not bool")
    if isinstance(value, str):
        return f'"{value}"'
    if isinstance(value, numbers.Real):
        return str(value)
    if _is_missing(value):
        return "null"
    if isinstance(value, list | tuple):
        return f"[{','.join(map(_spelled, value))}]"
    if hasattr(value, "__array__"):
        return _spelled(np.asarray(value).tolist())
    raise TypeError(f"a cell is a number or text, not {type(value).__name__}")
