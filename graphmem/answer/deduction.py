"""An answer that nobody gave, but that follows from what was said."""

from dataclasses import replace

from graphmem.answer.excerpts import Excerpt
from graphmem.answer.levels import SHALLOW, AnswerLevel
from graphmem.answer.proof import Claim, Prover, topic
from graphmem.answer.ranking import Ranking
from graphmem.answer.reader import AnswerDraft
from graphmem.inference.tasks import deduce, infer
from graphmem.text.words import terms

# A guess at a fact does more harm than one at a question that asks for a judgement.
_SOUND_AS_A_FACT, _SOUND_AS_A_JUDGEMENT = 0.9, 0.4
_MOST_PREMISES = 3


async def clues(first: Ranking, level: AnswerLevel) -> list[Excerpt]:
    """Statements, best first. A clue only borders on its question, so the turns around the best
    match would crowd it out."""
    question = replace(first.question, without=frozenset({*first.question.without, "conversation"}))
    ranking = Ranking(first.engine, question, first.inquiry)
    await ranking.search(first.inquiry.text, SHALLOW, level.hits)
    stated = (it for it in ranking.best() if it.beliefs or not it.is_question)
    # A guess is no ground for another.
    return [it for it in stated if it.item.id not in ranking.replies and not it.is_a_guess]


async def deduced(prover: Prover, asking: str, longest: int, is_a_judgement: bool) -> AnswerDraft:
    page, inquiry = prover.page, prover.inquiry
    reason, text = await deduce.deduce(prover.call, f"{page.text}\n{asking}", longest)
    cited = _premises(topic(reason, page, inquiry), [it for it in page.excerpts if not it.until])
    if not (text and any(map(inquiry.may_be_about, cited))):
        return AnswerDraft()
    # Shown the reason too, a small model takes most sound answers for guesses.
    notes = prover.premise(cited, text).splitlines()
    least = _SOUND_AS_A_JUDGEMENT if is_a_judgement else _SOUND_AS_A_FACT
    if await infer.soundness(prover.call, notes, text) < least:
        return AnswerDraft()
    return AnswerDraft([Claim(text, cited, likely=True)])


def _premises(reason: set[str], excerpts: list[Excerpt]) -> tuple[Excerpt, ...]:
    """Those that the reason draws its words from. A small model miscounts sources' numbers."""
    shared = {it: reason & set(terms(it.words)) for it in excerpts}
    cited, covered = list[Excerpt](), set[str]()
    for excerpt in sorted(shared, key=lambda it: -len(shared[it])):
        if shared[excerpt] - covered and len(shared[excerpt]) > bool(cited):
            cited.append(excerpt)
            covered |= shared[excerpt]
    return tuple(cited[:_MOST_PREMISES])
