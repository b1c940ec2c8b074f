"""What a dream reads and writes, and the record of each."""

import json
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from functools import partial
from typing import Any

from graphmem.db.filters import Field
from graphmem.db.graph import Graph, Row, Transaction
from graphmem.db.lists import Listing
from graphmem.db.metadata import decoded
from graphmem.domain import configuration, venues
from graphmem.domain.dreams import Attempt, Dream
from graphmem.domain.ids import fingerprint, new_id
from graphmem.domain.lens import Lens
from graphmem.domain.pages import Page, Paging
from graphmem.domain.premises import HeldBelief, InferenceDraft
from graphmem.domain.rules import Kind, Topic
from graphmem.domain.tenancy import Workspace
from graphmem.domain.types import Json, Level
from graphmem.errors import NotFoundError
from graphmem.policy import kinds
from graphmem.policy.card_labels import card_fields
from graphmem.queue import jobs
from graphmem.queue.jobs import Job
from graphmem.store.beliefs import corrections, settlement, subgraphs
from graphmem.store.messages import code_links, entities
from graphmem.store.tenancy import ledger, webhook_events, workspaces
from graphmem.store.tenancy.seeds import seed_of
from graphmem.text.claims import REPORTED
from graphmem.text.mentions import common_in, named_in
from graphmem.text.names import Person, display_name
from graphmem.text.words import terms
from graphmem.truth.subgraph import Belief, Premise

MOST_READ = 2000


class CalledOffError(Exception):
    """The job has passed to another worker, or its peer or workspace was deleted."""


@dataclass(frozen=True)
class DreamRun:
    """What was learned in the `dreamless` sessions is not read."""

    job: Job
    observer: str
    subject: Person
    dreamless: list[str]
    lens: Lens | None = None
    may_infer: bool = True
    infer_about: Sequence[Topic] = ()
    excluded: Sequence[str] = ()


@dataclass(frozen=True)
class Inference:
    """Unless its draft is rejected, it supports the observation `known`, or else is a new one."""

    level: Level
    premises: tuple[HeldBelief, ...]
    draft: InferenceDraft
    known: str | None = None
    content: str = ""
    vector: list[float] | None = None
    embedder: str = ""
    makers: Json = field(default_factory=dict)


def _as_dream(attempts: list[Json], **stored: Any) -> Dream:
    return Dream(attempts=[Attempt(**attempt) for attempt in attempts], **stored)


_FIELDS = {
    "id": Field("n.id"),
    "observer_id": Field("n.observer"),
    "observed_id": Field("n.observed"),
    "started_at": Field("n.started_at", "time"),
}
_ALL = Listing("dreams.matching", _FIELDS, _as_dream, newest_first=True)


async def get(graph: Graph, workspace: Workspace, dream: str) -> Dream:
    if rows := await graph.read("dreams.get", workspace=workspace.uid, id=dream):
        return _as_dream(**rows[0]["item"])
    raise NotFoundError(f"There is no dream {dream!r} in the workspace {workspace.id!r}.")


async def page(
    graph: Graph, workspace: Workspace, filters: Json | None, paging: Paging
) -> Page[Dream]:
    return await _ALL.page(graph, filters, paging, workspace=workspace.uid)


async def begin(graph: Graph, job: Job) -> DreamRun:
    observer, observed = job.details["observer"], job.details["observed"]
    pair = {"workspace": job.workspace, "observer": observer, "observed": observed}

    async def work(tx: Transaction) -> DreamRun:
        if not await jobs.is_held(tx, job):
            raise CalledOffError
        if not (rows := await tx.run("dreams.begin", id=job.id, **pair)):
            raise CalledOffError
        dreamless = [
            row["id"]
            for row in await tx.run("dreams.sessions", **pair)
            if not configuration.resolve("dream", "enabled", True, json.loads(row["configuration"]))
        ]
        subject = Person(observed, display_name(observed, rows[0]["name"]))
        house = Workspace(**decoded(rows[0]["house"]))
        may_infer = (rows[0]["consent"] or house.rules.usual_consent) == "inferred"
        allowed = house.lens(observer), may_infer, house.rules.infer_about
        return DreamRun(job, observer, subject, dreamless, *allowed, house.rules.excluded_topics)

    return await graph.writing(work)


