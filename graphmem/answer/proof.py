"""Checking a model's claim against the sources that it names, taken together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from graphmem.answer.excerpts import Excerpt
from graphmem.answer.pages import EvidencePage, NumberedSource, page_of
from graphmem.answer.question import ReadQuestion
from graphmem.answer.ranking import ANSWERS, LEAST, TO_THE_POINT
from graphmem.inference import catalogue
from graphmem.inference.interfaces import Models, Urgency
from graphmem.inference.tasks import check
from graphmem.inference.tasks.base import Call
from graphmem.text import dates
from graphmem.text.names import namings
from graphmem.text.words import terms

_ENTAILED, _REFUTED = 0.5, 0.9
_WORTH_A_SECOND_READING, _AS_GOOD = 2.0, 1.5
_MOST_CITED, _MOST_LATER = 5, 8


@dataclass(frozen=True)
class Claim:
    """Words that rest on `excerpts`. It is `likely` if they suggest it but do not say it.

    If it `is_hedged`, its own words show that, as advice does.
    """

    text: str
    excerpts: tuple[Excerpt, ...] = ()
    likely: bool = False
    is_hedged: bool = False

    @property
    def quoted(self) -> str:
        return " ".join(excerpt.words for excerpt in self.excerpts)


@dataclass(frozen=True)
class Prover:
    """`relevance` has the reranker's log odds that an excerpt answers the question.

    The answer's `language` is named unless it is English. If it `is_strict`, what the question
    takes for granted is no help to a claim.
    """

    models: Models
    call: Call
    inquiry: ReadQuestion
    page: EvidencePage
    relevance: Mapping[Excerpt, float]
    language: str = ""
    is_strict: bool = False

    async def prove(self, text: str, numbers: Sequence[int]) -> Claim | None:
        """None if the page does not support it. A small model often miscounts its `numbers`."""
        wanted = topic(text, self.page, self.inquiry)
        if not (text.strip() and (sources := self._sources(wanted, numbers))):
            return None
        closest, whole = _closest(wanted, sources), [it for one in sources for it in one.excerpts]
        about = [*filter(self.inquiry.may_be_about, closest)]
        if not (about or namings(text, self.inquiry.subjects)):
            return None
        # An earlier sentence may share the claim's words only because it said the opposite.
        current = tuple(it for it in closest if not it.until)
        latest = tuple(it for it in closest if it.item.id == closest[-1].item.id)
        for cited in filter(None, dict.fromkeys([current, tuple(closest), latest])):
            if await self._entails(self.premise(cited, text), text):
                return Claim(text, cited, any(it.is_a_guess for it in cited))
        # What one person said is no answer about another, unless it says so outright.
        stated = [it for it in closest if not it.is_question] or closest
        nearest = max(stated, key=lambda it: (len(wanted & set(terms(it.words))), it in about))
        if nearest not in about:
            return None
        premise = self.premise(whole, text)
        if whole != closest and await self._entails(premise, text):
            cited = tuple(it for one in sources for it in _closest(wanted, [one]))
            return Claim(text, cited, any(it.is_a_guess for it in cited))
        return (
            Claim(text, tuple(closest), True)
            if await self._suggests(closest, whole, text)
            else None
        )

    def has_an_answer(self) -> bool:
        """Whether the person asked of said what the reranker is sure of, or of the time asked."""
        about = filter(self.inquiry.may_be_about, self.page.excerpts)
        stated = {it: self.relevance.get(it, LEAST) for it in about if not it.is_question}
        asked = [it.period for it in dates.mentions(self.inquiry.text, self.inquiry.today)]
        return any(
            relevance >= (TO_THE_POINT if any(map(it.tells_of, asked)) else ANSWERS)
            for it, relevance in stated.items()
        )

    def narrowed(self) -> "Prover | None":
        """To the latest of the statements that best answer the question, if the page has more."""
        about = filter(self.inquiry.may_be_about, self.page.excerpts)
        stated = {it: self.relevance.get(it, LEAST) for it in about if not it.is_question}
        least = max(_WORTH_A_SECOND_READING, max(stated.values(), default=LEAST) - _AS_GOOD)
        best = [it for it, own in stated.items() if own >= least and not it.until][-1:]
        if not best or best == self.page.excerpts:
            return None
        return replace(self, page=page_of(best), is_strict=True)

    def sources_to_the_point(self) -> list[int]:
        """The numbers of those that the reranker found to bear on the question."""
        return [
            number
            for number, source in enumerate(self.page.sources, 1)
            if any(self.relevance.get(it, LEAST) >= TO_THE_POINT for it in source.excerpts)
        ]

    async def against(self, claim: Claim) -> list[Excerpt]:
        """What its speaker said later that speaks against it."""
        last = max(claim.excerpts, key=lambda it: it.order)
        later = [it for it in self.page.excerpts if it.person == last.person and it.at > last.at]
        return [it for it in later[-_MOST_LATER:] if await self._refutes([it], claim.text)]

    def _sources(self, wanted: set[str], numbers: Sequence[int]) -> list[NumberedSource]:
        """Those named, the one with most of the claim's words, and one with words they lack."""
        if not (named := self.page.numbered(numbers)):
            return []
        best = max([*named, *self.page.sources], key=lambda it: len(wanted & set(terms(it.text))))
        sources = named if best in named else [best, *named]
        left = wanted.difference(*(terms(it.text) for it in sources))
        adding = {it: len(left & set(terms(it.text))) for it in self.page.sources}
        more = max(adding, key=adding.__getitem__)
        return sources + [more] * (adding[more] > 1 and self.inquiry.may_be_about(more.excerpts[0]))

    def _added(self, text: str) -> set[str]:
        """What it says that its question did not."""
        asked = terms(f"{self.inquiry.short_text} yes no likely")
        return topic(text, self.page, self.inquiry).difference(asked)

    async def _suggests(self, cited: list[Excerpt], read: list[Excerpt], text: str) -> bool:
        """An answer repeats how its question describes a thing, which no source need do."""
        asked, premise = self.inquiry.short_text, self.premise(read, text)
        mentions = [] if self.is_strict else dates.mentions(text, self.inquiry.today)
        for mention in reversed(mentions):
            if set(terms(text[mention.start : mention.end])) <= set(terms(asked)):
                text = text[: mention.start].rstrip() + text[mention.end :]
        if await self._refutes(read, text):
            return False
        added = set() if self.is_strict else self._added(text)
        answering = (it for it in cited if self.relevance.get(it, 0) >= ANSWERS)
        if added and any(added <= set(terms(it.words)) for it in answering):
            return True
        if added and await self._entails(f"{asked}\n{premise}", text):
            return True
        return await check.follows(self.call, premise, text)

    def premise(self, excerpts: Sequence[Excerpt], claim: str) -> str:
        """The asker is "you" in it, unless the claim has their name."""
        you = self.inquiry.person
        lines = []
        for source in page_of(excerpts).sources:
            first = source.excerpts[0]
            is_you = first.person == you and not namings(claim, [first.person])
            asked = f', asked "{first.asked}",' if first.asked else ""
            speaker = (
                f"On {dates.spelled(first.at.date())} {'you' if is_you else first.person.name}"
            )
            lines.append(
                f'{speaker}{asked} said: "{source.text}"' if first.is_said else source.text
            )
        return "\n".join(lines)

    async def _entails(self, premise: str, text: str) -> bool:
        [entailed] = await self.models.verifier.entailment([(premise, text)], Urgency.CHAT)
        return entailed >= _ENTAILED

    async def _refutes(self, excerpts: list[Excerpt], text: str) -> bool:
        # To a model that knows only English, a translation looks like a contradiction.
        can_read = partial(catalogue.can_read, self.models.verifier.name)
        said = (source.text for source in page_of(excerpts).sources)
        premise = self.premise(excerpts, text)
        scorer = self.models.contradiction_scorer if all(map(can_read, [*said, text])) else None
        found = await scorer.conflict([(premise, text)], Urgency.CHAT) if scorer else []
        return any(it >= _REFUTED for it in found)


def topic(text: str, page: EvidencePage, inquiry: ReadQuestion) -> set[str]:
    people = [*inquiry.subjects, *(excerpt.person for excerpt in page.excerpts)]
    return set(terms(text)) - set(terms(" ".join(person.name for person in people)))


def _closest(wanted: set[str], sources: list[NumberedSource]) -> list[Excerpt]:
    """The sentences to cite: the fewest that have the claim's words. Of equals, the later."""
    words = {it: set(terms(it.words)) for source in sources for it in source.excerpts}
    cited, left = list[Excerpt](), set(wanted)
    while len(cited) < _MOST_CITED:
        best = max(words, key=lambda it: (len(left & words[it]), len(wanted & words[it]), it.order))
        if left.isdisjoint(words[best]):
            break
        cited.append(best)
        left -= words[best]
    # A claim in another language than its sources shares no words with them.
    return sorted(cited or [*words][:_MOST_CITED], key=lambda it: it.order)
