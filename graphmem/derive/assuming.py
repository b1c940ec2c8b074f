"""A second look at questions and requests. A small model notes what is asked, and stops there."""

from dataclasses import replace

from graphmem.derive.windows import Line
from graphmem.inference.tasks import read as task
from graphmem.inference.tasks.calling import Call
from graphmem.inference.tasks.read import Note, Notes, Sort
from graphmem.language import cues
from graphmem.language.words import is_surely_english
from graphmem.policy.rules import BOUND


async def with_assumptions(call: Call, notes: Notes, lines: list[Line]) -> Notes:
    asks, noted = notes.sort in (Sort.QUESTION, Sort.REQUEST), {it.line for it in notes.found}
    doubted = {
        number: line
        for number, line in enumerate(lines, 1)
        if (number in notes.requests or (asks and (line.asks or not noted))) and _is_personal(line)
    }
    if not doubted:
        return notes
    said = " ".join(line.text for line in doubted.values())
    found = [
        Note(min(doubted), it, "attribute")
        for it in await task.assumed(call, lines[0].speaker, said)
    ]
    # The first notes on a question mostly just repeat it.
    redone = {number for number, line in doubted.items() if line.asks}
    kept = [it for it in notes.found if it.line not in redone or it.kind in BOUND]
    return replace(notes, found=kept + found)


def _is_personal(line: Line) -> bool:
    return not is_surely_english(line.text) or bool(cues.FIRST_PERSON.search(line.text))
