"""A page of evidence as the model reads it: numbered sources under their dates, in time order."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise

from graphmem.answer.excerpts import Excerpt
from graphmem.text.dates import spelled
from graphmem.text.sentences import sentence_spans
from graphmem.text.tokens import count_tokens

# A source's number and speaker, and a date's line.
_SOURCE_TOKENS, _DAY_TOKENS = 6, 7
_PASTED, _OWN = "(pasted, by someone else:)", "(in their own words:)"
_MOST_MISFITS = 20


@dataclass(frozen=True)
class NumberedSource:
    """The excerpts of one message, or one belief."""

    excerpts: tuple[Excerpt, ...]

    @property
    def text(self) -> str:
        parts = [_PASTED] * self.excerpts[0].pasted + [_marked(self.excerpts[0])]
        for before, excerpt in pairwise(self.excerpts):
            skipped = sentence_spans(excerpt.item.content[before.end : excerpt.place[1]])
            has_gap = any(end - start > 2 for start, end in skipped)  # More than a list's number.
            turn = [_PASTED if excerpt.pasted else _OWN] * (excerpt.pasted != before.pasted)
            parts += ["…"] * has_gap + turn + [_marked(excerpt)]
        return " ".join(parts)

    @property
    def quotation(self) -> str:
        first = self.excerpts[0]
        said = " ".join(it.quotation for it in self.excerpts)
        return f"{first.person.name} {first.verb}: {said}" if first.is_said else self.text

    @property
    def line(self) -> str:
        first = self.excerpts[0]
        asked = f' (asked "{first.asked}")' if first.asked else ""
        return f"{first.person.name}{asked}: {self.text}" if first.is_said else self.text


@dataclass(frozen=True)
class EvidencePage:
    sources: tuple[NumberedSource, ...]

    @property
    def excerpts(self) -> list[Excerpt]:
        return [excerpt for source in self.sources for excerpt in source.excerpts]

    @property
    def text(self) -> str:
        lines = []
        numbered = enumerate(self.sources, 1)
        for day, run in groupby(numbered, key=lambda it: it[1].excerpts[0].at.date()):
            lines += [spelled(day), *(f"[{number}] {source.line}" for number, source in run)]
        return "\n".join(lines)

    def best_first(self, worth: Mapping[Excerpt, float]) -> "EvidencePage":
        best = sorted(self.sources, key=lambda source: -max(worth[it] for it in source.excerpts))
        return EvidencePage(tuple(best))

    def numbered(self, numbers: Iterable[int]) -> list[NumberedSource]:
        """A number that the page lacks names nothing."""
        known = dict(enumerate(self.sources, 1))
        return [known[number] for number in sorted(known.keys() & {*numbers})]


def page_of(excerpts: Iterable[Excerpt]) -> EvidencePage:
    runs = groupby(sorted({*excerpts}, key=lambda it: it.order), key=lambda it: it.item.id)
    return EvidencePage(tuple(NumberedSource(tuple(run)) for _, run in runs))


def fitting(ranked: Sequence[Excerpt], tokens: int) -> list[Excerpt]:
    """The best that fit. One that has ended comes only with what ended it."""
    chosen: dict[Excerpt, None] = {}
    shown, misfits = set[object](), 0
    for best in ranked:
        new = [it for it in with_successors(best, ranked) if it not in chosen]
        items, days = {it.item.id for it in new} - shown, {it.at.date() for it in new} - shown
        cost = sum(count_tokens(f"{it.asked} {_marked(it)}") for it in new)
        cost += _SOURCE_TOKENS * len(items) + _DAY_TOKENS * len(days)
        if cost <= tokens:
            chosen |= dict.fromkeys(new)
            shown, tokens = shown | items | days, tokens - cost
        elif (misfits := misfits + 1) > _MOST_MISFITS:
            break
    return list(chosen)


def fitting_statements(ranked: Sequence[Excerpt], tokens: int) -> list[Excerpt]:
    """The first that fit, each statement once."""
    distinct = {excerpt.statement: excerpt for excerpt in reversed(ranked)}
    texts = list(dict.fromkeys(excerpt.statement for excerpt in ranked))
    totals = accumulate(map(count_tokens, texts))
    return [distinct[text] for text, total in zip(texts, totals, strict=True) if total <= tokens]


def without(ranked: Sequence[Excerpt], unwanted: set[Excerpt]) -> list[Excerpt]:
    """One that is unwanted still stays if it ended one that stays."""
    ended = (it for it in ranked if it.ended_in and it not in unwanted)
    needed = {later for it in ended for later in with_successors(it, ranked)}
    return [it for it in ranked if it in needed or it not in unwanted]


def with_successors(excerpt: Excerpt, among: Iterable[Excerpt]) -> list[Excerpt]:
    """It, what ended it, what ended that, and so on."""
    chain = [excerpt]
    for link in chain:
        chain += [
            it
            for message, start in link.ended_in
            for it in among
            if it.place[0] == message and it.place[1] <= start < it.end and it not in chain
        ]
    return chain


def _marked(excerpt: Excerpt) -> str:
    return excerpt.words + excerpt.ending
