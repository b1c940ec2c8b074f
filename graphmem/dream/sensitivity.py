"""Whether a dream must leave a statement alone. The model says, once for each."""

from collections.abc import Collection, Iterable
from typing import get_args

from graphmem.dream.premises import Held
from graphmem.errors import ModelError
from graphmem.inference.interfaces import Generator, Task, Urgency
from graphmem.inference.prompts import load_prompt
from graphmem.inference.tasks import classify
from graphmem.policy.rules import Topic
from graphmem.records import Json

_MAX_TOKENS = 30


class Sensitivity:
    def __init__(self, model: Generator, allowed: Collection[str]) -> None:
        self._model, self._barred = model, set(get_args(Topic)) - set(allowed)
        self._verdicts: dict[str, bool] = {}

    async def bars(self, text: str) -> bool:
        if self._barred and text not in self._verdicts:
            self._verdicts[text] = await classify.sphere(self._call, text) in self._barred
        return self._verdicts.get(text, False)

    async def harmless(self, beliefs: Iterable[Held]) -> tuple[Held, ...]:
        return tuple([it for it in beliefs if not await self.bars(it.claim)])

    async def _call(self, prompt: str, text: str, schema: Json) -> Json:
        task = Task(load_prompt(prompt), text, schema, _MAX_TOKENS, Urgency.IDLE)
        if (reply := await self._model.generate(task)) is None:
            raise ModelError(f"{self._model.name} did not finish its reply.")
        return reply