async def premises(graph: Graph, run: DreamRun, model: str) -> list[HeldBelief]:
    lens = asdict(run.lens or Lens(run.job.workspace, run.observer))
    wanted = {"about": run.subject.id, "dreamless": run.dreamless, "limit": MOST_READ}
    return [
        HeldBelief(**row)
        for row in await graph.read("dreams.premises", model=model, **wanted, **lens)
    ]


async def was_tried(
    graph: Graph, run: DreamRun, level: Level, premises: tuple[HeldBelief, ...]
) -> bool:
    own, key = _ids(run, level, premises)
    rows = await graph.read("dreams.tried", workspace=run.job.workspace, key=key)
    return own in {row["id"] for row in rows}


async def record(graph: Graph, run: DreamRun, finding: Inference) -> HeldBelief | None:
    """Returns what it made. If a premise has gone meanwhile, nothing is left of the attempt."""
    return await graph.writing(partial(_record, run, finding))


async def withdraw(graph: Graph, run: DreamRun, belief: HeldBelief) -> None:
    if workspace := await workspaces.by_uid(graph, run.job.workspace):
        with suppress(NotFoundError):
            await corrections.reject(graph, workspace, belief.belief)


async def finish(
    tx: Transaction,
    run: DreamRun,
    read: int,
    new: list[HeldBelief],
    method: str | None,
    is_cut_short: bool,
) -> None:
    read_all = not is_cut_short and len(new) < MOST_READ
    place = {"workspace": run.job.workspace, "id": run.job.id, "read_all": read_all}
    done = {"read": read, "new": [it.belief for it in new], "method": method}
    await tx.run("dreams.finish", reader=run.observer, **done, **place)


def _ids(run: DreamRun, level: Level, premises: tuple[HeldBelief, ...]) -> tuple[str, str]:
    """Of this observer's attempt, and of anyone's."""
    key = fingerprint(level, run.subject.id, sorted(belief.id for belief in premises))
    return fingerprint(key, sorted(belief.belief for belief in premises)), key


async def _record(run: DreamRun, finding: Inference, tx: Transaction) -> HeldBelief | None:
    workspace, draft = run.job.workspace, finding.draft
    if not await jobs.is_held(tx, run.job):
        raise CalledOffError
    await ledger.lock(tx, workspace)
    used = list(dict.fromkeys(finding.premises + draft.supports))
    read = [{"belief": it.belief, "content": it.content} for it in used]
    [row] = await tx.run("dreams.intact", workspace=workspace, observer=run.observer, premises=read)
    if row["intact"] < len(read):
        return None
    node, conclusion, made = finding.known, None, None
    if not draft.rejected:
        node = node or _node_id(await seed_of(tx, workspace), run, finding)
        if (conclusion := await _conclude(tx, run, finding, node)) is None:
            return None
        made = None if finding.known else _as_held(finding, node, conclusion)
    own, key = _ids(run, finding.level, finding.premises)
    fields = {
        "id": own,
        "key": key,
        "level": finding.level,
        "premises": [belief.belief for belief in used],
        "wording": draft.wording,
        "reason": draft.rejected and draft.rejected.value,
        "conclusion": conclusion,
    }
    # It goes with any of these, since its wording may have their words.
    nodes = [belief.id for belief in used] + ([node] if node else [])
    await tx.run(
        "dreams.add_attempt", workspace=workspace, dream=run.job.id, fields=fields, read=nodes
    )
    return made


def _depth(finding: Inference) -> int:
    return max(belief.depth for belief in finding.draft.supports) + 1


def _kind(finding: Inference) -> Kind:
    """Nobody gave it as an order, and no project's docs should have it."""
    kind = kinds.kind_of(REPORTED.sub("", finding.content))
    return "attribute" if kind in ("instruction", "project_fact") else kind


def _node_id(seed: str, run: DreamRun, finding: Inference) -> str:
    """With its depth, so that a conclusion can never come to rest on one that rests on it."""
    words = finding.content.casefold()
    return fingerprint(seed, run.subject.id, finding.level, _depth(finding), words)


