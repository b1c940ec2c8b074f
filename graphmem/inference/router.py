"""One role's generator: it tries the role's targets in order, and counts what each does."""

import logging
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from graphmem.domain.types import Json
from graphmem.errors import ModelError, ModelTimeoutError
from graphmem.inference.authorship import SignedReply, probability_of
from graphmem.inference.interfaces import Generator, Task, Urgency
from graphmem.inference.prompts import Prompt
from graphmem.inference.usage import Usage, meter
from graphmem.settings.profiles import ModelProfile, ProfileName, load_profile

log = logging.getLogger(__name__)

REST_SECONDS = 30


@dataclass
class RouteStop:
    """A loaded target, at its `position` in one role's route. Its `url` is safe to show."""

    generator: Generator
    position: int = 1
    url: str | None = None
    profile: ProfileName = "small"
    timeout: float | None = None
    usage: Usage = field(default_factory=Usage)
    failed_at: float = -math.inf


class Router:
    def __init__(
        self,
        role: str,
        stops: Sequence[RouteStop],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._role, self._stops, self._clock = role, stops, clock
        self.name = stops[0].generator.name

    @property
    def profile(self) -> ModelProfile:
        return load_profile(self._in_order()[0].profile)

    @property
    def slots(self) -> int:
        return int(getattr(self._in_order()[0].generator, "slots", 1))

    @property
    def is_local(self) -> bool:
        return self._in_order()[0].url is None

    def usage(self) -> list[Json]:
        return [
            {"role": self._role, "position": it.position, "model": it.generator.name, "url": it.url}
            | asdict(it.usage)
            | {"seconds": round(it.usage.seconds, 3)}
            for it in self._stops
        ]

    async def prepare(self, prompt: Prompt, urgency: Urgency = Urgency.BACKGROUND) -> None:
        """Of every target, since a fallback that is not ready is too slow for a waiting client."""
        errors = []
        for stop in self._stops:
            try:
                await stop.generator.prepare(prompt, urgency)
            except ModelError as error:
                log.warning("%s is not ready for %s. %s", stop.generator.name, self._role, error)
                errors.append(error)
        if len(errors) == len(self._stops):
            raise errors[0]

    async def generate(self, task: Task) -> dict[str, Any] | None:
        *earlier, last = self._in_order()
        causes = []
        for stop in earlier:
            try:
                return await self._ask(stop, task)
            except Exception as error:
                causes.append(_cause(stop, error))
                log.warning("Trying the next model for %s. %s", self._role, causes[-1])
        try:
            return await self._ask(last, task)
        except Exception as error:
            if not causes:
                raise
            story = " ".join([*causes, _cause(last, error)])
            raise ModelError(f"Every model for {self._role} failed. {story}") from error

    def _in_order(self) -> list[RouteStop]:
        """Those that have just failed go last."""
        now = self._clock()
        return sorted(self._stops, key=lambda stop: now - stop.failed_at < REST_SECONDS)

    async def _ask(self, stop: RouteStop, task: Task) -> dict[str, Any] | None:
        usage, began = stop.usage, self._clock()
        own = meter.get() or Usage()

        def add_tokens(read: int, written: int) -> None:
            usage.add_tokens(read, written)
            own.add_tokens(read, written)

        usage.calls += 1
        own.calls += 1
        usage.fallbacks += stop.position > 1
        try:
            metered = replace(task, timeout=stop.timeout, on_tokens=add_tokens)
            reply = await stop.generator.generate(metered)
        except Exception as error:
            usage.failures += 1
            usage.timeouts += isinstance(error, ModelTimeoutError)
            stop.failed_at = self._clock()
            raise
        finally:
            usage.seconds += self._clock() - began
            self.name = self._stops[0].generator.name  # An endpoint may only now have given it.
        stop.failed_at = -math.inf
        if reply is None:
            return None
        return SignedReply(reply, stop.generator.name, probability_of(reply))


def _cause(stop: RouteStop, error: Exception) -> str:
    return str(error) if isinstance(error, ModelError) else f"{stop.generator.name}: {error!r}."
