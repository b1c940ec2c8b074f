"""Whether a wording says only what its sources do."""

import re

from graphmem.derive import cues
from graphmem.derive.candidates import Candidate, Excerpt
from graphmem.inference.interfaces import Urgency, Verifier
from graphmem.language.names import Person
from graphmem.language.words import specifics, terms

MIN_ENTAILMENT = 0.8
# Enough to spell out slang or name a relation. The entailment model is lenient about more.
MAX_ADDED_WORDS = 3
# Context may say what a pronoun means. A wording that takes more has joined two statements.
MAX_BORROWED_WORDS = 4


def leaned_on(wording: str, candidate: Candidate, speaker: Person) -> list[Excerpt]:
    """The context that `wording` took words from."""
    borrowed = set(terms(wording)) - set(terms(f"{speaker.name} {candidate.said.text}"))
    return [excerpt for excerpt in candidate.context if borrowed & set(terms(excerpt.text))]


async def support(verifier: Verifier, wording: str, candidate: Candidate, speaker: Person) -> float:
    """The probability of entailment, or 0 for a wording that fails the checks of code."""
    context = leaned_on(wording, candidate, speaker)
    names = f"{speaker.name} {candidate.subject.name if candidate.subject else ''}"
    sources = " ".join([names, candidate.said.text, *(excerpt.text for excerpt in context)])
    if not wording or not specifics(wording) <= set(terms(sources)) | specifics(f". {sources}"):
        return 0
    added = set(terms(wording)) - set(terms(sources))
    borrowed = set(terms(wording)) - set(terms(f"{names} {candidate.said.text}"))
    retells = not candidate.is_reply and len(borrowed) > MAX_BORROWED_WORDS
    if len(added) > MAX_ADDED_WORDS or retells or cues.speaks_in_person(wording):
        return 0
    # "We help each other" cannot be said of the speaker alone.
    subject, *mutual = re.split(r"\b(?:each other|one another)\b", wording)
    if mutual and " and " not in subject:
        return 0
    premise = _premise(candidate, context, speaker)
    [score] = await verifier.entailment([(premise, wording)], Urgency.BACKGROUND)
    return score


def _premise(candidate: Candidate, context: list[Excerpt], speaker: Person) -> str:
    said = candidate.said.text
    if candidate.earlier in context and candidate.earlier:
        said = f"{candidate.earlier.text} {said}"
    if candidate.prompted_by in context and candidate.prompted_by:
        heard = candidate.prompted_by.text
        return f'Someone says to {speaker.name}: "{heard}" {speaker.name} replies: "{said}"'
    return f'{speaker.name} says: "{said}"'
