"""The stretches of time for which an observer held an explicit observation.

They follow from the order in which things were said, not that in which they were derived. So old
history never overrides newer belief, and taking a message away undoes all that it did.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime

from graphmem.domain.ids import new_id
from graphmem.domain.types import Ending
from graphmem.truth.authority import effect
from graphmem.truth.subgraph import Assertion, Belief, Moment, Node, Subgraph

_LAST = 2**62
# The later ones are only for a lens that sees none of the first, and a thing can move for ever.
_MOST_ENDERS = 30


@dataclass(frozen=True)
class EndingEvent:
    """An assertion of `node` that ends an earlier one, until the time when it was `rejected`."""

    assertion: Assertion
    node: str
    because: Ending
    rejected: datetime | None = None


@dataclass
class _Stint:
    since: datetime
    assertions: list[Assertion] = field(default_factory=list)
    ender: EndingEvent | None = None


def assertions_of(node: Node, observer: str) -> list[Assertion]:
    """What a client stated counts as heard at that time."""
    if node.attribution != "stated":
        return node.heard_by(observer)
    return [
        Assertion(
            "", it.session or "", (it.since, it.since, 0, 0), (observer,), project=node.project
        )
        for it in node.held_by(observer)
    ]


def enders(
    subgraph: Subgraph, node: Node, earlier: Assertion, observer: str | None
) -> list[EndingEvent]:
    """In their order. With no `observer`, all that anyone heard and did not reject."""
    found = []
    for conflict in node.conflicts:
        opposite = subgraph.nodes.get(conflict.by)
        if opposite is None:
            continue
        rejected = _rejections(opposite)
        for later in opposite.assertions:
            rejections = {peer: rejected.get((peer, later.message)) for peer in later.observers}
            counts = observer in rejections if observer else None in rejections.values()
            result = counts and effect(conflict.kind, opposite, later, node, earlier)
            if result and result != "disputed":
                found.append(
                    EndingEvent(later, opposite.id, result, rejections.get(observer or ""))
                )
    return sorted(found, key=lambda ender: ender.assertion.moment)[:_MOST_ENDERS]


def beliefs_of(subgraph: Subgraph, node: Node, observer: str) -> list[Belief]:
    """Each keeps the id of the stored belief that it continues."""
    stored, heard = node.held_by(observer), assertions_of(node, observer)
    if node.attribution == "stated":
        return [_pinned(subgraph, node, it, heard) for it in stored]
    revoked = [(it, [h for h in heard if h.message in (it.heard_in or ())]) for it in stored]
    revoked = [(belief, its) for belief, its in revoked if belief.revoked_at and its]
    free = [assertion for assertion in heard if not any(assertion in its for _, its in revoked)]
    ending = {assertion: enders(subgraph, node, assertion, observer) for assertion in free}
    stints = list(
        _stints({assertion: _up_to_the_last_word(its) for assertion, its in ending.items()})
    )
    continued = _matched(stints, [it for it in stored if not it.revoked_at])
    beliefs = []
    for index, stint in enumerate(stints):
        belief = _heard(
            continued[index] or Belief(new_id(), observer, stint.since), stint.assertions
        )
        belief = _ended(belief, stint, ending[stint.assertions[-1]], stints[index + 1 :])
        alone = len(stints) == 1 and not revoked
        beliefs.append(
            replace(belief, since=stint.since, heard_in=None if alone else belief.heard_in)
        )
    beliefs += [_pinned(subgraph, node, _heard(belief, its), its) for belief, its in revoked]
    return sorted(beliefs, key=lambda belief: belief.since)


def _rejections(node: Node) -> dict[tuple[str, str], datetime | None]:
    """By observer and message."""
    rejected = (it for it in reversed(node.beliefs) if it.revoked_as == "rejected")
    return {(it.observer, said): it.revoked_at for it in rejected for said in it.heard_in or ()}


def _up_to_the_last_word(found: list[EndingEvent]) -> list[EndingEvent]:
    """After an ender that nobody rejected, no other can matter."""
    last = next((index for index, ender in enumerate(found) if not ender.rejected), len(found))
    return found[: last + 1]


def _stints(ending: dict[Assertion, list[EndingEvent]]) -> Iterator[_Stint]:
    every = [ender for its in ending.values() for ender in its]
    moments = {it.moment for it in (*ending, *(ender.assertion for ender in every))}
    moments |= {(it.rejected, it.rejected, _LAST, 0) for it in every if it.rejected}
    stint: _Stint | None = None
    for now in sorted(moments):
        live = [it for it, its in ending.items() if it.moment <= now and not _in_force(its, now)]
        if live:
            stint = stint or _Stint(now[0])
            stint.assertions = list(dict.fromkeys([*stint.assertions, *live]))
        elif stint:
            stint.assertions.sort(key=lambda it: it.moment)
            stint.ender = _in_force(ending[stint.assertions[-1]], now)[0]
            yield stint
            stint = None
    if stint:
        yield stint


def _in_force(found: list[EndingEvent], now: Moment) -> list[EndingEvent]:
    return [
        ender
        for ender in found
        if ender.assertion.moment <= now
        and not (ender.rejected and (ender.rejected, ender.rejected, _LAST, 0) <= now)
    ]


def _matched(stints: list[_Stint], stored: list[Belief]) -> list[Belief | None]:
    """By the same start, else by a shared message, else the latest takes what was the only one."""
    found: list[Belief | None] = [None] * len(stints)
    unused = list(stored)

    def fit(stint: _Stint, belief: Belief) -> int:
        shares = any(it.message in (belief.heard_in or ()) for it in stint.assertions)
        same_start = belief.since == stint.since
        return 4 * same_start + 2 * shares + (belief.heard_in is None)

    fits = [(fit(it, belief), at, belief) for at, it in enumerate(stints) for belief in stored]
    for score, index, belief in sorted(
        fits, key=lambda it: (-it[0], it[1] if it[0] > 1 else -it[1])
    ):
        if score and found[index] is None and belief in unused:
            found[index] = belief
            unused.remove(belief)
    return found


def _heard(belief: Belief, assertions: list[Assertion]) -> Belief:
    first = min(assertions, key=lambda it: it.moment)
    times = {assertion.message: assertion.at for assertion in assertions}
    lapses = {assertion.message: assertion.lapses_at or assertion.at for assertion in assertions}
    return replace(
        belief,
        since=first.at,
        session=first.session,
        position=first.moment[3],
        times_derived=len(times),
        off_card=all(assertion.off_card for assertion in assertions) or None,
        heard_in=tuple(times),
        heard_at=tuple(times.values()) if len(times) > 1 else None,
        lapses=tuple(lapses.values()) if lapses != times else None,
    )


def _ended(belief: Belief, stint: _Stint, found: list[EndingEvent], later: list[_Stint]) -> Belief:
    """For a lens that sees no ender, a later stint still takes this one's place."""
    ender, own = stint.ender, set(stint.assertions)
    again = [
        assertion.message for it in later for assertion in it.assertions if assertion not in own
    ]
    resumed = next((it.since for it in later if own.intersection(it.assertions)), None)
    standing = [it for it in found if not (it.rejected and it.rejected <= stint.since)]
    messages = dict.fromkeys([*(it.assertion.message for it in standing), *again[:_MOST_ENDERS]])
    return replace(
        belief,
        until=max(ender.assertion.at, stint.since) if ender else None,
        ended_because=ender.because if ender else None,
        ended_by=ender.node if ender else None,
        ended_in=tuple(messages) if ender else None,
        closed_at=resumed,
    )


def _pinned(subgraph: Subgraph, node: Node, belief: Belief, assertions: list[Assertion]) -> Belief:
    """One that a user stated or revoked stays one belief, whatever else is heard."""
    found = [
        it for it in enders(subgraph, node, assertions[-1], belief.observer) if not it.rejected
    ]
    stint = _Stint(belief.since, assertions, found[0] if found else None)
    return revoked(_ended(belief, stint, found, []))


def revoked(belief: Belief) -> Belief:
    """Ended by its user's rejection or edit, if there was one."""
    if belief.revoked_at is None:
        return belief
    at = max(belief.revoked_at, belief.since)
    return replace(
        belief,
        until=min(belief.until or at, at),
        ended_because=belief.revoked_as,
        ended_by=None,
        closed_at=min(belief.closed_at or at, at),
    )
