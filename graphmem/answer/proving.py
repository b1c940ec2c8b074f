"""Which notes prove each part of an answer. Code chooses the citations, not the model."""

import re
from dataclasses import dataclass, replace

from graphmem.answer.asking import Kind
from graphmem.answer.notes import Note, line_of
from graphmem.answer.pages import by_message
from graphmem.answer.subjects import Inquiry
from graphmem.inference.interfaces import Judge, Urgency, Verifier
from graphmem.language import dates
from graphmem.language.sentences import sentences
from graphmem.language.words import specifics, terms

MIN_ENTAILMENT = 0.6
_MOST_ODDS_AGAINST_AN_ITEM = 3.0
_MOST_NOTES = 4
_LEAST_SHARED = 0.5
VERDICT = re.compile(r"(?:(?:probably|likely) )?(?:yes|no|not)\b[.,!;]?", re.IGNORECASE)
_HEDGE = re.compile(r"\b(?:probably|likely|might|may|perhaps|seems?)\b", re.IGNORECASE)
_BETWEEN_ITEMS = re.compile(r"; |(?<!\d), (?:and )?|(?<=\d), (?!\d{4}\b)")


@dataclass(frozen=True)
class Claim:
    """A sentence or an item of an answer. With no `notes`, it is not proved."""

    text: str
    notes: tuple[Note, ...] = ()


async def of_sentences(
    verifier: Verifier, inquiry: Inquiry, draft: str, page: list[Note]
) -> list[Claim]:
    """A verdict or an inference stands only on a reason that is proved."""
    verdict = VERDICT.match(draft) if inquiry.kind in (Kind.YES_OR_NO, Kind.GUESS) else None
    rest = draft[verdict.end() :].strip() if verdict else draft
    said = [it[0].upper() + it[1:] for it in sentences(rest)]
    claims = [Claim(it, await proof(verifier, it, page)) for it in said]
    reasons = tuple(note for claim in claims for note in claim.notes)
    if inquiry.kind == Kind.GUESS and reasons:
        claims = [
            Claim(it.text, reasons) if _HEDGE.search(it.text) and not it.notes else it
            for it in claims
        ]
    if verdict:
        claims.insert(0, Claim(f"{_as_verdict(verdict[0], inquiry)}.", reasons))
    return claims


def of_items(inquiry: Inquiry, draft: str, page: list[Note]) -> list[Claim]:
    """A phrase has no sentence to entail, so its words must be in the notes."""
    on_topic = tuple(_cover(inquiry.topic, page)[:2] or page[:1])
    if verdict := VERDICT.fullmatch(draft):
        return [Claim(_as_verdict(verdict[0], inquiry), on_topic)]
    items = [item for item in _BETWEEN_ITEMS.split(draft.rstrip(".")) if terms(item)]
    claims = [Claim(item, _holding(item, inquiry, page)) for item in items]
    if inquiry.kind == Kind.GUESS and not any(claim.notes for claim in claims):
        return [Claim(draft if _HEDGE.search(draft) else f"Likely {draft}", on_topic)]
    return claims


async def is_refuted(judge: Judge, inquiry: Inquiry, claim: Claim, page: list[Note]) -> bool:
    """Whether the messages that an item cites speak against it as the answer to the question."""
    cited = {note.place[0] for note in claim.notes}
    premise = " ".join(line_of(run) for run in by_message(page) if run[0].place[0] in cited)
    [odds] = await judge.contradiction([(premise, f"{inquiry.text} {claim.text}.")], Urgency.CHAT)
    return odds > _MOST_ODDS_AGAINST_AN_ITEM


def repaired(claim: Claim, page: list[Note]) -> Claim:
    """The words of the note that it garbled, if there is one."""
    wanted = set(terms(claim.text))
    for note in _cover(wanted, page)[:1]:
        if len(wanted & set(terms(note.text))) > _LEAST_SHARED * len(wanted):
            return Claim(note.text, (note,))
    return claim


async def proof(verifier: Verifier, claim: str, notes: list[Note]) -> tuple[Note, ...]:
    """The fewest notes that cover the claim's words, if they entail it; else none."""
    if same := [note for note in notes if note.text == claim]:
        return (same[0],)
    # A model repeats the question's "in May", which a note may have only as the day it was said.
    if notes and dates.mentions(claim, notes[0].said_on):
        notes = [replace(note, shows_day=True) for note in notes]
    cover = _cover(set(terms(claim)), notes)
    for size in dict.fromkeys([1, len(cover)]):
        premise = " ".join(map(line_of, by_message(cover[:size])))
        if cover and specifics(claim) <= set(terms(premise)) | specifics(premise):
            [score] = await verifier.entailment([(premise, claim)], Urgency.CHAT)
            if score >= MIN_ENTAILMENT:
                return tuple(cover[:size])
    return ()


def _holding(item: str, inquiry: Inquiry, page: list[Note]) -> tuple[Note, ...]:
    """The notes that have its names and numbers, and at least half of its other words."""
    wanted = set(terms(item))
    cover = _cover(wanted, page)
    held = {term for note in cover for term in terms(note.text)}
    new = wanted - set(terms(inquiry.text)) or wanted
    has_names = specifics(f"a {item}" if len(wanted) == 1 else item) & new <= held
    return tuple(cover) if has_names and len(new & held) >= _LEAST_SHARED * len(new) else ()


def _as_verdict(written: str, inquiry: Inquiry) -> str:
    word = "yes" if "yes" in written.lower() else "no"
    return (
        f"Likely {word}" if inquiry.kind == Kind.GUESS or _HEDGE.search(written) else word.title()
    )


def _cover(wanted: set[str], notes: list[Note]) -> list[Note]:
    missing, held = set(wanted), {note: set(terms(note.text)) for note in notes}
    cover: list[Note] = []
    while held and len(cover) < _MOST_NOTES:
        best = max(held, key=lambda note: len(missing & held[note]))
        if not missing & held[best]:
            break
        cover.append(best)
        missing -= held[best]
    return cover
