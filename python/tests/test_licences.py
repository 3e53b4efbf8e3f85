import importlib.metadata
import subprocess


def test_the_wheel_has_a_notice_for_each_crate_that_it_links(root):
    """If this fails, run python/licenses/update."""
    notices = {file.name: file for file in importlib.metadata.files("ninefold") if "licenses" in file.parts}
    tree = "cargo tree --locked --package ninefold-python --edges normal,no-proc-macro --prefix none"
    lines = subprocess.check_output(tree.split(), text=True).splitlines()
    linked = {line.split()[0] for line in lines}
    named = {line.split()[0] for line in notices["crates.txt"].read_text().splitlines() if line.strip()}
    assert {"parquet", "pyo3"} <= linked <= named
    assert "The Apache Software Foundation" in notices["arrow-notice.txt"].read_text()
