"""Putting proved claims into a reply: its words, its status and its citations."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from graphmem.answer.excerpts import Excerpt
from graphmem.answer.proof import Claim
from graphmem.answer.reader import AnswerDraft
from graphmem.domain.answers import AnswerStatus, Citation
from graphmem.text.names import Person

NOT_KNOWN = "That is not known: nothing in memory says so."
INCONCLUSIVE = "That is not known. The closest that memory has:"
_LIKELY = "likely"


@dataclass(frozen=True)
class AnswerText:
    """`pieces` joined by spaces are its text."""

    pieces: list[str]
    status: AnswerStatus
    used: list[Excerpt]
    related: list[Excerpt]


def answered(draft: AnswerDraft, caveats: Sequence[Claim], brief: bool) -> AnswerText:
    """`caveats` follow the answer, whatever its form."""
    is_likely = draft.is_guess or any(claim.likely for claim in draft.claims)
    if brief and draft.short:
        pieces = [draft.short, *(f"({caveat.text})" for caveat in caveats if caveat.excerpts)]
    else:
        pieces = [_worded(claim) for claim in [*draft.claims, *caveats]]
    used = [excerpt for claim in [*draft.claims, *caveats] for excerpt in claim.excerpts]
    return AnswerText(list(dict.fromkeys(pieces)), "likely" if is_likely else "answered", used, [])


def declined(
    related: list[Excerpt], brief: bool, instead: str | None, you: Person | None = None
) -> AnswerText:
    """`instead` is the reply that the request asked for in this case."""
    told = [INCONCLUSIVE, *dict.fromkeys(excerpt.told(you) for excerpt in related)]
    pieces = [instead] if instead else told if related and not brief else [NOT_KNOWN]
    return AnswerText(pieces, "inconclusive" if related else "unknown", [], related)


def citations(excerpts: Iterable[Excerpt]) -> list[Citation]:
    return list(dict.fromkeys(cited for excerpt in excerpts for cited in excerpt.citations))


def _worded(claim: Claim) -> str:
    is_unmarked = claim.likely and not claim.is_hedged and _LIKELY not in claim.text.lower()
    return f"{claim.text.rstrip('.')} ({_LIKELY})." if is_unmarked else claim.text
