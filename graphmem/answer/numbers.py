"""Answers that are a number: the model writes a formula, and code checks it and works it out."""

import math
from dataclasses import replace
from functools import partial
from itertools import combinations

from graphmem.answer import arithmetic
from graphmem.answer.proof import Claim, Prover
from graphmem.answer.reader import AnswerDraft, sentence, written
from graphmem.inference.tasks import amounts
from graphmem.text.words import specifics, stems_of, terms

# Per cent, and the units of time. A formula may use these though no source has them.
_FACTORS = {100, 7, 12, 24, 60}


async def as_number(prover: Prover, text: str) -> AnswerDraft | None:
    """None if the model found facts but no formula, so that words may do better."""
    question, sources = prover.inquiry.question_line, len(prover.page.sources)
    ask = partial(amounts.amounts, prover.call, question, text, sources)
    read = await ask()
    used, last = {it.source for it in read.found}, max(prover.sources_to_the_point(), default=0)
    # A small model stops at the first number that fits, so it is made to list one more.
    is_single = len(read.found) == 1 == len(arithmetic.numbers_in(read.formula))
    if is_single and last > max(used):
        again = await ask({*used, last})
        # Said twice, a number is still one amount.
        if {it.number for it in again.found} != {read.found[0].number}:
            draft = await _checked(replace(prover, is_strict=True), again)
            if draft is None or draft.claims:
                return draft
    if not read.formula and len(used) > 1:
        again = await ask(used)
        # With nothing to work out, words are better at saying which amount is meant.
        is_choice = len(arithmetic.numbers_in(again.formula)) == 1
        return None if is_choice else await _checked(replace(prover, is_strict=True), again)
    return await _checked(prover, read)


async def _checked(prover: Prover, read: amounts.Amounts) -> AnswerDraft | None:
    found = list({(it.fact, it.number): it for it in read.found}.values())
    failed = AnswerDraft(related=[it.source for it in found])
    if (result := arithmetic.worked_out(read.formula)) is None:
        return None if len(found) > 1 or (found and prover.has_an_answer()) else failed
    numbers, listed = arithmetic.numbers_in(read.formula), [it.number for it in read.found]
    if result in listed and (len(numbers) == 1 or len(found) == 1) and result != 1:
        asked, giving = set(terms(prover.inquiry.text)), (it for it in found if it.number == result)
        best = max(giving, key=lambda it: (len(asked & set(terms(it.fact))), it.source))
        if _is_unsaid(prover, best) or _is_of_another(prover, best):
            return None
        return await _outright(prover, best, read.unit) or failed
    # A small model adds up in its head, and lists a thing twice.
    is_total = arithmetic.is_sum(read.formula) and sorted(numbers) == sorted(listed)
    if is_total or numbers == [sum(listed)]:
        return await _total(prover, found, read.unit) or failed
    constants = arithmetic.factors_in(read.formula) & {*_FACTORS, len(found)}
    unlisted = sorted(set(numbers) - {*listed, *constants, prover.inquiry.today.year})
    parts = [await _proved(prover, it) for it in found if it.number in numbers]
    parts += [_quoted(prover, number) for number in unlisted]
    if len(numbers) == 1 or not parts or None in parts:
        return failed
    return _worked_out(read.formula, read.unit, [*filter(None, parts)], bool(unlisted)) or failed


def _is_unsaid(prover: Prover, amount: amounts.Amount) -> bool:
    """A fraction that the model made, of "26 minutes 30" say, shows that words would do better."""
    is_whole = float(amount.number).is_integer()
    return not is_whole and amount.number not in arithmetic.figures_in(prover.page.text)


def _is_of_another(prover: Prover, amount: amounts.Amount) -> bool:
    """Asked about a name that no source has, a small model gives the number for another."""
    people = terms(" ".join(it.name for it in prover.inquiry.subjects))
    asked, given = (_names(it).difference(people) for it in (prover.inquiry.text, amount.fact))
    return bool(asked and given - asked) and asked.isdisjoint(terms(prover.page.text))


def _names(text: str) -> set[str]:
    return {it for it in specifics(text) if it.isalpha()} - stems_of("numbers")


def _quoted(prover: Prover, number: float) -> Claim | None:
    """The sentence that has a number which the model used but did not list."""
    about = filter(prover.inquiry.may_be_about, reversed(prover.page.excerpts))
    giving = (it for it in about if number in arithmetic.figures_in(it.words))
    return next((Claim(it.told(prover.inquiry.you), (it,)) for it in giving), None)


async def _outright(prover: Prover, amount: amounts.Amount, unit: str) -> AnswerDraft | None:
    """The fact itself is the answer. Its number may stand for a range, and is then not used."""
    if not (claim := await prover.prove(sentence(amount.fact), [amount.source])):
        return None
    short = (
        written(unit, arithmetic.figure(amount.number)) if _has_its_number(claim, amount) else ""
    )
    stated = arithmetic.figures_in(amount.fact)
    is_left_out = amount.number in arithmetic.figures_in(claim.quoted) - stated
    # The fact is a neighbouring remark, and the source has the number in words.
    is_aside = not stated and set(terms(amount.fact)).isdisjoint(terms(prover.inquiry.text))
    lead = (
        [Claim(f"{short}.", likely=not is_left_out)] if is_left_out or (short and is_aside) else []
    )
    return AnswerDraft([*lead, claim], short)


async def _total(prover: Prover, found: list[amounts.Amount], unit: str) -> AnswerDraft | None:
    """A part that cannot be proved is left out, and the total is then only likely."""
    proved = [(claim, it.number) for it in found if (claim := await _proved(prover, it))]
    if len(proved) < len(found) / 2:  # So little is left that it is no total.
        return None
    formula = " + ".join(f"{number:f}" for _, number in proved)
    return _worked_out(formula, unit, [claim for claim, _ in proved], len(proved) < len(found))


def _worked_out(
    formula: str, unit: str, parts: list[Claim], likely: bool = False
) -> AnswerDraft | None:
    if (result := arithmetic.worked_out(formula)) is None:
        return None
    short, working = written(unit, arithmetic.figure(result)), arithmetic.working(formula)
    total = Claim(f"{short} ({working})." if working else f"{short}.", (), likely)
    return AnswerDraft([total, *parts], short)


async def _proved(prover: Prover, amount: amounts.Amount) -> Claim | None:
    claim = await prover.prove(sentence(amount.fact), [amount.source])
    return claim if claim and _has_its_number(claim, amount) else _multiplied(prover, amount)


def _multiplied(prover: Prover, amount: amounts.Amount) -> Claim | None:
    """The sentence that has a count and a price, if the model gave their product."""
    stated = arithmetic.figures_in(amount.fact) - {1}
    named = (it for source in prover.page.numbered([amount.source]) for it in source.excerpts)
    for it in filter(prover.inquiry.may_be_about, named):
        pairs = combinations(stated & arithmetic.figures_in(it.words), 2)
        if any(math.isclose(count * price, amount.number) for count, price in pairs):
            return Claim(it.told(prover.inquiry.you), (it,))
    return None


def _has_its_number(claim: Claim, amount: amounts.Amount) -> bool:
    """A number in figures must be the source's own. One in words is left to the proof."""
    is_in_words = bool(amount.number) and not arithmetic.figures_in(amount.fact)
    return amount.number == 1 or amount.number in arithmetic.figures_in(claim.quoted) or is_in_words
