"""The keywords that the functions share, and the native settings that they make."""

import numbers
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypedDict

from ._native import Settings

Match: TypeAlias = Literal["exact", "symmetry", "solution"]


class Keywords(TypedDict, total=False):
    """Every function takes these. `help(ninefold)` describes them."""

    digits: str | None
    blank: str | int | float | Sequence[str | int | float] | None
    size: int | None
    box: tuple[int, int] | None
    rule: str | Sequence[str] | None
    regions: Any
    extra_regions: Any
    threads: int | None


class FileKeywords(Keywords, total=False):
    """The functions that read files also take these, as the command does."""

    column: str | int | None
    solution: str | int | None
    format: Literal["table", "grids", "json", "jsonl", "xml", "parquet", "arrow", "npy", "prose"] | None
    glob: str | Sequence[str] | None
    extract: bool | str
    delimiter: str | None


def require_known(keywords: Mapping[str, object], known: type) -> None:
    if unknown := keywords.keys() - known.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")


def settings_of(keywords: Mapping[str, Any]) -> Settings:
    """Maps of regions must be text by now."""
    rest = dict(keywords)
    digits, blank, size, box = (rest.pop(name, None) for name in ("digits", "blank", "size", "box"))
    if isinstance(size, bool):
        raise TypeError("size must be a number, not a boolean")
    if isinstance(box, str):
        raise TypeError("box must be a pair (rows, columns)")
    for name in rest.keys() & {"rule", "glob", "extra_regions"}:
        rest[name] = _listed(rest[name])
    return Settings(size, None if box is None else tuple(box), digits, list(map(_spelled, _listed(blank))), rest)


def require_an_index(match: object, has_index: bool) -> None:
    if match in ("symmetry", "solution") and not has_index:
        raise ValueError("match needs duplicates=True or against=")


def _listed(value: Any) -> list[Any]:
    is_one = isinstance(value, str | bytes) or not hasattr(value, "__iter__")
    return [] if value is None else [value] if is_one else list(value)


def _spelled(mark: object) -> str:
    if isinstance(mark, str):
        return mark
    if isinstance(mark, bool) or not isinstance(mark, numbers.Real):
        raise TypeError(f"a blank is a string or a number, not {type(mark).__name__}")
    return str(mark).removesuffix(".0")
