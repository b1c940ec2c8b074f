"""Whether a dream must leave a statement alone. The model says, once for each."""

from collections.abc import Collection, Iterable, Sequence
from typing import get_args

from graphmem.domain.premises import HeldBelief
from graphmem.domain.rules import Topic
from graphmem.inference.interfaces import Generator, Urgency
from graphmem.inference.tasks import classify, keep
from graphmem.inference.tasks.calls import caller

_MAX_TOKENS = 60
# In doubt, a statement is left alone.
_DOUBT = 0.2


class Sensitivity:
    def __init__(self, model: Generator, allowed: Collection[str], excluded: Sequence[str]) -> None:
        self._ban = keep.ban_on(excluded)
        self._call = caller(model, _MAX_TOKENS, Urgency.IDLE)
        self._barred = set(get_args(Topic)) - set(allowed)
        self._verdicts: dict[str, bool] = {}

    async def bars(self, text: str) -> bool:
        if text not in self._verdicts:
            self._verdicts[text] = bool(
                (self._barred and await self._is_sensitive(text))
                or (self._ban and not await keep.is_kept(self._call, self._ban, text))
            )
        return self._verdicts[text]

    async def _is_sensitive(self, text: str) -> bool:
        area = await classify.life_area(self._call, text)
        return area in self._barred and await classify.revealing(self._call, text, area) > _DOUBT

    async def harmless(self, beliefs: Iterable[HeldBelief]) -> tuple[HeldBelief, ...]:
        return tuple([it for it in beliefs if not await self.bars(it.claim)])
