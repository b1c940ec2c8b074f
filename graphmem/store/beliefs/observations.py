"""What derivation reads from the graph, and what it writes."""

from dataclasses import asdict, dataclass, field
from datetime import datetime

from graphmem.db.graph import Graph, Row, Transaction
from graphmem.db.metadata import decoded
from graphmem.domain.beliefs import Fact
from graphmem.domain.lens import Lens
from graphmem.domain.messages import Message, OutcomeState
from graphmem.domain.rules import Consent, Rules, rules_of
from graphmem.domain.venues import Venue
from graphmem.policy.card_labels import card_fields
from graphmem.policy.placement import Circumstances, Placement, sort
from graphmem.store.messages import entities, messages
from graphmem.store.messages.messages import as_message
from graphmem.text.mentions import common_in, named_in
from graphmem.text.names import Person, display_name, is_a_name, name_openings

_ALIKE = 3


@dataclass(frozen=True)
class Turn:
    """A message in its setting. `others` are the peers it may name; `present` are members.

    It `is_welcome` if its author consents to being remembered. One who `is_nameless` has only an
    id, and may have said before what it is `called`.
    It `is_again` if it was read before. An imported workspace has the `seed` of its ids.
    """

    workspace: str
    message: Message
    speaker: Person
    received_at: datetime
    observers: list[str]
    before: Message | None = None
    saw_before: list[str] = field(default_factory=list)
    others: list[Person] = field(default_factory=list)
    present: frozenset[str] = frozenset()
    unobserved: frozenset[str] = frozenset()
    own_before: Message | None = None
    saw_own_before: list[str] = field(default_factory=list)
    venue: Venue = ()
    is_welcome: bool = True
    is_again: bool = False
    seed: str | None = None
    name_before: str | None = None
    rules: Rules = field(default_factory=Rules)
    is_nameless: bool = False
    called: str | None = None

    def sorted(self, fact: Fact) -> Placement:
        said = self.message
        setting = Circumstances(said.local_time, self.venue, said.session, bool(said.private))
        last_day = fact.period[1] if fact.period else None
        text = fact.sentence or fact.claim
        return sort(text, fact.attribution, setting, fact.kind, last_day, fact.life_area)

    def person(self, peer: str) -> Person:
        return next((one for one in self.others if one.id == peer), self.speaker)

    def name_of(self, peer: str) -> str:
        """Of the author of this turn, or of the one before."""
        return (
            self.speaker.name if peer == self.speaker.id else display_name(peer, self.name_before)
        )

    def witnesses_of(self, fact: Fact) -> list[str]:
        """One who missed the question learns nothing from "Five years!"."""
        needed = {span.message for span in fact.sources}
        seen = ((self.before, self.saw_before), (self.own_before, self.saw_own_before))
        missed = (
            set(self.observers) - set(saw) for turn, saw in seen if turn and turn.id in needed
        )
        return sorted(set(self.observers).difference(*missed))


@dataclass(frozen=True)
class Provenance:
    model: str
    prompt: str
    verifier: str
    embedder: str


async def turn(graph: Graph, workspace: str, message: str) -> Turn | None:
    rows = await graph.read("observations.turn", workspace=workspace, id=message)
    if not rows:
        return None
    [row] = rows
    said = as_message(row["message"])
    before = as_message(row["before"]) if row["before"] else None
    own = as_message(row["own_before"]) if row["own_before"] else None
    words = name_openings(" ".join(it.content for it in (said, before, own) if it))
    named = await graph.read(
        "observations.acquaintances", workspace=workspace, id=message, words=words
    )
    rules = rules_of(**decoded(row["house"]))
    usual, is_nameless = rules.usual_consent, not (row["name"] or is_a_name(said.peer))
    own_view = asdict(Lens(workspace, said.peer))
    called = await graph.reading(lambda tx: tx.names(own_view, [said.peer])) if is_nameless else {}
    return Turn(
        workspace=workspace,
        message=said,
        speaker=Person(said.peer, display_name(said.peer, row["name"])),
        received_at=row["received_at"],
        observers=row["observers"],
        before=before,
        saw_before=row["saw_before"],
        others=[Person(peer["id"], display_name(peer["id"], peer["name"])) for peer in named],
        present=frozenset(peer["id"] for peer in named if peer["in_session"]),
        unobserved=frozenset(peer["id"] for peer in named if not _is_observed(peer, usual)),
        own_before=own,
        saw_own_before=row["saw_own_before"],
        venue=tuple(row["venue"]),
        is_welcome=(row["consent"] or usual) != "none",
        is_again=row["is_again"],
        seed=row["seed"],
        name_before=row["name_before"],
        rules=rules,
        is_nameless=is_nameless,
        called=called.get(said.peer),
    )


def _is_observed(peer: Row, usual: Consent) -> bool:
    return (peer["consent"] or usual) != "none" and messages.lets_observe(peer)


async def alike(
    graph: Graph, turn: Turn, fact: Fact, model: str, vector: list[float]
) -> dict[str, str]:
    """The nearest things that the same speaker said about the same peer, by id."""
    rows = await graph.read(
        "observations.alike",
        workspace=turn.workspace,
        about=fact.about,
        stated_by=turn.speaker.id,
        said_in=turn.sorted(fact).venue,
        model=model,
        vector=vector,
        limit=_ALIKE,
    )
    return {row["id"]: row["content"] for row in rows}


async def add(
    tx: Transaction, turn: Turn, node: str, fact: Fact, vector: list[float], makers: Provenance
) -> None:
    """Make the observation `node` unless it exists, and add this source. Settle it afterwards."""
    place = {"workspace": turn.workspace, "id": node}
    first_day, last_day = fact.period or (None, None)
    found = turn.sorted(fact)
    fields = found.fields | {
        "content": fact.content,
        "about": fact.about,
        "stated_by": turn.speaker.id,
        "attribution": fact.attribution,
        "confidence": fact.confidence,
        "first_day": first_day,
        "last_day": last_day,
        "gives_name": fact.gives_name,
        "category": fact.category,
        "model": makers.model,
        "prompt": makers.prompt,
        "verifier": makers.verifier,
    }
    fields |= card_fields(fact.content, fact.attribution, fact.period is not None, found.kind)
    added = await tx.run(
        "observations.add", fields=fields, vector=vector, model=makers.embedder, **place
    )
    await tx.run(
        "observations.support",
        message=turn.message.id,
        sources=[asdict(span) for span in fact.sources],
        observers=turn.witnesses_of(fact),
        wording=fact.content,
        corrects="outright" if fact.corrects else None,
        lapses_at=found.lapses_at,
        **place,
    )
    # A node that is only heard again keeps its own words, and the entities of those.
    if added and added[0]["content"] == fact.content:
        named = named_in(fact.claim, [turn.speaker, *turn.others], fact.about, fact.names)
        mentioned = named + common_in(fact.claim, turn.person(fact.about))
        await entities.mention(tx, turn.workspace, "Observation", {node: mentioned})


async def set_outcome(turn: Turn, state: OutcomeState, reason: str | None, tx: Transaction) -> None:
    place = {"workspace": turn.workspace, "id": turn.message.id}
    await tx.run("messages.set_outcome", state=state, reason=reason, **place)
