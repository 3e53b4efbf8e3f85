"""Whatever holds the boards, the answers are the same."""

import pickle
import tracemalloc

import ninefold as nf
import numpy as np
import pandas
import polars
import pyarrow
import pytest


class Tensor:
    def __init__(self, array):
        self.array = array

    def __array__(self, dtype=None, copy=None):
        return self.array


def words(boards):
    return ["".join(map(str, board)) for board in boards]


FORMS = {
    "fortran": np.asfortranarray,
    "strided": lambda boards: np.repeat(boards, 2, axis=0)[::2],
    "reversed": lambda boards: boards[::-1, ::-1].copy()[::-1, ::-1],
    "big-endian": lambda boards: boards.astype(">i4"),
    "unaligned": lambda boards: np.frombuffer(b"\0" + boards.astype("i8").tobytes(), "i8", offset=1).reshape(-1, 81),
    "float16": lambda boards: boards.astype("f2").reshape(-1, 9, 9),
    "lists": lambda boards: boards.tolist(),
    "tensor": Tensor,
    "strings": words,
    "bytes": lambda boards: np.array(words(boards), "S"),
    "pandas": lambda boards: pandas.Series(words(boards)),
    "polars": lambda boards: polars.Series(["", *words(boards)])[1:],
    "polars arrays": lambda boards: polars.Series(boards.reshape(-1, 9, 9)),
    "chunks": lambda boards: pyarrow.chunked_array([boards[:7].tolist(), boards[7:].tolist()]),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form(random_boards, form):
    puzzles, predictions = random_boards(200)
    expected = nf.check(puzzles, predictions).reason.tolist()
    assert nf.check(FORMS[form](puzzles), FORMS[form](predictions)).reason.tolist() == expected
    assert nf.is_valid(FORMS[form](puzzles)).tolist() == nf.is_valid(puzzles).tolist()


def test_a_real_tensor(random_boards):
    tensors = pytest.importorskip("jax.numpy")
    puzzles = random_boards(50)[0]
    assert nf.is_valid(tensors.asarray(puzzles)).tolist() == nf.is_valid(puzzles).tolist()


@pytest.mark.parametrize("column", [list, pyarrow.array, polars.Series, pandas.Series, np.array])
def test_nulls_are_missing(column):
    assert nf.check(column([None, "." * 81, "12"])).reason.tolist() == ["missing", "", "length"]


def test_axes_broadcast_and_results_pickle(random_boards):
    puzzles, predictions = random_boards(12)
    scores = pickle.loads(pickle.dumps(nf.score(puzzles[:, None], predictions[None])))
    assert scores.solved.diagonal().tolist() == nf.check(puzzles, predictions).valid.tolist()
    assert polars.DataFrame(scores.to_dict()).shape == (144, 4)
    with pytest.raises(TypeError):
        bool(scores)
    with pytest.raises(ValueError, match="do not go together"):
        nf.score(puzzles, predictions[:5])


def test_mistakes_have_their_own_exceptions(tmp_path):
    (tmp_path / "bad.txt").write_text("." * 81 + "\n" + "1" * 80 + "\n")
    for exception, call in [
        (ValueError, lambda: nf.is_valid(np.zeros((3, 80)))),
        (ValueError, lambda: nf.is_valid([], digits="1-8")),
        (TypeError, lambda: nf.is_valid(np.zeros(81, bool))),
        (FileNotFoundError, lambda: nf.read(tmp_path / "none.txt")),
        (nf.Error, lambda: nf.read(tmp_path / "bad.txt")),
    ]:
        with pytest.raises(exception):
            call()
    with pytest.warns(nf.DataWarning, match="line 2"):
        assert len(nf.read(tmp_path / "bad.txt", errors="skip")) == 1


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "puzzle,solution\nPAIR\nPAIR\nPAIR\nPUZZLE,\n"),
        ("a.csv", "puzzle,solution\nPAIR\nPAIR\nPAIR\nPUZZLE\n"),
        ("a.csv", "puzzle,solution\nPAIR\nPAIR\nPAIR\nPUZZLE,123\n"),
        ("a.jsonl", '{"puzzle": "PUZZLE", "solution": "GRID"}\n' * 3 + '{"puzzle": "PUZZLE"}\n'),
        ("a.jsonl", '{"puzzle": "PUZZLE", "solution": "GRID"}\n' * 3 + '{"puzzle": "PUZZLE", "solution": null}\n'),
    ],
)
def test_a_solution_that_was_not_read_is_never_loaded_as_blanks(tmp_path, name, text):
    puzzle, grid = "1.3.3..2.1..4..1", "1234341221434321"
    (tmp_path / name).write_text(text.replace("PAIR", "PUZZLE,GRID").replace("PUZZLE", puzzle).replace("GRID", grid))
    with pytest.raises(nf.Error, match="errors='skip'"):
        nf.read(tmp_path / name, size=4)
    # Nor has a list in the same folder any solutions.
    (tmp_path / "b.txt").write_text(puzzle + "\n")
    with pytest.warns(nf.DataWarning, match="left out: 2"):
        dump = nf.read(tmp_path, size=4, errors="skip")
    assert dump.solutions.reshape(-1, 16).tolist() == [[int(cell) for cell in grid]] * 3


def test_a_contiguous_array_is_not_copied():
    boards = np.zeros((100_000, 81), np.int64)
    tracemalloc.start()
    assert nf.is_valid(boards).all()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1 << 20
