"""The demo's first conversation, as the scripted models derive it."""

import asyncio
from types import SimpleNamespace

from graphmem.ops.commands.demo_script import demo_script, play
from graphmem.ops.system.tasks import in_background
from tests.support.jobs import cypher, run_jobs

WORDINGS = {
    "Five years": "Ben has been playing the cello five years.",
    "have moved": "Ana has moved to Lisbon.",
    "runs a bakery": "Leila runs a bakery in Porto.",
    "born in Leeds": "Ben was born in Leeds.",
    "allergic": "Cy is allergic to peanuts.",
}


async def work_on(engine, workspaces):
    """A whole worker would also take the jobs that other tests have left."""
    while True:
        for workspace in await workspaces():
            await run_jobs(engine, workspace)
        await asyncio.sleep(0.1)


def working_on(engine, prefix):
    """Runs the jobs of the workspaces whose names start so, while it is entered."""

    async def named():
        text = "MATCH (w:Workspace) WHERE w.id STARTS WITH $prefix RETURN w.uid AS uid"
        return [SimpleNamespace(**row) for row in await cypher(engine.graph, text, prefix=prefix)]

    return in_background(work_on(engine, named))


async def play_demo(engine, url):
    """The name of its workspace."""
    model = engine.models.deriver
    model.script |= WORDINGS
    model.dreams["description"]["Leila"] = "Ben's sister"
    model.links["sister"] = {"from": "Ben", "link": "has sibling", "to": "Leila", "role": "sister"}
    script = demo_script()
    script |= {
        "conversations": script["conversations"][:1],
        "questions": [],
        "first_question": None,
    }
    async with working_on(engine, "demo"):
        return await asyncio.to_thread(play, url, script)
