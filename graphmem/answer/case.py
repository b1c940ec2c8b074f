"""The work on one question: search, call tools, read pages of notes, and prove what is written."""

from dataclasses import dataclass, field, replace

from graphmem.answer import (
    composing,
    doubting,
    history,
    knowing,
    overview,
    pages,
    planning,
    proving,
    reckoning,
    whereabouts,
)
from graphmem.answer.asking import Kind, is_about_a_whole_person, is_about_manner
from graphmem.answer.drafts import Draft
from graphmem.answer.effort import Effort, OutOfTokensError
from graphmem.answer.extracting import extracted
from graphmem.answer.levels import Level
from graphmem.answer.notes import Note
from graphmem.answer.proving import Claim
from graphmem.answer.subjects import Inquiry
from graphmem.answer.tools import TOOLS, Toolbox
from graphmem.answer.voice import Voice
from graphmem.answer.weighing import Scales
from graphmem.inference.interfaces import Generator, Models
from graphmem.language.tokens import count_tokens

_RECENT_MESSAGES_READ = _DOUBTED_NOTES = 2
_SECONDS_FOR_A_DEEP_SEARCH = 4
# Tokens kept from a page for the reply, and the least that makes a further page worth reading.
_ROOM_TO_WRITE, _SMALLEST_PAGE = 40, 60
_SHOWN_TO_THE_PLANNER, _SHOWN_TO_THE_JUDGE = 60, 200
# What a tool finds ranks a little below what the question itself found.
_TOOLS_HANDICAP = 1.0