async def _conclude(tx: Transaction, run: DreamRun, finding: Inference, key: str) -> str | None:
    """The id of the observer's belief in the observation `key`, which gains this ground."""
    workspace, supports = run.job.workspace, finding.draft.supports
    now = max(datetime.now(UTC), *(belief.since for belief in supports))
    ground = tuple(Premise(belief.id, now) for belief in supports)
    node = (await subgraphs.load(tx, workspace, [key])).nodes.get(key)
    stored = node.held_by(run.observer) if node else []
    held = next((belief for belief in stored if belief.until is None), None)
    if any(belief.revoked_at for belief in stored) or (finding.known and not held):
        return None
    if held and finding.level == "inductive":
        known = {premise.node for premise in held.grounds[0]}
        more = tuple(premise for premise in ground if premise.node not in known)
        belief = replace(held, grounds=(held.grounds[0] + more, *held.grounds[1:]))
    else:
        belief = held or Belief(new_id(), run.observer, now)
        belief = replace(belief, grounds=(*belief.grounds, ground))
    await _store(tx, run, finding, key, belief, is_new=held is None)
    change = await settlement.settle(tx, workspace, [key])
    return belief.id if key in change.after.nodes else None


async def _store(
    tx: Transaction, run: DreamRun, finding: Inference, key: str, belief: Belief, is_new: bool
) -> None:
    workspace, supports, subject = run.job.workspace, finding.draft.supports, run.subject
    taken = {term for support in supports for term in terms(support.content)}
    fields = (
        {
            "id": key,
            "content": finding.content,
            "about": subject.id,
            "stated_by": subject.id,
            "attribution": "inferred",
            "level": finding.level,
            "depth": _depth(finding),
            "kind": _kind(finding),
            "confidence": finding.draft.confidence,
            "borrowed": sorted(taken.intersection(terms(finding.content))),
        }
        | card_fields(finding.content, "inferred")
        | finding.makers
    )
    entry = {"observer": run.observer, "fields": subgraphs.properties_of(belief)}
    given = {"workspace": workspace, "fields": fields, "label": finding.level.title()}
    premises = [support.id for support in supports]
    await tx.run("conclusions.infer", premises=premises, beliefs=[entry] * is_new, **given)
    if is_new:
        await webhook_events.announce(tx, workspace, "conclusion.created", [belief.id])
    else:
        changed = entry | {"node": key, "is_new": False}
        await tx.run("settlement.set_beliefs", workspace=workspace, beliefs=[changed])
    if finding.vector:
        item = {"id": key, "vector": finding.vector}
        await tx.run("dreams.set_vector", workspace=workspace, item=item, model=finding.embedder)
        mentioned = named_in(finding.content, [subject], subject.id)
        mentioned += common_in(finding.content, subject)
        await entities.mention(tx, workspace, "Observation", {key: mentioned})
        repo = venues.as_fields(venues.joined(it.venue for it in supports)).get("repo")
        said = {"id": key, "content": finding.content, "repo": repo}
        await code_links.link(tx, workspace, "Observation", [said])


def _as_held(finding: Inference, node: str, conclusion: str) -> HeldBelief:
    supports = finding.draft.supports
    return replace(
        supports[0],
        id=node,
        belief=conclusion,
        content=finding.content,
        level=finding.level,
        attribution="inferred",
        depth=_depth(finding),
        premises=[support.belief for support in supports],
        venue=venues.joined(support.venue for support in supports),
    )


async def with_new_evidence(
    graph: Graph, interval: int, idle: int
) -> AsyncIterator[tuple[Workspace, Row]]:
    """The pairs that could dream. A workspace with none is passed over until it learns more."""
    for row in await graph.read("dreams.restless", idle=idle):
        workspace = Workspace(**decoded(row["item"]))
        if not configuration.resolve("dream", "enabled", True, workspace.configuration):
            continue
        pairs = await graph.read("dreams.pairs", workspace=workspace.uid, interval=interval)
        for pair in (it for it in pairs if not it["is_stuck"]):
            yield workspace, pair
        if not pairs:
            await graph.write("dreams.rest", workspace=workspace.uid, lessons=row["lessons"])
