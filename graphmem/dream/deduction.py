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
_ENTAILED, _SOUND = 0.9, 0.95
_SHARE_OF_A_REWORDING = 0.8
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
        if belief.kind not in _PASSING:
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
    notes = [it.claim for it in supports]
    if not (wording := await infer.consequence(call, notes)):
        return InferenceDraft(None, rejected=Rejected.NOTHING)
    own = set(terms(wording))
    given = {term for it in supports for term in it.terms}
    # German capitalises every noun, so only in English do capitals show a name or a month.
    exact = specifics(wording) if is_english(wording) else set(filter(str.isdigit, own))
    months = re.findall(rf"\b(?:{MONTH})\b", wording)
    if not exact <= given or any(it not in " ".join(notes) for it in months):
        return InferenceDraft(wording, rejected=Rejected.INVENTED)
    if any(it.terms <= own for it in supports):
        return InferenceDraft(wording, rejected=Rejected.RESTATEMENT)
    pairs, scores = [(premise, wording) for premise in (" ".join(notes), *notes)], [0.0, 0.0]
    if catalogue.can_read(verifier.name, wording):
        scores = await verifier.entailment(pairs, Urgency.IDLE)
    together, *alone = scores
    if max(alone) >= _ENTAILED:
        return InferenceDraft(wording, rejected=Rejected.RESTATEMENT)
    if await infer.soundness(call, notes, wording) < _SOUND:
        return InferenceDraft(wording, rejected=Rejected.UNSUPPORTED)
    if together >= _ENTAILED:
        return InferenceDraft(wording, supports, round(together, 3))
    return InferenceDraft(wording, supports, _WHEN_LIKELY, is_likely=True)
