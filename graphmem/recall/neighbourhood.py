"""The part of the graph around a search's entry points, as far as its reader may see it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from graphmem.recall import entry_points
from graphmem.recall.probe import Probe
from graphmem.records import Conclusion, Message
from graphmem.store.graph import Transaction
from graphmem.store.messages import as_message
from graphmem.store.queries import query


@dataclass(frozen=True)
class MessageNode:
    """One that does not `fit` the peers asked about can still lead to one that does."""

    item: Message
    cosine: float | None
    fits: bool
    before: str | None
    after: str | None
    observations: list[str]


@dataclass(frozen=True)
class ObservationNode:
    id: str
    item: Conclusion
    cosine: float | None
    messages: list[str]


@dataclass
class Neighbourhood:
    messages: dict[str, MessageNode] = field(default_factory=dict)
    observations: dict[str, ObservationNode] = field(default_factory=dict)


async def explore(tx: Transaction, probe: Probe, entries: int) -> Neighbourhood:
    """Enter at the indexes, then step down to sources, along the talk, and up to beliefs."""
    found, with_beliefs = Neighbourhood(), "observations" not in probe.without
    if with_beliefs:
        believed = await entry_points.find(tx, probe, "observations", entries)
        await _add_observations(tx, probe, found, believed)
    sources = [message for node in found.observations.values() for message in node.messages]
    said = await entry_points.just_said(tx, probe)
    said += await entry_points.find(tx, probe, "messages", entries)
    dated = await entry_points.said_in_periods(tx, probe, entries)
    await _add_messages(tx, probe, found, said + dated + sources)
    if "conversation" not in probe.without:
        beside = [
            turn for node in found.messages.values() for turn in (node.before, node.after) if turn
        ]
        await _add_messages(tx, probe, found, beside)
    if with_beliefs:
        drawn = [
            observation for node in found.messages.values() for observation in node.observations
        ]
        await _add_observations(tx, probe, found, drawn)
    return found


async def _add_messages(
    tx: Transaction, probe: Probe, found: Neighbourhood, ids: Iterable[str]
) -> None:
    if new := sorted(set(ids) - found.messages.keys()):
        text = query("recall.messages", filter=probe.condition)
        for row in await tx.run_text(text, probe.parameters | {"ids": new}):
            message = as_message(row.pop("item"))
            found.messages[message.id] = MessageNode(message, **row)


async def _add_observations(
    tx: Transaction, probe: Probe, found: Neighbourhood, ids: Iterable[str]
) -> None:
    if new := sorted(set(ids) - found.observations.keys()):
        for row in await tx.run("recall.observations", ids=new, **probe.parameters):
            conclusion = Conclusion(**row.pop("item"))
            found.observations[row["id"]] = ObservationNode(item=conclusion, **row)
