"""Deduction: what follows from a new belief and those that the graph ties to it."""

import re
from collections.abc import Sequence

import numpy as np

from graphmem.domain.premises import HeldBelief, InferenceDraft, Rejected
from graphmem.dream.groups import features
from graphmem.inference import catalogue
from graphmem.inference.interfaces import Urgency, Verifier
from graphmem.inference.tasks import infer
from graphmem.inference.tasks.base import Call
from graphmem.text.claims import MONTH
from graphmem.text.names import Person
from graphmem.text.words import is_english, specifics, terms, words

DEEPEST_PREMISE = 1
_ENTAILED, _SOUND, _SOUND_WITH_A_NEW_NAME = 0.9, 0.9, 0.99
_SHARE_OF_A_REWORDING, _SHARE_OF_A_RESTATEMENT = 0.8, 0.5
_TRIES_OF_A_LONE_PREMISE = 2
_PASSING = ("event", "plan")
# About the share that proved sound, in the small sample of docs/benchmarks.md.
_WHEN_LIKELY = 0.6

Premises = tuple[HeldBelief, ...]


def premise_sets(
    held: Sequence[HeldBelief], new: Sequence[HeldBelief], subject: Person
) -> list[Premises]:
    """A new belief alone, and with the one that is most closely tied to it. What lasts is first.

    Given more at once, a small model joins what has no connection.
    """
    # A conclusion that is only likely is no premise.
    usable = [
        it
        for it in held
        if it.depth <= DEEPEST_PREMISE and it.level != "inductive" and it.is_certain
    ]
    if not usable:
        return []
    own_names = {f"@{subject.id}", *words(subject.name)}
    vectors, found = features(usable, subject), dict[frozenset[HeldBelief], Premises]()
    for belief in sorted((it for it in new if it in usable), key=lambda it: it.kind in _PASSING):
        nearest = [usable[at] for at in np.argsort(-vectors @ vectors[usable.index(belief)])]
        others = [it for it in nearest if _adds_to(belief, it)]
        tied = (it for it in others if _shared(belief, it) - own_names)
        lasting = (it for it in others if belief.is_a_plan and it.kind not in _PASSING)
        if belief.is_a_plan or belief.kind not in _PASSING:
            found[frozenset([belief])] = (belief,)
        if partner := next(tied, None) or next(lasting, None):
            found.setdefault(frozenset([belief, partner]), (belief, partner))
    return [*found.values()]


def _adds_to(belief: HeldBelief, other: HeldBelief) -> bool:
    """Given one matter in two wordings, a model only joins them with "and"."""
    fewer = min(len(belief.terms), len(other.terms))
    is_alike = len(belief.terms & other.terms) >= _SHARE_OF_A_REWORDING * fewer
    return not is_alike and belief.belief not in other.premises


def _shared(first: HeldBelief, second: HeldBelief) -> set[str]:
    """A word that opens a sentence is not taken for a name, unless it is one in the other."""
    a, b = ({*it.entities, *words(it.claim)[:1]} for it in (first, second))
    return a & b & {*first.entities, *second.entities}


async def draw(call: Call, verifier: Verifier, supports: Premises) -> InferenceDraft:
    """The first wording that passes the checks, or else the last that failed."""
    draft = InferenceDraft(None, rejected=Rejected.NOTHING)
    tries = _TRIES_OF_A_LONE_PREMISE if len(supports) == 1 else 1
    async for wording in infer.consequences(call, [it.claim for it in supports], tries):
        if not (draft := await _checked(call, verifier, supports, wording)).rejected:
            break
    return draft


async def _checked(
    call: Call, verifier: Verifier, supports: Premises, wording: str
) -> InferenceDraft:
    notes, own = [it.claim for it in supports], set(terms(wording))
    added = own.difference(*(it.terms for it in supports))
    months = re.findall(rf"\b(?:{MONTH})\b", wording)
    if any(it[0].isdigit() for it in added) or any(it not in " ".join(notes) for it in months):
        return InferenceDraft(wording, rejected=Rejected.INVENTED)
    if any(it.terms <= own for it in supports):
        return InferenceDraft(wording, rejected=Rejected.RESTATEMENT)
    alike = [
        it.claim for it in supports if len(own & it.terms) >= _SHARE_OF_A_RESTATEMENT * len(own)
    ]
    if await _entailment(verifier, alike, wording) >= _ENTAILED:
        return InferenceDraft(wording, rejected=Rejected.RESTATEMENT)
    # "Oslo" may lead to "Norwegian". German capitalises every noun, so it shows no names.
    has_a_new_name = is_english(wording) and added & specifics(wording)
    least = _SOUND_WITH_A_NEW_NAME if has_a_new_name else _SOUND
    if await infer.soundness(call, notes, wording) < least:
        return InferenceDraft(wording, rejected=Rejected.UNSUPPORTED)
    # What adds to a lone premise came from common knowledge, however sure the verifier is.
    joined = [" ".join(notes)] if len(notes) > 1 else []
    if (together := await _entailment(verifier, joined, wording)) >= _ENTAILED:
        return InferenceDraft(wording, supports, round(together, 3))
    return InferenceDraft(wording, supports, _WHEN_LIKELY, is_likely=True)


async def _entailment(verifier: Verifier, premises: list[str], wording: str) -> float:
    """By the premise that comes closest."""
    if not (premises and catalogue.can_read(verifier.name, wording)):
        return 0
    return max(await verifier.entailment([(it, wording) for it in premises], Urgency.IDLE))
