"""Tying messages and observations to the entities that they mention."""

from collections.abc import Mapping

from graphmem.store.graph import Transaction
from graphmem.store.queries import query


async def link(
    tx: Transaction, workspace: str, label: str, mentioned: Mapping[str, Mapping[str, str]]
) -> None:
    """`mentioned` has, for the id of each node, its entities' names by their keys."""
    mentions = [
        {"source": source, "id": key, "name": name}
        for source, names in mentioned.items()
        for key, name in names.items()
    ]
    if mentions:
        given = {"workspace": workspace, "mentions": sorted(mentions, key=lambda one: one["id"])}
        await tx.run_text(query("entities.link", label=label), given)
