"""Imported facts as beliefs, with their own times, levels and premises."""

import asyncio
from dataclasses import replace
from datetime import UTC, datetime

from graphmem.domain import venues
from graphmem.domain.beliefs import NewConclusion
from graphmem.domain.ids import new_id
from graphmem.domain.import_rows import ImportRow
from graphmem.domain.times import in_utc
from graphmem.domain.types import Json
from graphmem.policy.card_labels import card_fields
from graphmem.queue import jobs
from graphmem.store.beliefs import settlement, stated, subgraphs
from graphmem.store.tenancy import ledger, webhook_events
from graphmem.store.transfer.import_intake import Intake, KeyedRow
from graphmem.text.words import terms
from graphmem.truth.subgraph import Belief, Premise

NO_CONSENT = "The peer that it is about has not consented to that being remembered."


async def add(intake: Intake, rows: list[KeyedRow]) -> None:
    if not rows:
        return
    await ledger.note_premises(intake.tx, intake.workspace.uid)
    made = await asyncio.to_thread(lambda: [_fact(intake, it.row) for it in rows])
    waiting: list[tuple[KeyedRow, Json]] = []
    nodes = []
    for keyed, fact in zip(rows, made, strict=True):
        if not _is_welcome(intake, keyed.row):
            intake.refuse(keyed, NO_CONSENT)
        elif not keyed.row.premises:
            waiting.append((keyed, fact))
        else:
            nodes += await _store(intake, waiting) + await _infer(intake, keyed, fact)
            waiting = []
    if nodes := nodes + await _store(intake, waiting):
        job = jobs.new("embed", intake.workspace.uid, observations=nodes)
        await jobs.add(intake.tx, [job], jobs.BACKLOG)


def _is_welcome(intake: Intake, row: ImportRow) -> bool:
    consent = intake.consents[str(row.about or row.peer)]
    return consent == "inferred" or (consent == "stated" and row.level == "explicit")


def _fact(intake: Intake, row: ImportRow) -> Json:
    observer, now = str(row.peer), datetime.now(UTC)
    since = min(row.created_at or now, now).astimezone(UTC)
    venue = venues.in_metadata(row.metadata) or None
    new = NewConclusion(row.content, observer, row.about or observer, row.session, venue=venue)
    found = stated.stored(new, intake.sessions.get(row.session or ""), intake.workspace, since)
    fields = found["fields"] | {"level": row.level, "attribution": "stated", "confidence": 1.0}
    if row.level != "explicit":
        fields |= {"imported": True} | card_fields(row.content, "inferred")
    key = str(row.source_id) if row.keeps_id else new_id()
    belief = Belief(key, observer, since, session=row.session)
    belief = replace(belief, off_card=found["off_card"], lapses=_expiry(row) or found["lapses"])
    return {"fields": fields, "belief": subgraphs.properties_of(belief), "label": row.level.title()}


def _expiry(row: ImportRow) -> tuple[datetime] | None:
    """Metadata is the source's own, so what is no time there is only metadata."""
    try:
        return (in_utc(datetime.fromisoformat(row.metadata["expires_at"])),)
    except (KeyError, TypeError, ValueError, OverflowError):
        return None


async def _store(intake: Intake, facts: list[tuple[KeyedRow, Json]]) -> list[str]:
    if facts:
        await intake.tx.run("imports.add_facts", facts=[it for _, it in facts], **intake.place)
        await intake.note([(keyed, it["belief"]["id"]) for keyed, it in facts])
        made = [it["belief"]["id"] for _, it in facts]
        await webhook_events.announce(intake.tx, intake.workspace.uid, "conclusion.created", made)
    return [it["fields"]["id"] for _, it in facts]


async def _infer(intake: Intake, keyed: KeyedRow, fact: Json) -> list[str]:
    """It then stands and falls with all of its premises, as a deduction does."""
    row, keys = keyed.row, sorted(set(keyed.row.premises))
    found = await intake.tx.run("imports.premises", keys=keys, observer=row.peer, **intake.place)
    if len(found) < len(keys):
        intake.refuse(keyed, "It rests on a fact that its observer does not hold here.")
        return []
    since = max(fact["belief"]["since"], *(it["since"] for it in found))
    ground = tuple(Premise(it["node"], since) for it in found)
    taken = {term for it in found for term in terms(it["content"])}
    fact["belief"] |= {"grounds": subgraphs.as_text((ground,))}
    fact["fields"] |= {
        "attribution": "inferred",
        "imported": True,
        "depth": max(it["depth"] for it in found) + 1,
        "borrowed": sorted(taken.intersection(terms(row.content))),
    }
    nodes = await _store(intake, [(keyed, fact)])
    links = [{"id": it["node"], "is_premise": True, "observers": [row.peer]} for it in found]
    await intake.tx.run(
        "settlement.set_links", nodes=[{"id": nodes[0], "links": links}], **intake.place
    )
    await settlement.settle(intake.tx, intake.workspace.uid, nodes)
    return nodes
