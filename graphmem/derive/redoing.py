"""Deriving messages again, without undoing what a user has corrected or deleted."""

import json
from dataclasses import asdict, dataclass
from functools import partial

from graphmem.derive.passed import Passed
from graphmem.jobs import queue
from graphmem.jobs.derivations import job_for
from graphmem.records import Fact, Json, Workspace
from graphmem.store.graph import Graph, Transaction
from graphmem.store.observations import Turn

_BATCH = 500


@dataclass(frozen=True)
class Past:
    """What a message gave before. A sentence that is `closed` stays exactly as it is.

    With no `record` of what was deleted, only a sentence that still has all its beliefs is open.
    """

    sayings: list[Json]
    closed: list[tuple[int, int]]
    has_record: bool

    def allows(self, fact: Fact) -> bool:
        span = fact.sources[0]
        is_known = self.has_record or self.gave(fact)
        return is_known and not _overlaps(span.start, span.end, self.closed)

    def gave(self, fact: Fact) -> bool:
        """Whether the fact's sentence gave anything."""
        span = fact.sources[0]
        return _overlaps(span.start, span.end, [(it["start"], it["end"]) for it in self.sayings])

    @property
    def worded_here(self) -> set[str]:
        """A new wording replaces these. Were it taken for a repeat of one, the old would stay."""
        return {it["node"] for it in self.sayings if it["is_worded_here"]}

    @property
    def replaceable(self) -> set[str]:
        """The observations of its open sentences."""
        closed = {
            it["node"] for it in self.sayings if _overlaps(it["start"], it["end"], self.closed)
        }
        return {it["node"] for it in self.sayings} - closed


async def past(tx: Transaction, turn: Turn) -> Past:
    rows = await tx.run("rederiving.sayings", workspace=turn.workspace, id=turn.message.id)
    marks, sayings = (rows[0]["unlearned"], rows[0]["sayings"]) if rows else (None, [])
    closed = list(zip((marks or [])[::2], (marks or [])[1::2], strict=True))
    closed += [
        (it["start"], it["end"])
        for it in sayings
        if it["judged"] or it["about"] in turn.unobserved or (marks is None and not it["is_whole"])
    ]
    return Past(sayings, closed, marks is not None)


async def note_echoes(tx: Transaction, workspace: str, echoes: list[Fact]) -> None:
    """What they echoed may be forgotten before the next reading, to which they would be news."""
    if spans := [asdict(fact.sources[0]) for fact in echoes]:
        await tx.run("rederiving.note_echoes", workspace=workspace, spans=spans)


async def schedule(
    graph: Graph, workspace: Workspace, session: str | None, peer: str | None, dry_run: bool
) -> int:
    """Oldest first, and behind live traffic. One that already waits is not queued again."""
    wanted = {"session": session, "peer": peer, "hidden": list(workspace.erasing)}
    ids = [
        it["id"] for it in await graph.read("rederiving.listed", workspace=workspace.uid, **wanted)
    ]
    if dry_run:
        return len(ids)
    starts = range(0, len(ids), _BATCH)
    return sum(
        [await graph.writing(partial(_queue, workspace, ids[at : at + _BATCH])) for at in starts]
    )


async def _queue(workspace: Workspace, ids: list[str], tx: Transaction) -> int:
    wanted = {"workspace": workspace.uid, "ids": ids, "echo": Passed.ECHO.value}
    jobs = [
        job_for(workspace.uid, it["item"], json.loads(it["configuration"]), workspace.configuration)
        for it in await tx.run("rederiving.reopen", **wanted)
    ]
    await queue.add(tx, jobs, queue.BACKLOG)
    return len(jobs)


def _overlaps(start: int, end: int, spans: list[tuple[int, int]]) -> bool:
    return any(start < last and first < end for first, last in spans)
