"""Where a search enters the graph: the vector and full-text indexes, seen through a lens."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from typing import Literal

from graphmem.db.graph import Transaction
from graphmem.db.queries import query
from graphmem.domain.search import SearchQuery
from graphmem.domain.types import Json
from graphmem.text.lucene import MAX_QUERY_WORDS, lucene
from graphmem.text.words import joined_words, pairs_of_characters, terms

# People tell of a thing in the days after it.
TOLD_WITHIN = timedelta(days=14)
_MOST_JUST_SAID = 10
_FEW = 15
# Below 100 the quantised vector index misses true neighbours.
BREADTHS = (100, 1000)
# As `recall.rescored` needs.
_FEWEST_BY_WORDS = 300
# A search asks for so many times what the share of visible hits calls for.
_SPARE = 1.5
_WIDEST, _READ_ONE_BY_ONE, _LAST_BREADTH = 5000, 5000, 10_000

Kind = Literal["messages", "observations"]


@dataclass(frozen=True)
class Searched:
    """`crowded_out` is the query, if it gave too few and the index has more.

    `depth` is how many hits it took to find enough that are visible, where that is known.
    """

    ids: Sequence[str] = ()
    crowded_out: str | None = None
    depth: int | None = None


async def within_readers_sessions(tx: Transaction, search_query: SearchQuery) -> SearchQuery:
    """The same search_query, in a form that lets the index do most of the lens's work."""
    if search_query.lens.reader is None:
        return search_query
    [row] = await tx.run("recall.sessions_of_reader", **asdict(search_query.lens))
    return replace(search_query, lens=replace(search_query.lens, sessions=tuple(row["ids"])))


async def find(
    tx: Transaction,
    search_query: SearchQuery,
    kind: Kind,
    limit: int,
    worded: Searched | None = None,
) -> list[str]:
    """The ids of up to `limit` visible nodes from each index, however many are hidden.

    `worded` is what `by_words` gave, if it has run.
    """
    worded = worded or await by_words(tx, search_query, kind, limit)
    searches = await _by_meaning(tx, search_query, kind, limit, worded.depth), worded
    found = [key for search in searches for key in search.ids]
    if crowded_out := [search.crowded_out for search in searches if search.crowded_out]:
        ids, read_all = await one_by_one(tx, search_query, kind, limit)
        found += ids
        for text in [] if read_all else crowded_out:
            found += (await _widening(tx, text, _given(search_query, limit), (_LAST_BREADTH,))).ids
    return list(dict.fromkeys(found))


async def by_words(
    tx: Transaction, search_query: SearchQuery, kind: Kind, limit: int, depth: int | None = None
) -> Searched:
    """`depth` is how many hits it will probably take."""
    given = _given(search_query, limit)
    if not given["words"]:
        return Searched()
    search = query(f"recall.{kind}_by_words", filter=search_query.condition)
    return await _widening(tx, search, given, _breadths(_FEWEST_BY_WORDS, depth))


async def _by_meaning(
    tx: Transaction, search_query: SearchQuery, kind: Kind, limit: int, depth: int | None
) -> Searched:
    """Unless the index can narrow it, the lens will hide about as many hits as it did of words."""
    if not search_query.vector:
        return Searched()
    if kind == "messages":
        narrowing = _in_sessions(search_query)
    else:
        narrowing = "" if search_query.about is None else query("recall.about_peers")
    search = query(f"recall.{kind}_by_meaning", narrowing=narrowing, filter=search_query.condition)
    breadths = _breadths(BREADTHS[0], None if narrowing else depth)
    return await _widening(tx, search, search_query.parameters | {"limit": limit}, breadths)


def _breadths(least: int, depth: int | None) -> tuple[int, int]:
    return min(max(least, math.ceil(_SPARE * (depth or 0))), BREADTHS[-1]), BREADTHS[-1]


