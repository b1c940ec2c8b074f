"""How many requests an endpoint takes at once, learned from how its speed changes under load."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Beyond its slots a server only queues, and then a chat would wait behind background work.
_HAS_ROOM, _QUEUES = 1.5, 2.5
# Reading the prompt takes about as long as writing so many tokens.
_OVERHEAD_TOKENS = 20
_WEIGHT_OF_THE_LATEST = 0.3


class Slots:
    def __init__(self, most: int, clock: Callable[[], float] = time.monotonic) -> None:
        self.count, self._most, self._clock = 1, most, clock
        self._running = 0
        self._unloaded: dict[str, float] = {}

    @contextmanager
    def request(self, kind: str) -> Iterator[Callable[[int], None]]:
        """It gives a function, to call with the tokens written if the request succeeds."""
        self._running += 1
        began, running = self._clock(), self._running
        try:
            yield lambda tokens: self._learn(
                kind, (self._clock() - began) / (tokens + _OVERHEAD_TOKENS), running
            )
        finally:
            self._running -= 1

    def halve(self) -> None:
        self.count = max(self.count // 2, 1)

    def _learn(self, kind: str, pace: float, running: int) -> None:
        usual = self._unloaded.get(kind, pace)
        drift = _WEIGHT_OF_THE_LATEST * (pace - usual)
        self._unloaded[kind] = usual + drift if running == 1 or pace < usual else usual
        if pace > _QUEUES * usual:
            self.count = max(self.count - 1, 1)
        elif pace < _HAS_ROOM * usual and 4 * running >= 3 * self.count:
            self.count = min(self.count + 1, self._most)
