"""The few statements that an answer may be built from, each with its citations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from graphmem.answer.subjects import Inquiry
from graphmem.derive import cues
from graphmem.derive.own_words import own_sentences
from graphmem.language import dates
from graphmem.language.sentences import one_line
from graphmem.language.words import terms
from graphmem.records import Citation, Conclusion, Hit, Lens, Message
from graphmem.store import conclusions, peers
from graphmem.store.conclusions import Source
from graphmem.store.graph import Graph

MOST_BELIEFS, MOST_QUOTES = 5, 2
_MESSAGES_READ = 5
_LONGEST_STATED = 600
_THE_USER = re.compile(r"^user\b|\bthe user\b", re.IGNORECASE)


@dataclass(frozen=True)
class Note:
    text: str
    item: Conclusion | Message
    citations: tuple[Citation, ...]


async def gather(graph: Graph, lens: Lens, inquiry: Inquiry, hits: list[Hit]) -> list[Note]:
    """The best beliefs, and the words of messages that hold what those lack."""
    items = [hit.item for hit in hits if inquiry.could_be_answered_by(hit.item.content)]
    beliefs = [item for item in items if isinstance(item, Conclusion)][:MOST_BELIEFS]
    messages = [item for item in items if isinstance(item, Message)][:_MESSAGES_READ]
    sources = await conclusions.sources(graph, lens, [belief.id for belief in beliefs])
    people = [message.peer for message in messages] + [belief.observed for belief in beliefs]
    named = await peers.possibly_named(graph, lens.workspace, "", people)
    names = {person.id: person.name for person in named}
    notes = [_of_belief(belief, names[belief.observed], sources) for belief in beliefs]
    subjects = {person.id for person in inquiry.subjects}
    quotes = [
        note
        for message in messages
        if not subjects or message.peer in subjects
        for note in _of_message(message, names[message.peer], sources)
        if inquiry.could_be_answered_by(note.text)
    ]
    asked = set(terms(inquiry.text)) - set(terms(" ".join(p.name for p in inquiry.subjects)))
    quotes.sort(key=lambda note: -len(asked & set(terms(note.text))))
    # With no beliefs, as before derivation has caught up, the messages are all there is.
    wanted = [note for note in quotes if not notes or asked & set(terms(note.text))]
    return notes + wanted[: MOST_QUOTES if notes else MOST_BELIEFS]


def _of_belief(belief: Conclusion, subject: str, sources: list[Source]) -> Note:
    own = [source for source in sources if source.conclusion == belief.id and not source.context]
    cited = [Citation(source.message.id, "message", source.quote) for source in own[:1]]
    citations = (Citation(belief.id, "conclusion", belief.content), *cited)
    text = (
        _with_subject(belief.content, subject) if belief.attribution == "stated" else belief.content
    )
    return Note(text, belief, citations)


def _with_subject(stated: str, subject: str) -> str:
    """Clients write "Likes tea" or "The user likes tea", and mean the observed peer."""
    text = _THE_USER.sub(lambda _: subject, one_line(stated, _LONGEST_STATED))
    return text if subject.casefold() in text.casefold() else f"{subject}: {text}"


def _of_message(message: Message, speaker: str, used: list[Source]) -> Iterator[Note]:
    said_on = message.created_at.date()
    covered = {source.start for source in used if source.message.id == message.id}
    for start, end in cues.asserted(message.content, own_sentences(message.content)[0]):
        if start not in covered:
            quote = message.content[start:end]
            text = f'{speaker} said: "{dates.resolved(quote, said_on)}"'
            yield Note(text, message, (Citation(message.id, "message", quote),))
