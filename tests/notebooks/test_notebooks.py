"""Each notebook runs in a real kernel, and shows what it says."""

import os
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from tests.support.processes import environment, variables_for
from tests.support.story import working_on

FOLDER = Path(__file__).parents[2] / "notebooks"
SHOWS = {
    "first_steps": [
        "'Ben': 'Ana moved to Porto.'",
        "'Cy': 'Ana lives in Oslo.'",
        "['I moved to Porto.']",
    ],
    "chains": ["These conflict", "My sister is Leila", "hierarchical", "flowchart TB"],
    "analysis": ["score", "Ben's sister is Leila.", "topic", "greyhound"],
}


@pytest.mark.parametrize("file", sorted(FOLDER.glob("*.ipynb")), ids=lambda file: file.stem)
async def test_a_notebook_runs(file, demo, connection, tmp_path):
    notebook = nbformat.read(file, as_version=4)
    variables = variables_for(connection) | {
        "GRAPHMEM_URL": demo.url,
        "GRAPHMEM_WORKSPACE": demo.workspace,
        "GRAPHMEM_HOME": str(tmp_path),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
    }
    if file.stem == "analysis" and not connection.database:
        pytest.skip("A container has no Graph Data Science.")
    async with working_on(demo.engine, "tour-"):
        await NotebookClient(notebook, timeout=300).async_execute(env=environment(variables))
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = "".join(it.get("text") or "".join(it["data"].values()) for it in outputs)
    assert [words for words in SHOWS[file.stem] if words not in shown] == []


def test_the_chains_show_without_being_run():
    cells = nbformat.read(FOLDER / "chains.ipynb", as_version=4).cells
    assert any(
        "image/png" in it.get("data", {}) for cell in cells for it in cell.get("outputs", [])
    )
