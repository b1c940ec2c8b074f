"""How tidy a workspace's memory is."""

from dataclasses import asdict, dataclass
from datetime import datetime

from graphmem.db.graph import Graph, Transaction
from graphmem.domain.tenancy import Workspace


@dataclass(frozen=True)
class WaitingJob:
    kind: str
    queued_at: datetime
    seconds: float


@dataclass(frozen=True)
class Hygiene:
    """`duplicates` are the facts that repeat another. `observers_per_fact` is the mean."""

    facts: int
    duplicates: int
    observers_per_fact: float
    most_observers: int
    rejected_facts: int
    oldest_waiting_job: WaitingJob | None


async def measure(graph: Graph, workspace: Workspace) -> Hygiene:
    async def read(tx: Transaction) -> Hygiene:
        lens = asdict(workspace.lens(private="all"))
        [held] = await tx.run("hygiene.facts", **lens)
        [ended] = await tx.run("hygiene.rejected", workspace=workspace.uid)
        oldest = await tx.run("hygiene.oldest_job", workspace=workspace.uid)
        return Hygiene(
            observers_per_fact=round(held.pop("beliefs") / (held["facts"] or 1), 2),
            rejected_facts=ended["rejected"],
            oldest_waiting_job=WaitingJob(**oldest[0]) if oldest else None,
            **held,
        )

    return await graph.reading(read)
