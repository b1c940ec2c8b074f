"""Adding some rows of a batch, all in one transaction. A row is only ever added once."""

import asyncio
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from graphmem.db.graph import Graph, Transaction
from graphmem.db.metadata import BLANK, properties
from graphmem.db.queries import query
from graphmem.domain.ids import fingerprint, new_id
from graphmem.domain.import_rows import ImportRow
from graphmem.domain.messages import MemberSettings, NewMessage
from graphmem.domain.metadata_keys import marked_consent, marked_private
from graphmem.domain.tenancy import Workspace
from graphmem.domain.times import in_utc
from graphmem.domain.types import Json
from graphmem.errors import ConflictError, NotFoundError
from graphmem.policy import noise
from graphmem.store.messages import sessions
from graphmem.store.messages.append import append
from graphmem.store.messages.roster import Roster
from graphmem.store.transfer import import_facts
from graphmem.store.transfer.import_intake import Intake, KeyedRow, RowOutcome
from graphmem.text.credentials import redacted, without_credentials
from graphmem.text.names import declared_name

_UNREASONED = {"reasoning": {"enabled": False}}
_HOOKED = ("claude-code", "codex")
_ADDED = RowOutcome("added")


@dataclass(frozen=True)
class Heading:
    """`source` is the name of the file or the server."""

    source: str
    format: str
    expected: int | None = None


async def add(
    graph: Graph, workspace: Workspace, batch: str, heading: Heading, rows: Sequence[KeyedRow]
) -> dict[str, RowOutcome]:
    """By key."""
    clean = await asyncio.to_thread(lambda: {it.key: _cleaned(it) for it in rows})
    fields = without_credentials(vars(heading))

    async def work(tx: Transaction) -> dict[str, RowOutcome]:
        intake = Intake(tx, workspace, batch)
        if not await tx.run("workspaces.hold", uid=workspace.uid):
            raise NotFoundError(f"The workspace {workspace.id!r} was deleted.")
        [opened] = await tx.run("imports.open", fields=fields, **intake.place)
        if opened["former"] == "rolling_back":
            raise ConflictError(f"The import {batch!r} is being rolled back. Wait for that.")
        new = await _unseen(intake, [*clean.values()])
        new = await _uncaptured(intake, new) if heading.format in _HOOKED else new
        await _make_room(intake, new)
        spoken = (it for it in new if it.row.type in ("message", "membership"))
        for kind, run in groupby(spoken, lambda it: it.row.type):
            await (_add_messages if kind == "message" else _move_members)(intake, [*run])
        await import_facts.add(intake, [it for it in new if it.row.type == "fact"])
        await _add_cards(intake, [it for it in new if it.row.type == "card"])
        await tx.run(
            "imports.mark_stays",
            sessions=[*intake.sessions],
            since=intake.locked_at,
            **intake.place,
        )
        return intake.outcomes

    return await graph.writing(work)


def _cleaned(keyed: KeyedRow) -> KeyedRow:
    row = keyed.row
    texts: Json = {"content": redacted(row.content), "place": redacted(row.place)}
    metadata = without_credentials(row.metadata)
    return replace(keyed, row=replace(row, metadata=metadata, **texts))


async def _unseen(intake: Intake, rows: list[KeyedRow]) -> list[KeyedRow]:
    for seen in await intake.tx.run("imports.seen", keys=[it.key for it in rows], **intake.place):
        is_own = seen["batch"] == intake.batch
        intake.outcomes[seen["key"]] = RowOutcome("resumed" if is_own else "repeated")
    rows = [it for it in rows if it.key not in intake.outcomes]
    kept = [it for it in rows if it.row.keeps_id and it.row.type in ("message", "fact")]
    ids = [it.row.source_id for it in kept]
    found = await intake.tx.run("imports.taken", ids=ids, **intake.place) if ids else []
    taken = {row["id"] for row in found}
    for keyed in kept:
        if keyed.row.source_id in taken:
            intake.outcomes[keyed.key] = RowOutcome("repeated", "Something here has that id.")
        taken.add(keyed.row.source_id)
    return [it for it in rows if it.key not in intake.outcomes]


async def _uncaptured(intake: Intake, rows: list[KeyedRow]) -> list[KeyedRow]:
    """Hooks store the turns of a transcript as they happen, under other ids and times."""
    said = [
        {"key": it.key, "session": it.row.session, "text": it.row.content, "at": in_utc(at)}
        for it in rows
        if it.row.type == "message" and (at := it.row.created_at)
    ]
    for row in await intake.tx.run("imports.captured", said=said, **intake.place):
        intake.outcomes[row["key"]] = RowOutcome("repeated", "A hook has captured it.")
    return [it for it in rows if it.key not in intake.outcomes]


