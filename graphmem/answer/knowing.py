"""Who knows of something: those who were there when it was said, or who believe it."""

import re
from dataclasses import asdict, dataclass, replace
from datetime import datetime

from graphmem.answer import gathering, history, subjects
from graphmem.answer.asking import asking_sentence
from graphmem.answer.notes import Note
from graphmem.answer.proving import Claim
from graphmem.answer.subjects import Inquiry
from graphmem.engine import Engine
from graphmem.inference.interfaces import Urgency
from graphmem.language.dates import spelled
from graphmem.language.names import Person, display_name, namings
from graphmem.language.words import specifics, stems_of, terms
from graphmem.recall.pipeline import Depth, retrieve
from graphmem.recall.probe import Probe
from graphmem.records import Citation, Lens, Question
from graphmem.store.graph import Row

_HITS, _WEIGHED = 40, 12
_MOST_WORDS, _HALF = 0.66, 0.5
_RELEVANT, _NEARLY_AS_RELEVANT = -2.0, 2.0
_ASKED = re.compile(
    r"(?:who (?:else )?(?:knows|heard|was told|is aware)|(?:does|did|is|has) (?P<who>.+?) "
    r"(?:already |also )?(?:know|aware|heard|been told))(?: yet)?(?: about| that"
    r"| of)? (?P<topic>.+?)"
    r"(?: yet)?\W*$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Knower:
    """`notes` are what it heard or believes, the best match first."""

    person: Person
    since: datetime
    evidence: list[Citation]
    notes: list[Note]


async def who_knows(engine: Engine, lens: Lens, topic: str) -> list[Knower]:
    """Those who knew first come first. One who has heard that it is over no longer knows it."""
    notes = await _statements(engine, lens, topic)
    said = {message for note in notes for message, _ in (note.place, *note.ended_in)}
    held = [note.item.id for note in notes if note.citations[-1].type == "conclusion"]
    rows: list[Row] = []
    for name, ids in (("witnesses", sorted(said)), ("holders", held)):
        rows += (
            await engine.graph.read(f"perspectives.{name}", ids=ids, **asdict(lens)) if ids else []
        )
    heard = {(row["source"], row["peer"]) for row in rows}
    found: dict[str, Knower] = {}
    for note in notes:
        for row in (it for it in rows if it["source"] == note.place[0]):
            peer, cited = row["peer"], replace(note.citations[-1], id=row["id"])
            if note.has_ended and any((message, peer) in heard for message, _ in note.ended_in):
                continue
            person = Person(peer, display_name(peer, row["name"]))
            known = found.get(peer) or Knower(person, row["since"], [], [])
            evidence = list(dict.fromkeys([*known.evidence, cited]))
            since = min(known.since, row["since"])
            found[peer] = Knower(person, since, evidence, [*known.notes, note])
    return sorted(found.values(), key=lambda knower: (knower.since, knower.person.id))


async def answer(engine: Engine, lens: Lens, inquiry: Inquiry, brief: bool) -> Claim | None:
    """None if the reader itself has heard nothing of the matter."""
    if not (asked := _ASKED.match(asking_sentence(inquiry.text))):
        return None
    named = [one for it in namings(asked["who"] or "", inquiry.subjects) for one in it.people]
    if (asked["who"] and not named) or not (
        knowers := await who_knows(engine, lens, asked["topic"])
    ):
        return None
    note, names = knowers[0].notes[0], " and ".join(it.person.name for it in knowers)
    if not named:
        return Claim(names if brief else f"{names} heard this: {note.text}", (note,))
    if own := next((it for it in knowers if it.person.id == named[0].id), None):
        note = own.notes[0]
        words = f"Yes. {named[0].name} heard this on {spelled(note.said_on)}: {note.text}"
        return Claim("Yes" if brief else words, (note,))
    words = f"No. {named[0].name} was not there when this was said: {note.text}"
    return Claim("No" if brief else words, (note,))


async def _statements(engine: Engine, lens: Lens, topic: str) -> list[Note]:
    """Those that say it. What has ended counts only if nothing that still holds says it."""
    inquiry = await subjects.inquiry(engine.graph, Question(topic, replace(lens, reader=None)))
    found = await retrieve(engine, Probe(inquiry.text, lens, None), Depth(folded=True))
    scored = await gathering.of_hits(engine.graph, found, found.hits[:_HITS])
    whole = await history.brought_up_to_date(engine.graph, found, scored, with_past=True)
    standing = await history.brought_up_to_date(engine.graph, found, scored, with_past=False)
    scored = standing | {note: score for note, score in whole.items() if note not in standing}
    ranked = sorted(scored, key=lambda note: (-scored[note], note.place))
    usable = [it for it in ranked if not inquiry.subjects or _speaks_of(it, inquiry.subjects)]
    names = specifics(f"a {inquiry.text}") & inquiry.topic
    usable = [note for note in usable if names <= set(terms(note.text))]
    wanted = (inquiry.topic - stems_of("empty")) or inquiry.topic
    least = (_HALF if names else _MOST_WORDS) * len(wanted)
    matching = [
        it for it in usable if len(wanted & set(terms(f"{it.text} {it.replaces}"))) >= least
    ]
    matching = matching or await _by_meaning(engine, inquiry.text, usable[:_WEIGHED])
    return [note for note in matching if not note.has_ended] or matching


def _speaks_of(note: Note, people: list[Person]) -> bool:
    return note.about in people or bool(namings(note.text, people))


async def _by_meaning(engine: Engine, topic: str, notes: list[Note]) -> list[Note]:
    if not (notes and engine.models and engine.models.reranker):
        return []
    pairs = [(topic, note.text) for note in notes]
    scores = await engine.models.reranker.relevance(pairs, Urgency.LOOKUP)
    least = max(max(scores) - _NEARLY_AS_RELEVANT, _RELEVANT)
    return [note for note, score in zip(notes, scores, strict=True) if score >= least]
