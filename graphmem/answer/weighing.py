"""How well each note answers the question, whomever it is about."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from graphmem.answer.asking import Kind
from graphmem.answer.notes import Note
from graphmem.answer.subjects import Inquiry
from graphmem.inference import catalogue
from graphmem.inference.interfaces import Reranker, Urgency
from graphmem.language.words import terms

_NOTE, _BEST_OF_MESSAGE, _FOLLOWS = 0.25, 0.15, 0.05
_RELEVANT = -4.0
_RIVALS_SHARE = 0.3
_QUESTION_CHARACTERS = 400
LEAST_RELEVANCE, MOST_RELEVANCE = -10.0, 10.0
_ASKS_FOR_PASTED_TEXT = re.compile(
    r"\b(?:past(?:e|ed)|sen[dt]|shared?|upload|quot|document|file|e-?mail|log|error|code)",
    re.IGNORECASE,
)
_ASKS_FOR_A_REMARK = re.compile(
    r"\b(?:says?|said|tell|told|advi[cs]|tips?\b|recommend|suggest|encourag|compliment|prais|warn"
    r"|thinks?|thought|opinion|describ|react|respon|offer|promis|ask)",
    re.IGNORECASE,
)
_NOT_OF_ONE_PERSON = (Kind.GUESS, Kind.BROAD, Kind.RECENT, Kind.WHO_KNOWS)


@dataclass
class Scales:
    """All the notes found so far for one question, with their searches' scores."""

    inquiry: Inquiry
    reranker: Reranker | None
    found: dict[Note, float] = field(default_factory=dict)
    relevance: dict[Note, float] = field(default_factory=dict)

    async def add(self, scored: dict[Note, float], most: int) -> None:
        """Weigh the best `most` of those that are new."""
        wants_pasted = not self.inquiry.subjects or _ASKS_FOR_PASTED_TEXT.search(self.inquiry.text)
        wants_remarks = _ASKS_FOR_A_REMARK.search(self.inquiry.text)
        usable = [note for note in scored if wants_pasted or not note.aside]
        usable = [note for note in usable if wants_remarks or not note.addressed]
        for note in usable:
            self.found[note] = max(scored[note], self.found.get(note, scored[note]))
        new = sorted(set(usable) - self.relevance.keys(), key=lambda it: (-scored[it], it.place))
        rivals = [note for note in new if not self._is_wanted(note)][: int(most * _RIVALS_SHARE)]
        chosen = rivals + [note for note in new if self._is_wanted(note)][: most - len(rivals)]
        self.relevance |= zip(chosen, await self._relevance(chosen), strict=True)

    def best(self) -> dict[Note, float]:
        """The notes that may answer it, best first."""
        worth = self._worth()
        allowed = self._allowed_places()
        return {it: worth[it] for it in worth if self._is_wanted(it) and it.place[0] in allowed}

    def relevant(self) -> dict[Note, float]:
        """Those of `best` that are close enough to stand as an answer with no model's judgement."""
        return {it: worth for it, worth in self.best().items() if self.relevance[it] > _RELEVANT}

    def lead_of_rivals(self) -> float | None:
        """How much better the best note about someone else fits than the subject's best."""
        if len(self.inquiry.subjects) != 1 or self.inquiry.kind in _NOT_OF_ONE_PERSON:
            return None
        worth = self._worth()
        own = max((it for note, it in worth.items() if self._is_wanted(note)), default=None)
        rival = max((it for note, it in worth.items() if not self._is_wanted(note)), default=None)
        return None if own is None or rival is None else rival - own

    def _is_wanted(self, note: Note) -> bool:
        subjects = self.inquiry.subjects
        return not subjects or self.inquiry.kind == Kind.WHO_KNOWS or note.concerns(subjects)

    def _allowed_places(self) -> set[str]:
        """A sentence may lean on the one before it for whom it speaks of."""
        could_answer = self.inquiry.could_be_answered_by
        return {note.place[0] for note in self.found if could_answer(note.text)}

    def _worth(self) -> dict[Note, float]:
        by_message: dict[str, list[Note]] = defaultdict(list)
        for note in sorted(self.relevance, key=lambda note: note.place):
            by_message[note.place[0]].append(note)
        worth = {}
        for run in by_message.values():
            own = [self.relevance[note] for note in run]
            for note, its, before in zip(run, own, [own[0], *own], strict=False):
                fit = _NOTE * its + _BEST_OF_MESSAGE * max(own) + _FOLLOWS * max(before - its, 0)
                worth[note] = self.found[note] + fit
        return dict(sorted(worth.items(), key=lambda scored: (-scored[1], scored[0].words)))

    async def _relevance(self, notes: list[Note]) -> list[float]:
        """Each is read as if about the subject, so that a name neither helps nor hurts."""
        subjects, question = self.inquiry.subjects, self.inquiry.text[-_QUESTION_CHARACTERS:]
        texts = [
            (note if self._is_wanted(note) else note.as_if_about(subjects[0])).text
            for note in notes
        ]
        # "Ana moved to Porto" answers whatever "Ana lives in Oslo" did.
        texts = [f"{it.replaces} {text}".lstrip() for it, text in zip(notes, texts, strict=True)]
        if texts and self.reranker and catalogue.can_read(self.reranker.name, question):
            return await self.reranker.relevance([(question, it) for it in texts], Urgency.LOOKUP)
        topic, spread = self.inquiry.topic, MOST_RELEVANCE - LEAST_RELEVANCE
        shares = (len(topic & set(terms(text))) / (len(topic) or 1) for text in texts)
        return [LEAST_RELEVANCE + spread * share for share in shares]
