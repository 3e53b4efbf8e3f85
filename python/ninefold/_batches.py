"""Turns whatever holds boards into what the native module takes, and remembers how it came."""

import contextlib
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._native import Settings, Texts
from ._nesting import LARGE, Shape, refuse, split, text_of
from ._settings import Keywords, require_known, settings_of

#: Anything that holds boards. Tensors and Arrow columns share no type that could be named here.
Boards: TypeAlias = Any
Items: TypeAlias = tuple[NDArray[np.uint8], str] | Texts
Source: TypeAlias = tuple[Items, NDArray[np.uintp] | None, list[str] | None]


@dataclass(frozen=True)
class Batch:
    items: Items
    #: The leading axes. A single board has none.
    shape: Shape
    #: The axes of one board and the type of its cells, unless it is text.
    board_shape: Shape = ()
    dtype: np.dtype[Any] | None = None
    #: A map of regions for each board, if they have their own.
    maps: list[str] | None = None

    @property
    def count(self) -> int:
        return math.prod(self.shape)

    def source(self, shape: Shape | None = None) -> Source:
        """The items, with the indices that repeat them to fill `shape` if they do not by themselves."""
        if shape is None or shape == self.shape:
            return self.items, None, self.maps
        indices = np.arange(self.count, dtype=np.uintp).reshape(self.shape)
        return self.items, np.ascontiguousarray(np.broadcast_to(indices, shape)).reshape(-1), self.maps


def prepare(boards: Boards, keywords: Mapping[str, Any], **own: object) -> tuple[Batch, Settings]:
    """The first boards of a call with their regions, and the call's settings."""
    require_known(keywords, Keywords)
    settings = settings_of({**keywords, **own, "regions": None, "extra_regions": None})
    batch, regions = batch_of(boards, settings.side), keywords.get("regions")
    if regions is None and keywords.get("extra_regions") is None:
        return batch, settings
    own |= {"regions": None, "extra_regions": maps_of(keywords.get("extra_regions"), settings.side).ravel().tolist()}
    if regions is not None and (maps := maps_of(regions, settings.side)).ndim == 0:
        own["map"] = maps.item()
    elif regions is not None:
        if common_shape(batch, replace(batch, shape=maps.shape)) != batch.shape:
            raise ValueError(f"regions has the leading axes {maps.shape}, but the boards have {batch.shape}")
        batch = replace(batch, maps=np.broadcast_to(maps, batch.shape).ravel().tolist())
    return batch, settings_of({**keywords, **own})


def maps_of(maps: Any, side: int) -> NDArray[np.object_]:
    """Maps of regions as text, with their leading axes. They come in the same containers as boards."""
    found = split([] if maps is None else maps, side)
    texts = (text_of(item) or "" for item in found.boards)
    return np.array([it.decode() if isinstance(it, bytes) else it for it in texts], object).reshape(found.shape)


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
    """With a side of 0, only text is taken."""
    if isinstance(boards, list | tuple):
        return _of_list(boards, side)
    if not hasattr(boards, "__array__") and not hasattr(boards, "__arrow_c_stream__"):
        return _of_numbers(np.asarray(boards), side) if isinstance(boards, memoryview) else _of_nested(boards, side)
    if not isinstance(boards, np.ndarray) and (texts := _arrow_column(boards)):
        if texts.depth and not side:
            refuse([], (), side)
        board_shape = {0: (), 1: (side * side,)}.get(texts.depth, (side, side))
        return Batch(texts, (texts.count,), board_shape, np.dtype(np.int64) if texts.depth else None)
    array = np.asanyarray(boards)
    if library_of(boards) and array.ndim == 1 and array.dtype.kind == "f" and np.isnan(array).all():
        # A column of nothing but nulls has no type of its own.
        return Batch(Texts([None] * len(array)), array.shape)
    if array.dtype.kind in "iuf":
        return _of_numbers(array, side)
    if array.dtype.kind not in "SUTO":
        raise TypeError(f"boards are numbers or text, not {array.dtype.name}")
    if array.size == 0:
        return Batch(Texts([]), array.shape)
    return _of_list(array.tolist(), side) if array.ndim else _of_nested(array.item(), side)


def library_of(column: object) -> str | None:
    """The name of the library whose column it is, if it is one."""
    library = type(column).__module__.partition(".")[0]
    is_a_table = hasattr(column, "columns")
    return library if library in ("pandas", "polars", "pyarrow") and not is_a_table else None


def _arrow_column(column: object) -> Texts | None:
    try:
        return None if hasattr(column, "columns") else Texts.from_arrow(column)
    except (ImportError, ValueError, TypeError, NotImplementedError, OverflowError):
        # pandas needs pyarrow for this, and cannot export mixed objects. Those are read one by one.
        if library_of(column) == "pandas":
            return None
        raise


def _of_list(items: Any, side: int) -> Batch:
    """Plain lists of texts or of numbers are taken without running a line of Python for each item."""
    may_be_one_board = len(items) in (side, side * side)
    if not may_be_one_board and set(map(type, items)) <= {str, bytes, type(None)} and (items or not side):
        return Batch(Texts(list(items)), (len(items),))
    first = items
    while isinstance(first, list | tuple) and first:
        first = first[0]
    array = None
    # NumPy would take the characters of pyarrow's scalars for numbers.
    if not isinstance(first, str | bytes | np.ma.MaskedArray) and not hasattr(first, "as_py"):
        with contextlib.suppress(ValueError):
            array = np.asarray(items)
    return _of_numbers(array, side) if array is not None and array.dtype.kind in "iuf" else _of_nested(items, side)


def _of_nested(nested: Any, side: int) -> Batch:
    found = split(nested, side)
    dtype = np.dtype(object if found.has_text_cells else np.int64) if found.board_shape else None
    return Batch(Texts([text_of(board) for board in found.boards]), found.shape, found.board_shape, dtype)


def _of_numbers(array: NDArray[Any], side: int) -> Batch:
    if array.shape == (0,):
        array = array.reshape(0, side * side)
    axes = 1 if array.shape[-1:] == (side * side,) else 2 if array.shape[-2:] == (side, side) else 0
    if not axes or (array.ndim == 1 and (array >= LARGE).sum() * 2 > len(array)):
        refuse(np.nan_to_num(array).max(initial=0).item() if array.ndim == 1 else 0, array.shape, side)
    shape, board_shape, dtype = array.shape[:-axes], array.shape[-axes:], array.dtype
    if shape and array.size and shape[-1] in (side, side + 1):
        planes = array[(0,) * (len(shape) - 1)]
        if ((planes == 0) | (planes == 1)).all() and planes.sum() > side + 1:
            raise ValueError("these boards seem to be one-hot; take argmax over the axis of the digits")
    if isinstance(array, np.ma.MaskedArray):
        array = np.ma.filled(array.astype(np.float64), np.nan)
    cells = np.ascontiguousarray(array, dtype=np.float64 if array.itemsize > 8 else None)
    return Batch((cells.reshape(-1).view(np.uint8), cells.dtype.str), shape, board_shape, dtype)
