"""Threads, forks and Ctrl-C."""

import concurrent.futures
import multiprocessing
import signal
import threading

import ninefold as nf
import numpy as np
import pytest


def statuses(boards):
    return nf.check(boards, duplicates=True, threads=3).status.tolist(), nf.is_valid(boards, threads=3).tolist()


def test_eight_threads_at_once(random_boards):
    boards = random_boards(30_000)[0]
    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        assert list(pool.map(statuses, [boards] * 8)) == [statuses(boards)] * 8


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_child_forked_after_a_parallel_call(random_boards):
    boards = random_boards(30_000)[0]
    expected = statuses(boards)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(statuses, [boards] * 2).get(120) == [expected] * 2


def test_ctrl_c_ends_a_call_that_would_take_an_hour():
    """The timer can only fire if the call has released the interpreter's lock."""
    empty = np.zeros((200_000, 625), np.uint8)
    # A test run in the background would inherit an ignored SIGINT.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
        nf.check(empty, size=25, unique_solution=True, threads=2)
