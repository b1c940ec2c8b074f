"""Which task reads a page, by the kind of question."""

from dataclasses import replace
from functools import partial

from graphmem.answer import dates, hints, numbers, reader
from graphmem.answer.pages import page_of
from graphmem.answer.proof import Prover
from graphmem.answer.reader import AnswerDraft
from graphmem.inference.tasks.plan import QuestionKind


async def drafted(
    prover: Prover, text: str, kind: QuestionKind, brief: bool, longest: int
) -> AnswerDraft:
    """What code cannot work out is answered in words, of up to `longest` characters."""
    draft, in_words = None, partial(reader.in_words, text=text, brief=brief, longest=longest)
    if kind == QuestionKind.NUMBER:
        draft = await numbers.as_number(prover, text)
    elif kind == QuestionKind.INTERVAL:
        draft = await dates.as_interval(prover, text, in_words)
    elif kind == QuestionKind.ORDER:
        draft = await dates.as_order(prover, text)
    elif kind == QuestionKind.ADVICE and not brief:
        draft = await reader.as_advice(prover, text, longest)
    if draft is None:
        draft = await in_words(prover)
        if draft.claims and kind == QuestionKind.YES_OR_NO:
            draft = await reader.with_later_word(prover, draft)
        elif kind in (QuestionKind.FACT, QuestionKind.BELIEF) and _is_outdated(prover, draft):
            page = page_of(it for it in prover.page.excerpts if not it.until)
            text = page.text + text.removeprefix(prover.page.text)
            again = await in_words(replace(prover, page=page), text=text)
            draft = replace(again, related=[]) if again.claims else draft
    return draft


def _is_outdated(prover: Prover, draft: AnswerDraft) -> bool:
    """Asked how things are, a small model may tell only how they were."""
    asks_of_now = not (prover.language or hints.asks_of_the_past(prover.inquiry))
    has_news = not all(it.until for it in prover.page.excerpts)
    return asks_of_now and has_news and {bool(it.until) for it in draft.excerpts} == {True}
