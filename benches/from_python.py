"""Times the installed package beside plain NumPy, and prints the table of docs/performance.md."""

import functools
import statistics
import tempfile
import time
from collections.abc import Callable
from typing import Any

import ninefold as nf
import numpy as np
from numpy.typing import NDArray

COUNT = 1_000_000


def numpy_is_valid(boards: NDArray[Any]) -> NDArray[np.bool_]:
    """Each digit is one bit, so a unit repeats none if the sum of its bits equals their OR."""
    bits = ((1 << np.arange(10, dtype=np.uint16)) >> 1)[boards].reshape(-1, 3, 3, 3, 3)
    valid = np.ones(len(bits), np.bool_)
    for unit in (3, 4), (1, 2), (2, 4):
        valid &= (bits.sum(unit, dtype=np.uint16) == np.bitwise_or.reduce(bits, unit)).all((1, 2))
    return valid


def numpy_score(puzzles: NDArray[Any], predictions: NDArray[Any], labels: NDArray[Any]) -> NDArray[np.bool_]:
    """The counts are made for their cost. Only `solved` is compared."""
    is_right = predictions == labels
    is_right.sum(1), (is_right & (puzzles == 0)).sum(1)
    keeps_the_clues = ((predictions > 0) & ((puzzles == 0) | (puzzles == predictions))).all(1)
    solved: NDArray[np.bool_] = numpy_is_valid(predictions) & keeps_the_clues
    return solved


def numpy_shuffle(boards: NDArray[np.uint8], rng: np.random.Generator) -> NDArray[np.uint8]:
    def orders(*shape: int) -> NDArray[np.uint8]:
        return rng.permuted(np.broadcast_to(np.arange(shape[-1], dtype=np.uint8), (len(boards), *shape)), axis=-1)

    rows, columns = ((orders(3)[:, :, None] * 3 + orders(3, 3)).reshape(-1, 9) for _ in range(2))
    down = np.where(rng.random((len(boards), 1)) < 0.5, np.uint8(9), np.uint8(1))
    sources = ((rows * down)[:, :, None] + (columns * (10 - down))[:, None, :]).reshape(-1, 81)
    labels = np.pad(orders(9) + 1, ((0, 0), (1, 0)))
    return np.take_along_axis(labels, np.take_along_axis(boards, sources, 1), 1)


def seconds(call: Callable[[], object], times: int) -> float:
    start = time.perf_counter()
    for _ in range(times):
        call()
    return (time.perf_counter() - start) / times


def row(name: str, count: int, ours: Callable[[], Any], theirs: Callable[[], Any] | None = None) -> None:
    """Both run in turns, and each figure is a median of seven."""
    assert theirs is None or np.array_equal(ours(), theirs())
    calls = [ours, theirs] if theirs else [ours]
    rounds = [[seconds(call, max(1, 100_000 // count)) for call in calls] for _ in range(7)]
    medians = [f"{statistics.median(times) / count * 1e9:,.0f}" for times in zip(*rounds, strict=True)]
    print(f"| {name} | {medians[0]} | {''.join(medians[1:])} |", flush=True)


def main() -> None:
    rng = np.random.default_rng(0)
    rows, columns = np.divmod(np.arange(81), 9)
    digits = rng.permuted(np.tile(np.arange(1, 10, dtype=np.uint8), (COUNT, 1)), axis=1)
    labels = np.ascontiguousarray(digits[:, (rows * 3 + rows // 3 + columns) % 9])
    puzzles = labels * (rng.integers(81, size=labels.shape, dtype=np.uint8) < 30)
    puzzles[::100, :2] = 5
    predictions = labels.copy()
    predictions[::3, 40] = 1
    texts = (puzzles + ord("0")).view("S81").ravel().astype(str).tolist()

    print("| call | ns/board | in NumPy |\n|---|---|---|")
    for name, boards in ("`uint8`", puzzles), ("`int64`", puzzles.astype(np.int64)), ("64 boards", puzzles[:64]):
        row(f"`is_valid`, {name}", len(boards), *(functools.partial(f, boards) for f in (nf.is_valid, numpy_is_valid)))
    row("`is_valid`, a list of strings", COUNT, lambda: nf.is_valid(texts))
    scored = puzzles, predictions, labels
    row("`score`, with labels", COUNT, lambda: nf.score(*scored).solved, lambda: numpy_score(*scored))
    # The boards differ, so only whether some are still valid is compared.
    shuffles = functools.partial(nf.shuffle, puzzles, seed=1), functools.partial(numpy_shuffle, puzzles, rng)
    row("`shuffle`", COUNT, *(lambda shuffle=shuffle: nf.is_valid(shuffle()[:1000]) for shuffle in shuffles))
    with tempfile.NamedTemporaryFile("w") as file:
        print(*texts, sep="\n", file=file, flush=True)
        row("`read`, one board a line", COUNT, lambda: nf.read(file.name))


if __name__ == "__main__":
    main()
