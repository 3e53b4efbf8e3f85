"""The examples in the docstrings and the manual do what they say."""

import doctest
import re
import subprocess
import sys

import ninefold as nf
import polars
import pytest

FUNCTIONS = [name for name in nf.__all__ if name.islower() and not name.startswith("_")]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_docstring(root, name):
    [examples] = doctest.DocTestFinder().find(getattr(nf, name), name, globs=vars(nf).copy())
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted and not failed


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_page(root, page):
    text = "\n".join(re.findall(r"```pycon\n(.*?)```", (root / page).read_text(), re.DOTALL))
    examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted and not failed


def test_the_dask_recipe_drops_equivalent_puzzles_across_partitions(root, tmp_path):
    [recipe] = re.findall(r"```python\n(.*?)```", (root / "docs/python.md").read_text(), re.DOTALL)
    (tmp_path / "recipe.py").write_text(recipe)
    (tmp_path / "puzzles").mkdir()
    puzzles = ["".join(map(str, board.ravel())) for board in nf.read("data/sample.csv").boards]
    reversed_and_invalid = [puzzle[::-1] for puzzle in puzzles[:70]] + ["5" * 81, None]
    for number, part in enumerate([puzzles[:50], puzzles[50:], reversed_and_invalid]):
        polars.DataFrame({"puzzle": part}).write_parquet(tmp_path / f"puzzles/{number}.parquet")
    subprocess.run([sys.executable, "recipe.py"], cwd=tmp_path, check=True, timeout=300)
    kept = polars.read_parquet(tmp_path / "distinct/*.parquet")["puzzle"]
    assert sorted(nf.canonical(kept)) == sorted(nf.canonical(puzzles))
