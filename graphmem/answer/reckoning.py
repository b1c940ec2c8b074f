"""Lengths of time and counts, which code works out and a small model would get wrong."""

import re
from dataclasses import replace
from datetime import UTC, date, datetime

from graphmem.answer.notes import Note
from graphmem.answer.pages import by_message
from graphmem.language.dates import spelled

_TWO_EVENTS = re.compile(r"\b(?:between|after|before|until|take|took|pass(?:ed)?|e?lapsed)\b")
_UNTIL_NOW = re.compile(r"\b(?:ago|now|today)\b")
_DAYS_IN = {"year": 365.25, "month": 30.44, "week": 7, "day": 1}
_SMALL_NUMBERS = ("none", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def time_between(question: str, page: list[Note]) -> Note | None:
    """A note on the length of time that the question seems to ask for."""
    notes = [next((it for it in run if it.dates), run[0]) for run in by_message(page)]
    first = notes[0]
    others = (note for note in notes if _day_of(note) != _day_of(first))
    if _TWO_EVENTS.search(question) and (second := next(others, None)):
        end, cited = _day_of(second), first.citations + second.citations
    elif _UNTIL_NOW.search(question):
        end, cited = datetime.now(UTC).date(), first.citations
    elif first.dates and _day_of(first) < first.said_on:
        end, cited = first.said_on, first.citations
    else:
        return None
    start, end = sorted((_day_of(first), end))
    words = f"From {spelled(start)} to {spelled(end)} is {length(start, end, question)}."
    return replace(first, words=words, voice="", asked="", citations=cited, place=("reckoned", 0))


def length(start: date, end: date, question: str = "") -> str:
    """In the unit that the question names, or else the largest of which there are two."""
    days = (end - start).days
    named = (unit for unit in _DAYS_IN if f"many {unit}s" in question)
    fitting = (unit for unit, size in _DAYS_IN.items() if days >= 1.9 * size)
    unit = next(named, None) or next(fitting, "day")
    count = round(days / _DAYS_IN[unit])
    rough = "" if count * _DAYS_IN[unit] == days else "about "
    return f"{rough}{count} {unit}{'' if count == 1 else 's'}"


def in_words(count: int) -> str:
    return _SMALL_NUMBERS[count] if count < len(_SMALL_NUMBERS) else str(count)


def _day_of(note: Note) -> date:
    """The middle of the period that it speaks of, as far as that had passed, or its own day."""
    if not note.dates:
        return note.said_on
    first, last = note.dates[0].period
    last = note.said_on if first <= note.said_on < last else last
    return first + (last - first) / 2
