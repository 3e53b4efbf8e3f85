"""Writes the files beside it. It needs numpy, pandas, pyarrow, polars and fastparquet."""

import os
import uuid

import fastparquet
import numpy as np
import pandas
import polars
import pyarrow
import pyarrow.parquet

VALID = "12..3....4..5......98.....35...6...4...8.3..57...2...6......2.....419..8....8..79"
INVALID = VALID.replace("98", "91")

os.chdir(os.path.dirname(os.path.abspath(__file__)))
boards = np.array([[int(cell) for cell in board.replace(".", "0")] for board in (VALID, INVALID)], np.uint8)
np.save("bytes.npy", boards)
np.save("fortran-floats.npy", np.asfortranarray(boards.reshape(2, 9, 9), ">f2"))
np.save("strings.npy", np.array([VALID, INVALID]))
np.save("one-hot.npy", np.eye(10, dtype=np.uint8)[boards[:1]])
np.savez_compressed("set.npz", x=boards.astype(np.int64), y=np.arange(2))

# With pages this small, some hold no values.
lists = pyarrow.table({"puzzle": [boards[0].tolist(), None, boards[1].tolist()]})
pyarrow.parquet.write_table(lists, "small-pages.parquet", data_page_size=1, write_batch_size=1, use_dictionary=False)
fastparquet.write("fastparquet.parquet", pandas.DataFrame({"puzzle": [VALID, None, INVALID]}, dtype=object))
ids = pyarrow.array([uuid.UUID(int=255).bytes], pyarrow.uuid())
columns = pyarrow.table({"id": ids, "loss": [1e-60], "puzzle": [VALID], "reply": [f"I get {INVALID} here."]})
pyarrow.parquet.write_table(columns, "columns.parquet")

# The boards come after the sample, and the losses are as long as fragments of boards.
grids = ["\n".join(f"Row {at + 1}: {row}" for at, row in enumerate(board.reshape(9, 9))) for board in boards]
chats = [[{"role": "user", "content": text}] for text in ["Hello"] * 2000 + grids]
pyarrow.parquet.write_table(pyarrow.table({"messages": chats, "loss": [1 / 7000] * len(chats)}), "chats.parquet")

# This is no stream between two marks: the schema has no length before it, and the dictionary comes last.
polars.DataFrame({"puzzle": [VALID, None, INVALID]}, {"puzzle": polars.Categorical}).write_ipc("polars.arrow")
