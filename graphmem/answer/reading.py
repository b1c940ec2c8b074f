"""Having the model read a page, and keeping what can be proved. One function for each kind."""

import re
from dataclasses import dataclass, field, replace
from datetime import date

from graphmem.answer import arithmetic
from graphmem.answer.excerpts import Excerpt
from graphmem.answer.pages import page_of
from graphmem.answer.proof import Claim, Prover
from graphmem.inference.tasks import advise, amounts, answer, events
from graphmem.language import dates
from graphmem.language.sentences import one_line, sentences
from graphmem.language.words import is_english, terms

_LENGTH = re.compile(r"\bfor (?:\w+ ){1,3}(?:day|week|month|year)s?\b", re.IGNORECASE)
_SINCE = re.compile(r"\b(?:ago|since)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Draft:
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


async def in_words(prover: Prover, text: str, brief: bool, longest: int) -> Draft:
    reading = await answer.answer(prover.call, text, len(prover.page.sources), brief, longest)
    claims = []
    for sentence in sentences(one_line(reading.text)):
        if claim := await prover.prove(sentence, reading.sources):
            claims.append(claim)
        elif not claims:  # The rest only explains it.
            break
    cited = (excerpt.words for claim in claims for excerpt in claim.excerpts)
    proved = set(terms(" ".join([*(claim.text for claim in claims), *cited])))
    is_proved = set(terms(reading.short)) - set(terms("yes no likely")) <= proved
    return Draft(claims, one_line(reading.short) if is_proved else "", reading.sources)


async def with_later_word(prover: Prover, draft: Draft) -> Draft:
    """A small model stops at the first source that agrees with a yes-or-no question."""
    if not (later := await prover.against(draft.claims[0])):
        return draft
    told = [
        Claim(f"On {dates.spelled(it.excerpts[0].at.date())}, {it.quotation}", it.excerpts)
        for it in page_of([*draft.claims[0].excerpts, *later]).sources
    ]
    return Draft([Claim("That may have changed.", likely=True), *told])


async def as_advice(prover: Prover, text: str, longest: int) -> Draft:
    advice = await advise.advise(prover.call, text, len(prover.page.sources), longest)
    proved = [await prover.prove(_sentence(fact), [number]) for number, fact in advice.known]
    known = [claim for claim in proved if claim]
    # Advice that was built on a claim which failed may repeat it.
    if known and len(known) == len(proved) and (words := one_line(advice.text)):
        return Draft([*known, Claim(words, likely=True)])
    return Draft(known, related=[number for number, _ in advice.known])


async def as_number(prover: Prover, text: str) -> Draft:
    read = await amounts.amounts(prover.call, text, len(prover.page.sources))
    found = list({(it.fact, it.number): it for it in read.found}.values())
    failed, operation = Draft(related=[it.source for it in found]), read.operation
    if operation in ("latest", "earliest"):
        in_order = sorted(found, key=lambda it: it.source)
        found, operation = in_order[-1:] if operation == "latest" else in_order[:1], "sum"
    proved = [(claim, it.number) for it in found if (claim := await _amount(prover, it))]
    if len(proved) < len(found) and operation != "sum":
        return failed
    if not (worked := arithmetic.worked_out(operation, [number for _, number in proved])):
        return failed
    result, working = worked
    short = _written(read.unit, arithmetic.figure(result))
    if len(found) == 1 and result != 1:
        return Draft([proved[0][0]], short)
    total = Claim(f"{short} ({working})." if working else f"{short}.", (), len(proved) < len(found))
    return Draft([total, *(claim for claim, _ in proved)], short)


async def _amount(prover: Prover, amount: amounts.Amount) -> Claim | None:
    """A number in figures must be the source's own. One in words is left to the proof."""
    if not (claim := await prover.prove(_sentence(amount.fact), [amount.source])):
        return None
    given = arithmetic.figures_in(" ".join(excerpt.words for excerpt in claim.excerpts))
    is_in_words = amount.number and not arithmetic.figures_in(amount.fact)
    return claim if amount.number == 1 or amount.number in given or is_in_words else None


async def as_time(prover: Prover, text: str) -> Draft:
    read = await events.events(prover.call, text, len(prover.page.sources))
    found, failed = list(dict.fromkeys(read.found)), Draft(related=[it.source for it in read.found])
    if read.wanted not in ("first", "last", "order"):
        asked = set(terms(prover.inquiry.text))
        found.sort(key=lambda event: len(asked & set(terms(event.fact))))
        found = found[-min(read.needed, 2) :]
    if read.wanted == "stated" or _gives_its_length(found, prover.inquiry.text):
        claim = await prover.prove(_sentence(found[-1].fact), [found[-1].source]) if found else None
        is_proved = (
            claim and "#" not in read.unit and set(terms(read.unit)) <= set(terms(claim.text))
        )
        return Draft([claim], one_line(read.unit) if is_proved else "") if claim else failed
    dated = [it for event in found if (it := await _event(prover, event))]
    if not dated or len(dated) < len(found):
        return failed
    dated.sort(key=lambda it: it[0])
    claims = [claim for _, claim in dated]
    if read.wanted in ("first", "last", "order"):
        return _in_order(claims, read.wanted, is_english(prover.inquiry.text))
    last = dated[-1][0] if len(dated) > 1 else prover.inquiry.today
    count, unit = arithmetic.time_between(dated[0][0], last, read.wanted)
    is_usable = unit == read.wanted and _is_pattern(read.unit) and read.unit != "#"
    pattern = read.unit if is_usable else f"# {unit}"
    short = _written(pattern.replace(unit, unit[:-1]) if count == 1 else pattern, str(count))
    return Draft([Claim(f"{short}."), *claims], short)


def _gives_its_length(found: list[events.Event], question: str) -> bool:
    """The day on which "for five years" was said is not the day that they began."""
    if len(found) != 1 or "before" in found[0].when or _SINCE.search(question):
        return False
    return bool(_LENGTH.search(found[0].fact))


def _in_order(claims: list[Claim], wanted: events.Wanted, in_english: bool) -> Draft:
    claims = claims[::-1] if wanted == "last" else claims
    lead, rest = ("Latest:", "Before that:") if wanted == "last" else ("First:", "Then:")
    labels = [(rest if at else lead) if in_english else f"{at + 1}." for at in range(len(claims))]
    told = [
        replace(it, text=f"{label} {it.text}") for label, it in zip(labels, claims, strict=True)
    ]
    return Draft(told if len(claims) > 1 else claims, "" if wanted == "order" else claims[0].text)


async def _event(prover: Prover, event: events.Event) -> tuple[date, Claim] | None:
    """A date that its source does not have gives way to the source's own, or is only likely."""
    if not (claim := await prover.prove(_sentence(event.fact), [event.source])):
        return None
    said_on, cited = claim.excerpts[0].at.date(), {it.item.id for it in claim.excerpts}
    said = " ".join(it.words for it in prover.page.excerpts if it.item.id in cited)
    if not (day := arithmetic.day_of(when := event.when, said_on)):
        return None
    periods = [it.period for it in dates.mentions(said, said_on)] + [(said_on, said_on)]
    named = arithmetic.day_of(when.rpartition("before ")[2], said_on) or day
    if not any(first <= it <= last for first, last in periods for it in (day, named)):
        sentence = " ".join(excerpt.words for excerpt in claim.excerpts)
        own = [it.period for it in dates.mentions(sentence, said_on)]
        if len(own) == 1 or not (own or arithmetic.figures_in(sentence)):
            first, last = own[0] if own else (said_on, said_on)
            when = dates.spelled(day := first + (last - first) / 2)
        claim = replace(claim, likely=True)
    has_date = set(terms(when)) <= set(terms(claim.text))
    return day, claim if has_date else replace(claim, text=f"{claim.text.rstrip('.')} ({when}).")


def _sentence(fact: str) -> str:
    words = one_line(fact)
    return f"{words}." if words[-1:].isalnum() else words


def _written(unit: str, number: str) -> str:
    return one_line(unit.replace("#", number)) if _is_pattern(unit) else number


def _is_pattern(unit: str) -> bool:
    """It is the model's, so it may hold no number of its own."""
    return unit.count("#") == 1 and not arithmetic.figures_in(unit)
