"""An answer made of the best notes' own words, with no generating model."""

import re

from graphmem.answer.asking import Kind
from graphmem.answer.notes import Note
from graphmem.answer.proving import Claim
from graphmem.answer.subjects import Inquiry
from graphmem.language.dates import spelled
from graphmem.language.words import content_words, lexicon, stems_of, terms

_MOST_ITEMS = 3
_NEARLY_AS_GOOD = 1.0
_LONGEST_PHRASE = 8
_CLAUSE_END = re.compile(r"[;:!?–—]|\.(?: |$)| - |- |, (?:it|which|so|but|and it)\b")
_PREPOSITION = re.compile(r"^(?:on|in) ", re.IGNORECASE)


def extracted(inquiry: Inquiry, worth: dict[Note, float], brief: bool) -> list[Claim]:
    """`worth` has the notes that bear on the question, best first."""
    least = max(worth.values(), default=0) - _NEARLY_AS_GOOD
    best = [note for note in worth if worth[note] >= least][:_MOST_ITEMS]
    if best and inquiry.kind == Kind.DATE:
        note = next((note for note in best if note.dates), best[0])
        return [Claim(_date_of(note) if brief else _with_day(note), (note,))]
    kept = best if inquiry.kind in (Kind.LIST, Kind.COUNT) else best[:1]
    texts = {_phrase(inquiry, note) if brief else note.text: note for note in reversed(kept)}
    return [Claim(text, (note,)) for text, note in reversed(texts.items())]


def _date_of(note: Note) -> str:
    return _PREPOSITION.sub("", note.dates[0].wording) if note.dates else spelled(note.said_on)


def _with_day(note: Note) -> str:
    return note.text if note.dates else f"{note.text} That was said on {spelled(note.said_on)}."


def _phrase(inquiry: Inquiry, note: Note) -> str:
    """The stretch of the note that has most that the question has not."""
    if inquiry.kind in (Kind.COUNT, Kind.DURATION):
        numbers = "|".join(sorted(lexicon("numbers")))
        amount = rf"\b(?:\d{{1,3}}|{numbers}) (?![A-Z])\w+"
        if found := re.search(amount, note.words):
            return found[0]
    known = set(terms(f"{inquiry.text} {note.about.name}"))
    words = note.words
    for mention in reversed(note.dates):
        words = f"{words[: mention.start]};{words[mention.end :]}"
    stretches: list[list[str]] = []
    for clause in _CLAUSE_END.split(words):
        stretches.append([])
        for word in clause.split():
            if known.isdisjoint(terms(word)):
                stretches[-1].append(word)
            else:
                stretches.append([])
    best = max(stretches, key=lambda it: len(set(terms(" ".join(it))) - stems_of("empty")))
    telling = [index for index, word in enumerate(best) if content_words(word)]
    if not telling:
        return note.words
    last = max(index for index in telling if index < telling[0] + _LONGEST_PHRASE)
    return " ".join(best[telling[0] : last + 1]).strip(",")
