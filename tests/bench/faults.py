"""Kill things while clients write and read, and then check that nothing was lost or doubled.

    python -m tests.bench.faults --home DIR [--kills 30] [--seed 0] [--fill-disk]

Two API processes and two workers share one Neo4j, by a routing URI. Those four are started again as
a service manager would, and Neo4j by the `graphmem up` that keeps it. The models are scripted, and
the generating one is an endpoint that at times fails, hangs or talks rubbish. `--fill-disk` also
fills the file system of DIR for a while, so give it a small one of its own.
"""

import argparse
import asyncio
import contextlib
import json
import random
import shutil
import sys
import tempfile
import time
from collections import Counter, defaultdict, deque
from itertools import count
from pathlib import Path
from statistics import median

import httpx

from graphmem.domain.ids import new_id
from graphmem.ops.database.access import read_access
from graphmem.ops.database.server import end_left_neo4j, process_file
from graphmem.ops.system import processes
from tests.bench.stand_in import Process
from tests.support.endpoints import scripted_endpoint
from tests.support.processes import run_graphmem, variables_for

WRITERS, BATCH, PAUSE = 3, 2, 2.0
PATIENCE, LARGEST_DISK = 300, 4 * 2**30
# A message takes several calls, and any that fails makes it start again.
MISCHIEF = {"honest": 97, "crash": 1, "hang": 1, "rubbish": 1}


def mischievous(endpoint, chance, moods):
    honest = endpoint.respond

    def respond(body):
        [mood] = chance.choices([*MISCHIEF], MISCHIEF.values())
        moods[mood] += 1
        time.sleep(5 * (mood == "hang"))
        if mood == "rubbish":
            return 200, {"message": {"content": '{"so\x00rt'}}
        return (500, "It crashed.") if mood == "crash" else honest(body)

    return respond


