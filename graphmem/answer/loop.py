"""The work on one question: plan, search, have the model read a page, and keep what is proved."""

from dataclasses import dataclass, field, replace

from graphmem.answer import hints, overview, pages, whereabouts, witnesses
from graphmem.answer.deduction import clues, deduced
from graphmem.answer.drafts import drafted
from graphmem.answer.effort import Effort
from graphmem.answer.excerpts import Excerpt
from graphmem.answer.levels import AnswerLevel
from graphmem.answer.proof import Claim, Prover
from graphmem.answer.ranking import Ranking
from graphmem.answer.reader import AnswerDraft
from graphmem.inference.interfaces import Models
from graphmem.inference.tasks import search
from graphmem.inference.tasks.base import Call
from graphmem.inference.tasks.plan import AnswerPlan, QuestionKind
from graphmem.text.names import namings
from graphmem.text.tokens import count_tokens
from graphmem.text.words import is_surely_english, terms

_RECENT_MESSAGES_READ, _MOST_RELATED = 2, 2
_SECONDS_FOR_A_DEEP_SEARCH = 4
# The reranker's log odds from which an excerpt bears on a question.
_RELEVANT = -4.0
_SHOWN_TO_THE_SEARCHER = 90
_SHARE_FOR_ONE_FACT = 0.6
_CHARACTERS_A_TOKEN = 3
_SHARE_FOR_A_DEDUCTION = 0.55
_DEDUCIBLE = (QuestionKind.FACT, QuestionKind.YES_OR_NO, QuestionKind.LIST)


@dataclass(frozen=True)
class AnsweringModel:
    """The models, and the way to the generating one. Its replies have up to `longest` tokens."""

    models: Models
    call: Call
    longest: int

    @property
    def longest_text(self) -> int:
        """In characters, with room left for the reply's other fields."""
        return self.longest * _CHARACTERS_A_TOKEN // 2


