"""What a conclusion takes from its premises. It is never wider, and never lasts longer."""

from dataclasses import replace
from datetime import datetime

from graphmem.domain import venues
from graphmem.truth.subgraph import Belief, Node

Support = tuple[Node, Belief]


def limited_by(belief: Belief, supports: list[Support]) -> Belief:
    limits = [held if held.rests_on is not None else node for node, held in supports]
    profiles = set.intersection(*(set(it.profiles or ()) for it in limits))
    starts: dict[str, datetime] = {}
    lapses: list[datetime] = []
    for node, held in supports:
        if not node.pinned:
            lapses += _lapses(held)
            for clock, start in _clocks(node, held):
                starts[clock] = min(start, starts.get(clock, start))
    return replace(
        belief,
        venue=venues.joined(it.venue or () for it in limits) or None,
        profiles=tuple(sorted(profiles)),
        carries=all(it.carries for it in limits),
        lapses=(min(lapses),) if lapses else None,
        clocks=tuple(starts) or None,
        clocks_from=tuple(starts.values()) or None,
    )


def _last_heard(held: Belief) -> datetime:
    return held.heard_at[-1] if held.heard_at else held.since


def _lapses(held: Belief) -> list[datetime]:
    named = held.lapses and (held.rests_on is not None or held.lapses[-1] > _last_heard(held))
    return [held.lapses[-1]] if held.lapses and named else []


def _clocks(node: Node, held: Belief) -> list[tuple[str, datetime]]:
    if held.rests_on is not None:
        return list(zip(held.clocks or (), held.clocks_from or (), strict=True))
    if node.clock is None or _lapses(held):
        return []
    return [(node.clock, node.ages_from or _last_heard(held))]