class Clients:
    def __init__(self, http, urls):
        self.http, self.name = http, f"faults-{new_id()}"
        self.bases = [f"{url}/v3/workspaces/{self.name}" for url in urls]
        self.acknowledged, self.seen, self.faults = {}, Counter(), []
        self.going, self._turns = True, count()

    async def call(self, method, path, **options):
        """At each API in turn, until one of them serves it."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            base = self.bases[next(self._turns) % len(self.bases)]
            try:
                reply = await self.http.request(method, base + path, **options)
            except httpx.TransportError:
                self.seen["no reply"] += 1
            else:
                self.seen[reply.status_code] += 1
                if reply.status_code < 500 and reply.status_code != 429:
                    return reply
                if "Retry-After" not in reply.headers:
                    self.faults.append(f"{reply.status_code} with no Retry-After: {reply.text}")
            await asyncio.sleep(0.5)
        raise TimeoutError(f"Service did not return for {method} {path}")

    async def write(self, writer):
        """Two writers share each session, and a write is read back at once."""
        path = f"/sessions/s{writer // 2}/messages"
        for number in count(step=BATCH):
            if not self.going:
                return
            texts = [f"I collect stamp w{writer}n{number + it}x." for it in range(BATCH)]
            body = {"messages": [{"peer_id": f"p{writer}", "content": it} for it in texts]}
            reply = await self.call("POST", path, json=body, headers={"Idempotency-Key": new_id()})
            posted = {it["id"]: it["content"] for it in reply.raise_for_status().json()}
            self.acknowledged |= posted
            if (await self.call("GET", f"{path}/{[*posted][-1]}")).status_code != 200:
                self.faults.append("A write could not be read back.")
            await asyncio.sleep(PAUSE)

    async def read(self):
        while self.going:
            await self.call("POST", "/peers/p0/representation")
            asked = {"query": "What does p0 collect?", "stream": True}
            with contextlib.suppress(httpx.TransportError):
                async with self.http.stream("POST", f"{self.bases[0]}/peers/p0/chat", json=asked):
                    self.seen["streams dropped"] += 1
            await asyncio.sleep(PAUSE)

    async def listed(self, path):
        for page in count(1):
            found = (await self.call("POST", path, params={"page": page, "size": 100})).json()
            for item in found["items"]:
                yield item
            if page >= found["pages"]:
                return

    async def drain(self):
        """A message whose model failed at every attempt is retried, as its operator would."""
        while True:
            status = (await self.call("POST", "/queue/wait", json={"timeout": 20})).json()
            if status["drained"] and not status["failed_work_units"]:
                return
            self.seen["jobs retried"] += (await self.call("POST", "/queue/retry")).json()["retried"]

    async def check(self):
        paths = [f"/sessions/s{number}/messages/list" for number in range((WRITERS + 1) // 2)]
        stored = {it["id"]: it["content"] for path in paths async for it in self.listed(path)}
        beliefs = [it async for it in self.listed("/conclusions/list")]
        heard = Counter()
        for belief in beliefs:
            heard[belief["content"].split()[-1].strip(".”")] += belief["times_derived"]
        stamps = [text.split()[-1].strip(".") for text in self.acknowledged.values()]
        return {
            "lost": len(self.acknowledged.items() - stored.items()),
            "stored twice": len(stored) - len(set(stored.values())),
            "not derived": sum(heard[it] == 0 for it in stamps),
            "derived twice": sum(heard[it] > 1 for it in stamps),
        }


async def until_ready(http, url):
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with contextlib.suppress(httpx.TransportError):
            if (await http.get(f"{url}/health")).is_success:
                return
        await asyncio.sleep(0.3)
    raise TimeoutError(f"{url} did not come back.")


async def supervise(services):
    while True:
        for service in services:
            if service.child.poll() is not None:
                service.start()
        await asyncio.sleep(0.5)


async def fill_disk(home, seconds):
    ballast = home / "ballast"
    with contextlib.suppress(OSError), ballast.open("wb", buffering=0) as file:
        while file.write(bytes(2**20)):
            await asyncio.sleep(0)
    await asyncio.sleep(seconds)
    ballast.unlink()


async def do_harm(arguments, clients, apis, workers):
    chance, outages = random.Random(arguments.seed), defaultdict(list)
    harms = [["api", "worker", "neo4j"][number % 3] for number in range(arguments.kills)]
    for harm in chance.sample(harms, len(harms)) + ["full disk"] * arguments.fill_disk:
        await asyncio.sleep(chance.uniform(1, 4))
        if harm == "full disk":
            await fill_disk(arguments.home, 30)
        elif harm == "neo4j":
            processes.recall(process_file(arguments.home))[0].kill()
        else:
            chance.choice(apis if harm == "api" else workers).child.kill()
        began = time.monotonic()
        await asyncio.sleep(1)
        for api in apis:
            await until_ready(clients.http, api.url)
        before = len(clients.acknowledged)
        while len(clients.acknowledged) == before and time.monotonic() - began < PATIENCE:
            await asyncio.sleep(0.1)
        outages[harm].append(time.monotonic() - began)
        print(f"{harm}: {outages[harm][-1]:.0f} s", flush=True)
    return outages


async def run(arguments, model, logs, stack):
    def started(command, home, variables):
        stack.callback((process := Process(command, home, variables, logs)).stop)
        return process

    route = {"url": model.url, "model": "mock", "timeout": 2}
    common = {"GRAPHMEM_ROUTES": json.dumps({"derive": [route], "chat": [route]})}
    common |= {"GRAPHMEM_JOB_LEASE_SECONDS": "8", "GRAPHMEM_JOB_RETRY_SECONDS": "1"}
    idle = common | {"GRAPHMEM_WORKER": "false"}
    http = await stack.enter_async_context(httpx.AsyncClient(timeout=60, trust_env=False))
    await until_ready(http, started("up", arguments.home, idle).url)
    shared = variables_for(read_access(arguments.home).connection())
    shared["GRAPHMEM_NEO4J_URI"] = shared["GRAPHMEM_NEO4J_URI"].replace("bolt:", "neo4j:")
    apis = [started("up", logs / f"api{number}", idle | shared) for number in (1, 2)]
    workers = [started("worker", logs / f"worker{number}", common | shared) for number in (1, 2)]
    stack.callback(asyncio.create_task(supervise(apis + workers)).cancel)

    clients = Clients(http, [api.url for api in apis])
    await clients.call("PUT", "", json={"configuration": {"summary": {"enabled": False}}})
    busy = asyncio.gather(clients.read(), *map(clients.write, range(WRITERS)))
    outages = await do_harm(arguments, clients, apis, workers)
    clients.going = False
    await busy
    await clients.drain()
    counts = await clients.check()
    doctor = run_graphmem("doctor", "--graph", "--home", arguments.home, timeout=PATIENCE)

    for harm, times in outages.items():
        print(f"{len(times)} x {harm}: back in {median(times):.0f} s, at most {max(times):.0f} s")
    print(f"Acknowledged: {len(clients.acknowledged)}. {counts}")
    print(f"Clients saw: {dict(clients.seen)}. The model was: {dict(model.moods)}")
    print(*Counter(clients.faults).items(), doctor.stdout, doctor.stderr, sep="\n")
    return bool(any(counts.values()) or clients.faults or doctor.returncode)


async def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--home", type=Path, required=True)
    parser.add_argument("--kills", type=int, default=30)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--fill-disk", action="store_true")
    arguments = parser.parse_args()
    arguments.home.mkdir(parents=True, exist_ok=True)
    if arguments.fill_disk and shutil.disk_usage(arguments.home).total > LARGEST_DISK:
        parser.error("--fill-disk needs a file system of its own, of at most 4 GB")
    logs = Path(tempfile.mkdtemp(prefix="faults-"))
    print(f"The logs are in {logs}", flush=True)
    async with contextlib.AsyncExitStack() as stack:
        stack.callback(end_left_neo4j, arguments.home)
        model = stack.enter_context(scripted_endpoint(slots=16))
        # Or it would keep gigabytes of prompts.
        model.requests = model.model.tasks = deque(maxlen=0)
        model.moods = Counter()
        model.respond = mischievous(model, random.Random(arguments.seed), model.moods)
        return await run(arguments, model, logs, stack)


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
