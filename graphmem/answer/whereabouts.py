"""Where a thing is: wherever the reader last heard that it was put. That takes no model."""

import re
from collections.abc import Iterable, Iterator

from graphmem.answer.asking import asking_sentence
from graphmem.answer.notes import Note
from graphmem.answer.proving import Claim
from graphmem.answer.subjects import Inquiry
from graphmem.revise.claims import claims_in, noun_of
from graphmem.revise.slots import PLACE, Slot, slots_of

_WHERE = re.compile(
    r"where(?:['’]s| (?P<verb>is|are|was|were|can I find)) "
    r"(?P<thing>(?:the|(?P<whose>[^?]+?)['’]s) (?P<noun>[\w -]+?))"
    r"(?: (?:now|really|actually|currently|located|kept|right now"
    r"|(?P<first>at (?:the beginning|the start|first)|originally|initially|to begin with)))*\W*$",
    re.IGNORECASE,
)


def is_asked(inquiry: Inquiry) -> bool:
    return _asked(inquiry) is not None


def answer(inquiry: Inquiry, notes: Iterable[Note], brief: bool) -> Claim | None:
    if (asked := _asked(inquiry)) is None:
        return None
    owner = next((one.id for one in inquiry.subjects if one.name == asked["whose"]), None)
    wanted = Slot(owner, noun_of(asked["noun"] if owner else asked["thing"]), PLACE, "")
    placed = [
        (note, slot)
        for note in sorted(notes, key=lambda it: it.order)
        for slot in _slots(note)
        if wanted.noun and slot.is_same(wanted)
    ]
    if not placed or len({slot.owner for _, slot in placed} - {None}) > 1:
        return None
    note, slot = placed[0 if asked["first"] else -1]
    if brief:
        return Claim(slot.value, (note,))
    verb = (asked["verb"] or "is").lower().replace("can i find", "is")
    thing = asked["thing"]
    return Claim(f"{thing[0].upper()}{thing[1:]} {verb} {slot.preposition} {slot.value}.", (note,))


def _asked(inquiry: Inquiry) -> re.Match[str] | None:
    found = _WHERE.match(asking_sentence(inquiry.in_third_person))
    is_past = found and (found["verb"] or "").lower() in ("was", "were")
    return found if found and (found["first"] or not is_past) else None


def _slots(note: Note) -> Iterator[Slot]:
    if not (note.aside or note.is_void):
        said = f"{note.about.name} said: “{note.words}”" if note.voice else note.words
        yield from (slot for claim in claims_in(said, note.about) for slot in slots_of(claim))
