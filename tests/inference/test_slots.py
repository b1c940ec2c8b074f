import heapq
import random
from contextlib import ExitStack

import pytest

from graphmem.inference.slots import Slots


@pytest.mark.parametrize(("served", "least", "most"), [(1, 1, 4), (4, 4, 13), (16, 16, 16)])
def test_as_many_slots_are_used_as_the_endpoint_has(served, least, most):
    """A simulated server, which queues what it has no slot for."""
    chance, now, counts = random.Random(0), [0.0], []
    slots, free_at, running = Slots(16, lambda: now[0]), [0.0] * served, []
    for number in range(2000):
        while len(running) >= slots.count:
            now[0], _, tokens, done, request = heapq.heappop(running)
            done(tokens)
            request.close()
        tokens, request = chance.randrange(10, 100), ExitStack()
        ends = max(heapq.heappop(free_at), now[0]) + (tokens + 20) * chance.uniform(0.8, 1.2)
        heapq.heappush(free_at, ends)
        done = request.enter_context(slots.request("read"))
        heapq.heappush(running, (ends, number, tokens, done, request))
        counts.append(slots.count)
    assert least <= sum(counts[500:]) / 1500 <= most
