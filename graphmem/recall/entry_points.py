"""Where a search enters the graph: the vector and full-text indexes, seen through a lens."""

from dataclasses import asdict, replace
from datetime import UTC, date, datetime, time, timedelta
from typing import Literal

from graphmem.language.words import content_words
from graphmem.recall.probe import Probe
from graphmem.records import Json
from graphmem.store.graph import Transaction
from graphmem.store.queries import query

MAX_QUERY_WORDS = 64
# People tell of a thing in the days after it.
TOLD_WITHIN = timedelta(days=14)
_LONGEST_WORD = 100
_MOST_JUST_SAID = 10
# Below 100 the quantised vector index misses true neighbours.
_BREADTHS = (100, 1000, 10_000)

Kind = Literal["messages", "observations"]


def lucene(workspace: str, text: str) -> str | None:
    """Only runs of letters and digits are kept, each in quotes, so no text is read as syntax."""
    kept = [word for word in dict.fromkeys(content_words(text)) if len(word) <= _LONGEST_WORD]
    quoted = " ".join(f'"{word}"' for word in kept[:MAX_QUERY_WORDS])
    return f"+workspace:{workspace} +content:({quoted})" if quoted else None


async def within_readers_sessions(tx: Transaction, probe: Probe) -> Probe:
    """The same probe, in a form that lets the index do most of the lens's work."""
    if probe.lens.reader is None:
        return probe
    rows = await tx.run("recall.sessions_of_reader", **asdict(probe.lens))
    return replace(probe, lens=replace(probe.lens, sessions=tuple(row["id"] for row in rows)))


async def find(tx: Transaction, probe: Probe, kind: Kind, limit: int) -> list[str]:
    """The ids of up to `limit` visible nodes from each index."""
    if kind == "messages":
        probe = await within_readers_sessions(tx, probe)
        narrowing = "" if probe.lens.sessions is None else query("recall.in_sessions")
    else:
        narrowing = "" if probe.about is None else query("recall.about_peers")
    words = (
        None
        if "words" in probe.without
        else lucene(probe.lens.workspace, probe.topic or probe.text)
    )
    found = []
    for index in ["meaning"] * bool(probe.vector) + ["words"] * bool(words):
        search = query(f"recall.{kind}_by_{index}", narrowing=narrowing, filter=probe.condition)
        found += await _widening(tx, search, probe.parameters | {"words": words, "limit": limit})
    return list(dict.fromkeys(found))


async def just_said(tx: Transaction, probe: Probe) -> list[str]:
    """Ask for these before the vector index, or one embedded in between would be in neither."""
    if probe.vector is None:
        return []
    wanted = {"workspace": probe.lens.workspace, "limit": _MOST_JUST_SAID}
    return [row["id"] for row in await tx.run("recall.messages_awaiting_vectors", **wanted)]


async def said_in_periods(tx: Transaction, probe: Probe, limit: int) -> list[str]:
    """The closest messages from each period that the query names, and from just after it."""
    search, found = query("recall.messages_by_date", filter=probe.condition), []
    for first, last in probe.periods:
        start = datetime.combine(first, time.min, UTC)
        end = datetime.combine(min(last, date.max - TOLD_WITHIN) + TOLD_WITHIN, time.max, UTC)
        window = {"start": start, "end": end, "breadth": _BREADTHS[1], "limit": limit}
        found += [row["id"] for row in await tx.run_text(search, probe.parameters | window)]
    return found


async def _widening(tx: Transaction, search: str, parameters: Json) -> list[str]:
    for breadth in _BREADTHS:
        [row] = await tx.run_text(search, parameters | {"breadth": breadth})
        if len(row["ids"]) >= parameters["limit"] or row["hits"] < breadth:
            break
    return list(row["ids"])