@dataclass
class Case:
    """At any moment, `draft` is proved. `read` are the notes that were put before the model."""

    tools: Toolbox
    level: Level
    effort: Effort
    scales: Scales
    draft: Draft
    guidance: str = ""
    voice: Voice | None = None
    read: list[Note] = field(default_factory=list)
    at_large: list[Note] = field(default_factory=list)
    declined: bool = False
    settled: bool = False
    found_nothing: bool = False
    unfinished: tuple[str, list[Note]] | None = None

    @property
    def inquiry(self) -> Inquiry:
        return self.tools.inquiry

    async def search(self) -> None:
        """This much is always done, so that a spent budget does not pass for ignorance."""
        graph, question, inquiry = self.tools.engine.graph, self.tools.question, self.inquiry
        if inquiry.kind == Kind.RECENT:
            self.at_large = await overview.just_said(graph, question, inquiry.subjects)
        elif inquiry.kind == Kind.BROAD or is_about_a_whole_person(inquiry.topic):
            self.at_large = await overview.of_people(graph, question.lens, inquiry.subjects)
        elif is_about_manner(inquiry.text):
            self.at_large = await overview.of_wishes(graph, question.lens, inquiry.subjects)
        if self.at_large:
            self.effort.record("overview", (note.item.id for note in self.at_large))
        if await self._settled_by_rule():
            return
        if inquiry.kind == Kind.WHO_KNOWS:
            await self._call("who_knows", inquiry.text)
        elif inquiry.kind not in (Kind.RECENT, Kind.BROAD):
            in_time = self.effort.seconds_left > _SECONDS_FOR_A_DEEP_SEARCH
            depth = self.level.depth
            depth = depth if in_time else replace(depth, spreads=False, reranked=0)
            recent = await overview.closest_in_session(graph, question, _RECENT_MESSAGES_READ)
            found = await self.tools.find(inquiry.text, depth, tuple(recent))
            await self.scales.add(await self.tools.notes_of(found), self.level.weighed)
            best = (note.item.id for note in self.scales.best())
            reranked = len(found.relevance)
            self.effort.record("retrieve", best, expanded=depth.spreads, reranked=reranked)
        if not self.at_large:
            await self._doubt()

    async def _settled_by_rule(self) -> bool:
        """Who heard a thing, and where a thing was last put, are for the graph to say."""
        tools, inquiry, brief = self.tools, self.inquiry, self.draft.brief
        claim, step = None, "witnesses"
        if inquiry.kind == Kind.WHO_KNOWS:
            claim = await knowing.answer(tools.engine, tools.question.lens, inquiry, brief)
        elif whereabouts.is_asked(inquiry):
            notes = await tools.anyones(inquiry.text)
            claim, step = whereabouts.answer(inquiry, notes, brief), "whereabouts"
        if claim:
            self.draft.add([claim])
            self.read += claim.notes
            self.effort.record(step, (note.item.id for note in claim.notes))
        self.settled = claim is not None
        return self.settled

    async def mention_contradictions(self) -> None:
        """Those of what the answer used or, if it has found no answer, of the best notes."""
        notes = self.draft.notes or list(self.scales.relevant())[:_DOUBTED_NOTES]
        graph, lens = self.tools.engine.graph, self.tools.question.lens
        if found := await history.contradictions(graph, lens, notes):
            self.draft.caveats += [Claim(note.citations[0].quote, (note,)) for note in found]
            self.read += found
            self.effort.record("contradictions", (note.item.id for note in found))

    async def _doubt(self) -> None:
        models, lead = self.tools.engine.models, self.scales.lead_of_rivals()
        page = pages.page_of(self.inquiry, self._ranked(), _SHOWN_TO_THE_JUDGE)
        if await doubting.is_unfounded(models.judge if models else None, self.inquiry, page, lead):
            self.declined = True
            cause = "It is known of someone else." if (lead or 0) > 0 else "Nothing bears it out."
            self.effort.record("decline", (note.item.id for note in page), cause=cause)

    @property
    def needs_the_model(self) -> bool:
        """An overview is whole beliefs in their order, which a model could only shorten."""
        if self.declined or self.settled or not self.level.page or self.inquiry.kind == Kind.RECENT:
            return False
        if self.inquiry.kind == Kind.BROAD:
            return bool(self.guidance and self.at_large)
        return bool(self.level.rounds or self._ranked())

    async def reason(self, models: Models) -> None:
        tried: list[planning.Call] = []
        for _ in range(self.level.rounds or 1):
            if self.level.rounds and self.inquiry.kind != Kind.BROAD:
                await self._plan(models, tried)
            before = len(self.draft.claims)
            await self._read_a_page(models)
            goes_on = (
                self.inquiry.kind in (Kind.LIST, Kind.COUNT) and not self.draft.states_a_number
            )
            if self.draft.claims and not (goes_on and len(self.draft.claims) > before):
                return

    def extract(self) -> None:
        """The answer that needs no model."""
        inquiry, brief = self.inquiry, self.draft.brief
        if inquiry.kind == Kind.RECENT:
            shown = self.at_large[:1] if inquiry.subjects else self.at_large[::-1]
        else:
            shown = pages.page_of(inquiry, self.at_large, self.level.overview)
        relevant = {} if self.declined or shown else self.scales.relevant()
        self.read += shown or relevant
        self.draft = Draft(brief and not shown)
        self.draft.add(
            [Claim(it.text, (it,)) for it in shown] or extracted(inquiry, relevant, brief)
        )
        self.effort.record("extract", (note.item.id for note in self.draft.notes))

    def _answerer(self, models: Models) -> Generator:
        return models.answerer_at(self.tools.question.level)

    async def _plan(self, models: Models, tried: list[planning.Call]) -> None:
        shown = pages.page_of(self.inquiry, self.read, _SHOWN_TO_THE_PLANNER)
        task = planning.task_for(self.inquiry, tried, shown)
        reply = await self.effort.generate(self._answerer(models), "plan", task)
        for call in planning.calls_in(reply, tried):
            tried.append(call)
            await self._call(*call)

    async def _call(self, tool: str, query: str) -> None:
        scored = await TOOLS[tool](self.tools, query)
        lead = max(scored.values(), default=0) - max(self.scales.found.values(), default=0)
        shift = max(lead + _TOOLS_HANDICAP, 0) if self.scales.found else 0
        shifted = {note: score - shift for note, score in scored.items()}
        await self.scales.add(shifted, self.level.weighed // 3)
        self.effort.record(tool, (note.item.id for note in scored), query=query)

    def _ranked(self) -> list[Note]:
        """A question about a whole person takes its matches and the overview by turns."""
        matches = pages.within_reach(self.inquiry, self.scales.best())
        turns = [*enumerate(matches), *enumerate(self.at_large)]
        return [note for _, note in sorted(turns, key=lambda placed: placed[0])]

    async def _read_a_page(self, models: Models) -> None:
        inquiry, brief = self.inquiry, self.draft.brief or self.draft.counts
        asking = count_tokens(f"{self.guidance} {composing.question_line(inquiry)}")
        room = min(self.level.page, self.effort.tokens_left - asking - _ROOM_TO_WRITE)
        unread = [note for note in self._ranked() if note not in self.read]
        if not unread or (self.read and room < _SMALLEST_PAGE):
            return
        page = pages.page_of(inquiry, unread, room)
        if not page:
            raise OutOfTokensError
        if inquiry.kind == Kind.DURATION and (time := reckoning.time_between(inquiry.text, page)):
            page.append(time)
        settled = self.draft.text

        def hear(words: str) -> None:
            self.unfinished = words, page
            if self.voice and not self.level.strict:
                self.voice.hear(settled, words, page)

        prompt = composing.prompt_for(inquiry, brief)
        task = composing.task_for(prompt, inquiry, page, self.guidance, None if brief else hear)
        self.read += page
        ids = [note.item.id for note in page]
        reply = await self.effort.generate(self._answerer(models), "compose", task, ids)
        if reply is None:
            raise OutOfTokensError
        await self.prove(models, composing.answer_in(reply), page)
        self.unfinished, self.found_nothing = None, not self.draft.claims
        if self.voice and self.draft.claims and not self.draft.counts:
            self.voice.settle(self.draft.text)

    async def prove(self, models: Models, words: str, page: list[Note]) -> None:
        if self.draft.brief or self.draft.counts:
            claims = proving.of_items(self.inquiry, words, page)
        else:
            claims = await proving.of_sentences(models.verifier, self.inquiry, words, page)
        if self.level.strict:
            claims = [await self._checked(models, claim, page) for claim in claims]
        self.draft.add(claims)
        cited = (note.item.id for claim in claims for note in claim.notes)
        dropped = sum(not claim.notes for claim in claims)
        self.effort.record("prove", cited, claims=len(claims), dropped=dropped)

    async def _checked(self, models: Models, claim: Claim, page: list[Note]) -> Claim:
        if not (self.draft.brief or self.draft.counts):
            return claim if claim.notes else proving.repaired(claim, page)
        if not (claim.notes and models.judge) or self.inquiry.kind in (Kind.GUESS, Kind.YES_OR_NO):
            return claim
        refuted = await proving.is_refuted(models.judge, self.inquiry, claim, page)
        return replace(claim, notes=()) if refuted else claim