@dataclass
class AnswerLoop:
    """At any moment, `draft` is proved. `read` is what was put before the model, or quoted."""

    ranking: Ranking
    plan: AnswerPlan
    level: AnswerLevel
    effort: Effort
    brief: bool = False
    guidance: str = ""
    draft: AnswerDraft = field(default_factory=AnswerDraft)
    read: list[Excerpt] = field(default_factory=list)
    related: list[Excerpt] = field(default_factory=list)
    was_read: bool = False
    _extra: list[Excerpt] = field(default_factory=list)

    async def search(self) -> None:
        """This much is always done, so that a spent budget does not pass for ignorance."""
        if draft := await self._from_the_graph():
            self._settle(self.plan.kind, draft)
            return
        ranking, depth = self.ranking, self.level.depth
        graph, question, inquiry = ranking.engine.graph, ranking.question, ranking.inquiry
        if self.effort.seconds_left < _SECONDS_FOR_A_DEEP_SEARCH:
            depth = replace(depth, reranked=0)
        recent = await overview.closest_in_session(graph, question, _RECENT_MESSAGES_READ)
        found = await ranking.search(inquiry.text, depth, self.level.hits, tuple(recent))
        if self.plan.kind == QuestionKind.ADVICE and inquiry.subjects:
            self._extra = await overview.to_respect(ranking.engine, question.lens, inquiry)
        ranking.add(self._extra)
        await ranking.weigh(self.level.weighed)
        best = _ids([*ranking.best()])
        self.effort.record("retrieve", best, reranked=len(found.relevance))
        if draft := whereabouts.answer(inquiry, ranking.found):
            self._settle("whereabouts", draft)

    async def _from_the_graph(self) -> AnswerDraft | None:
        """These answers are whole beliefs or messages, which a model could only shorten."""
        engine, question, inquiry = self.ranking.engine, self.ranking.question, self.ranking.inquiry
        graph, lens = engine.graph, question.lens
        match self.plan.kind:
            case QuestionKind.WITNESSES if self.plan.matter:
                found = namings(" and ".join(self.plan.people), inquiry.named)
                people = [person for naming in found for person in naming.people]
                is_known = people or not self.plan.people
                return (
                    await witnesses.answer(engine, lens, people, self.plan.matter)
                    if is_known
                    else None
                )
            case QuestionKind.REPEAT:
                held = await overview.just_said(graph, question, inquiry.subjects)
            case QuestionKind.OVERVIEW:
                held = await overview.of_people(graph, lens, inquiry.subjects)
            case QuestionKind.MANNER:
                held = await overview.of_wishes(graph, lens, inquiry.subjects)
            case _:
                return None
        # The plan may be mistaken, so unless the wording is plain the model reads these as well.
        is_plain = self.plan.kind in (QuestionKind.OVERVIEW, hints.plan_for(inquiry).kind)
        if self.level.page and (self.guidance or not is_plain):
            self._extra = held
            return None
        if self.plan.kind == QuestionKind.REPEAT:
            sources = pages.page_of(pages.fitting(held, self.level.overview)).sources
            claims = [Claim(it.quotation, it.excerpts) for it in sources]
        else:
            shown = pages.fitting_statements(held, self.level.overview)
            claims = [Claim(it.statement, (it,)) for it in shown]
        return AnswerDraft(claims) if claims else None

    def _settle(self, step: str, draft: AnswerDraft) -> None:
        used = draft.excerpts
        self.draft, self.read = draft, self.read + used
        self.effort.record(step, _ids(used))

    async def reason(self, reader: AnsweringModel) -> None:
        """A round follows another only while there is no answer."""
        kind, inquiry = self.plan.kind, self.ranking.inquiry
        if kind == QuestionKind.JUDGEMENT and await self._deduce(reader):
            return
        for _ in range(self.level.rounds or 1):
            if self.level.rounds:
                await self._search_more(reader)
            await self._read_a_page(reader)
            if self.draft.claims:
                return
        # Common knowledge does not tell what happened.
        if kind in _DEDUCIBLE and not (self.plan.recalls or hints.asks_of_the_past(inquiry)):
            await self._deduce(reader)

    async def _deduce(self, reader: AnsweringModel) -> bool:
        room = round(self.level.page * _SHARE_FOR_A_DEDUCTION)
        found = await clues(self.ranking, self.level)
        if (page := pages.page_of(pages.fitting(found, room))).sources:
            prover = self._shown(reader, page)
            is_a_judgement = self.plan.kind == QuestionKind.JUDGEMENT
            draft = await deduced(prover, self._asking, reader.longest_text, is_a_judgement)
            self._settle("prove", draft)
        return bool(self.draft.claims)

    async def _search_more(self, reader: AnsweringModel) -> None:
        ranking, known = self.ranking, {step.given.get("query") for step in self.effort.steps}
        leads = [it for it in ranking.best() if it not in self.read] or self.read
        shown = pages.page_of(pages.fitting(leads, _SHOWN_TO_THE_SEARCHER))
        self.read += shown.excerpts
        self.effort.record("page", _ids(shown.excerpts))
        text = f"{shown.text}\n{ranking.inquiry.question_line}".strip()
        for query in await search.searches(reader.call, text):
            if query not in known:
                depth, before = (
                    replace(self.level.depth, reranked=0),
                    {*ranking.found},
                )
                await ranking.search(query, depth, self.level.hits // 4)
                await ranking.weigh(self.level.weighed // 3)
                self.effort.record("search", _ids([*ranking.found.keys() - before]), query=query)

    @property
    def _language(self) -> str:
        # A small model takes "Where does Ana live?" for Spanish, by the name.
        return "" if is_surely_english(self.ranking.inquiry.text) else self.plan.language

    @property
    def _asking(self) -> str:
        asking = self.ranking.inquiry.lines("" if self.brief else self.guidance)
        return f"{asking} (Answer in {self._language}.)" if self._language else asking

    def _shown(self, reader: AnsweringModel, page: pages.EvidencePage) -> Prover:
        self.read += page.excerpts
        self.effort.record("page", _ids(page.excerpts))
        inquiry, relevance = self.ranking.inquiry, self.ranking.relevance
        return Prover(reader.models, reader.call, inquiry, page, relevance, self._language)

    async def _read_a_page(self, reader: AnsweringModel) -> None:
        worth, asking = self.ranking.best(), self._asking
        room = min(self.level.page, (self.effort.tokens_left - count_tokens(asking)) * 2 // 3)
        if not (page := self._next_page([*worth], room)).sources:
            return
        if self.plan.kind == QuestionKind.ADVICE:  # A small model builds on the first few sources.
            page = page.best_first(worth)
        prover, text = self._shown(reader, page), f"{page.text}\n{asking}"
        draft = await drafted(prover, text, self.plan.kind, self.brief, reader.longest_text)
        near = [excerpt for source in page.numbered(draft.related) for excerpt in source.excerpts]
        self.related, self.was_read = sorted(near, key=lambda it: -worth[it]) or self.related, True
        self._settle("prove", draft)

    def _next_page(self, ranked: list[Excerpt], room: int) -> pages.EvidencePage:
        ranking, kind = self.ranking, self.plan.kind
        ranked = pages.without(ranked, ranking.stray_guesses())
        if self.was_read:
            ranked = self.related + [it for it in ranked if it not in self.read]
        else:
            asides = set() if kind == QuestionKind.ADVICE else ranking.asides()
            ranked = pages.without(ranked, asides | ranking.outdone())
        if len(chosen := pages.fitting(ranked, room)) == len(ranked):
            return pages.page_of(chosen)
        # Things that are counted or listed often share no word with their question.
        if not (self.was_read or kind in (QuestionKind.NUMBER, QuestionKind.LIST)):
            ranked = pages.without(ranked, ranking.stragglers())
        if kind in (QuestionKind.FACT, QuestionKind.YES_OR_NO, QuestionKind.BELIEF):
            room = round(room * _SHARE_FOR_ONE_FACT)
        return pages.page_of(pages.fitting(ranked, room))

    def quote(self) -> None:
        """The answer that needs no model: the best excerpt about the person, or what ended it."""
        found, inquiry = self.ranking.found, self.ranking.inquiry
        best = [it for it in self._relevant() if inquiry.may_be_about(it)][:1]
        chain = [link for it in best for link in pages.with_successors(it, found)]
        told = [it for it in chain if not it.until or hints.asks_of_the_past(inquiry)]
        self._settle(
            "quote", AnswerDraft([Claim(it.statement, (it,)) for it in told], is_guess=True)
        )

    def nearest(self) -> list[Excerpt]:
        """What memory has on the matter, where it has no answer."""
        asked = set(terms(self.ranking.inquiry.text))
        # The reranker takes "Have a good one!" for a fair reply to anything.
        telling = (it for it in self._relevant() if it.beliefs or asked & set(terms(it.quote)))
        near = [it for it in telling if not it.until]
        return sorted(near, key=lambda it: it not in self.related)[:_MOST_RELATED]

    def _relevant(self) -> list[Excerpt]:
        relevance = self.ranking.relevance
        close = (it for it in self.ranking.best() if relevance.get(it, _RELEVANT) > _RELEVANT)
        # An earlier question on the matter is as relevant as can be, and tells nothing.
        return [it for it in close if it.beliefs or not it.is_question]


def _ids(excerpts: list[Excerpt]) -> list[str]:
    return [item.id for excerpt in excerpts for item in excerpt.items]
