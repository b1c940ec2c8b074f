"""What code mends in a small model's English notes, before they are checked."""

import re
from dataclasses import replace

from graphmem.derive.windows import WindowLine
from graphmem.domain import venues
from graphmem.domain.rules import BOUND, WISHES
from graphmem.inference.tasks import lasting
from graphmem.inference.tasks.base import Call
from graphmem.inference.tasks.read import Note, Sort
from graphmem.policy import kinds, requests
from graphmem.store.beliefs.observations import Turn
from graphmem.text import cues
from graphmem.text.claims import clauses
from graphmem.text.names import namings
from graphmem.text.words import is_english, is_surely_english, terms, words


def parts(turn: Turn, note: Note, line: WindowLine) -> list[Note]:
    """A small model leaves "lives in Oslo and has a cat" as one note. Each half can end alone."""
    note = replace(note, text=_unframed(note.text, turn.speaker.name, line.text))
    if note.kind in (*WISHES, "project_fact") or not is_english(note.text):
        return [note]
    found = clauses(note.text.rstrip("."), turn.speaker)
    return [replace(note, text=f"{it}.") for it in found] if len(found) > 1 else [note]


def _unframed(note: str, writer: str, said: str) -> str:
    """Without a "Ben knows that" of the model's own, which would pass for whom it is about."""
    if writer.casefold() == "user":  # Or "the user" would pass for someone else.
        note = re.sub(r"\b[Tt]he [Uu]ser\b", writer, note)
    frame = re.match(
        rf"{re.escape(writer)} (?:says|states|(?:has )?(\w+)(?= that ))(?: that)? (?=\w)", note
    )
    if frame is None or not set(terms(frame[1] or "")).isdisjoint(terms(said)):
        return note
    rest = note[frame.end() :]
    return note if words(rest)[0] in ("they", "their", "he", "she", "to") else rest


def is_an_order(note: Note, sort: Sort, line: WindowLine) -> bool:
    """A project's rule or a wish that was only copied is kept as one."""
    is_a_rule = note.kind == "project_fact" and sort == Sort.RULE
    is_copied = words(note.text) == words(line.text)
    in_person = note.kind in BOUND and bool(cues.FIRST_PERSON.search(note.text))
    return note.kind == "instruction" or (is_copied and (is_a_rule or in_person))


async def passing_orders(call: Call, notes: list[Note], lines: list[WindowLine]) -> set[int]:
    """The lines that look like standing orders, and that on a second look one reply settles."""
    noted = {it.line for it in notes if it.kind == "instruction"}
    return {
        number
        for number, line in enumerate(lines, 1)
        if (number in noted or requests.is_standing(line.text))
        and not await lasting.is_lasting(call, line.text)
    }


def sorted_by_rule(
    turn: Turn, notes: list[Note], lines: list[WindowLine], passing: set[int]
) -> list[Note]:
    """A small model takes half of all wishes and roles for plain facts, which hold everywhere."""
    found, in_repo = [*notes], "repo" in venues.as_fields(turn.venue)
    for number, line in enumerate(lines, 1):
        is_a_question = line.asks and is_surely_english(line.text)
        if number in passing or (is_a_question and not requests.is_standing(line.text)):
            found = [it for it in found if it.line != number or it.kind != "instruction"]
        if requests.is_an_errand(line.text):  # It would pass for a standing order.
            found = [it for it in found if it.line != number or not (in_repo or it.kind in BOUND)]
            continue
        if number in passing and requests.is_standing(line.text):
            continue
        is_of_the_world = not (cues.SINGULAR.search(line.text) or namings(line.text, turn.others))
        kind = kinds.kind_of(line.text, is_of_the_world, in_repo)
        is_sure = kind == "instruction" or not (line.asks or requests.command_in(line.text))
        is_sure |= kind == "project_fact" and requests.is_standing(line.text)
        if kind not in (*BOUND, "project_fact") or not (is_sure and is_english(line.text)):
            continue
        own = [it for it in found if it.line == number]
        if requests.is_standing(line.text):
            own = [Note(number, line.text, "instruction")]
        elif len(own) == 1 and own[0].kind not in (*BOUND, "project_fact"):
            own = [replace(own[0], kind=kind, is_ruled=True)]
        elif not own and kind in BOUND and turn.venue:
            own = [Note(number, line.text, kind, is_ruled=True)]
        found = [it for it in found if it.line != number] + own
    return sorted(found, key=lambda it: it.line)
