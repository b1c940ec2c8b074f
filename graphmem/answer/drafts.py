"""An answer as it grows: the claims proved so far, and how they read together."""

import re
from dataclasses import dataclass, field

from graphmem.answer.notes import Note
from graphmem.answer.proving import Claim
from graphmem.answer.reckoning import in_words
from graphmem.language.words import lexicon, terms, words

_DIGITS = re.compile(r"\d{1,3}")
_LONGEST_AMOUNT = 3


@dataclass
class Draft:
    """If it `counts`, each claim is one thing counted, unless the first already gives a number.

    `caveats` follow the answer, whatever its form.
    """

    brief: bool
    counts: bool = False
    claims: list[Claim] = field(default_factory=list)
    caveats: list[Claim] = field(default_factory=list)

    def add(self, claims: list[Claim]) -> None:
        """Those that are proved, and say something new."""
        for claim in claims:
            said = set(terms(claim.text))
            known = any(said and said <= set(terms(other.text)) for other in self.claims)
            if claim.notes and not known:
                self.claims.append(claim)

    @property
    def text(self) -> str:
        caveats = [f"({it.text})" if self.brief and self.claims else it.text for it in self.caveats]
        return " ".join(filter(None, [self._answer, *caveats]))

    @property
    def _answer(self) -> str:
        texts = [claim.text for claim in self.claims]
        if not self.counts or not texts:
            return (", " if self.brief else " ").join(texts)
        if self.states_a_number:
            return texts[0] if self.brief else " ".join(it.text for it in self.claims[0].notes)
        total = in_words(len(texts)).capitalize()
        return total if self.brief else f"{total} that memory has: {'; '.join(texts)}."

    @property
    def states_a_number(self) -> bool:
        found = words(self.claims[0].text) if self.claims else []
        is_number = bool(found) and (_DIGITS.fullmatch(found[0]) or found[0] in lexicon("numbers"))
        return self.counts and bool(is_number) and len(found) <= _LONGEST_AMOUNT

    @property
    def notes(self) -> list[Note]:
        used = self.claims[:1] if self.states_a_number else self.claims
        return list(dict.fromkeys(note for claim in used + self.caveats for note in claim.notes))
