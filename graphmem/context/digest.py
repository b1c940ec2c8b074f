"""A digest: what is coming up for a peer, and its lists, timelines and running totals.

It is worked out from the reader's beliefs at each read, so it never outlives one of them.
"""

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime

from graphmem.db.graph import Graph
from graphmem.domain.beliefs import Conclusion
from graphmem.domain.digests import DatedBelief, Digest, NamedList, Timeline, Total
from graphmem.domain.lens import Lens
from graphmem.domain.relations import EntityRelation
from graphmem.store.beliefs import relations
from graphmem.store.beliefs.held import Pair
from graphmem.store.messages import handouts
from graphmem.store.tenancy import peers
from graphmem.text.quantities import quantities

MOST_READ, MOST_UPCOMING, MOST_TIMELINES = 1000, 20, 20
_FEWEST_ON_A_TIMELINE = 3


async def digest(graph: Graph, lens: Lens, about: str) -> Digest:
    pair = Pair(replace(lens, personal=True), about)
    today = await peers.day_of(graph, lens.workspace, about, lens.as_of or datetime.now(UTC))
    upcoming, held, related = await asyncio.gather(
        pair.dated(graph, "upcoming", MOST_UPCOMING, today=today, latest=date.max),
        pair.dated(graph, "with_subjects", MOST_READ),
        relations.held(graph, pair.lens, [about]),
    )
    habits = [*_of_patterns(held)]
    timelines = [*habits, *_of_subjects(held, habits)][:MOST_TIMELINES]
    found = Digest(upcoming, _lists(related), timelines)
    await handouts.record(graph, lens.workspace, [*_beliefs(found)])
    return found


def _of_patterns(held: Sequence[DatedBelief]) -> Iterator[Timeline]:
    """Only here is there a total, because a dream has checked that no occasion counts twice."""
    by_id = {it.conclusion.id: it for it in held}
    for pattern in (it.conclusion for it in held if it.conclusion.level == "inductive"):
        entries = _in_order([by_id[it] for it in pattern.source_ids if it in by_id])
        if entries:
            first, *rest = amounts = [quantities(it.conclusion.content) for it in entries]
            units = [it for it in first if all(it in other for other in rest)]
            totals = [Total(round(sum(it[unit] for it in amounts), 2), unit) for unit in units]
            is_whole = len(entries) == len(pattern.source_ids)
            yield Timeline(pattern.content, entries, pattern, totals if is_whole else [])


def _of_subjects(held: Sequence[DatedBelief], taken: Sequence[Timeline]) -> Iterator[Timeline]:
    """The longest first, and none that lies within another."""
    groups = defaultdict[str, list[DatedBelief]](list)
    for belief in (it for it in held if it.conclusion.level == "explicit"):
        for key, name in belief.subjects.items():
            # A reader who heard the fact in other words may not have been told the name.
            if name.casefold() in belief.conclusion.content.casefold():
                groups[key].append(belief)
    shown = [{it.conclusion.id for it in timeline.entries} for timeline in taken]
    for key in sorted(groups, key=lambda it: (-len(groups[it]), it)):
        ids = {it.conclusion.id for it in groups[key]}
        if len(ids) >= _FEWEST_ON_A_TIMELINE and not any(ids <= it for it in shown):
            shown.append(ids)
            yield Timeline(groups[key][0].subjects[key], _in_order(groups[key]))


def _in_order(beliefs: Sequence[DatedBelief]) -> list[DatedBelief]:
    return sorted(beliefs, key=lambda it: (it.day, it.conclusion.since, it.conclusion.id))


def _lists(related: Sequence[EntityRelation]) -> list[NamedList]:
    names = defaultdict[str, dict[str, Conclusion]](dict)
    for it in reversed(related):
        # A merged entity's name may be one that this reader was never told.
        if it.target.name.casefold() in it.conclusion.content.casefold():
            names[it.type].setdefault(it.target.name, it.conclusion)
    return [NamedList(relation, items) for relation, items in sorted(names.items())]


def _beliefs(found: Digest) -> Iterator[Conclusion]:
    yield from (it.conclusion for it in found.upcoming)
    yield from (it for named in found.lists for it in named.items.values())
    for timeline in found.timelines:
        yield from filter(None, [timeline.pattern, *(it.conclusion for it in timeline.entries)])
