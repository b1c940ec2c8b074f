"""The job that drafts a workspace's skills anew from its latest captured sessions."""

import asyncio
from collections import defaultdict
from itertools import islice

from graphmem.capture.events import Event
from graphmem.engine import Engine
from graphmem.ids import fingerprint
from graphmem.jobs import queue
from graphmem.jobs.queue import Job, Result
from graphmem.records import Json
from graphmem.skills import mining
from graphmem.skills.mining import Done, Turn
from graphmem.store import ledger, workspaces
from graphmem.store.events import FEWEST_SESSIONS
from graphmem.store.graph import Row, Transaction

MOST_SESSIONS, MOST_CALLS = 100, 200
# An assistant calls tools in bursts, and one reading serves a whole burst.
_DELAY_SECONDS = 10
# A draft that shares so much of its steps with one that a user decided on is that one again.
_SAME = 0.6


async def schedule(tx: Transaction, workspace: str) -> None:
    await queue.add_unless_waiting(tx, queue.new("distil", workspace), _DELAY_SECONDS)


async def distil(engine: Engine, job: Job) -> Result | None:
    graph, place = engine.graph, {"workspace": job.workspace}
    workspace = await workspaces.by_uid(graph, job.workspace)
    latest = await graph.read("skills.latest_sessions", limit=MOST_SESSIONS, **place)
    if workspace is None or len(latest) < FEWEST_SESSIONS:
        return None
    wanted = place | {"limit": MOST_CALLS, "consent": workspace.rules.usual_consent, "reader": None}
    material = [await graph.read("skills.material", **row, **wanted) for row in latest]
    found = await asyncio.to_thread(_drafts, material)

    async def write(tx: Transaction) -> None:
        await ledger.lock(tx, job.workspace)
        decided = await tx.run("skills.decided", **place)
        drafts = [it for it in found if not any(_is_the_same(it, old) for old in decided)]
        await tx.run("skills.drop_drafts", kept=[it["id"] for it in drafts], **place)
        await tx.run("skills.draft", skills=drafts, fewest=FEWEST_SESSIONS, **place)

    return write


def _drafts(material: list[list[Row]]) -> list[Json]:
    """A procedure is found within one repository, and holds only there."""
    by_project: dict[str | None, list[list[Done]]] = defaultdict(list)
    for rows in material:
        turns: dict[str | None, list[Turn]] = defaultdict(list)
        for row in rows:
            calls = [Event(**it) for it in row["events"]]
            for project in {it.project for it in calls}:
                turns[project].append(
                    Turn(row["prompt"], [it for it in calls if it.project == project])
                )
        for project, its in turns.items():
            by_project[project].append(mining.succeeded(its))
    drafts: dict[str, Json] = {}
    for project, sessions in by_project.items():
        for runs in islice(mining.procedures(sessions, FEWEST_SESSIONS), mining.MOST_SKILLS):
            keys, events = [it.key for it in runs[0]], [[it.event for it in run] for run in runs]
            draft = {"id": fingerprint(project, keys)[:21], "project": project, "steps": keys}
            if not any(_is_the_same(draft, better) for better in drafts.values()):
                drafts[str(draft["id"])] = draft | {"runs": events}
    return list(drafts.values())


def _is_the_same(first: Json, second: Json) -> bool:
    a, b = set(first["steps"]), set(second["steps"])
    return bool(first["project"] == second["project"] and len(a & b) >= _SAME * len(a | b))
