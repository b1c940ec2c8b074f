"""Whether a question takes for granted something that memory does not bear out.

A small model, asked for the name of Ana's kitten, gives that of her puppy, or of Ben's kitten.
"""

import re
from datetime import UTC, datetime

from graphmem.answer.asking import Kind, asking_sentence
from graphmem.answer.notes import Note, line_of
from graphmem.answer.pages import by_message
from graphmem.answer.subjects import Inquiry
from graphmem.inference.interfaces import Judge, Urgency
from graphmem.language import dates
from graphmem.language.words import is_english, terms

# Doubt is the log odds of contradiction, plus the lead of a note about someone else.
# Fitted as docs/benchmarks.md says.
_MOST_DOUBT, _WEIGHT_OF_A_LEAD, _WIDEST_LEAD = -1.7, 0.6, 6.0
_DECISIVE_LEAD = 1.5
_LONGEST_QUESTION = 300
_ASSUME_NOTHING = (Kind.GUESS, Kind.YES_OR_NO, Kind.BROAD, Kind.RECENT, Kind.WHO_KNOWS)

_ASKING_WORD = r"(?:\w+ )?(?P<asks>what|which|who|where|when|why|how)\b"
_INVERTED = re.compile(
    rf"{_ASKING_WORD}(?P<thing>.*?)\b(?P<verb>do|does|did|is|are|was|were|has|have|had|will|can) "
    r"(?P<rest>.+)",
    re.IGNORECASE,
)
_ASKS_FOR_THE_SUBJECT = re.compile(r"(?:(what|which)|who) (.+)", re.IGNORECASE)
_CONTRACTED = re.compile(r"^(\w+)['’]s\b")
_BEFORE_A_DATE = re.compile(r"\b(?:on|in|as of|during|by|before|around)\s*$", re.IGNORECASE)
_SORT = re.compile(r"^(?:kind|type|sort)s? of ")
_DENIED = re.compile(r"(?:\b(?:no|not|never|quit|stopped)|n['’]t)((?: \w+){1,3})", re.IGNORECASE)


async def is_unfounded(
    judge: Judge | None, inquiry: Inquiry, page: list[Note], lead: float | None
) -> bool:
    """`lead` is how much better the best note about someone else fits than the subject's best."""
    assumed = assumption_of(inquiry)
    best = line_of(by_message(page)[0]) if page else ""
    # "Ana has no pets" contradicts "Which pets does Ana have?", and answers it.
    denied = inquiry.topic & set(terms(" ".join(_DENIED.findall(best))))
    if not (judge and assumed and best) or denied:
        return lead is not None and lead > _DECISIVE_LEAD
    held = -_WIDEST_LEAD if lead is None else min(max(lead, -_WIDEST_LEAD), _WIDEST_LEAD)
    [odds] = await judge.contradiction([(best, assumed)], Urgency.LOOKUP)
    return odds + _WEIGHT_OF_A_LEAD * held > _MOST_DOUBT


def assumption_of(inquiry: Inquiry) -> str | None:
    """The question as a rough statement: "Ana bought some car", for "Which car has Ana bought?"."""
    text = inquiry.in_third_person
    if inquiry.kind in _ASSUME_NOTHING or len(text) > _LONGEST_QUESTION or not is_english(text):
        return None
    asked = _CONTRACTED.sub(r"\1 is", _undated(asking_sentence(text))).rstrip("?, ")
    if inverted := _INVERTED.match(asked):
        return _in_order(**inverted.groupdict())
    if plain := _ASKS_FOR_THE_SUBJECT.match(asked):
        return f"{'Something' if plain[1] else 'Someone'} {plain[2]}."
    return None


def _undated(question: str) -> str:
    """A note seldom says its own day, and the search has weighed the date already."""
    for mention in reversed(dates.mentions(question, datetime.now(UTC).date())):
        question = _BEFORE_A_DATE.sub("", question[: mention.start]) + question[mention.end :]
    return " ".join(question.split())


def _in_order(asks: str, thing: str, verb: str, rest: str) -> str | None:
    thing = _SORT.sub("", thing.strip()) if asks.lower() in ("what", "which") else ""
    ending = f" some {thing}." if thing else "."
    subject, _, predicate = rest.partition(" ")
    if verb.lower() in ("do", "does", "did"):
        return rest + ending
    if subject.istitle() and subject.isalpha():
        return f"{subject} {verb} {predicate}{ending}" if predicate else None
    return f"There {verb} {rest}{ending}"
