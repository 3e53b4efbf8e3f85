"""Check, score and solve Sudoku boards in bulk.

*Boards* are arrays or tensors of shape (..., 81) or (..., 9, 9); a string; a list of strings; or a column of
strings or lists from pyarrow, Polars or pandas. Results keep the leading axes, and one board gives scalars.

Every function takes these keywords, which apply to all of its boards:

digits
    The symbols for the digits in order, such as ``"0-8"``, ``"2-10"`` or ``"A-I"``.
blank
    A mark or a number for a blank, or a list of them.
size, box
    The side of a board, from 4 to 25, and the ``(rows, columns)`` of a box. The default is 9x9.
rule
    ``"diagonal"``, ``"windoku"`` or ``"disjoint"``, or a list of them. The default is ``"classic"``.
regions
    For a jigsaw: one map of regions, or a map for each board. For a file: one map, or the column with the maps.
extra_regions
    A map, or a list of maps. No digit may repeat among the cells that have one symbol, other than ``.``.
threads
    The default is all cores. A small batch stays on the calling thread.
"""

from ._drawing import Drawing, show
from ._files import check_file, read
from ._memory import check, extract, is_valid
from ._native import Error, __version__
from ._results import DataWarning, Dump, Results, Scores
from ._scoring import score
from ._solving import canonical, grade, shuffle, solve

__all__ = [
    "DataWarning",
    "Drawing",
    "Dump",
    "Error",
    "Results",
    "Scores",
    "__version__",
    "canonical",
    "check",
    "check_file",
    "extract",
    "grade",
    "is_valid",
    "read",
    "score",
    "show",
    "shuffle",
    "solve",
]
