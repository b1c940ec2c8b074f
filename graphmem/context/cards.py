"""Peer cards. Unless a user has set one, a card is a view of beliefs, and so is never stale."""

import asyncio
from dataclasses import asdict, replace

from graphmem.context import labels
from graphmem.hygiene.credentials import without_credentials
from graphmem.ids import fingerprint
from graphmem.language.sentences import one_line
from graphmem.records import Card, Lens, Workspace
from graphmem.store import consent, peers
from graphmem.store.beliefs import Pair
from graphmem.store.graph import Graph, Transaction

MAX_LINES, MAX_LINE_LENGTH = 40, 200


async def read(graph: Graph, lens: Lens, observed: str) -> Card | None:
    key, lens = fingerprint(lens.reader, observed), replace(lens, personal=True)
    if lens.reader and (rows := await graph.read("cards.get", id=key, **asdict(lens))):
        return Card(rows[0]["lines"], None)
    rows = await Pair(lens, observed).rows(graph, "for_card", MAX_LINES, unranked=labels.UNRANKED)
    lines: dict[str, str] = {}
    for row in rows:
        line = one_line(f"{row['label'] or 'ATTRIBUTE'}: {row['content']}", MAX_LINE_LENGTH)
        lines.setdefault(line, row["id"])
    return Card(list(lines), list(lines.values())) if lines else None


async def set_by_user(
    graph: Graph, workspace: Workspace, observer: str, observed: str, lines: list[str]
) -> Card:
    lines = await asyncio.to_thread(without_credentials, lines)

    async def work(tx: Transaction) -> None:
        await peers.ensure_all(tx, workspace, {observer, observed})
        await consent.require(tx, workspace, [observed])
        await tx.run(
            "cards.set",
            workspace=workspace.uid,
            id=fingerprint(observer, observed),
            observer=observer,
            observed=observed,
            lines=lines,
        )

    await graph.writing(work)
    return Card(lines, None)


async def unset(graph: Graph, workspace: Workspace, observer: str, observed: str) -> None:
    await graph.write("cards.unset", workspace=workspace.uid, id=fingerprint(observer, observed))
