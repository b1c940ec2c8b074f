"""Messages derived a second, against endpoints with so many slots and a fixed delay.

    python -m tests.bench.slots [--runs 1x1 1x16 2x1] [--delay 1]

A run is workers x slots. Each worker is a process with an endpoint of its own, and all share one
new Neo4j. The small models are scripted, and 16 sessions of four workspaces are read. The first and
the last quarter of each run are left out, because slots are still being filled or emptied then.
"""

import argparse
import asyncio
import contextlib
import tempfile
import time
from pathlib import Path

from graphmem.db.startup import open_graph
from graphmem.domain.ids import new_id
from graphmem.domain.messages import NewMessage
from graphmem.domain.tenancy import DEFAULT_ORGANIZATION
from graphmem.queue import status
from graphmem.store.messages import batches
from graphmem.store.tenancy import workspaces
from tests.bench.stand_in import Process
from tests.support.database import neo4j_for_tests
from tests.support.endpoints import scripted_endpoint
from tests.support.processes import variables_for

SESSIONS, MESSAGES_A_SLOT, FEWEST_MESSAGES = 16, 16, 64


async def rate(graph, total):
    async def derived():
        return (await status.totals(graph)).get(("derive", "done"), 0)

    async def reached(count):
        while (done := await derived() - before) < count:
            await asyncio.sleep(0.2)
        return done, time.monotonic()

    before = await derived()
    spaces = [(await workspaces.ensure(graph, DEFAULT_ORGANIZATION, new_id()))[0] for _ in "abcd"]
    for number in range(SESSIONS):
        texts = (f"I collect {new_id()}." for _ in range(total // SESSIONS))
        said = [NewMessage(f"P{number}-{at}", it) for at, it in enumerate(texts)]
        await batches.post(graph, spaces[number % 4], f"s{number}", said, new_id())
    (first, began), (last, ended) = await reached(total // 4), await reached(3 * total // 4)
    await reached(total)
    return (last - first) / (ended - began)


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", nargs="*", default=["1x1", "1x16", "2x1"])
    parser.add_argument("--delay", type=float, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home, neo4j_for_tests(Path(home)) as address:
        graph = await open_graph(address)
        for run in options.runs:
            workers, slots = map(int, run.split("x"))
            with contextlib.ExitStack() as stack:
                for _ in range(workers):
                    endpoint = stack.enter_context(scripted_endpoint(slots, options.delay))
                    variables = variables_for(address) | {"GRAPHMEM_LLM_URL": endpoint.url}
                    own = Path(home, new_id())
                    stack.callback(Process("worker", own, variables, Path(home)).stop)
                speed = await rate(graph, max(MESSAGES_A_SLOT * slots * workers, FEWEST_MESSAGES))
            print(f"{workers} workers, {slots} slots each: {speed:.2f} a second", flush=True)
        await graph.close()


if __name__ == "__main__":
    asyncio.run(main())
