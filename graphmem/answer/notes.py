"""The statements that an answer may be built from, each with its citations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import groupby

from graphmem.derive import cues
from graphmem.derive.own_words import own_sentences
from graphmem.derive.trimming import trimmed, without_question
from graphmem.language import dates
from graphmem.language.dates import Mention
from graphmem.language.names import Person, namings
from graphmem.language.sentences import one_line, sentence_spans
from graphmem.records import Citation, Conclusion, Message
from graphmem.store.conclusions import Source

_LONGEST = 600
_LONGEST_QUESTION = 160
_THE_USER = re.compile(r"^user\b|\bthe user\b", re.IGNORECASE)
_ATTACHMENT = re.compile(r"\[([\w ]{1,20}): ?([^\[\]]{1,300})\]")


@dataclass(frozen=True)
class Note:
    """`words` stand alone, or else follow `voice`, as in `Ana said`. `asked` is what they answer.

    It is `about` a peer, and one that is `aside` is only something that the peer passed on.
    One that is `addressed` is what the peer said of, or urged on, the listener.

    One that later sentences `ended_in` held `until` then, or `is_void` if it was never so. One of
    those `replaces` its text. `order` is that in which notes were said.
    """

    words: str
    about: Person
    item: Conclusion | Message = field(compare=False)
    citations: tuple[Citation, ...]
    said_on: date
    voice: str = ""
    asked: str = field(default="", compare=False)
    aside: bool = False
    addressed: bool = False
    shows_day: bool = field(default=False, compare=False)
    place: tuple[str, int] = ("", 0)
    order: tuple[float, int, int] = field(default=(0, 0, 0), compare=False)
    ended_in: tuple[tuple[str, int], ...] = field(default=(), compare=False)
    until: date | None = field(default=None, compare=False)
    is_void: bool = field(default=False, compare=False)
    replaces: str = field(default="", compare=False)

    @property
    def has_ended(self) -> bool:
        return self.is_void or self.until is not None

    @property
    def text(self) -> str:
        return line_of([self])

    @property
    def dates(self) -> list[Mention]:
        return dates.mentions(self.words, self.said_on)

    def as_if_about(self, person: Person) -> "Note":
        def renamed(text: str) -> str:
            return text.replace(self.about.name, person.name)

        return replace(self, words=renamed(self.words), voice=renamed(self.voice))

    def concerns(self, people: list[Person]) -> bool:
        return self.about in people or bool(self.voice and namings(self.words, people))


def line_of(notes: list[Note]) -> str:
    """Notes from one message, on one line, so that no text can pose as another note."""
    asked = next((note.asked for note in notes if note.asked), "")
    parts = [f'Asked "{asked}"'] if asked else []
    for voice, run in groupby(notes, key=lambda note: note.voice):
        words = " ".join(note.words for note in run)
        parts.append(f'{voice}: "{words}"' if voice else words)
    if notes[0].shows_day and not any(note.dates for note in notes):
        parts.append(f"(said on {dates.spelled(notes[0].said_on)})")
    if until := next((note.until for note in notes if note.until), None):
        parts.append(f"(true until {dates.spelled(until)})")
    return one_line(" ".join(parts))


def of_belief(belief: Conclusion, subject: Person, source: Source | None = None) -> Note:
    citations = [Citation(belief.id, "conclusion", belief.content)]
    words, said_at, place = one_line(belief.content, _LONGEST), belief.since, (belief.id, 0)
    if source:
        citations.append(Citation(source.message.id, "message", source.quote))
        said_at, place = source.message.created_at, (source.message.id, source.start)
    if belief.attribution == "stated":
        # Clients write "Likes tea" or "The user likes tea", and mean the observed peer.
        words = _THE_USER.sub(lambda _: subject.name, words)
        words = words if subject.name.casefold() in words.casefold() else f"{subject.name}: {words}"
    order = said_at.timestamp(), source.message.seq if source else 0, place[1]
    return Note(words, subject, belief, tuple(citations), said_at.date(), place=place, order=order)


def of_message(message: Message, speaker: Person, others: list[Person]) -> Iterator[Note]:
    """What its author asserts, and then, set aside, what it attached or pasted."""
    content, said_on = message.content, message.created_at.date()
    own, has_more = own_sentences(content)
    for start, end in cues.earnest(content, own):
        said = trimmed(content[start:end], others)
        # "Sorry to hear that, Ana" had only the name for substance.
        if cues.substance(words := dates.resolved(without_question(said), said_on)):
            note = quotation(message, speaker, (start, end), words)
            stands = cues.STANDING_REQUEST.search(said)
            yield replace(note, addressed=cues.is_of_listener(content[start:end]) and not stands)
    attached = list(_ATTACHMENT.finditer(content)) if has_more else []
    for match in attached:
        yield quotation(message, speaker, match.span(), match[2], f"shared a {match[1].lower()}")
    taken = own + [match.span() for match in attached]
    for start, end in sentence_spans(content) if has_more else []:
        if not any(first < end and start < last for first, last in taken):
            pasted = quotation(message, speaker, (start, end), content[start:end], "pasted")
            yield replace(pasted, aside=True)


def quotation(
    message: Message, speaker: Person, span: tuple[int, int], words: str, verb: str = "said"
) -> Note:
    cited = Citation(message.id, "message", message.content[span[0] : span[1]][:_LONGEST])
    said_on, voice = message.created_at.date(), f"{speaker.name} {verb}"
    words = one_line(words, _LONGEST)
    place, order = (message.id, span[0]), (message.created_at.timestamp(), message.seq, span[0])
    return Note(words, speaker, message, (cited,), said_on, voice, place=place, order=order)


def whole(message: Message, speaker: Person) -> Note:
    return quotation(message, speaker, (0, len(message.content)), message.content)


def question_in(message: Message, people: list[Person]) -> str:
    """The last thing that it asks, if that says what it is about."""
    ending = message.content[-_LONGEST:]
    own = (trimmed(ending[start:end], people) for start, end in own_sentences(ending)[0][-3:])
    asked = [it for it in own if cues.QUESTION.search(it) and cues.substance(it)]
    return one_line(asked[-1], _LONGEST_QUESTION) if asked else ""
