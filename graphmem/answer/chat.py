"""Answering a question from one peer's memory. What cannot be proved is not said."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Callable
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from graphmem.answer import directives, evidence, forms, hints, levels, nested_beliefs, replies
from graphmem.answer.directives import Request
from graphmem.answer.effort import Effort, OutOfTokensError
from graphmem.answer.loop import AnsweringModel, AnswerLoop
from graphmem.answer.proof import Claim
from graphmem.answer.question import inquiry_of
from graphmem.answer.ranking import Ranking
from graphmem.answer.replies import AnswerText
from graphmem.domain.answers import Answer, Question, Trace
from graphmem.domain.configuration import MAX_INSTRUCTIONS_READ
from graphmem.domain.ids import new_id
from graphmem.engine import Engine
from graphmem.inference.interfaces import Models
from graphmem.inference.tasks.plan import QuestionKind, plan
from graphmem.settings.profiles import load_profile
from graphmem.store.messages import handouts
from graphmem.store.reports import traces
from graphmem.store.tenancy import usage
from graphmem.text.credentials import redacted
from graphmem.text.names import Person, namings

_SECONDS_TO_FILL_A_FORM = 15
_WORKED_OUT = (
    QuestionKind.NUMBER,
    QuestionKind.INTERVAL,
    QuestionKind.ORDER,
    QuestionKind.JUDGEMENT,
)


async def ask(
    engine: Engine, question: Question, send: Callable[[str], None] | None = None
) -> Answer:
    """`send` is given the answer in pieces, none of them before its proof."""
    async with usage.metered(engine.graph, question.lens.workspace, question.lens.reader, "chat"):
        return await _answer(engine, replace(question, text=redacted(question.text)), send)


async def _answer(engine: Engine, question: Question, send: Callable[[str], None] | None) -> Answer:
    arrived, request = time.monotonic(), directives.understood(question.text)
    wants_models = question.level != "minimal" or question.schema
    models = await engine.loaded_models() if wants_models else None
    level, effort, reader = _budgeted(engine, question, models, time.monotonic() - arrived)
    loop, holders = await _opened(engine, question, request, level, effort, reader)
    await loop.search()
    if reader and not loop.draft.claims:
        async with _within(effort):
            await loop.reason(reader)
    # A page that the model read to its end, and found no answer in, is not overruled.
    # Nor can a quotation stand for what was to be worked out.
    if not (loop.draft.claims or loop.was_read or loop.plan.kind in _WORKED_OUT):
        loop.quote()
    reply = await _reply(loop, request, holders)
    content: str | None = " ".join(reply.pieces)
    pieces = [f" {piece}" if at else piece for at, piece in enumerate(reply.pieces)]
    if models and question.schema:
        facts = content if reply.used else None
        answerer, asked = models.answerer_at(question.level), loop.ranking.inquiry.short_text
        content = await forms.filled(answerer, question.schema, asked, facts)
        effort.record("fill")
        pieces = [content] if content else []
        if content is None and reply.used:
            reply = replies.declined(reply.used, brief=True, instead=None)
    answer = await _recorded(loop, question, reply, content)
    for piece in pieces if send else []:
        send(piece)  # type: ignore[misc]
    return answer


def _budgeted(
    engine: Engine, question: Question, models: Models | None, waited: float
) -> tuple[levels.AnswerLevel, Effort, AnsweringModel | None]:
    profile = models.profile_at(question.level) if models else load_profile("small")
    level = levels.level_for(question, engine.settings, profile)
    # However long the models took to load, the reply is due before a client gives up.
    latest = max(levels.LEVELS["max"].seconds, level.seconds) - waited
    latest -= _SECONDS_TO_FILL_A_FORM if question.schema else 0
    effort = Effort(min(level.seconds, latest), level.tokens)
    if not (models and level.share):
        return level, effort, None
    call = effort.caller(models.answerer_at(question.level), profile.answer)
    return level, effort, AnsweringModel(models, call, profile.answer)


async def _opened(
    engine: Engine,
    question: Question,
    request: Request,
    level: levels.AnswerLevel,
    effort: Effort,
    reader: AnsweringModel | None,
) -> tuple[AnswerLoop, list[Person]]:
    """With the peers whose belief is asked for, if any."""
    asked, holders = await nested_beliefs.turned(
        engine.graph, replace(question, text=request.question)
    )
    inquiry = await inquiry_of(engine.graph, asked, asked.text)
    planned = hints.plan_for(inquiry)
    if reader:
        async with _within(effort):
            planned = await plan(reader.call, inquiry.short_text)
    is_turned = planned.matter.endswith(("?", "？")) and planned.matter != inquiry.short_text
    if planned.kind == QuestionKind.BELIEF and is_turned and not holders:
        found = namings(" and ".join(planned.people), inquiry.named)
        if holders := [it.people[0] for it in found if len(it.people) == 1]:
            asked = nested_beliefs.as_seen_by(asked, planned.matter, holders)
            inquiry = await inquiry_of(engine.graph, asked, asked.text)
    if planned.kind == QuestionKind.OVERVIEW and planned.in_short:
        # The rest may name a peer in passing, as in "whatever would help an assistant".
        inquiry = await inquiry_of(engine.graph, asked, planned.in_short)
    effort.record("kind", kind=planned.kind)
    brief = question.brief
    if brief is None:
        brief = request.brief or directives.wants_brief(question.instructions or "")
    # A form is filled from sentences.
    brief = brief and not question.schema and planned.kind != QuestionKind.OVERVIEW
    guidance = " ".join(
        filter(None, [question.instructions, request.guidance[:MAX_INSTRUCTIONS_READ]])
    )
    # Those that compare several things need all their words.
    in_short = planned.in_short if planned.recalls or planned.kind == QuestionKind.FACT else ""
    ranking = Ranking(
        engine, replace(asked, text=question.text), inquiry, planned.recalls, in_short
    )
    return AnswerLoop(ranking, planned, level, effort, brief, guidance), holders


@contextlib.asynccontextmanager
async def _within(effort: Effort) -> AsyncIterator[None]:
    """When the budget runs out, the work stops and the trace says so."""
    try:
        async with asyncio.timeout(effort.seconds_left):
            yield
    except TimeoutError:
        effort.record("out_of_budget", of="seconds")
    except OutOfTokensError:
        effort.record("out_of_budget", of="tokens")


async def _reply(loop: AnswerLoop, request: Request, holders: list[Person]) -> AnswerText:
    graph, lens = loop.ranking.engine.graph, loop.ranking.question.lens
    used = loop.draft.excerpts
    near = [] if used else loop.nearest()
    if disputes := await evidence.contradictions(graph, lens, used or near):
        loop.effort.record("contradictions", (it.item.id for it in disputes))
    loop.read += near + disputes
    if not used:
        loop.effort.record("decline", (item.id for it in near for item in it.items))
        you = loop.ranking.inquiry.you
        return replies.declined(near + disputes, loop.brief, request.if_unknown, you)
    caveats = [Claim(dispute.item.content, (dispute,)) for dispute in disputes]
    caveats += [Claim(nested_beliefs.caveat(holders))] if holders else []
    return replies.answered(loop.draft, caveats, loop.brief)


async def _recorded(
    loop: AnswerLoop, question: Question, reply: AnswerText, content: str | None
) -> Answer:
    graph, workspace = loop.ranking.engine.graph, question.lens.workspace
    trace = Trace(new_id(), question.text, question.level, loop.effort.steps, datetime.now(UTC))
    asked = trace.created_at - timedelta(seconds=time.monotonic() - loop.effort.began)
    told = [item for excerpt in reply.used + reply.related for item in excerpt.items]
    await asyncio.gather(
        handouts.record(graph, workspace, told), traces.add(graph, workspace, trace, asked)
    )
    return Answer(
        content=content,
        status=reply.status,
        citations=replies.citations(reply.used),
        related=replies.citations(reply.related),
        read=list({item.id: item for excerpt in loop.read for item in excerpt.items}.values()),
        trace=trace,
    )
