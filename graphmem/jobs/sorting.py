"""The job that gives kinds to observations that were stored without. It binds none to a venue."""

import asyncio
from datetime import UTC, datetime
from functools import partial

from graphmem.engine import Engine
from graphmem.jobs.queue import Job
from graphmem.policy.sorting import Setting, sort
from graphmem.records import Json
from graphmem.revise.claims import REPORTED
from graphmem.store import ledger, settling
from graphmem.store.graph import Row, Transaction

_BATCH = 200


async def sort_unsorted(engine: Engine, job: Job) -> None:
    graph, after = engine.graph, ""
    wanted = {"workspace": job.workspace, "limit": _BATCH}
    while rows := await graph.read("policy.unsorted", after=after, **wanted):
        nodes = await asyncio.to_thread(list, map(_fields, rows))
        await graph.writing(partial(_write, job.workspace, nodes))
        after = rows[-1]["id"]


def _fields(row: Row) -> Json:
    text = row["content"].partition(" said: “")[2].removesuffix("”") or row["content"]
    setting = Setting(datetime.now(UTC), private=row["private"])
    return sort(REPORTED.sub("", text), row["attribution"], setting).fields | {"id": row["id"]}


async def _write(workspace: str, nodes: list[Json], tx: Transaction) -> None:
    await ledger.lock(tx, workspace)
    await tx.run("policy.set", workspace=workspace, nodes=nodes)
    await settling.settle(tx, workspace, [node["id"] for node in nodes])
