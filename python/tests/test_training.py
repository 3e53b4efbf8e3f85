"""What a training loop hands over: any container, any reply, and the usual mistakes."""

import pickle
import subprocess
import sys

import ninefold as nf
import numpy as np
import pandas
import polars
import pyarrow
import pytest

PUZZLE, LABEL = "12343412........", "1234341221434321"
CELLS = [int(cell) if cell != "." else None for cell in PUZZLE]
ROWS = [CELLS[start : start + 4] for start in range(0, 16, 4)]
DIGITS = np.array([[int(cell) for cell in LABEL]] * 2)
JIGSAW = "AAABACBBCCDBCDDD"


@pytest.mark.parametrize(
    "boards",
    [
        [CELLS] * 2,
        [ROWS] * 2,
        [list(PUZZLE)] * 2,
        [["1234", "3412", "....", "...."]] * 2,
        [[[str(cell or "") for cell in row] for row in ROWS]] * 2,
        np.array([list(PUZZLE)] * 2),
        np.array([CELLS] * 2, float),
        np.array([CELLS] * 2, object),
        np.ma.array(DIGITS, mask=[[cell is None for cell in CELLS]] * 2),
        list(np.ma.array(DIGITS, mask=[[cell is None for cell in CELLS]] * 2)),
        pyarrow.array([ROWS] * 2),
        pyarrow.array(np.array([CELLS] * 2, float).tolist()),
        polars.Series([list(PUZZLE)] * 2),
        polars.Series([PUZZLE] * 2, dtype=polars.Object),
        polars.DataFrame([CELLS] * 2, orient="row"),
        pandas.Series([CELLS] * 2),
        pandas.DataFrame([CELLS] * 2, dtype="Int64"),
    ],
)
def test_a_cell_means_the_same_in_every_container(boards):
    scores = nf.score(boards, LABEL, size=4)
    assert (scores.solved.tolist(), scores.blanks.tolist()) == ([True] * 2, [8] * 2)


def test_a_bad_board_spoils_only_its_own_result():
    boards = [CELLS[1:], None, CELLS, [*CELLS[1:], "x"], [10**30, *CELLS[1:]], [*ROWS[1:], [1]], 7]
    assert nf.is_valid(boards, size=4).tolist() == [False, False, True, False, False, False, False]


@pytest.mark.parametrize("right", [LABEL, " ".join(LABEL), DIGITS[0].tolist(), DIGITS[0].reshape(4, 4).tolist()])
@pytest.mark.parametrize("failures", [["None"] * 3, ["N/A"] * 15, [-1] * 15, [[1, 2, 3, 4]] * 3])
def test_failures_that_look_like_rows_or_cells_do_not_swallow_a_right_prediction(right, failures):
    count = len(failures) + 1
    assert nf.score([PUZZLE] * count, [*failures, right], size=4).solved.tolist() == [False] * len(failures) + [True]
    groups = [failures + failures[:1], [*failures, right]]
    assert nf.score([[PUZZLE]] * 2, groups, size=4).solved.sum(1).tolist() == [0, 1]


def test_as_many_empty_replies_as_cells_are_no_board():
    for nothing in "", None:
        assert nf.score(PUZZLE, [nothing] * 16, size=4).reason.tolist() == ["missing"] * 16


@pytest.mark.parametrize(
    ("kind", "advice", "call"),
    [
        (ValueError, "add 1", lambda: nf.score(PUZZLE, DIGITS - 1, size=4)),
        (ValueError, "add 1", lambda: nf.score(PUZZLE, pyarrow.array((DIGITS - 1).tolist()), size=4)),
        (ValueError, "add 1", lambda: nf.score(DIGITS + 1, DIGITS, size=4, digits="2-5", blank=1)),
        (ValueError, "size=", lambda: nf.score(PUZZLE, LABEL)),
        (ValueError, "label 1", lambda: nf.score(PUZZLE, LABEL, [LABEL, PUZZLE], size=4)),
        (ValueError, "argmax", lambda: nf.is_valid(np.eye(4, dtype=int)[DIGITS - 1], size=4)),
        (ValueError, "argmax", lambda: nf.is_valid(np.eye(4, dtype=int)[DIGITS - 1].transpose(0, 2, 1), size=4)),
        (ValueError, "bare name", lambda: nf.extract("", tag="<answer>")),
        (ValueError, "under this rule", lambda: nf.shuffle(PUZZLE, seed=0, size=4, rule="diagonal")),
        (nf.Error, "cannot be compared", lambda: nf.check(PUZZLE, against="train.csv", size=4)),
        (TypeError, "dtype=str", lambda: nf.is_valid(pandas.Series([int(LABEL)] * 16), size=4)),
        (TypeError, "dtype=str", lambda: nf.is_valid(pandas.Series([10**80, 10**79], dtype=object))),
        (TypeError, "StringScalar", lambda: nf.score(PUZZLE, list(pyarrow.array([LABEL] * 2)), size=4)),
        (TypeError, "content", lambda: nf.extract([[{"role": "assistant", "content": LABEL}]])),
        (TypeError, "minimal", lambda: nf.is_valid(PUZZLE, minimal=True)),
    ],
)
def test_a_mistake_names_the_way_out(kind, advice, call):
    with pytest.raises(kind, match=advice):
        call()


