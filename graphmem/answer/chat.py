"""Answering a question from one peer's memory. What cannot be proved is not said."""

import asyncio
import contextlib
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from graphmem.answer import asking, believers, filling, levels, subjects
from graphmem.answer.asking import Kind, Request
from graphmem.answer.case import Case
from graphmem.answer.drafts import Draft
from graphmem.answer.effort import Effort, OutOfTokensError
from graphmem.answer.proving import Claim
from graphmem.answer.tools import Toolbox
from graphmem.answer.voice import Voice
from graphmem.answer.weighing import Scales
from graphmem.configuration import MAX_INSTRUCTIONS_READ
from graphmem.engine import Engine
from graphmem.hygiene.credentials import redacted
from graphmem.ids import new_id
from graphmem.inference.interfaces import Models
from graphmem.language.sentences import sentence_spans
from graphmem.records import Answer, Question, Trace
from graphmem.store import handouts, traces

NOT_KNOWN = "That is not known: nothing in memory says so."
_SECONDS_TO_FILL_A_FORM = 15
_SECONDS_TO_PROVE_THE_LAST = 1


async def ask(
    engine: Engine, question: Question, send: Callable[[str], None] | None = None
) -> Answer:
    """`send` is given the answer in pieces, as it is made."""
    question = replace(question, text=redacted(question.text))
    arrived, request = time.monotonic(), asking.understood(question.text)
    wants_models = question.level != "minimal" or question.schema
    models = await engine.loaded_models() if wants_models else engine.models
    asked, holders = await believers.turned(engine.graph, replace(question, text=request.question))
    question, request = replace(asked, text=question.text), replace(request, question=asked.text)
    case = await _opened(engine, question, request, time.monotonic() - arrived)
    voice = Voice(send) if send else None
    case.voice = None if question.schema else voice
    await case.search()
    if models and case.needs_the_model:
        await _reason_within_budget(case, models)
    elif not (case.declined or case.settled):
        case.extract()
    await case.mention_contradictions()
    if holders and case.draft.claims and not case.draft.brief:
        case.draft.caveats.append(Claim(believers.caveat(holders)))
    content = case.draft.text or request.if_unknown or NOT_KNOWN
    if models and question.schema:
        proved = [case.draft.text] if case.draft.text else []
        answerer = models.answerer_at(question.level)
        content = await filling.filled(answerer, question.schema, case.inquiry, proved)
        case.effort.record("fill")
    answer = await _recorded(case, content)
    if voice:
        voice.settle(content)
    return answer


async def _opened(engine: Engine, question: Question, request: Request, waited: float) -> Case:
    models = engine.models
    quick = bool(models and models.is_quick_at(question.level))
    level = levels.level_for(question, engine.settings, quick)
    # However long the models took to load, the reply is due before a client gives up.
    latest = max(levels.LEVELS["max"].seconds, level.seconds) - waited
    latest -= _SECONDS_TO_FILL_A_FORM if question.schema else 0
    effort = Effort(min(level.seconds, latest), level.tokens)
    inquiry = await subjects.inquiry(engine.graph, replace(question, text=request.question))
    brief = question.brief
    if brief is None:
        brief = request.brief or asking.wants_brief(question.instructions or "")
    # A form is filled from sentences, and a brief answer has a prompt of its own.
    brief = brief and not question.schema and inquiry.kind != Kind.BROAD
    said = "" if brief else request.guidance[:MAX_INSTRUCTIONS_READ]
    guidance = " ".join(filter(None, [question.instructions, said]))
    reranker = models.reranker if models and "rerank" not in question.without else None
    draft = Draft(brief, counts=inquiry.kind == Kind.COUNT)
    tools = Toolbox(engine, question, inquiry)
    return Case(tools, level, effort, Scales(inquiry, reranker), draft, guidance)


async def _reason_within_budget(case: Case, models: Models) -> None:
    """When it runs out, what is proved stands, with any whole sentences that were being written."""
    try:
        async with asyncio.timeout(case.effort.seconds_left):
            await case.reason(models)
    except (TimeoutError, OutOfTokensError) as error:
        spent = "seconds" if isinstance(error, TimeoutError) else "tokens"
        case.effort.record("out_of_budget", of=spent)
        await _prove_what_was_written(case, models)
        # A page that the model read to its end, and found no answer in, is not overruled.
        if not case.draft.claims and not case.found_nothing:
            case.extract()
    if not case.draft.claims and case.at_large:
        case.extract()


async def _prove_what_was_written(case: Case, models: Models) -> None:
    words, page = case.unfinished or ("", [])
    if whole := sentence_spans(f"{words}x")[:-1]:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_TO_PROVE_THE_LAST):
                await case.prove(models, words[: whole[-1][1]], page)


async def _recorded(case: Case, content: str) -> Answer:
    graph, question, used = case.tools.engine.graph, case.tools.question, case.draft.notes
    trace = Trace(new_id(), question.text, question.level, case.effort.steps, datetime.now(UTC))
    asked = trace.created_at - timedelta(seconds=time.monotonic() - case.effort.began)
    await asyncio.gather(
        handouts.record(graph, question.lens.workspace, [note.item for note in used]),
        traces.add(graph, question.lens.workspace, trace, asked),
    )
    return Answer(
        content=content,
        citations=list(dict.fromkeys(citation for note in used for citation in note.citations)),
        read=list({note.item.id: note.item for note in case.read}.values()),
        trace=trace,
    )