async def one_by_one(
    tx: Transaction, search_query: SearchQuery, kind: Kind, limit: int
) -> tuple[list[str], bool]:
    """The closest nodes, found with no index, and whether all the visible ones were compared."""
    lens = search_query.lens
    if kind == "observations":
        source = "held_by_reader" if lens.reader else "held_by_anyone"
    elif lens.reader:
        source = "stayed_for"
    else:
        source = "of_workspace" if lens.sessions is None else "of_sessions"
    search = query(
        f"recall.{kind}_one_by_one", source=query(f"recall.{source}"), filter=search_query.condition
    )
    given = {"stems": _stems(search_query), "limit": limit, "breadth": _READ_ONE_BY_ONE}
    [row] = await tx.run_text(search, search_query.parameters | given)
    return row["ids"], row["hits"] < _READ_ONE_BY_ONE


async def just_said(tx: Transaction, search_query: SearchQuery) -> list[str]:
    """Ask for these before the vector index, or one embedded in between would be in neither."""
    if search_query.vector is None:
        return []
    wanted = {"workspace": search_query.lens.workspace, "limit": _MOST_JUST_SAID}
    return [row["id"] for row in await tx.run("recall.messages_awaiting_vectors", **wanted)]


async def indirect(tx: Transaction, search_query: SearchQuery) -> list[str]:
    """Messages reached through a named speaker, a passage, a summary or a named entity."""
    summary_words = lucene(search_query.lens.workspace, search_query.wording, "lines")
    with_summaries = "summaries" not in search_query.without
    ways = {
        "by_speaker": search_query.vector,
        "by_passage": search_query.vector,
        "by_summary_meaning": with_summaries and search_query.vector,
        "by_summary_words": with_summaries and summary_words,
        "by_entity": True,
    }
    slots = {"narrowing": _in_sessions(search_query), "filter": search_query.condition}
    search = "\nUNION\n".join(query(f"recall.{way}", **slots) for way in ways if ways[way])
    given = {
        "speakers": [person.id for person in search_query.named],
        "summary_words": summary_words,
        "entities": search_query.entities,
        "stems": _stems(search_query),
        "few": _FEW,
    }
    return [row["id"] for row in await tx.run_text(search, search_query.parameters | given)]


async def observations_mentioning(
    tx: Transaction, search_query: SearchQuery, entities: list[str]
) -> list[str]:
    given = search_query.parameters | {"entities": entities, "few": _FEW}
    return [row["id"] for row in await tx.run("recall.observations_by_entity", **given)]


async def said_in_periods(tx: Transaction, search_query: SearchQuery, limit: int) -> list[str]:
    """The closest messages from each period that the query names, and from just after it."""
    search, found = query("recall.messages_by_date", filter=search_query.condition), []
    for first, last in search_query.periods:
        start = datetime.combine(first, time.min, UTC)
        end = datetime.combine(min(last, date.max - TOLD_WITHIN) + TOLD_WITHIN, time.max, UTC)
        window = {"start": start, "end": end, "breadth": BREADTHS[1], "limit": limit}
        found += [row["id"] for row in await tx.run_text(search, search_query.parameters | window)]
    return found


def _given(search_query: SearchQuery, limit: int) -> Json:
    words = lucene(search_query.lens.workspace, search_query.wording)
    return search_query.parameters | {"words": words, "stems": _stems(search_query), "limit": limit}


def _stems(search_query: SearchQuery) -> list[str]:
    """What a text that has the query's words contains. The stemmer writes a final "y" as "i"."""
    text = search_query.wording
    stems = [term.removesuffix("i") or term for term in terms(text)]
    whole = [word.lower() for word in joined_words(text)] + pairs_of_characters(text)
    return [*dict.fromkeys(whole[:MAX_QUERY_WORDS] + stems[:MAX_QUERY_WORDS])]


def _in_sessions(search_query: SearchQuery) -> str:
    return "" if search_query.lens.sessions is None else query("recall.in_sessions")


async def _widening(
    tx: Transaction, search: str, parameters: Json, breadths: tuple[int, ...]
) -> Searched:
    breadth, limit = breadths[0], parameters["limit"]
    while True:
        [row] = await tx.run_text(search, parameters | {"breadth": breadth})
        if len(row["ids"]) >= limit or row["hits"] < breadth:
            return Searched(row["ids"], depth=row.get("depth"))
        needed = math.ceil(_SPARE * breadth * limit / (len(row["ids"]) or 0.1))
        if breadth < breadths[-1]:
            breadth = min(needed, breadths[-1])
        elif needed <= _WIDEST:
            breadth = needed
        else:
            return Searched(row["ids"], search)
