"""Draws a board, as text and for notebooks."""

import html
import math
from dataclasses import dataclass

from . import _native
from ._alphabet import Blank, Box, alphabet_of
from ._batches import Boards, batch_of
from ._results import MALFORMED, Results


@dataclass(frozen=True, repr=False)
class Drawing:
    """A board with its faults marked. It is a picture in a notebook, and text when it is printed."""

    _text: str
    _html: str

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return self._html


def show(
    board: Boards,
    solution: Boards = None,
    *,
    digits: str | None = None,
    blank: Blank = None,
    size: int | None = None,
    box: Box = None,
    threads: int | None = None,
) -> Drawing:
    """One board with its conflicts marked, and a solution with whatever is wrong in it. It has the usual digits.

    >>> show("1..1 .... .... ....", size=4)
        c1 c2  c3 c4
       +------+------+
    r1 |[1] . | . [1]|
    r2 | .  . | .  . |
       +------+------+
    r3 | .  . | .  . |
    r4 | .  . | .  . |
       +------+------+
    invalid
    digit 1 repeats in row 1: r1c1 and r1c4
    """
    alphabet = alphabet_of(digits, blank, size, box)
    batches = [batch_of(it, alphabet.side) for it in ([board] if solution is None else [board, solution])]
    if any(math.prod(batch.shape) != 1 for batch in batches):
        raise ValueError("show draws one board at a time")
    given = None if solution is None else batches[1].source()
    columns = _native.check(batches[0].source(), given, None, 1, alphabet, {"with_board": True, "threads": threads})
    results = Results(columns, (), {})
    puzzle, answer = columns["boards"].tobytes(), columns["given_solutions"].tobytes()
    grids = [] if columns["status"][0] == MALFORMED else [(puzzle, None), *[(answer, puzzle)] * any(answer)]
    drawn = [alphabet.draw(*grid) for grid in grids]
    notes = [str(results.status), *((drawn and drawn[0][2]) or filter(None, [results.detail()]))]
    tables = [
        _table(digits, puzzle, faults, alphabet) for (digits, _), (_, faults, _) in zip(grids, drawn, strict=True)
    ]
    return Drawing(
        "".join(text for text, _, _ in drawn) + "\n".join(notes),
        f'<div style="display:flex;gap:1.5em">{"".join(tables)}</div><p>{"<br>".join(map(html.escape, notes))}</p>',
    )


def _table(digits: bytes, puzzle: bytes, faults: list[bool], alphabet: _native.Alphabet) -> str:
    """Clues are bold, and faults are red. Lines take the text's colour, which suits a dark theme too."""
    side, (box_rows, box_columns) = alphabet.side, alphabet.box_shape

    def cell(row: int, column: int) -> str:
        index = row * side + column
        style = (
            "width:1.7em;height:1.7em;padding:0;text-align:center;border:1px solid #8886;"
            + ("border-top:2px solid;" if row % box_rows == 0 else "")
            + ("border-left:2px solid;" if column % box_columns == 0 else "")
            + ("font-weight:bold;" if puzzle[index] else "")
            + ("background:#f446;" if faults[index] else "")
        )
        return f'<td style="{style}">{" 123456789ABCDEFGHIJKLMNOP"[digits[index]]}</td>'

    rows = ("".join(cell(row, column) for column in range(side)) for row in range(side))
    body = "".join(f'<tr style="background:none">{row}</tr>' for row in rows)
    return f'<table style="border-collapse:collapse;border:2px solid">{body}</table>'
