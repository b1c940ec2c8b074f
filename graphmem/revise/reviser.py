"""Comparing new observations with those in the graph, and writing what was found."""

import asyncio
from collections.abc import Sequence
from functools import partial
from itertools import product

from graphmem.db.graph import Graph, Transaction
from graphmem.engine import Engine
from graphmem.errors import ModelError
from graphmem.inference import catalogue
from graphmem.inference.interfaces import Models, Urgency
from graphmem.policy.statements import Statement
from graphmem.queue.jobs import Job
from graphmem.revise.relations import RelationJudge
from graphmem.store.beliefs import comparisons, settlement
from graphmem.store.beliefs.comparisons import Comparison, Relation, record
from graphmem.store.tenancy import ledger
from graphmem.text.claims import REPORTED
from graphmem.text.words import terms

# Of the candidates, the generating model reads this many.
_READ = 3


async def compare(
    graph: Graph,
    models: Models,
    workspace: str,
    statement: Statement,
    vector: list[float],
    siblings: Sequence[Statement] = (),
) -> Comparison:
    """`siblings` come from the same message, and are not in the graph yet."""
    found = await comparisons.candidates(graph, workspace, statement, models.embedder.name, vector)
    candidates = [it for it, _ in found]
    related = [it for it, cosine in found if _may_be_related(models, statement, it, cosine)]
    judge, findings = RelationJudge(models, Urgency.BACKGROUND), []
    nearest = [it for it in related if _may_share_a_subject(statement, it)][:_READ]
    ended: list[Statement] = []
    for candidate in [*siblings, *candidates]:
        is_near = candidate in nearest and (
            not ended or _shares_a_word(candidate, [statement, *ended])
        )
        for later, earlier, happened in _both_ways(statement, candidate):
            if kind := await judge.conflict_kind(later, earlier, is_near and happened):
                findings.append(Relation(later.id, earlier.id, kind))
                ended.append(candidate)
    return Comparison(statement.id, statement.slot, findings)


def _both_ways(new: Statement, old: Statement) -> list[tuple[Statement, Statement, bool]]:
    """Each order, and whether they were ever said in it. At one time, `new` counts as later."""
    times = [*product(new.said_at, old.said_at)]
    is_after = not times or any(a >= b for a, b in times)
    return [(new, old, is_after), (old, new, any(a < b for a, b in times))]


def _may_be_related(models: Models, new: Statement, old: Statement, cosine: float | None) -> bool:
    """Asked about two unrelated statements, a small model now and then ends one."""
    known = catalogue.entries().get(models.embedder.name)
    is_far = known and cosine is not None and cosine < known.related_cosine
    return not is_far or new.corrects or _shares_a_word(old, [new])


def _may_share_a_subject(first: Statement, second: Statement) -> bool:
    """What is said of a thing, or of someone who is no peer, is filed under whoever said it."""
    is_reported = any(REPORTED.match(it.content) for it in (first, second))
    return is_reported or first.about.id == second.about.id


def _shares_a_word(candidate: Statement, others: list[Statement]) -> bool:
    """One change ends one matter. Having lost a job, a model may take the choir for lost too."""
    own = set(terms(candidate.plainly)) - set(terms(candidate.about.name))
    return any(own.intersection(terms(it.plainly)) for it in others)


async def revise(engine: Engine, job: Job) -> None:
    """Compare what a client stated or imported, or what was derived beside another message."""
    graph, models = engine.graph, await engine.loaded_models()
    listed = partial(comparisons.uncompared, graph, job.workspace, job.messages)
    after, model = "", models.embedder.name
    while batch := await listed(model, after):
        await _revise_batch(graph, models, job.workspace, batch)
        after = batch[-1][0].id


async def _revise_batch(
    graph: Graph, models: Models, workspace: str, batch: Sequence[tuple[Statement, list[float]]]
) -> None:
    found: list[Comparison] = []
    write = partial(graph.writing, partial(_write, workspace, found))
    try:
        for start in range(0, len(batch), step := models.reading_slots):
            part = batch[start : start + step]
            found += await asyncio.gather(*(compare(graph, models, workspace, *it) for it in part))
    except ModelError:
        if found:  # Or a model that fails now and then would never get through.
            await write()
        raise
    await write()


async def _write(workspace: str, found: list[Comparison], tx: Transaction) -> None:
    await ledger.note_premises(tx, workspace)
    await record(tx, workspace, found)
    await settlement.settle(tx, workspace, [it.id for it in found if it.findings])
