"""What a dream works with, and what comes of each try."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from functools import cached_property

from graphmem.domain.rules import Kind
from graphmem.domain.types import Attribution, Level
from graphmem.text.claims import LONGEST, REPORTED
from graphmem.text.words import is_function_word, terms

LIKELY = " (probably)"
_DANGLING = re.compile(
    r"(?:Check|Look|Thanks|Take)\b|(?:\S+ ){0,3}?(?:[Ii]t(?:'s)?|[Tt]his|[Tt]hese"
    r"|[Tt]hose|That|them|They|[Hh]ere(?:'s)?)\b(?! \w+(?:day|end)\b)"
)


@dataclass(frozen=True)
class HeldBelief:
    """One of the observer's beliefs. `premises` are conclusions, and `messages` lie beneath it."""

    id: str
    belief: str
    content: str
    about: str
    level: Level
    attribution: Attribution
    depth: int
    since: datetime
    session: str | None
    is_new: bool
    premises: list[str] = field(compare=False)
    vector: list[float] | None = field(compare=False)
    messages: list[str] = field(compare=False)
    entities: list[str] = field(compare=False)
    kind: Kind = "attribute"
    venue: Sequence[str] = field(default=(), compare=False)
    lay_ahead: bool = False

    @property
    def is_a_plan(self) -> bool:
        """A model takes "I am flying to Rome in May" for an event, but its date tells."""
        return self.kind == "plan" or (self.kind == "event" and self.lay_ahead)

    @property
    def claim(self) -> str:
        """Without who reported it."""
        text = REPORTED.sub("", self.content.strip()).removesuffix(LIKELY)
        return text[:1].upper() + text[1:]

    @property
    def reporters(self) -> list[str]:
        found = REPORTED.match(self.content.strip())
        return found[0].removeprefix("According to ").rstrip(", ").split(" and ") if found else []

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.claim))

    @property
    def is_certain(self) -> bool:
        return not self.content.endswith(LIKELY)

    @property
    def is_a_case(self) -> bool:
        """Evidence for a pattern. A conclusion would count its premises twice."""
        return self.attribution not in ("inferred", "world")

    @property
    def is_usable(self) -> bool:
        """Not a quotation, which no wording could be trusted for, nor "Ana made it on Monday"."""
        is_whole = "“" not in self.content and not _DANGLING.match(self.claim)
        return is_whole and len(self.content) <= LONGEST


class Rejected(StrEnum):
    NOTHING = "Nothing follows from them."
    INVENTED = "It has words that they do not."
    UNSUPPORTED = "It is only a guess."
    RESTATEMENT = "It only restates them."
    TOO_FEW = "Too few of them bear it out."
    KNOWN = "It is known already."
    VENUES = "They do not hold in one venue."
    SENSITIVE = "It would be about a sensitive or excluded topic."
    DENIED = "Another belief says otherwise."


@dataclass(frozen=True)
class InferenceDraft:
    """A `wording` of the model's, and the `supports` that bear it out unless it is `rejected`."""

    wording: str | None
    supports: tuple[HeldBelief, ...] = ()
    confidence: float = 0
    rejected: Rejected | None = None
    is_likely: bool = False


def attributed(wording: str, supports: tuple[HeldBelief, ...]) -> str:
    """What rests on hearsay is still hearsay."""
    names = sorted({name for held in supports for name in held.reporters})
    first = wording.partition(" ")[0].lower()
    opening = first + wording[len(first) :] if is_function_word(first) else wording
    return f"According to {' and '.join(names)}, {opening}" if names else wording
