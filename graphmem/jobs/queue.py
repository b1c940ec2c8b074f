"""The durable queue. A job is added in the transaction of its cause and leased to one worker."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Literal

from graphmem.ids import new_id
from graphmem.records import Json, Workspace
from graphmem.store.graph import Graph, Transaction

Kind = Literal["derive", "embed", "reembed"]
Result = Callable[[Transaction], Awaitable[None]]

KEPT_HOURS = 24


@dataclass(frozen=True)
class Job:
    """`token` is this worker's proof of the lease."""

    id: str
    kind: Kind
    workspace: str
    session: str | None
    messages: list[str]
    attempts: int
    token: str


def _new(kind: Kind, workspace: str, session: str | None, messages: list[str]) -> Json:
    place = {"workspace": workspace, "session": session}
    return {"id": new_id(), "kind": kind, "messages": messages} | place


async def add_derivations(tx: Transaction, workspace: str, session: str, nodes: list[Json]) -> None:
    """One job a message, so that one that fails holds up no other."""
    jobs = [
        _new("derive", workspace, session, [node["id"]])
        | {"sender": node["peer"], "observers": node["observers"]}
        for node in nodes
        if node["outcome"] == "pending"
    ]
    await tx.run("jobs.add", jobs=jobs)


async def add_embedding(tx: Transaction, workspace: str, session: str, ids: list[str]) -> None:
    await tx.run("jobs.add", jobs=[_new("embed", workspace, session, ids)])


async def add_reembeddings(tx: Transaction, workspaces: list[str]) -> None:
    await tx.run(
        "jobs.add", jobs=[_new("reembed", workspace, None, []) for workspace in workspaces]
    )


async def claim(graph: Graph, kind: Kind, lease_seconds: float) -> Job | None:
    while rows := await graph.write(
        "jobs.claim", kind=kind, token=new_id(), lease=lease_seconds * 1000
    ):
        if rows[0]["free"]:
            return Job(**rows[0]["job"])
    return None


async def renew(graph: Graph, job: Job, lease_seconds: float) -> None:
    await graph.write("jobs.renew", id=job.id, token=job.token, lease=lease_seconds * 1000)


async def finish(graph: Graph, job: Job, result: Result | None) -> None:
    """Write `result` and end the job together, or neither if the lease has passed to another."""

    async def work(tx: Transaction) -> None:
        if await tx.run("jobs.finish", id=job.id, token=job.token) and result:
            await result(tx)

    await graph.writing(work)


async def postpone(graph: Graph, job: Job, seconds: float, error: str) -> None:
    await graph.write(
        "jobs.postpone", id=job.id, token=job.token, delay=seconds * 1000, error=error
    )


async def release(graph: Graph, job: Job) -> None:
    """Hand back a job that was not tried to the end. It goes to the front."""
    await graph.write("jobs.release", id=job.id, token=job.token)


async def fail(graph: Graph, job: Job, error: str) -> None:
    await graph.write("jobs.fail", id=job.id, token=job.token, error=error)


async def retry_failed(graph: Graph, workspace: Workspace) -> int:
    [row] = await graph.write("jobs.retry_failed", workspace=workspace.uid)
    return int(row["retried"])
