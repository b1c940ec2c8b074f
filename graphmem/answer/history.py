"""Notes that are no longer true, what took their place, and what contradicts the rest."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, replace

from graphmem.answer import gathering
from graphmem.answer.asking import Kind, asking_sentence
from graphmem.answer.notes import Note
from graphmem.answer.subjects import Inquiry
from graphmem.recall.neighbourhood import grow
from graphmem.recall.pipeline import Findings
from graphmem.recall.screening import Screen, screen
from graphmem.records import Conclusion, Hit, Lens, Message
from graphmem.store.graph import Graph, Row

_MOST_SUCCESSIONS, _AFTERTHOUGHT = 3, 1.0
_PAST = re.compile(
    r"\b(?:did|was|were|had|used to|before|previous\w*|former\w*|earlier|ever|history|changed?"
    r"|original\w*|initial\w*|first|beginning|past|old|(?:19|20)\d\d"
    r"|ha(?:s|ve) (?:[\w'’]+ ){1,3}?(?:\w+ed|been|had|held|done|driven|worn))\b",
    re.IGNORECASE,
)


def asks_of_the_past(inquiry: Inquiry) -> bool:
    if inquiry.kind in (Kind.DATE, Kind.DURATION) and not re.search(
        r"\b(?:is|are|does)\b", inquiry.text
    ):
        return True
    return bool(_PAST.search(asking_sentence(inquiry.text).replace("ow old", "")))


async def marked(graph: Graph, lens: Lens, notes: Iterable[Note]) -> dict[Note, Note]:
    """Each note with its end, if it has one. What the lens withholds was never true for it."""
    notes = list(notes)
    said = sorted({note.place[0] for note in notes if note.citations[-1].type == "message"})
    found: dict[tuple[str, int], list[Row]] = defaultdict(list)
    for row in await graph.read("history.of_sentences", ids=said, **asdict(lens)) if said else []:
        found[row["message"], row["start"]].append(row)
    quotes = [note for note in notes if isinstance(note.item, Message)]
    allowed = await screen(graph, lens, (note.place[0] for note in quotes))
    ends = {note: _with_its_end(note, found[note.place]) for note in notes}
    return ends | {note: _screened(ends[note], allowed) for note in quotes}


def _screened(note: Note, allowed: Screen) -> Note:
    return note if allowed.holds(*note.place) else replace(note, is_void=True, ended_in=())


async def current(graph: Graph, lens: Lens, notes: list[Note]) -> list[Note]:
    return [note for note in (await marked(graph, lens, notes)).values() if not note.has_ended]


async def brought_up_to_date(
    graph: Graph, found: Findings, scored: dict[Note, float], with_past: bool
) -> dict[Note, float]:
    """What ended a note is found as surely as the note was, however else it is worded."""
    result: dict[Note, float] = {}
    for _ in range(_MOST_SUCCESSIONS):
        ends = await marked(graph, found.probe.lens, scored)
        outdated = {ends[note]: scored[note] for note in scored if ends[note].ended_in}
        for note, score in scored.items():
            if not ends[note].has_ended or (with_past and not ends[note].is_void):
                result[ends[note]] = max(score, result.pop(ends[note], score))
        if not outdated:
            break
        scored = await _successors(graph, found, outdated)
        if with_past:  # Then it only tells how the story went on.
            scored = {
                replace(it, replaces=""): score - _AFTERTHOUGHT for it, score in scored.items()
            }
    return result


async def contradictions(graph: Graph, lens: Lens, notes: Iterable[Note]) -> list[Note]:
    ids = [note.item.id for note in notes if isinstance(note.item, Conclusion)]
    rows = await graph.read("history.contradictions", ids=ids, **asdict(lens)) if ids else []
    found = [Conclusion(**row["item"]) for row in rows]
    return await gathering.of_beliefs(graph, lens, found) if found else []


def _with_its_end(note: Note, rows: list[Row]) -> Note:
    """A sentence of two facts has ended only if both have, unless the note is one of them."""
    own = [row for row in rows if row["content"] == note.citations[0].quote] or rows
    endings = [ending for row in own for ending in row["endings"]]
    is_over = bool(own) and all(row["endings"] or row["revoked"] for row in own)
    rejected = (
        is_over and not isinstance(note.item, Conclusion) and any(it["revoked"] for it in own)
    )
    if not (endings or rejected):
        return note
    first = min(endings, key=lambda ending: ending["at"], default=None)
    return replace(
        note,
        ended_in=tuple((ending["message"], ending["start"]) for ending in endings),
        until=first["at"].date() if first and is_over else None,
        is_void=rejected or bool(is_over and first and first["retracts"]),
    )


async def _successors(
    graph: Graph, found: Findings, outdated: dict[Note, float]
) -> dict[Note, float]:
    places = {
        place: note
        for note in sorted(outdated, key=outdated.__getitem__)
        for place in note.ended_in
    }
    ids = sorted({message for message, _ in places})
    await graph.reading(lambda tx: grow(tx, found.probe, found.around, ids, []))
    hits = [Hit(found.around.messages[key].item, 0) for key in ids if key in found.around.messages]
    return {
        replace(note, replaces=former.replaces or former.text): outdated[former]
        for note in await gathering.of_hits(graph, found, hits)
        if (former := places.get(note.place))
    }
