"""Having the model read a page, and keeping what can be proved."""

import re
import unicodedata
from dataclasses import dataclass, field, replace
from functools import partial

from graphmem.answer import arithmetic
from graphmem.answer.excerpts import Excerpt
from graphmem.answer.pages import page_of
from graphmem.answer.proof import Claim, Prover
from graphmem.inference.tasks import advise, answer
from graphmem.text import dates
from graphmem.text.sentences import one_line, sentences
from graphmem.text.words import terms

_OWNED = re.compile(r"\b([A-Z]\w+)['’]s (\w+)")


@dataclass(frozen=True)
class AnswerDraft:
    """Proved claims, and their answer as a `short` phrase. `related` sources came close.

    If it `is_guess`, the claims are proved, but it is not sure that they answer the question.
    """

    claims: list[Claim] = field(default_factory=list)
    short: str = ""
    related: list[int] = field(default_factory=list)
    is_guess: bool = False

    @property
    def excerpts(self) -> list[Excerpt]:
        return [excerpt for claim in self.claims for excerpt in claim.excerpts]


async def in_words(prover: Prover, text: str, brief: bool, longest: int) -> AnswerDraft:
    """A small model that fails among several sentences often succeeds with the best one alone."""
    draft = await _read(prover, text, brief, longest)
    if draft.claims or not (narrow := prover.narrowed()):
        return draft
    asking = text.removeprefix(prover.page.text)
    again = await _read(narrow, narrow.page.text + asking, brief, longest)
    return replace(again, related=[]) if again.claims else draft


async def _read(prover: Prover, text: str, brief: bool, longest: int) -> AnswerDraft:
    ask = partial(answer.answer, prover.call, text, len(prover.page.sources), brief, longest)
    reading = await ask()
    if not reading.text and prover.has_an_answer():
        # As a phrase, an answer to a slightly different question could not be told from this one's.
        reading, prover = replace(await ask(must=True), short=""), replace(prover, is_strict=True)
    claims = []
    for said in sentences(one_line(reading.text)):
        if claim := await prover.prove(said, reading.sources):
            claims.append(claim)
        elif not claims:  # The rest only explains it.
            break
    cited = (claim.quoted for claim in claims)
    proved = set(terms(" ".join([*(claim.text for claim in claims), *cited])))
    is_proved = set(terms(reading.short)) - set(terms("yes no likely")) <= proved
    return AnswerDraft(claims, one_line(reading.short) if is_proved else "", reading.sources)


async def with_later_word(prover: Prover, draft: AnswerDraft) -> AnswerDraft:
    """A small model stops at the first source that agrees with a yes-or-no question."""
    if not (later := await prover.against(draft.claims[0])):
        return draft
    told = [
        Claim(f"On {dates.spelled(it.excerpts[0].at.date())}, {it.quotation}", it.excerpts)
        for it in page_of([*draft.claims[0].excerpts, *later]).sources
    ]
    return AnswerDraft([Claim("That may have changed.", likely=True, is_hedged=True), *told])


async def as_advice(prover: Prover, text: str, longest: int) -> AnswerDraft:
    advice = await advise.advise(prover.call, text, len(prover.page.sources), longest)
    proved = [await prover.prove(sentence(fact), [number]) for number, fact in advice.known]
    known = [claim for claim in proved if claim]
    # Advice that was built on a claim which failed may repeat it.
    words = " ".join(it for it in sentences(one_line(advice.text)) if not _invents(it, text))
    if known and len(known) == len(proved) and words:
        return AnswerDraft([*known, Claim(words, likely=True, is_hedged=True)])
    return AnswerDraft(known, related=[number for number, _ in advice.known])


def _invents(advice: str, read: str) -> bool:
    """Advice is not proved, so it must give nobody in the sources a thing that they do not name."""
    known = set(terms(read))
    return any(
        set(terms(owner)) & known and not set(terms(thing)) <= known
        for owner, thing in _OWNED.findall(advice)
    )


def sentence(fact: str) -> str:
    words = one_line(fact)
    return f"{words}." if words[-1:].isalnum() else words


def written(unit: str, number: str) -> str:
    """The unit is the model's, so it may hold no number of its own."""
    if unit.count("#") > 1 or arithmetic.figures_in(unit):
        return number
    if "#" not in unit:
        unit = f"{unit}#" if [*map(unicodedata.category, unit)] == ["Sc"] else f"# {unit}"
    return one_line(unit.replace("#", number)).strip()
