"""The package gives the answers of `ninefold check`."""

import csv
import io
import os
import subprocess

import ninefold as nf
import numpy as np
import pytest


def texts(boards):
    return [
        "".join(".123456789ABCDEFGHIJKLMNOP"[digit] for digit in board) for board in boards.reshape(len(boards), -1)
    ]


def command(root, *arguments):
    binary = os.environ.get("NINEFOLD", root / "target/debug/ninefold")
    run = subprocess.run([binary, "check", "-q", *arguments], capture_output=True, text=True)
    assert run.returncode == 1, run.stderr
    rows = list(csv.DictReader(io.StringIO(run.stdout)))
    return {name: [row[name] for row in rows] for name in rows[0]}


@pytest.mark.parametrize("box", [(2, 2), (2, 3), (3, 3), (4, 4)])
def test_check_read_score_and_solve(root, tmp_path, random_boards, box):
    puzzles, predictions = random_boards(300, box)
    path = tmp_path / "dump.csv"
    path.write_text("puzzle,solution\n" + "".join(map("{},{}\n".format, texts(puzzles), texts(predictions))))
    flags = [path, "--box", "{}x{}".format(*box), "--column", "puzzle"]
    rows = command(root, *flags, "--unique-solution", "--duplicates", "--with-solution")
    options = dict(unique_solution=True, duplicates=True, box=box)
    for results in nf.check(puzzles, texts(predictions), **options), nf.check_file(path, column="puzzle", **options):
        assert (results.status.tolist(), results.reason.tolist()) == (rows["status"], rows["reason"])
        assert results.clues.tolist() == list(map(int, rows["clues"]))
    assert [results.detail(row) for row in range(300)] == rows["detail"]
    assert [board or "" for board in nf.solve(texts(puzzles), box=box)] == rows["solution"]
    assert nf.is_valid(puzzles, box=box).tolist() == [status != "invalid" for status in rows["status"]]

    dump = nf.read(path, box=box, column="puzzle")
    assert (texts(dump.boards), texts(dump.solutions)) == (texts(puzzles), texts(predictions))
    labels = np.roll(predictions, 1, axis=0).clip(min=1)
    scores, is_right = nf.score(puzzles, predictions, labels, box=box), predictions == labels
    assert scores.reason.tolist() == command(root, *flags)["reason"]
    assert scores.cells_right.tolist() == is_right.sum(1).tolist()
    assert scores.blanks_right.tolist() == (is_right & (puzzles == 0)).sum(1).tolist()


def test_canonical_and_grade(root, tmp_path, random_boards):
    puzzles = texts(random_boards(200)[0])
    (tmp_path / "list.txt").write_text("\n".join(puzzles))
    rows = command(root, tmp_path / "list.txt", "--with-canonical", "--with-difficulty")
    assert [form or "" for form in nf.canonical(puzzles)] == rows["canonical"]
    assert nf.grade(puzzles).tolist() == rows["difficulty"]
