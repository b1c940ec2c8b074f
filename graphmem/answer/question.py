"""A question with the peers that it names, as the model is to read it."""

from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import cached_property

from graphmem.answer.excerpts import Excerpt
from graphmem.db.graph import Graph
from graphmem.domain.answers import Question
from graphmem.recall.relations import walk
from graphmem.store.tenancy import peers
from graphmem.text import dates
from graphmem.text.names import Person, display_name, namings
from graphmem.text.sentences import one_line

_LONGEST = 1000


@dataclass(frozen=True)
class ReadQuestion:
    """`text` spells names as the sources do. Its "I" is `person`: the target, or else the asker."""

    text: str
    named: tuple[Person, ...]
    person: Person | None
    today: date
    has_target: bool = False

    @property
    def subjects(self) -> tuple[Person, ...]:
        """Whom it is most likely about. With none, it may be about anyone."""
        return self.named or ((self.person,) if self.person else ())

    @property
    def you(self) -> Person | None:
        """The one to whom a reply says "you"."""
        return None if self.named or self.has_target else self.person

    @cached_property
    def short_text(self) -> str:
        """With its dates resolved, as those of the sources are."""
        return dates.resolved(one_line(self.text)[-_LONGEST:], self.today)

    @property
    def question_line(self) -> str:
        label = "Question"
        if self.person and self.person not in self.named:
            name = self.person.name
            label = f"Question about {name}" if self.has_target else f"{name} asks"
        return f"{label}: {self.short_text}"

    def lines(self, guidance: str = "") -> str:
        guided = f"Guidance: {one_line(guidance)}\n" if guidance else ""
        return (
            f"Today is {self.today:%A} {dates.spelled(self.today)}.\n{guided}{self.question_line}"
        )

    def may_be_about(self, excerpt: Excerpt) -> bool:
        """Whether it is by or about a peer that the question points at, if it points at any."""
        meant = self.subjects if self.named or self.has_target else ()
        about = {excerpt.person.id, *(belief.observed for belief in excerpt.beliefs)}
        return not meant or (not excerpt.pasted and any(person.id in about for person in meant))


async def inquiry_of(graph: Graph, question: Question, text: str) -> ReadQuestion:
    asker = question.lens.reader
    default = question.target or asker
    known = [peer for peer in (asker, default) if peer]
    people = await peers.as_known(graph, question.lens, text, known)
    named: list[Person] = []
    for naming in reversed(namings(text, people)):
        # Of two with one name, the one that the request points at is meant.
        pointed = ([it for it in naming.people if it.id == key] for key in (default, asker))
        meant = next(filter(None, pointed), list(naming.people))
        named = meant + named
        text = text[: naming.start] + meant[0].name + text[naming.end :]
    unknown = Person(default, display_name(default, None)) if default else None
    person = next((it for it in people if it.id == default), unknown)
    now = question.lens.as_of or datetime.now(UTC)
    today = await peers.day_of(graph, question.lens.workspace, default, now)
    if "graph" not in question.without:
        text = (await walk(graph, question.lens, text, named, default)).text
    return ReadQuestion(text, tuple(dict.fromkeys(named)), person, today, default != asker)
