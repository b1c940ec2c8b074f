"""Whether one claim, heard after another, could end it by a rule. Models can only veto that.

Asked outright, an entailment model and a small generating one both take a second pet for a
contradiction of the first.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

from graphmem.revise import paraphrases
from graphmem.text.claims import Clause
from graphmem.text.cues import LAUGHTER
from graphmem.text.slots import PLACE, Slot, differ, slots_of
from graphmem.text.words import lexicon, specifics, stems_of, terms, words
from graphmem.truth.subgraph import ConflictKind


class RuleCheck(IntEnum):
    """What must bear a proposal out. Each takes more than the one before."""

    NOTHING = 0
    CONFLICT_ONE_WAY = 1
    CONFLICT_BOTH_WAYS = 2
    ENTAILMENT = 3


@dataclass(frozen=True)
class Proposal:
    """For `RuleCheck.ENTAILMENT`, the claim `teller` must entail `statement`."""

    kind: ConflictKind
    proof: RuleCheck
    teller: str = ""
    statement: str = ""


_STOPPED = re.compile(
    r"(?:stopped|quit|g[ai]ven? up(?: on)?|dropped(?: out of)?|cancell?ed|ditched|cut out|left"
    r"|moved (?:out of|away from)|broken? up with|split (?:up )?(?:with|from)"
    r"|divorced|resigned from"
    r"|graduated from|(?:worked|had|finished|did) their (?:last|final) (?:ever )?\w+ (?:at|with|as)"
    r"|retired from|stepped down (?:as|from)|is (?:done with|off)|(?:swapped|traded)(?: in)?"
    r"|replaced|(?:switched|moved|changed|migrated|transferred|upgraded)(?: away"
    r"| over)? (?:from|off)"
    r"|(?P<parted>sold|gave away|given away|got rid of|rehomed|lost|returned|closed|shut down)) "
    r"(?!an? |some |one of )(?P<what>.+?)(?:,| (?:to|for|with|and|at|in|on) |$)"
)
_GONE = re.compile(r"(?:died|passed away|passed$|(?:was|were|been|got) (?:put down|stolen|sold))")
_CALLED_OFF = re.compile(r"(?:is|are|was|were|been|got) (?:cancell?ed|called off|off$|scrapped)")
_TOOK_UP = re.compile(
    r"(?:started|began|took up|taken up|joined|bought|adopted|got|moved|switched"
    r"|became|went back)\b"
)
_POSSESSES = re.compile(r"(?:ha(?:s|ve)|owns?|keeps?|drives?|rides?|runs?|bought|adopted|got)\b")
_COUNTED = re.compile(r"(?:ha(?:s|ve)|is|earns?|weighs?|pays?) \S+ [a-z]+$")
_CONTRAST = re.compile(r",? (?:not|instead of|rather than) (?P<what>.+)")
_LIKING = frozenset(terms("like love enjoy adore prefer fan fond miss"))
_FILLER = frozenset(terms("go take get use eat drink play own habit lesson class membership old"))


def proposals(later: Clause, earlier: Clause) -> Iterator[Proposal]:
    if later.additive and not later.negated:
        return
    before = slots_of(earlier)
    pairs = [(new, old) for new in slots_of(later) for old in before if new.is_same(old)]
    yield from filter(None, (_by_slot(new, old, later, earlier) for new, old in pairs))
    yield from _by_ending(later, earlier)
    if not pairs:
        yield from _by_paraphrase(later, earlier)
    if later.subject == earlier.subject:
        if later.negated != earlier.negated:
            yield from _by_negation(later, earlier)
        elif not pairs and not later.negated:
            yield from _by_frame(later, earlier)


def is_a_state(claim: Clause) -> bool:
    """ "Joined a choir" also says how things stand. "Sang on Sunday" stays true for ever."""
    return not claim.is_past or bool(_TOOK_UP.match(claim.predicate))


def _by_slot(new: Slot, old: Slot, later: Clause, earlier: Clause) -> Proposal | None:
    if not old.value or earlier.additive:
        return None
    if not new.value:
        named = specifics(f"a {later.undated}")
        same = not named or not named.isdisjoint(terms(earlier.text)) or not _has_names(earlier)
        already = old.value in ("single", "divorced", "retired", "unemployed")
        return Proposal("changes", RuleCheck.NOTHING) if same and not already else None
    if not differ(new, old):
        return None
    if new.fixed:
        proof = RuleCheck.NOTHING if new.name == "siblings" else RuleCheck.CONFLICT_BOTH_WAYS
        return Proposal("changes" if new.changed and new.noun else "clashes", proof)
    if new.changed:
        return Proposal(
            "changes", RuleCheck.NOTHING if new.name == PLACE else RuleCheck.CONFLICT_BOTH_WAYS
        )
    if new.loose or (old.loose and not old.changed):
        return Proposal("corrects", RuleCheck.CONFLICT_BOTH_WAYS)
    return Proposal("differs", RuleCheck.CONFLICT_BOTH_WAYS)


def _by_ending(later: Clause, earlier: Clause) -> Iterator[Proposal]:
    """By a verb such as "quit", "sold" or "died"."""
    if later.negated or earlier.negated or not is_a_state(earlier):
        return
    said = {*earlier.noun, *earlier.terms}
    owned = bool(_POSSESSES.match(earlier.predicate)) and " and " not in earlier.predicate
    if later.noun and (_GONE.match(later.predicate) or _CALLED_OFF.match(later.predicate)):
        names = specifics(f"a {later.text}") & set(later.noun)
        meant = set(later.noun) <= said or (names and names <= said)
        if (later.subject == earlier.subject and _CALLED_OFF.match(later.predicate)) or (
            meant and owned and later.owner in (None, earlier.owner) and not _is_many(earlier)
        ):
            yield Proposal("changes", RuleCheck.NOTHING)
    dismissed = re.search(
        rf"\b(?:laid|let|fired|sacked) {re.escape(earlier.owner_name)}\b", later.text
    )
    if dismissed and any(slot.name == "employer" for slot in slots_of(earlier)):
        by_another = (
            _has_names(earlier) and later.noun and set(later.noun).isdisjoint(earlier.terms)
        )
        yield Proposal("changes", RuleCheck.CONFLICT_ONE_WAY if by_another else RuleCheck.NOTHING)
    stopped = _STOPPED.match(later.undated)
    if stopped and later.subject == earlier.subject and earlier.verb not in _LIKING:
        if not _covers(terms(stopped["what"]), earlier):
            return
        if not stopped["parted"]:
            yield Proposal("changes", RuleCheck.CONFLICT_ONE_WAY)
        elif owned and not _is_many(earlier):
            yield Proposal("changes", RuleCheck.NOTHING)


def _by_paraphrase(later: Clause, earlier: Clause) -> Iterator[Proposal]:
    if not could_share_a_subject(later, earlier) or earlier.additive or LAUGHTER.search(later.text):
        return
    if ended := paraphrases.as_ended(earlier, later):
        yield Proposal("changes", RuleCheck.ENTAILMENT, later.text, ended)
    if later.negated or earlier.negated:
        return
    changed = later.changed or later.is_past
    own, former = slots_of(later), slots_of(earlier)
    for slot in former:
        adds = slot.loose and not (changed and slot.name == "role")
        kind: ConflictKind = "corrects" if adds else "changes" if changed else "differs"
        for statement in paraphrases.with_another_value(slot, earlier, later):
            yield Proposal(kind, RuleCheck.ENTAILMENT, later.text, statement)
    for slot in own if not (former or earlier.is_past) else []:
        if slot.changed or not slot.loose:
            for statement in paraphrases.with_another_value(slot, later, earlier):
                yield Proposal(
                    "changes" if changed else "differs",
                    RuleCheck.ENTAILMENT,
                    earlier.text,
                    statement,
                )


def could_share_a_subject(first: Clause, second: Clause) -> bool:
    """Not two peers, nor a peer and its sister."""
    if first.subject == second.subject:
        return True
    if first.owner and second.owner:
        both_people = first.is_of_a_person and second.is_of_a_person
        return first.owner == second.owner and not both_people
    both_ways = ((first, second), (second, first))
    named = ({*(a.noun or terms(a.owner_name))} <= {*terms(b.text)} for a, b in both_ways)
    return any(named) or bool(re.search(r"\bhome\b", first.text))


def _by_negation(later: Clause, earlier: Clause) -> Iterator[Proposal]:
    negative, positive = (later, earlier) if later.negated else (earlier, later)
    wanted = negative.terms
    if (negative.verb in _LIKING) != (positive.verb in _LIKING):
        return
    if not _covers([term for term in wanted if term not in _LIKING], positive):
        return
    if negative.disowned:
        if later.negated:
            yield Proposal("denies", RuleCheck.CONFLICT_ONE_WAY)
    elif negative.is_past:
        # "Has never been to Japan" is outdated by a trip, but no later word undoes the trip.
        just_done = later is positive and later.changed
        yield Proposal("changes" if just_done else "clashes", RuleCheck.CONFLICT_ONE_WAY)
    elif is_a_state(positive):
        changed = later.changed or later.is_past
        yield Proposal("changes" if changed else "differs", RuleCheck.CONFLICT_ONE_WAY)


def _by_frame(later: Clause, earlier: Clause) -> Iterator[Proposal]:
    """Two claims of one shape, that differ in what fills it."""
    contrast = _CONTRAST.search(later.predicate)
    if contrast and _covers(terms(contrast["what"]), earlier):
        yield Proposal("changes" if later.changed else "denies", RuleCheck.CONFLICT_ONE_WAY)
    new, old = set(terms(later.predicate)), set(terms(earlier.predicate))
    if new <= old or old <= new or earlier.additive:
        return
    same_verb = later.verb == earlier.verb
    if same_verb:
        yield Proposal("corrects", RuleCheck.CONFLICT_BOTH_WAYS)
    if not is_a_state(earlier):
        return
    # "Has two cats" is a count, and "works on ticket 12" only a name.
    is_a_measure = later.changed or not later.is_of_a_person or _COUNTED.match(later.predicate)
    if (
        same_verb
        and is_a_measure
        and new & old
        and not later.is_past
        and all(map(_is_a_number, new ^ old))
    ):
        yield Proposal("changes" if later.changed else "differs", RuleCheck.CONFLICT_ONE_WAY)


def _covers(wanted: list[str], claim: Clause) -> bool:
    """Whether `claim` speaks of the thing. Its first word, often a verb, may be another."""
    said = set(terms(claim.predicate))
    telling = [term for term in wanted if term not in _FILLER] or wanted
    missing = [term for term in telling if term not in said]
    return bool(telling) and (not missing or (missing == telling[:1] and len(telling) > 1))


def _is_a_number(term: str) -> bool:
    return term in stems_of("numbers") or any(map(str.isdigit, term))


def _is_many(claim: Clause) -> bool:
    return not lexicon("numbers").isdisjoint(words(claim.undated))


def _has_names(claim: Clause) -> bool:
    return bool(specifics(f"a {claim.undated}"))
