"""A second look at questions and requests. A small model notes what is asked, and stops there."""

import re
from dataclasses import replace

from graphmem.derive.windows import WindowLine
from graphmem.domain.rules import BOUND
from graphmem.inference.tasks import read as task
from graphmem.inference.tasks.base import Call
from graphmem.inference.tasks.read import Note, Notes, Sort
from graphmem.text import cues
from graphmem.text.words import is_surely_english, terms, words

_CLAUSE_END = re.compile(r"(?<=[,;.!])\s+|(?<=[、，])")


async def with_assumptions(call: Call, notes: Notes, lines: list[WindowLine]) -> Notes:
    asks, noted = notes.sort in (Sort.QUESTION, Sort.REQUEST), {it.line for it in notes.found}
    opening = {1} if notes.sort == Sort.REQUEST and not notes.requests else set()
    unchecked = {
        number: line
        for number, line in enumerate(lines, 1)
        if (number in notes.requests | opening or (asks and (line.asks or not noted)))
        and _is_personal(line)
    }
    if not unchecked:
        return notes
    said = " ".join(line.text for line in unchecked.values())
    found = [
        Note(min(unchecked), it, "attribute")
        for it in await task.assumed(call, lines[0].speaker, said)
    ]
    # The first notes on a question mostly just repeat it.
    redone = {number for number, line in unchecked.items() if line.asks}
    kept = [it for it in notes.found if it.line not in redone or it.kind in BOUND]
    owned = [it for it in notes.found if it not in kept and _is_owned(it, lines[it.line - 1])]
    return replace(notes, found=kept + (found or owned))


def _is_owned(note: Note, line: WindowLine) -> bool:
    """Whether it says no more than a "my ..." of its line does."""
    said, had = words(line.text), words(note.text.removeprefix(f"{line.speaker} has "))
    phrase = ["my", *had[had[:1] in (["a"], ["an"]) :]]
    return any(said[at : at + len(phrase)] == phrase for at in range(len(said)))


def passed_over(notes: Notes, lines: list[WindowLine]) -> dict[int, WindowLine]:
    """By number, what the writer says of themselves after a request, if that gave no note."""
    done = {it.line for it in notes.found} | notes.requests
    stated = {at: it for at, it in enumerate(lines, 1) if not it.asks and _is_personal(it)}
    asks = notes.sort in (Sort.QUESTION, Sort.REQUEST)
    is_derailed = notes.sort != Sort.SMALL_TALK and done.isdisjoint(stated)
    # With no question in the message, its first sentence is the request.
    request = 0 if any(it.asks for it in lines) else 1
    left = {at: it for at, it in stated.items() if at > max(done, default=request)}
    return left if asks or is_derailed else {}


def unreached(
    notes: Notes, lines: list[WindowLine]
) -> tuple[dict[int, WindowLine], list[WindowLine]]:
    """By number, what the writer told after the last clause that gave a note. And that clause."""
    if notes.sort == Sort.SMALL_TALK or not notes.found:
        return {}, []
    noted = set(terms(" ".join(it.text for it in notes.found)))
    parts = [
        (at, replace(line, text=it))
        for at, line in enumerate(lines, 1)
        for it in _CLAUSE_END.split(line.text)
    ]
    news = [set(terms(it.text)) for _, it in parts]
    last = max((at for at, it in enumerate(news) if len(it & noted) * 2 > len(it)), default=0)
    left: dict[int, WindowLine] = {}
    for at, it in parts[last + 1 :]:
        if not (it.asks or at in notes.requests):
            left[at] = replace(it, text=f"{left[at].text} {it.text}") if at in left else it
    left = {
        at: it
        for at, it in left.items()
        if len(cues.substance(it.text) - noted) > (1 if is_surely_english(it.text) else 2)
        and (_is_personal(it) or any(map(str.isdigit, it.text)))
    }
    return left, [parts[last][1]]


def _is_personal(line: WindowLine) -> bool:
    return not is_surely_english(line.text) or bool(cues.FIRST_PERSON.search(line.text))
