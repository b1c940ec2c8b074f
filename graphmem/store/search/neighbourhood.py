"""The part of the graph around a search's entry points, as far as its reader may see it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache

from graphmem.db.graph import Transaction
from graphmem.db.queries import query
from graphmem.domain.beliefs import Conclusion
from graphmem.domain.messages import Message
from graphmem.domain.search import SearchQuery
from graphmem.store.messages.messages import as_message
from graphmem.store.search import entry_points
from graphmem.text.names import Person, display_name
from graphmem.text.words import terms


@dataclass(frozen=True)
class FoundMessage:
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
class FoundObservation:
    id: str
    item: Conclusion
    cosine: float | None
    messages: list[str]
    entities: list[str] = field(default_factory=list)


@dataclass
class Neighbourhood:
    """`terms_of` remembers, since its nodes are ranked more than once."""

    messages: dict[str, FoundMessage] = field(default_factory=dict)
    observations: dict[str, FoundObservation] = field(default_factory=dict)
    terms_of: Callable[[str], list[str]] = field(
        default_factory=lambda: cache(terms), compare=False, repr=False
    )

    @property
    def by_item(self) -> dict[str, FoundMessage | FoundObservation]:
        """By the id that a hit has, which for an observation is that of the reader's belief."""
        return {**self.messages, **{node.item.id: node for node in self.observations.values()}}


@dataclass(frozen=True)
class Worded:
    """What the full-text indexes gave. `narrowed` is the query within its reader's sessions."""

    narrowed: SearchQuery
    messages: entry_points.Searched
    observations: entry_points.Searched


async def enter_by_words(
    tx: Transaction, search_query: SearchQuery, entries: int, beliefs: int | None = None
) -> Worded:
    """It needs no vector, so it can run while that is computed."""
    narrowed = await entry_points.within_readers_sessions(tx, search_query)
    believed, beliefs = entry_points.Searched(), beliefs or entries
    if "observations" not in search_query.without:
        believed = await entry_points.by_words(tx, search_query, "observations", beliefs)
    # The lens hides about as many messages as it did beliefs.
    depth = believed.depth and believed.depth * entries // beliefs
    said = await entry_points.by_words(tx, narrowed, "messages", entries, depth)
    return Worded(narrowed, said, believed)


async def explore(
    tx: Transaction,
    search_query: SearchQuery,
    entries: int,
    climbs: bool = True,
    beliefs: int | None = None,
    worded: Worded | None = None,
) -> Neighbourhood:
    """Enter at the indexes, then step down to sources, along the talk, and up to beliefs."""
    found, words = (
        Neighbourhood(),
        worded or await enter_by_words(tx, search_query, entries, beliefs),
    )

    async def observations() -> list[str]:
        if "observations" in search_query.without:
            return []
        ids = await entry_points.find(
            tx, search_query, "observations", beliefs or entries, words.observations
        )
        if entities := [*search_query.code, *search_query.related]:
            ids += await entry_points.observations_mentioning(tx, search_query, entities)
        await _add_observations(tx, search_query, found, ids)
        return ids

    async def messages() -> list[str]:
        narrowed = words.narrowed.with_meaning_of(search_query)
        ids = [*search_query.also, *await entry_points.just_said(tx, search_query)]
        ids += await entry_points.find(tx, narrowed, "messages", entries, words.messages)
        ids += await entry_points.indirect(tx, narrowed)
        return ids + await entry_points.said_in_periods(tx, search_query, entries)

    believed, said = await tx.together(observations, messages)
    await (grow if climbs else _step)(tx, search_query, found, said, believed)
    return found


async def grow(
    tx: Transaction,
    search_query: SearchQuery,
    found: Neighbourhood,
    said: list[str],
    believed: list[str],
) -> None:
    """Add those messages and observations, and their neighbours, where they may be seen."""
    await _step(tx, search_query, found, said, believed)
    await climb(tx, search_query, found, found.messages.values())


async def climb(
    tx: Transaction, search_query: SearchQuery, found: Neighbourhood, said: Iterable[FoundMessage]
) -> None:
    """Add the observations drawn from those messages."""
    await _add_observations(
        tx, search_query, found, [key for node in said for key in node.observations]
    )


async def _step(
    tx: Transaction,
    search_query: SearchQuery,
    found: Neighbourhood,
    said: list[str],
    believed: list[str],
) -> None:
    await _add_observations(tx, search_query, found, believed)
    held = (found.observations[key] for key in believed if key in found.observations)
    said = said + [message for node in held for message in node.messages]
    await _add_messages(tx, search_query, found, said)
    if "conversation" not in search_query.without:
        entered = (found.messages[key] for key in said if key in found.messages)
        beside = [turn for node in entered for turn in (node.before, node.after) if turn]
        await _add_messages(tx, search_query, found, beside)


async def _add_messages(
    tx: Transaction, search_query: SearchQuery, found: Neighbourhood, ids: Iterable[str]
) -> None:
    if new := sorted(set(ids) - found.messages.keys()):
        text = query("recall.messages", filter=search_query.condition)
        for row in await tx.run_text(text, search_query.parameters | {"ids": new}):
            message = as_message(row.pop("item"))
            found.messages[message.id] = FoundMessage(message, **row)


async def _add_observations(
    tx: Transaction, search_query: SearchQuery, found: Neighbourhood, ids: Iterable[str]
) -> None:
    if "observations" not in search_query.without and (
        new := sorted(set(ids) - found.observations.keys())
    ):
        for row in await tx.run("recall.observations", ids=new, **search_query.parameters):
            conclusion = Conclusion(**row.pop("item"))
            found.observations[row["id"]] = FoundObservation(item=conclusion, **row)
