from collections.abc import Sequence
from os import PathLike
from typing import Any, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

__version__: str
STATUSES: list[str]
REASONS: list[str]
GRADES: list[str]

_Source: TypeAlias = tuple[tuple[NDArray[np.uint8], str] | Texts, NDArray[np.uintp] | None]
_Path: TypeAlias = str | PathLike[str]
_Dict: TypeAlias = dict[str, Any]

class Error(ValueError): ...

@final
class Alphabet:
    def __new__(
        cls, side: int | None, box_shape: tuple[int, ...] | None, digits: str | None, blanks: Sequence[str]
    ) -> Alphabet: ...
    @property
    def side(self) -> int: ...
    @property
    def box_shape(self) -> tuple[int, int]: ...
    def symbols(self) -> list[str]: ...
    def numbers(self) -> list[int | None]: ...
    def draw(self, board: bytes, puzzle: bytes | None) -> tuple[str, list[bool], list[str]]: ...

@final
class Texts:
    def __new__(cls, items: list[Any]) -> Texts: ...
    @staticmethod
    def from_arrow(column: object) -> Texts | None: ...
    @property
    def count(self) -> int: ...
    @property
    def depth(self) -> int: ...

def is_valid(boards: _Source, count: int, alphabet: Alphabet, settings: _Dict) -> NDArray[np.bool_]: ...
def few_are_valid(boards: object) -> NDArray[np.bool_] | None: ...
def score(
    puzzles: _Source,
    predictions: _Source,
    labels: _Source | None,
    count: int,
    alphabet: Alphabet,
    settings: _Dict,
) -> _Dict: ...
def check(
    boards: _Source,
    solutions: _Source | None,
    against: _Source | None,
    count: int,
    alphabet: Alphabet,
    settings: _Dict,
) -> _Dict: ...
def check_file(
    path: _Path, solutions: _Path | None, against: Sequence[_Path], alphabet: Alphabet, settings: _Dict
) -> _Dict: ...
def extract(texts: Texts, tag: str | None, alphabet: Alphabet, settings: _Dict) -> list[str | None]: ...
