"""Contradictions: while an observer holds both sides of a conflict that nothing settles."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from graphmem.domain.ids import fingerprint
from graphmem.text.sentences import one_line
from graphmem.truth.authority import effect
from graphmem.truth.grounds import resting_on
from graphmem.truth.subgraph import Belief, Node, Premise, Subgraph
from graphmem.truth.timelines import assertions_of, revoked

_LONGEST_SIDE = 500


def contradictions(subgraph: Subgraph) -> list[Node]:
    """All that are within reach, or have a side that is."""
    found: dict[str, Node] = {}
    for old, new, observer in _disputes(subgraph):
        key = _key(old, new)
        stored = subgraph.nodes.get(key)
        node = found.setdefault(key, _contradiction(key, old, new, stored))
        known = {belief.id: belief for belief in stored.beliefs} if stored else {}
        for belief in _overlaps(old, new, observer, known):
            if all(belief.id != other.id for other in node.beliefs):
                node.beliefs.append(belief)
    return [node for node in found.values() if node.beliefs]


def opposites(subgraph: Subgraph, node: Node, observer: str) -> list[Node]:
    """Those that the observer cannot hold beside `node`, whichever was said first."""

    def opposes(new: Node, old: Node) -> bool:
        assertions = [*product(assertions_of(new, observer), assertions_of(old, observer))]
        open_ones = (it for it in old.conflicts if it.by == new.id and observer not in it.dismissed)
        return any(effect(it.kind, new, a, old, b) for it in open_ones for a, b in assertions)

    return [it for it in subgraph.nodes.values() if opposes(it, node) or opposes(node, it)]


def _key(old: Node, new: Node) -> str:
    return fingerprint("contradiction", sorted((old.id, new.id)))


def _disputes(subgraph: Subgraph) -> Iterator[tuple[Node, Node, str]]:
    for key in sorted(subgraph.nodes):
        old = subgraph.nodes[key]
        for conflict in old.conflicts:
            new = subgraph.nodes.get(conflict.by)
            if new is None or subgraph.reach.isdisjoint((old.id, new.id, _key(old, new))):
                continue
            for observer in (peer for peer in old.observers if peer not in conflict.dismissed):
                if any(
                    effect(conflict.kind, new, later, old, earlier) == "disputed"
                    for later in assertions_of(new, observer)
                    for earlier in assertions_of(old, observer)
                ):
                    yield old, new, observer


def _contradiction(key: str, old: Node, new: Node, stored: Node | None) -> Node:
    first, second = (f"“{one_line(side.content, _LONGEST_SIDE)}”" for side in (old, new))
    wordings = [f"These conflict: {a} and {b}" for a, b in ((first, second), (second, first))]
    content = stored.content if stored and stored.content in wordings else wordings[0]
    about = stored.about if stored and stored.about in (old.about, new.about) else new.about
    depth = max(old.depth, new.depth) + 1
    node = Node(key, content, about, about, "inferred", "contradiction", depth)
    side = old if old.kind == "project_fact" else new
    return replace(node, kind=side.kind, placed=side.placed, pinned=bool(stored and stored.pinned))


def _overlaps(old: Node, new: Node, observer: str, known: dict[str, Belief]) -> Iterator[Belief]:
    for first in old.held_by(observer):
        for second in new.held_by(observer):
            since = max(first.since, second.since)
            until = min((it.until for it in (first, second) if it.until), default=None)
            if until and until <= since:
                continue
            key = fingerprint(sorted((first.id, second.id)))[:21]
            sides = sorted([(old, first), (new, second)], key=lambda it: (it[1].since, it[0].id))
            belief = replace(
                known.get(key, Belief(key, observer, since)),
                since=since,
                until=until,
                closed_at=until,
                ended_because="premise_ended" if until else None,
                session=sides[1][1].session,
                grounds=(tuple(Premise(node.id, since) for node, _ in sides),),
            )
            yield revoked(replace(resting_on(belief, sides), off_card=True))
