"""Messages derived a second, against an endpoint with so many slots and a fixed delay.

    python -m tests.bench.slots [--slots 1 16] [--delay 1]

The server runs in this process, on a new Neo4j. The small models are scripted, and 16 sessions of
four workspaces are read. The first quarter of each run is left out.
"""

import argparse
import asyncio
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from graphmem.db.graph import Plans
from graphmem.db.startup import open_graph
from graphmem.domain.ids import new_id
from graphmem.domain.messages import NewMessage
from graphmem.domain.tenancy import DEFAULT_ORGANIZATION
from graphmem.engine import Engine
from graphmem.inference.routers import routers
from graphmem.ops.system.tasks import in_background
from graphmem.queue import status
from graphmem.settings import Settings
from graphmem.store.messages import batches
from graphmem.store.tenancy import workspaces
from graphmem.worker import runner
from tests.support.database import neo4j_for_tests
from tests.support.endpoints import scripted_endpoint
from tests.support.models import scripted_models


async def rate(graph, slots, delay):
    with scripted_endpoint(slots, delay) as endpoint:
        settings = Settings(llm_url=endpoint.url, llm_model="scripted", dream_hours=0)
        routes = routers(settings, None)
        models = replace(scripted_models(), deriver=routes["derive"], routes=routes)
        spaces = [
            (await workspaces.ensure(graph, DEFAULT_ORGANIZATION, new_id()))[0] for _ in "abcd"
        ]
        total = max(slots, 1) * 16
        for number in range(16):
            said = [NewMessage(f"P{number}", f"I collect {new_id()}.") for _ in range(total // 16)]
            await batches.post(graph, spaces[number % 4], f"s{number}", said, new_id())

        async def reached(count):
            while sum([(await status.status(graph, it)).counts.completed for it in spaces]) < count:
                await asyncio.sleep(0.2)
            return time.monotonic()

        async with in_background(runner.work(Engine(graph, settings, models))):
            began, ended = await reached(total // 4), await reached(total)
        speed = 0.75 * total / (ended - began)
        print(f"{slots} slots: {speed:.2f} a second, with {models.reading_slots} in use")


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--slots", type=int, nargs="*", default=[1, 16])
    parser.add_argument("--delay", type=float, default=1)
    options, Plans.are_frozen = parser.parse_args(), True
    with tempfile.TemporaryDirectory() as home, neo4j_for_tests(Path(home)) as address:
        graph = await open_graph(address)
        for slots in options.slots:
            await rate(graph, slots, options.delay)
        await graph.close()


if __name__ == "__main__":
    asyncio.run(main())
