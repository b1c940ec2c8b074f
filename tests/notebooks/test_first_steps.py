import asyncio
import json
from pathlib import Path

from graphmem.answer.chat import NOT_KNOWN
from graphmem.jobs.worker import work
from graphmem.ops.tasks import in_background
from tests.support.serving import serving

NOTEBOOK = Path(__file__).parents[2] / "notebooks" / "first_steps.ipynb"


async def test_the_tour_runs_and_shows_what_it_says(engine, monkeypatch):
    cells = json.loads(NOTEBOOK.read_text("utf-8"))["cells"]
    code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    names = {}
    async with serving(engine) as url, in_background(work(engine)):
        monkeypatch.setenv("GRAPHMEM_URL", url)
        await asyncio.to_thread(exec, code, names)
        names["api"].close()
    assert "Porto" in names["answers"]["Ben"]["content"]
    assert names["answers"]["Cy"]["content"] == NOT_KNOWN
    assert names["quotes"] == ["I live in Porto."]
