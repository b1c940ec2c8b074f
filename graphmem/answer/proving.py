"""Which notes prove a sentence of an answer. Code chooses the citations, not the model."""

from graphmem.answer.notes import Note
from graphmem.inference.interfaces import Urgency, Verifier
from graphmem.language.words import specifics, terms

MIN_ENTAILMENT = 0.6
_MOST_NOTES = 4


async def proof(verifier: Verifier, claim: str, notes: list[Note]) -> list[Note]:
    """The fewest notes that cover the claim's words, if they entail it; else none."""
    cover = _cover(claim, notes)
    for size in dict.fromkeys([1, len(cover)]):
        premise = " ".join(note.text for note in cover[:size])
        if cover and specifics(claim) <= set(terms(premise)) | specifics(premise):
            [score] = await verifier.entailment([(premise, claim)], Urgency.CHAT)
            if score >= MIN_ENTAILMENT:
                return cover[:size]
    return []


def _cover(claim: str, notes: list[Note]) -> list[Note]:
    missing = set(terms(claim))
    cover: list[Note] = []
    while len(cover) < _MOST_NOTES:
        best = max(notes, key=lambda note: len(missing & set(terms(note.text))))
        if not missing & set(terms(best.text)):
            break
        cover.append(best)
        missing -= set(terms(best.text))
    return cover
