"""Draws a board, as text and for notebooks."""

from __future__ import annotations

import html
from dataclasses import dataclass
from typing import TYPE_CHECKING

from . import _native
from ._batches import Boards, batch_of, prepare
from ._results import MALFORMED, Results
from ._settings import Keywords

if TYPE_CHECKING:
    from typing_extensions import Unpack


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
    **keywords: Unpack[Keywords],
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
    batch, settings = prepare(board, keywords, with_board=True)
    given = None if solution is None else batch_of(solution, settings.side)
    if batch.count != 1 or (given and given.count != 1) or batch.maps:
        raise ValueError("show draws one board at a time, with one map of regions")
    columns = _native.check(batch.source(), given.source() if given else None, None, 1, settings)
    results = Results(columns, (), {})
    puzzle, answer = columns["boards"].tobytes(), columns["given_solutions"].tobytes()
    grids = [] if columns["status"][0] == MALFORMED else [(puzzle, None), *[(answer, puzzle)] * any(answer)]
    drawn = [settings.draw(*grid) for grid in grids]
    notes = [str(results.status), *((drawn and drawn[0][2]) or filter(None, [results.detail()]))]
    tables = [
        _table(digits, puzzle, faults, regions, settings.side)
        for (digits, _), (_, faults, _, regions) in zip(grids, drawn, strict=True)
    ]
    return Drawing(
        "".join(text for text, *_ in drawn) + "\n".join(notes),
        f'<div style="display:flex;gap:1.5em">{"".join(tables)}</div><p>{"<br>".join(map(html.escape, notes))}</p>',
    )


def _table(digits: bytes, puzzle: bytes, faults: list[bool], regions: bytes, side: int) -> str:
    """Clues are bold, and faults are red. Lines take the text's colour, which suits a dark theme too."""

    def cell(row: int, column: int) -> str:
        index = row * side + column
        style = (
            "width:1.7em;height:1.7em;padding:0;text-align:center;border:1px solid #8886;"
            + ("border-top:2px solid;" if regions[index] != regions[index - side] else "")
            + ("border-left:2px solid;" if regions[index] != regions[index - 1] else "")
            + ("font-weight:bold;" if puzzle[index] else "")
            + ("background:#f446;" if faults[index] else "")
        )
        return f'<td style="{style}">{" 123456789ABCDEFGHIJKLMNOP"[digits[index]]}</td>'

    rows = ("".join(cell(row, column) for column in range(side)) for row in range(side))
    body = "".join(f'<tr style="background:none">{row}</tr>' for row in rows)
    return f'<table style="border-collapse:collapse;border:2px solid">{body}</table>'
