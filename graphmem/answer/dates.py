"""Answers about time: the model dates the events, and code orders them or takes the interval."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import date
from functools import partial

from graphmem.answer import arithmetic
from graphmem.answer.numbers import as_number
from graphmem.answer.proof import Claim, Prover
from graphmem.answer.reader import AnswerDraft, sentence, written
from graphmem.inference.tasks import events
from graphmem.text import dates
from graphmem.text.words import terms, words

_TO_TODAY = re.compile(r"\b(?:ago|since|today|now|so far)\b", re.IGNORECASE)


async def as_interval(
    prover: Prover, text: str, in_words: Callable[[Prover], Awaitable[AnswerDraft]]
) -> AnswerDraft | None:
    """None if the time is not to be had from dates, though a source may state it."""
    ask = partial(events.interval, prover.call, text, len(prover.page.sources))
    read = await ask()
    # A small model counts up to today whenever it finds one event, whatever was asked.
    is_to_today = bool(prover.language or _TO_TODAY.search(prover.inquiry.text))
    needed = 1 if read.needs == "time since" and is_to_today else 2
    if len(read.found) < needed and read.needs == "time since" and prover.sources_to_the_point():
        read, prover = await ask(least=needed), replace(prover, is_strict=True)
    # It also lists events that it does not need.
    asked = set(terms(prover.inquiry.text))
    shared = {it: asked & set(terms(it.fact)) for it in read.found}
    found = sorted(shared, key=lambda it: len(shared[it]))[-2:]
    is_one_event = len(found) == 2 and not shared[found[0]] and len(shared[found[1]]) > 1
    if is_one_event and "ago" in words(prover.inquiry.text):
        needed = 1
    if len(found) == 2 and len(shared[found[0]] - shared[found[1]]) > 1:
        needed = 2
    found, failed = found[-needed:], AnswerDraft(related=[it.source for it in read.found])
    if len({it.fact for it in found}) < needed:
        return None if read.needs == "length" else failed
    # One matter that was told twice may have its length stated, as in "for nine months now".
    if read.needs == "length" and shared[found[0]] <= shared[found[1]]:
        stated = await in_words(replace(prover, is_strict=True))
        if stated.claims and not stated.claims[0].likely:
            return stated
    if not (dated := await _dated(prover, found)):
        return failed
    last = dated[-1][0] if len(dated) > 1 else prover.inquiry.today
    # Two things that were told on one day: the question is rather about their lengths.
    if len(dated) > 1 and all(day == it.excerpts[0].at.date() == last for day, it in dated):
        return await as_number(prover, text)
    # Made to name a second event, a small model tells the first again.
    if len(dated) > 1 and prover.is_strict and dated[0][0] == last:
        return failed
    count, unit = arithmetic.time_between(dated[0][0], last, read.wanted)
    is_usable = unit == read.wanted and written(read.unit, "1") != "1"
    pattern = read.unit if is_usable else f"# {unit}"
    short = written(pattern.replace(unit, unit[:-1]) if count == 1 else pattern, str(count))
    return AnswerDraft([Claim(f"{short}."), *(claim for _, claim in dated)], short)


async def as_order(prover: Prover, text: str) -> AnswerDraft:
    read = await events.order(prover.call, text, len(prover.page.sources))
    found = list(dict.fromkeys(read.found))
    dated = await _dated(prover, found) if len(found) > 1 or read.needs == "all" else []
    if not (claims := [claim for _, claim in dated]):
        return AnswerDraft(related=[it.source for it in found])
    claims = claims[::-1] if read.wanted == "last" else claims
    lead, rest = ("Latest:", "Before that:") if read.wanted == "last" else ("First:", "Then:")
    told = [
        replace(it, text=f"{f'{at + 1}.' if prover.language else rest if at else lead} {it.text}")
        for at, it in enumerate(claims)
    ]
    short = "" if read.wanted == "order" else claims[0].text
    return AnswerDraft(told if len(claims) > 1 else claims, short)


async def _dated(prover: Prover, found: list[events.DatedEvent]) -> list[tuple[date, Claim]]:
    """In time order. Empty unless every one is proved."""
    dated = [it for event in found if (it := await _event(prover, event))]
    return sorted(dated, key=lambda it: it[0]) if len(dated) == len(found) else []


async def _event(prover: Prover, event: events.DatedEvent) -> tuple[date, Claim] | None:
    """A date that its source does not have gives way to the source's own, or is only likely."""
    claim = await prover.prove(sentence(event.fact), [event.source]) or _quoted(prover, event)
    if not claim:
        return None
    said_on, cited = claim.excerpts[0].at.date(), {it.item.id for it in claim.excerpts}
    said = " ".join(it.words for it in prover.page.excerpts if it.item.id in cited)
    if not (day := arithmetic.day_of(when := event.when, said_on)):
        return None
    # A small model writes "three weeks ago" in the fact, and still gives the day it was said.
    told = [it for it in dates.mentions(event.fact, said_on) if not _within(day, it.period)]
    if day == said_on and len(told) == 1 and set(terms(told[0].wording)) <= set(terms(said)):
        first, last = told[0].period
        return first + (last - first) / 2, claim
    periods = [*_periods(said, said_on), (said_on, said_on)]
    named = arithmetic.day_of(when.rpartition("before ")[2], said_on) or day
    if not any(_within(it, period) for period in periods for it in (day, named)):
        own = _periods(claim.quoted, said_on)
        if len(own) == 1 or not (own or arithmetic.figures_in(claim.quoted)):
            first, last = own[0] if own else (said_on, said_on)
            when = dates.spelled(day := first + (last - first) / 2)
        claim = replace(claim, likely=True)
    has_date = set(terms(when)) <= set(terms(claim.text))
    return day, claim if has_date else replace(claim, text=f"{claim.text.rstrip('.')} ({when}).")


def _quoted(prover: Prover, event: events.DatedEvent) -> Claim | None:
    """In place of a wording that failed, the sentence that has all it took from the question."""
    asked = set(terms(event.fact)) & set(terms(prover.inquiry.text))
    for source in prover.page.numbered([event.source]) if len(asked) > 1 else []:
        for it in filter(prover.inquiry.may_be_about, source.excerpts):
            if asked <= set(terms(it.words)) and not it.is_question:
                return Claim(it.told(prover.inquiry.you), (it,), likely=True)
    return None


def _within(day: date, period: tuple[date, date]) -> bool:
    return period[0] <= day <= period[1]


def _periods(text: str, said_on: date) -> list[tuple[date, date]]:
    in_figures = [(day, day) for day in arithmetic.days_in_figures(text, said_on)]
    return [it.period for it in dates.mentions(text, said_on)] + in_figures
