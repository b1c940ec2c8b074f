"""The dated events that a question needs. Code puts them in order, or takes the time between."""

from dataclasses import dataclass
from typing import Literal, get_args

from graphmem.inference.tasks.calling import Call, array, record, source, words

PROMPT = "events"
_MOST_EVENTS = 8
_NEEDED = {"one": 1, "two": 2, "more": _MOST_EVENTS}
_MONTHS = "January|February|March|April|May|June|July|August|September|October|November|December"
_EARLIER = "(([0-9]{1,3}) (day|week|month|year)s? before )?"
WHEN = rf"^{_EARLIER}((([0-9]{{1,2}}) )?({_MONTHS}) )?([0-9]{{4}})$"

Wanted = Literal["days", "weeks", "months", "years", "stated", "first", "last", "order"]


@dataclass(frozen=True)
class Event:
    """`when` fits `WHEN`, as in "May 2023" or "3 weeks before 7 May 2023"."""

    source: int
    fact: str
    when: str


@dataclass(frozen=True)
class Events:
    """What is `wanted` is the time between them in some unit, or their order.

    `unit` is how to write a time, which takes the place of its `#`. A small model may
    have `found` more than it says are `needed`.
    """

    found: list[Event]
    wanted: Wanted
    unit: str
    needed: int


async def events(call: Call, text: str, sources: int) -> Events:
    when = {"type": "string", "pattern": WHEN}
    event = record(source=source(sources), fact=words(200), when=when)
    schema = record(
        {"unit": words(40)},
        needs={"enum": [*_NEEDED]},
        events=array(event, _MOST_EVENTS),
        wanted={"enum": [*get_args(Wanted)]},
    )
    reply = await call(PROMPT, text, schema)
    found = [Event(it["source"], it["fact"], it["when"]) for it in reply["events"]]
    return Events(found, reply["wanted"], reply.get("unit", ""), _NEEDED.get(reply["needs"], 2))
