"""A peer's representation and card together, cut to a budget of tokens."""

import asyncio
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

from graphmem.context import cards, representation
from graphmem.context.representation import Representation, Selection
from graphmem.engine import Engine
from graphmem.language.tokens import counter_of_lines
from graphmem.records import Card, Lens
from graphmem.store import handouts
from graphmem.store.beliefs import Pair


@dataclass(frozen=True)
class Subject:
    """The peer `about`, as the reader of `lens` knows it."""

    lens: Lens
    about: str
    selection: Selection
    with_card: bool = False


@dataclass(frozen=True)
class Portrait:
    representation: Representation
    card: Card | None
    _count: Callable[[str], int] = field(
        default_factory=counter_of_lines, compare=False, repr=False
    )

    @cached_property
    def tokens(self) -> int:
        return self._count(self.representation.text) + self._of_lines(self._card_lines)

    @property
    def _card_lines(self) -> list[str]:
        return self.card.lines if self.card else []

    def within(self, tokens: int) -> "Portrait":
        """The card keeps at least a third. Whole lines go, the least wanted first."""
        if self.tokens <= tokens:
            return self
        lines, whole = self._card_lines, self.representation
        room = max(tokens // 3, tokens - self._count(whole.text))
        kept = most_that_fit(len(lines), lambda count: self._of_lines(lines[:count]), room)
        sources = self.card.sources if self.card else None
        card = Card(lines[:kept], sources and sources[:kept]) if kept else None
        left = tokens - self._of_lines(lines[:kept])
        count = most_that_fit(len(whole.beliefs), lambda n: self._count(whole.first(n).text), left)
        return Portrait(whole.first(count), card, self._count)

    def _of_lines(self, lines: list[str]) -> int:
        """Whether a client counts them one by one or joined."""
        return max(sum(map(self._count, lines)), self._count("\n".join(lines)))


def most_that_fit(available: int, size_of: Callable[[int], int], room: int) -> int:
    """The largest count, up to `available`, whose size is within `room`."""
    return bisect_right(range(1, available + 1), room, key=size_of)


async def draw(engine: Engine, subject: Subject) -> Portrait:
    pair = Pair(replace(subject.lens, personal=True), subject.about)
    selecting = representation.select(engine, pair, subject.selection)
    if not subject.with_card:
        return Portrait(await selecting, None)
    return Portrait(
        *await asyncio.gather(selecting, cards.read(engine.graph, pair.lens, pair.about))
    )


async def drawn_within(engine: Engine, subject: Subject, tokens: int | None) -> Portrait:
    return await hand_out(engine, subject.lens, await draw(engine, subject), tokens)


async def hand_out(engine: Engine, lens: Lens, portrait: Portrait, tokens: int | None) -> Portrait:
    """What fits in `tokens`, noted as handed out."""
    if tokens is not None:
        portrait = await asyncio.to_thread(portrait.within, tokens)
    on_card = (portrait.card and portrait.card.sources) or []
    await handouts.record(engine.graph, lens.workspace, portrait.representation.beliefs, on_card)
    return portrait
