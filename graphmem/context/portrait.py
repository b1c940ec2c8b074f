"""A peer's representation and card together, cut to a budget of tokens."""

import asyncio
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from graphmem.context import representation
from graphmem.context.representation import BeliefSelection, Representation, in_turns
from graphmem.domain.beliefs import Card
from graphmem.domain.lens import Lens
from graphmem.engine import Engine
from graphmem.store.beliefs import cards
from graphmem.store.beliefs.held import Pair
from graphmem.store.messages import handouts
from graphmem.text.tokens import counter_of_lines

_OF_THE_CARD = ("IDENTITY: ", "RELATIONSHIP: ")
# Under a budget, the card gets a line for so many of the most wanted.
_LINES_TO_ONE = 4


@dataclass(frozen=True)
class Subject:
    """The peer `about`, as the reader of `lens` knows it."""

    lens: Lens
    about: str
    selection: BeliefSelection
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

    def within(self, tokens: int) -> Self:
        """Times of day go first, then what is said twice, and then the least wanted lines."""
        if self.tokens <= tokens:
            return self
        terse = replace(self, representation=self.representation.terse())
        is_derived = self.card and self.card.sources
        shared, wanted = terse._shared_out() if is_derived else terse._with_set_card(tokens)
        count = most_that_fit(len(wanted), lambda n: shared._only({*wanted[:n]}).tokens, tokens)
        return shared._only({*wanted[:count]})

    def _shared_out(self) -> tuple[Self, list[str]]:
        """With each belief in one place, and their ids. The card keeps who someone is."""
        whole, card = self.representation, self.card or Card([], [])
        lines = dict(zip(card.sources or (), card.lines, strict=True))
        own = [key for key, it in lines.items() if it.startswith(_OF_THE_CARD)]
        ids, pinned = [it.id for it in whole.beliefs], [it.id for it in whole.beliefs if it.pinned]
        shown = set(ids) - (set(own) - set(whole.matches))
        shared = replace(self, representation=whole.only(shown), card=_only(card, {*lines} - shown))
        return shared, [
            *dict.fromkeys([*pinned, *in_turns((ids, _LINES_TO_ONE), (own, 1)), *lines])
        ]

    def _with_set_card(self, tokens: int) -> tuple[Self, list[str]]:
        """A card that a user set keeps at least a third."""
        lines, whole = self._card_lines, self.representation
        room = max(tokens // 3, tokens - self._count(whole.text))
        kept = most_that_fit(len(lines), lambda count: self._of_lines(lines[:count]), room)
        card = Card(lines[:kept], None) if kept else None
        return replace(self, card=card), [it.id for it in whole.beliefs]

    def _only(self, ids: set[str]) -> Self:
        card = _only(self.card, ids) if self.card and self.card.sources else self.card
        return replace(self, representation=self.representation.only(ids), card=card)

    def _of_lines(self, lines: list[str]) -> int:
        """Whether a client counts them one by one or joined."""
        return max(sum(map(self._count, lines)), self._count("\n".join(lines)))


def _only(card: Card, ids: set[str]) -> Card | None:
    pairs = zip(card.sources or (), card.lines, strict=True)
    kept = {key: line for key, line in pairs if key in ids}
    return Card([*kept.values()], [*kept]) if kept else None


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
