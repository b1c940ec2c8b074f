"""The pieces of evidence that an answer is built from."""

import re
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cached_property

from graphmem.domain.answers import Citation
from graphmem.domain.beliefs import Conclusion
from graphmem.domain.messages import Message
from graphmem.domain.premises import LIKELY
from graphmem.text import dates
from graphmem.text.names import Person
from graphmem.text.sentences import one_line

LONGEST = 600
_THE_USER = re.compile(r"^user\b|\bthe user\b", re.IGNORECASE)
_LIST_NUMBER = re.compile(r"(?:^|\n)\s*(\d{1,2}[.)]\s+)$")

Place = tuple[str, int]


@dataclass(frozen=True)
class Excerpt:
    """A sentence of a message by `person`, or a belief about `person` that has no such sentence.

    Its `place` is the item's id and the sentence's start. `beliefs` are those that the reader drew
    from it, and `asked` is the question that it replies to. If later sentences `ended_in` all of
    it, it held `until` then. One that is `pasted` is not in its sender's own words.
    """

    place: Place
    item: Message | Conclusion = field(compare=False)
    person: Person = field(compare=False)
    end: int = field(default=0, compare=False)
    beliefs: tuple[Conclusion, ...] = field(default=(), compare=False)
    asked: str = field(default="", compare=False)
    pasted: bool = field(default=False, compare=False)
    ended_in: tuple[Place, ...] = field(default=(), compare=False)
    until: date | None = field(default=None, compare=False)

    @property
    def is_said(self) -> bool:
        return isinstance(self.item, Message)

    @property
    def at(self) -> datetime:
        return self.item.local_time if isinstance(self.item, Message) else self.item.since

    @property
    def order(self) -> tuple[datetime, int, Place]:
        return self.at, self.item.seq if isinstance(self.item, Message) else 0, self.place

    @property
    def quote(self) -> str:
        return self.item.content[self.place[1] : self.end] if self.is_said else self.item.content

    @property
    def is_question(self) -> bool:
        return self.quote.endswith(("?", "？"))

    def tells_of(self, period: tuple[date, date]) -> bool:
        """By the dates that it names, or else by the day it was said."""
        said_on = self.at.date()
        own = [it.period for it in dates.mentions(self.quote, said_on)] or [(said_on, said_on)]
        return any(first <= period[1] and period[0] <= last for first, last in own)

    @cached_property
    def words(self) -> str:
        """On one line, so that no text can pose as another source, and with its dates resolved."""
        if isinstance(self.item, Conclusion):
            return wording(self.item, self.person)
        return dates.resolved(self._as_said, self.at.date())

    @property
    def _as_said(self) -> str:
        start = self.place[1]
        number = _LIST_NUMBER.search(self.item.content[max(start - 8, 0) : start])
        return one_line(f"{number[1] if number else ''}{self.quote}", LONGEST)

    @property
    def quotation(self) -> str:
        """Only what was said stands inside the marks. The dates that it means follow."""
        said = self._as_said
        found = dates.mentions(said, self.at.date())
        meant = "; ".join(it.wording for it in found if it.wording != said[it.start : it.end])
        return f'"{said}"' + f" (that is, {meant})" * bool(meant)

    @property
    def statement(self) -> str:
        """As it stands alone in a reply."""
        if not self.is_said:
            return self.words
        drawn = [it for it in self.beliefs if it.attribution != "stated"]
        said = " ".join(dict.fromkeys(one_line(it.content, LONGEST) for it in drawn))
        return (said or f"{self.person.name} {self.verb}: {self.quotation}") + self.ending

    def told(self, you: Person | None) -> str:
        """Its statement, as it is put to `you`."""
        is_yours = self.is_said and self.person == you
        return f"You {self.verb}: {self.quotation}" if is_yours else self.statement

    @property
    def verb(self) -> str:
        return "pasted" if self.pasted else "said"

    @property
    def is_a_guess(self) -> bool:
        return not self.is_said and self.item.content.endswith(LIKELY)

    @property
    def ending(self) -> str:
        return f" (true until {dates.spelled(self.until)})" if self.until else ""

    @property
    def citations(self) -> list[Citation]:
        held = [Citation(it.id, "conclusion", it.content) for it in self.beliefs]
        said = Citation(self.item.id, "message", self.quote[:LONGEST], self.place[1])
        return held + [said] * self.is_said

    @property
    def items(self) -> list[Message | Conclusion]:
        return [*self.beliefs, self.item] if self.is_said else [self.item]


def of_belief(belief: Conclusion, subject: Person) -> Excerpt:
    return Excerpt((belief.id, 0), belief, subject, beliefs=(belief,))


def wording(belief: Conclusion, subject: Person) -> str:
    text = one_line(belief.content, LONGEST)
    if belief.attribution != "stated":
        return text
    # Clients write "Likes tea" or "The user likes tea", and mean the observed peer.
    text = _THE_USER.sub(lambda _: subject.name, text)
    return text if subject.name.casefold() in text.casefold() else f"{subject.name}: {text}"
