"""Accepting messages: one transaction holds them, their jobs and their receipt."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import asdict, replace
from datetime import UTC, datetime

from graphmem.db.graph import Graph, Transaction
from graphmem.domain.ids import fingerprint, new_id, new_workspace_uid
from graphmem.domain.messages import Message, NewMessage
from graphmem.domain.tenancy import Workspace
from graphmem.policy import noise
from graphmem.store.messages import capture_claims, review_lane, sessions
from graphmem.store.messages.append import append, as_posted
from graphmem.store.messages.capture_claims import CaptureClaim
from graphmem.store.messages.messages import as_message
from graphmem.store.tenancy import receipts
from graphmem.text.credentials import redacted, without_credentials
from graphmem.text.tokens import count_tokens


def batch_fingerprint(workspace: Workspace, session: str, batch: list[NewMessage]) -> str:
    return fingerprint(workspace.uid, session, [vars(message) for message in batch])


def identifies_itself(batch: list[NewMessage]) -> bool:
    """Whether the client's own times prove that an identical batch is this one again.

    One message timed to the second proves nothing: a person can say "ok" twice in a second, and
    exported chats often give many messages one time.
    """
    times = [message.created_at for message in batch if message.created_at]
    return len(times) == len(batch) and (len(set(times)) > 1 or times[0].microsecond > 0)


async def post(
    graph: Graph,
    workspace: Workspace,
    session: str,
    batch: list[NewMessage],
    key: str,
    claim: CaptureClaim | None = None,
    trusted: bool = True,
) -> list[Message]:
    """Store `batch`, or hold it for review, unless a request with this `key` already did."""
    return await graph.writing(await _posting(workspace, session, batch, key, claim, trusted))


async def warm_writes(graph: Graph) -> None:
    """Post a message and roll it back: a new Neo4j takes seconds to plan these queries."""
    workspace = Workspace("", new_workspace_uid(), "", {}, {}, datetime.now(UTC))
    work = await _posting(workspace, "session", [NewMessage("peer", "text")], new_id())

    async def undone(tx: Transaction) -> None:
        names = {"organization": "", "id": workspace.uid, "uid": workspace.uid}
        await tx.run("workspaces.ensure", properties={}, **names)
        await work(tx)
        raise _RolledBackError

    with contextlib.suppress(_RolledBackError):
        await graph.writing(undone)


class _RolledBackError(Exception):
    pass


async def _posting(
    workspace: Workspace,
    session: str,
    given: list[NewMessage],
    key: str,
    claim: CaptureClaim | None = None,
    trusted: bool = True,
) -> Callable[[Transaction], Awaitable[list[Message]]]:
    def prepared() -> tuple[dict[str, NewMessage], dict[str, int], dict[str, str | None]]:
        batch = {new_id(): _without_credentials(new) for new in given}
        counts = {name: count_tokens(new.content) for name, new in batch.items()}
        rules = workspace.rules.noise
        return batch, counts, {name: noise.rule_against(new, rules) for name, new in batch.items()}

    batch, token_counts, unwanted = await asyncio.to_thread(prepared)
    request = batch_fingerprint(workspace, session, [*batch.values()])

    async def work(tx: Transaction) -> list[Message]:
        locked, _ = await sessions.lock(tx, workspace, session)
        ids, now = list(batch), datetime.now(UTC)
        if earlier := await receipts.claim(tx, workspace.uid, f"{locked.uid}/{key}", request, ids):
            again = dict(zip(earlier, batch.values(), strict=True))
            return await _as_first_answered(tx, workspace, session, again)
        if claim:  # An untrusted key could otherwise lock the trusted out.
            await (capture_claims.take if trusted else capture_claims.check)(
                tx, workspace, session, claim
            )
        wanted = {name: new for name, new in batch.items() if not unwanted[name]}
        held = [review_lane.dropped(name, session, rule) for name, rule in unwanted.items() if rule]
        if not trusted:  # Dated in the future, it could never be superseded.
            dated = {
                name: replace(it, created_at=min(it.created_at or now, now))
                for name, it in wanted.items()
            }
            held += [review_lane.waiting(name, session, new) for name, new in dated.items()]
        await review_lane.add(tx, workspace, held)
        stored = await append(tx, workspace, locked, wanted if trusted else {}, token_counts)
        return [
            stored.get(name) or _unstored(name, session, new, now, is_noise=bool(unwanted[name]))
            for name, new in batch.items()
        ]

    return work


def _without_credentials(new: NewMessage) -> NewMessage:
    return replace(new, content=redacted(new.content), metadata=without_credentials(new.metadata))


def _unstored(name: str, session: str, new: NewMessage, now: datetime, is_noise: bool) -> Message:
    return replace(
        as_posted(name, session, 0, new, now), withheld="noise" if is_noise else "review"
    )


async def _as_first_answered(
    tx: Transaction, workspace: Workspace, session: str, batch: Mapping[str, NewMessage]
) -> list[Message]:
    """Less any that has been deleted since."""
    wanted = asdict(workspace.lens()) | {"ids": list(batch), "session": session}
    rows = await tx.run("messages.get_all", **wanted)
    found = {row["item"]["id"]: as_message(row["item"]) for row in rows}
    for row in await tx.run("review.states", **wanted) if len(found) < len(batch) else []:
        name, is_noise = row["id"], row["state"] == "dropped"
        found[name] = _unstored(name, session, batch[name], datetime.now(UTC), is_noise)
    return [found[name] for name in batch if name in found]