def test_details_survive_pickling():
    scores = pickle.loads(pickle.dumps(nf.score(PUZZLE, [LABEL, "1" * 16], size=4)))
    assert [scores.detail(0), scores.detail(1)] == ["", "in the solution: digit 1 repeats in row 1: r1c1 and r1c2"]


def test_a_column_gives_a_column():
    texts = ["1... ..1. .2.. ...3", None]
    expected = nf.solve(texts, size=4)
    assert nf.solve(polars.Series(texts), size=4).to_list() == expected
    assert nf.solve(pyarrow.array(texts), size=4).to_pylist() == expected
    assert nf.solve(pandas.Series(texts, index=[7, 3]), size=4).to_dict() == dict(zip([7, 3], expected, strict=True))


def test_a_seed_gives_the_same_shuffle_in_any_form_on_any_threads(random_boards):
    puzzles, grids = random_boards(40_000)
    boards, solutions = nf.shuffle(puzzles, grids, seed=5, threads=3)
    assert np.array_equal(boards, nf.shuffle(puzzles, seed=5, threads=1))
    assert np.array_equal(nf.check(boards, solutions).status, nf.check(puzzles, grids).status)
    assert np.array_equal(nf.shuffle(puzzles[:9] + 1, seed=5, digits="2-10", blank=1), boards[:9] + 1)
    assert np.array_equal(nf.canonical(boards[:99]), nf.canonical(puzzles[:99]))
    assert (boards != nf.shuffle(puzzles, seed=6)).any(1).all()


def test_regions_are_one_map_or_one_for_each_board():
    board, numbered = ".1..1...........", np.array([ord(symbol) for symbol in JIGSAW]).reshape(4, 4)
    for regions in JIGSAW, numbered, numbered.tolist():
        assert nf.check(board, regions=regions, size=4).reason == "region"
    for regions in [JIGSAW, "", "AB"], polars.Series([JIGSAW, None, "AB"]):
        assert nf.check([board] * 3, regions=regions, size=4).reason.tolist() == ["region", "box", "regions"]
    assert not nf.is_valid("1..............1", extra_regions="x..............x", size=4)


@pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's limits and named pipes")
@pytest.mark.parametrize(
    ("caught", "call"),
    [
        ("MemoryError", "limit_memory(); nf.check(np.zeros((1, 81), 'u1'), many, threads=1)"),
        ("MemoryError", "limit_memory(); nf.shuffle(many, seed=0, threads=1)"),
        ("KeyboardInterrupt", "os.mkfifo('pipe'); interrupt(); nf.read('pipe')"),
    ],
)
def test_the_interpreter_lives(tmp_path, caught, call):
    script = f"""
import os, resource, signal, threading, numpy as np, ninefold as nf
many = np.zeros((3_000_000, 81), 'u1')
def limit_memory():
    used = int(open('/proc/self/statm').read().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + (200 << 20), resource.RLIM_INFINITY))
def interrupt():
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
try:
    {call}
except {caught}:
    print(nf.is_valid('.' * 81))
"""
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert run.stdout == "True\n", run.stderr


def test_a_string_for_each_row_is_one_board_and_comes_back_so():
    rows = ["1...", "..1.", ".2..", "...3"]
    assert nf.solve(rows, size=4) == ["1432", "2314", "3241", "4123"]
    assert nf.check([rows, ["11..", *rows[1:]], rows[:3]], size=4).reason.tolist() == ["", "row", "length"]
    assert nf.check(["no 1"] * 4, size=4).status.tolist() == ["malformed"] * 4
