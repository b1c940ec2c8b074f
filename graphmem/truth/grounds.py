"""For how long a conclusion stands on its premises."""

from dataclasses import replace
from datetime import datetime

from graphmem.text.words import terms
from graphmem.truth.inheritance import Support, limited_by
from graphmem.truth.subgraph import Belief, Ground, Node, Premise, Subgraph
from graphmem.truth.timelines import revoked

LEAST_SUPPORTS, LEAST_SESSIONS = 3, 2


def confidence_of(supports: int, sessions: int) -> float:
    """Of a pattern: 0.62 at the least that it needs, and never 1."""
    return round((supports + sessions) / (supports + sessions + 3), 2)


def beliefs_of(subgraph: Subgraph, node: Node, observer: str) -> list[Belief]:
    """One whose premises are gone, not merely ended, is gone too."""
    found: list[Belief] = []
    for stored in sorted(node.held_by(observer), key=lambda belief: belief.since):
        if found and not found[-1].revoked_at and found[-1].holds_at(stored.since):
            stored = replace(found[-1], grounds=found.pop().grounds + stored.grounds)
        if belief := _standing(subgraph, node, stored):
            found.append(belief)
    return found


def resting_on(belief: Belief, supports: list[Support]) -> Belief:
    """With what a lens must see to see it: a message behind each support, or its session."""
    messages: list[str] = []
    sessions: list[str] = []
    projects: list[str] = []
    for node, held in supports:
        if held.rests_on is not None:
            messages += held.rests_on
            sessions += held.stated_in or ()
            projects += held.stated_for or ()
        elif node.attribution == "stated":
            sessions.append(held.session or "")
            projects += [node.project] if node.project else []
        else:
            heard = (it.message for it in node.heard_by(held.observer))
            messages.append(next(it for it in heard if it in (held.heard_in or (it,))))
    return replace(
        limited_by(belief, supports),
        premises=tuple(held.id for _, held in supports),
        rests_on=tuple(dict.fromkeys(messages)),
        stated_in=tuple(sorted(set(sessions))) or None,
        stated_for=tuple(sorted(set(projects))) or None,
        off_card=any(held.off_card for _, held in supports) or None,
    )


def _standing(subgraph: Subgraph, node: Node, belief: Belief) -> Belief | None:
    observer = belief.observer
    left = (_what_is_left(subgraph, node, ground, observer) for ground in belief.grounds)
    begun = [
        (ground, start) for ground in left if (start := _start(subgraph, node, ground, observer))
    ]
    if not begun:
        return None
    grounds = tuple(ground for ground, _ in begun)
    first, since = min(begun, key=lambda it: it[1])
    until = None if node.amends else _end(subgraph, node, grounds, observer, since)
    if until and belief.confirmed_at and belief.confirmed_at <= until:
        until = None
    opening = [_support(subgraph, it, observer) for it in first if it.at <= since]
    every = {it.node: _support(subgraph, it, observer) for ground in grounds for it in ground}
    held = [it for _, it in every.values() if until or it.until is None]
    belief = replace(
        resting_on(belief, opening),
        premises=tuple(it.id for _, it in every.values()),
        venue=limited_by(belief, list(every.values())).venue,
        grounds=grounds,
        since=since,
        until=until,
        closed_at=until,
        ended_because="premise_ended" if until else None,
        ended_in=None,
        ended_by=None,
    )
    if node.is_a_pattern:
        belief = replace(belief, confidence=confidence_of(len(held), len(_sessions(held))))
    return revoked(belief)


def _what_is_left(subgraph: Subgraph, node: Node, ground: Ground, observer: str) -> Ground:
    """A pattern can lose a support, and a deduction cannot."""
    left = tuple(
        it
        for it in ground
        if it.node in subgraph.nodes and subgraph.nodes[it.node].held_by(observer)
    )
    return left if left == ground or node.is_a_pattern else ()


def _start(subgraph: Subgraph, node: Node, ground: Ground, observer: str) -> datetime | None:
    """When it first had enough premises, and all the words that it took from premises."""
    missing, held = set(node.borrowed), []
    for moment in sorted({it.at for it in ground}):
        for premise, belief in (
            _support(subgraph, it, observer) for it in ground if it.at == moment
        ):
            missing.difference_update(terms(premise.content))
            held.append(belief)
        if not missing and _enough(node, ground, held):
            return moment
    return None


def _end(
    subgraph: Subgraph, node: Node, grounds: tuple[Ground, ...], observer: str, since: datetime
) -> datetime | None:
    def held(ground: Ground, moment: datetime) -> list[Belief]:
        stints = (subgraph.nodes[it.node].held_by(observer) for it in ground if it.at <= moment)
        now = (next((one for one in its if one.holds_at(moment)), None) for its in stints)
        return [belief for belief in now if belief]

    premises = (subgraph.nodes[it.node] for ground in grounds for it in ground)
    ends = {max(it.until, since) for one in premises for it in one.held_by(observer) if it.until}
    for moment in sorted(ends):
        if not any(_enough(node, ground, held(ground, moment)) for ground in grounds):
            return moment
    return None


def _enough(node: Node, ground: Ground, held: list[Belief]) -> bool:
    if node.is_a_pattern:
        return len(held) >= LEAST_SUPPORTS and len(_sessions(held)) >= LEAST_SESSIONS
    return len(held) == len(ground)


def _sessions(beliefs: list[Belief]) -> set[str]:
    return {belief.session for belief in beliefs if belief.session}


def _support(subgraph: Subgraph, premise: Premise, observer: str) -> Support:
    node = subgraph.nodes[premise.node]
    stints = node.held_by(observer)
    return node, next((it for it in reversed(stints) if it.since <= premise.at), stints[0])