async def _make_room(intake: Intake, rows: list[KeyedRow]) -> None:
    """Makes the peers and sessions that the rows name, and joins their members."""
    tx, workspace = intake.tx, intake.workspace
    for name in sorted({it.row.session for it in rows if it.row.session}):
        intake.sessions[name], created = await sessions.lock(tx, workspace, name)
        if created:
            await tx.run("imports.claim_session", id=name, **intake.place)
    names = {name for it in rows for name in (it.row.peer, it.row.about, *it.row.members) if name}
    peers = [{"id": name, "uid": new_id()} for name in sorted(names)]
    for peer in await tx.run("imports.ensure_peers", peers=peers, blank=BLANK, **intake.place):
        intake.consents[peer["id"]] = peer["consent"] or workspace.rules.usual_consent
        intake.locked_at = intake.locked_at or peer["now"]
    for keyed in rows:
        row = keyed.row
        if row.type in ("peer", "session"):
            await _describe(intake, keyed)
        is_added = intake.outcomes.get(keyed.key, _ADDED) == _ADDED
        if row.members and row.session and row.type != "membership" and is_added:
            await (await Roster.load(tx, workspace, row.session)).add(_members(row))


def _members(row: ImportRow) -> dict[str, MemberSettings]:
    return {peer: MemberSettings(**given) for peer, given in row.members.items()}


async def _move_members(intake: Intake, rows: list[KeyedRow]) -> None:
    """A join with no time is the start of an export, and brings back nobody who has left."""
    for keyed in rows:
        place = {"workspace": intake.workspace.uid, "session": keyed.row.session}
        known = [] if keyed.row.created_at else await intake.tx.run("members.ever", **place)
        joining = _members(keyed.row)
        for row in known:
            joining.pop(row["peer"], None)
        roster = await Roster.load(intake.tx, intake.workspace, str(keyed.row.session))
        await roster.add(joining)
        if keyed.row.left:
            await roster.remove(keyed.row.left)
    await intake.note([(it, intake.sessions[str(it.row.session)].uid) for it in rows])


async def _describe(intake: Intake, keyed: KeyedRow) -> None:
    row = keyed.row
    name = str(row.peer if row.type == "peer" else row.session)
    stored, consent = properties(row.metadata, row.configuration), marked_consent(row.metadata)
    if row.type == "peer":
        stored["name"] = declared_name(json.loads(stored["metadata"]))
        stored |= {"consent": consent, "imported_consent": consent} if consent else {}
    at = row.created_at and in_utc(row.created_at)
    given = {"id": name, "properties": stored, "created_at": at} | intake.place
    found = await intake.tx.run_text(query("imports.describe", label=row.type.title()), given)
    if not found:
        intake.outcomes[keyed.key] = RowOutcome("repeated", f"The {row.type} is here already.")
        return
    await intake.note([(keyed, found[0]["uid"])])
    if row.type == "session":
        changes: Json = {"metadata": row.metadata, "configuration": row.configuration}
        intake.sessions[name] = replace(intake.sessions[name], **changes)
    elif consent:
        intake.consents[name] = consent


async def _add_messages(intake: Intake, rows: list[KeyedRow]) -> None:
    tx, workspace, added = intake.tx, intake.workspace, []
    in_order = sorted(rows, key=lambda it: str(it.row.session))
    for (name, visitor), run in groupby(in_order, _run_of):
        batch = {}
        for keyed in run:
            new = _message(keyed.row)
            if rule := noise.rule_against(new, workspace.rules.noise):
                intake.refuse(keyed, f"It meets the workspace's noise rule {rule}.")
            else:
                added.append((keyed, str(keyed.row.source_id) if keyed.row.keeps_id else new_id()))
                batch[added[-1][1]] = new
        session = intake.sessions[name]
        roster = await Roster.load(tx, workspace, name) if visitor else None
        await append(tx, workspace, session, batch, is_backlog=True)
        intake.sessions[name] = replace(session, last_seq=session.last_seq + len(batch))
        if roster and visitor and visitor not in roster.members:
            await roster.remove([visitor])
    await intake.note(added)


def _run_of(keyed: KeyedRow) -> tuple[str, str | None]:
    return str(keyed.row.session), keyed.row.peer if keyed.visiting else None


def _message(row: ImportRow) -> NewMessage:
    configuration: Json = {} if row.derived else _UNREASONED
    private = row.private or bool(marked_private(row.metadata))
    fields = row.content, row.metadata, configuration, row.created_at, private
    return NewMessage(str(row.peer), *fields)


async def _add_cards(intake: Intake, rows: list[KeyedRow]) -> None:
    for keyed in rows:
        row = keyed.row
        about = str(row.about or row.peer)
        card = {"id": fingerprint(row.peer, about)} | intake.place
        if intake.consents[about] == "none":
            intake.refuse(keyed, import_facts.NO_CONSENT)
        elif await intake.tx.run("imports.has_card", **card):
            intake.outcomes[keyed.key] = RowOutcome("repeated", "A card is set here already.")
        else:
            pair = {"observer": row.peer, "observed": about}
            await intake.tx.run("cards.set", lines=row.content.splitlines(), **pair, **card)
            await intake.tx.run("imports.mark_card", **card)
            await intake.note([(keyed, card["id"])])
