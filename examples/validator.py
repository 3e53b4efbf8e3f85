"""Wraps the classic `isValidSudoku(board)` for `ninefold bench -- python3 validator.py`."""

import sys


def isValidSudoku(board: list[list[str]]) -> bool:
    """Put your own here."""
    seen = [
        key
        for r, row in enumerate(board)
        for c, digit in enumerate(row)
        if digit != "."
        for key in (("row", r, digit), ("column", c, digit), ("box", r // 3 * 3 + c // 3, digit))
    ]
    return len(seen) == len(set(seen))


for line in sys.stdin:
    print(isValidSudoku([list(line[start : start + 9]) for start in range(0, 81, 9)]))
