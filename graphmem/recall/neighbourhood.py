"""The part of the graph around a search's entry points, as far as its reader may see it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache

from graphmem.language.names import Person, display_name
from graphmem.language.words import terms
from graphmem.recall import entry_points
from graphmem.recall.probe import Probe
from graphmem.records import Conclusion, Message
from graphmem.store.graph import Transaction
from graphmem.store.messages import as_message
from graphmem.store.queries import query


@dataclass(frozen=True)
class MessageNode:
    """One that does not `fit` the peers asked about can still lead to one that does.

    Of a long one, `passage` is the span closest to the query, and `cosine` is that span's.
    """

    item: Message
    cosine: float | None
    fits: bool
    before: str | None
    after: str | None
    observations: list[str]
    entities: list[str] = field(default_factory=list)
    passage: list[int] | None = None
    name: str | None = None

    @property
    def speaker(self) -> Person:
        return Person(self.item.peer, display_name(self.item.peer, self.name))


@dataclass(frozen=True)
class ObservationNode:
    id: str
    item: Conclusion
    cosine: float | None
    messages: list[str]
    entities: list[str] = field(default_factory=list)


@dataclass
class Neighbourhood:
    """`terms_of` remembers, since its nodes are ranked more than once."""

    messages: dict[str, MessageNode] = field(default_factory=dict)
    observations: dict[str, ObservationNode] = field(default_factory=dict)
    terms_of: Callable[[str], list[str]] = field(
        default_factory=lambda: cache(terms), compare=False, repr=False
    )

    @property
    def by_item(self) -> dict[str, MessageNode | ObservationNode]:
        """By the id that a hit has, which for an observation is that of the reader's belief."""
        return {**self.messages, **{node.item.id: node for node in self.observations.values()}}


@dataclass(frozen=True)
class Worded:
    """What the full-text indexes gave. `narrowed` is the probe within its reader's sessions."""

    narrowed: Probe
    messages: entry_points.Searched
    observations: entry_points.Searched


async def enter_by_words(
    tx: Transaction, probe: Probe, entries: int, beliefs: int | None = None
) -> Worded:
    """It needs no vector, so it can run while that is computed."""
    narrowed = await entry_points.within_readers_sessions(tx, probe)
    said = await entry_points.by_words(tx, narrowed, "messages", entries)
    if "observations" in probe.without:
        return Worded(narrowed, said, entry_points.Searched())
    believed = await entry_points.by_words(tx, probe, "observations", beliefs or entries)
    return Worded(narrowed, said, believed)


async def explore(
    tx: Transaction,
    probe: Probe,
    entries: int,
    climbs: bool = True,
    beliefs: int | None = None,
    worded: Worded | None = None,
) -> Neighbourhood:
    """Enter at the indexes, then step down to sources, along the talk, and up to beliefs."""
    found, words = Neighbourhood(), worded or await enter_by_words(tx, probe, entries, beliefs)

    async def observations() -> list[str]:
        if "observations" in probe.without:
            return []
        ids = await entry_points.find(
            tx, probe, "observations", beliefs or entries, words.observations
        )
        if probe.code:
            ids += await entry_points.mentioning(tx, probe, "observations", [*probe.code])
        await _add_observations(tx, probe, found, ids)
        return ids

    async def messages() -> list[str]:
        narrowed = words.narrowed.with_meaning_of(probe)
        ids = [*probe.also, *await entry_points.just_said(tx, probe)]
        ids += await entry_points.find(tx, narrowed, "messages", entries, words.messages)
        ids += await entry_points.indirect(tx, narrowed)
        return ids + await entry_points.said_in_periods(tx, probe, entries)

    believed, said = await tx.together(observations, messages)
    await (grow if climbs else _step)(tx, probe, found, said, believed)
    return found


async def grow(
    tx: Transaction, probe: Probe, found: Neighbourhood, said: list[str], believed: list[str]
) -> None:
    """Add those messages and observations, and their neighbours, where they may be seen."""
    await _step(tx, probe, found, said, believed)
    await climb(tx, probe, found, found.messages.values())


async def climb(
    tx: Transaction, probe: Probe, found: Neighbourhood, said: Iterable[MessageNode]
) -> None:
    """Add the observations drawn from those messages."""
    await _add_observations(tx, probe, found, [key for node in said for key in node.observations])


async def _step(
    tx: Transaction, probe: Probe, found: Neighbourhood, said: list[str], believed: list[str]
) -> None:
    await _add_observations(tx, probe, found, believed)
    held = (found.observations[key] for key in believed if key in found.observations)
    said = said + [message for node in held for message in node.messages]
    await _add_messages(tx, probe, found, said)
    if "conversation" not in probe.without:
        entered = (found.messages[key] for key in said if key in found.messages)
        beside = [turn for node in entered for turn in (node.before, node.after) if turn]
        await _add_messages(tx, probe, found, beside)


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
    if "observations" not in probe.without and (
        new := sorted(set(ids) - found.observations.keys())
    ):
        for row in await tx.run("recall.observations", ids=new, **probe.parameters):
            conclusion = Conclusion(**row.pop("item"))
            found.observations[row["id"]] = ObservationNode(item=conclusion, **row)
