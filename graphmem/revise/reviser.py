"""Comparing new observations with those in the graph, and writing what was found."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial

from graphmem.engine import Engine
from graphmem.inference.interfaces import Models, Urgency
from graphmem.jobs.queue import Job
from graphmem.language.names import Person, display_name
from graphmem.records import Json
from graphmem.revise import probing
from graphmem.revise.judging import Court
from graphmem.revise.statements import Statement
from graphmem.store import ledger, settling
from graphmem.store.graph import Graph, Transaction
from graphmem.truth.web import Bearing

_RIVALS, _BATCH = 30, 50


@dataclass(frozen=True)
class Finding:
    later: str
    earlier: str
    bearing: Bearing


@dataclass(frozen=True)
class Comparison:
    """`slot` is the statement's own. `findings` go both ways, as it may be heard first or last."""

    id: str
    slot: str | None
    findings: list[Finding]


async def compare(
    graph: Graph,
    models: Models,
    workspace: str,
    statement: Statement,
    vector: list[float],
    siblings: Sequence[Statement] = (),
) -> Comparison:
    """`siblings` come from the same message, and are not in the graph yet."""
    wanted = {"id": statement.id, "slot": statement.slot, "vector": vector, "limit": _RIVALS}
    wanted["about"] = statement.about.id
    rows = []
    if probing.is_readable(statement):
        model = models.embedder.name
        rows = await graph.read("revising.rivals", workspace=workspace, model=model, **wanted)
    court, findings = Court(models, Urgency.BACKGROUND), []
    rivals = [_statement(row["item"]) for row in rows]
    await court.probe(statement, rivals)
    for rival in [*siblings, *rivals]:
        for later, earlier in ((statement, rival), (rival, statement)):
            if bearing := await court.bearing(later, earlier):
                findings.append(Finding(later.id, earlier.id, bearing))
    return Comparison(statement.id, statement.slot, findings)


async def record(
    tx: Transaction, workspace: str, comparisons: Sequence[Comparison], complete: bool = True
) -> None:
    """The caller holds the ledger's lock. What is not `complete` is left to a `revise` job."""
    marks = [{"id": it.id, "slot": it.slot, "compared": complete or None} for it in comparisons]
    await tx.run("revising.mark", workspace=workspace, nodes=marks)
    if findings := [asdict(finding) for it in comparisons for finding in it.findings]:
        await tx.run("revising.add_conflicts", workspace=workspace, conflicts=findings)


async def revise(engine: Engine, job: Job) -> None:
    """Compare what two workers derived at one time, or what was stored before revision existed."""
    graph, models = engine.graph, await engine.loaded_models()
    wanted = {"workspace": job.workspace, "model": models.embedder.name, "limit": _BATCH}
    after = ""
    while rows := await graph.read("revising.uncompared", after=after, **wanted):
        found = [
            await compare(graph, models, job.workspace, _statement(row["item"]), row["vector"])
            for row in rows
        ]
        await graph.writing(partial(_write, job.workspace, found))
        after = found[-1].id


async def _write(workspace: str, found: list[Comparison], tx: Transaction) -> None:
    await ledger.note_premises(tx, workspace)
    await record(tx, workspace, found)
    await settling.settle(tx, workspace, [it.id for it in found if it.findings])


def _statement(item: Json) -> Statement:
    about = Person(item["about"], display_name(item["about"], item["name"]))
    manner = bool(item["corrects"]), item["stated"], item["kind"]
    return Statement(item["id"], item["content"], about, *manner)
