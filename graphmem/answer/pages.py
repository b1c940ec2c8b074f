"""The notes that the model reads at one time. On a CPU, each token of them costs."""

from collections.abc import Iterable
from dataclasses import replace

from graphmem.answer.asking import Kind
from graphmem.answer.notes import Note, line_of
from graphmem.answer.subjects import Inquiry
from graphmem.language.tokens import count_tokens
from graphmem.language.words import terms

# How far below the best note one may be and still be worth reading.
_REACH, _REACH_OF_A_LIST = 6.0, 9.0
_LINES_WITH_QUESTIONS = 3
GATHERING = (Kind.LIST, Kind.COUNT, Kind.GUESS, Kind.BROAD)
_TIMED = (Kind.DATE, Kind.DURATION, Kind.COUNT)


def within_reach(inquiry: Inquiry, worth: dict[Note, float]) -> list[Note]:
    reach = _REACH_OF_A_LIST if inquiry.kind in GATHERING else _REACH
    least = max(worth.values(), default=0) - reach
    return [note for note in worth if worth[note] >= least]


def page_of(inquiry: Inquiry, ranked: Iterable[Note], tokens: int) -> list[Note]:
    """The first of `ranked` that fit. A note that is too long makes way for shorter ones."""
    page: list[Note] = []
    for note in ranked:
        if any(note.words == other.words and note.about == other.about for other in page):
            continue
        asked = note.asked if _needs_its_question(inquiry, note, page) else ""
        shown = replace(note, asked=asked, shows_day=note.shows_day or inquiry.kind in _TIMED)
        if count_tokens(written([*page, shown])) <= tokens:
            page.append(shown)
    return page


def written(page: list[Note]) -> str:
    return "\n".join(f"- {line_of(run)}" for run in by_message(page))


def by_message(page: list[Note]) -> list[list[Note]]:
    """The message of the best note first, and within each the order in which it was said."""
    runs: dict[str, list[Note]] = {}
    for note in page:
        runs.setdefault(note.place[0], []).append(note)
    return [sorted(run, key=lambda note: note.place) for run in runs.values()]


def _needs_its_question(inquiry: Inquiry, note: Note, page: list[Note]) -> bool:
    """A belief is whole already, and a quotation is unless its question has more of the topic."""
    adds = (inquiry.topic & set(terms(note.asked))) - set(terms(note.words))
    return bool(adds) and len(by_message(page)) < _LINES_WITH_QUESTIONS
