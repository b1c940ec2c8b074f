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
    opening = {1} if notes.sort == Sort.REQUEST and not notes.requests else set()
    doubted = {
        number: line
        for number, line in enumerate(lines, 1)
        if (number in notes.requests | opening or (asks and (line.asks or not noted)))
        and _is_personal(line)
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


def passed_over(notes: Notes, lines: list[Line]) -> dict[int, Line]:
    """By number, what the writer says of themselves after a request, if that gave no note."""
    done = {it.line for it in notes.found} | notes.requests
    stated = {at: it for at, it in enumerate(lines, 1) if not it.asks and _is_personal(it)}
    asks = notes.sort in (Sort.QUESTION, Sort.REQUEST)
    is_derailed = notes.sort != Sort.SMALL_TALK and done.isdisjoint(stated)
    left = {at: it for at, it in stated.items() if at > max(done, default=1)}
    return left if asks or is_derailed else {}


def _is_personal(line: Line) -> bool:
    return not is_surely_english(line.text) or bool(cues.FIRST_PERSON.search(line.text))
