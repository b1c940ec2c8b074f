"""Time one workspace's calls while another loads the server, beside their idle times.

    python -m tests.bench.tenants [--url URL] [--loads NAME...]

It needs a running server with the real models.
"""

import argparse
import asyncio
import contextlib
import random
import time
from itertools import count
from statistics import median

import httpx

from graphmem.domain.ids import new_id
from tests.support.filling import sentence

CHANCE, NUMBERS = random.Random(0), count(2)
IDLE_CALLS, WIPED_AFTER_SECONDS = 15, 80
QUIET = {"reasoning": {"enabled": False}}


async def post(http, workspace, *contents, session="s", **fields):
    messages = [{"peer_id": "ana", "content": it, **fields} for it in contents]
    path = f"{workspace}/sessions/{session}/messages"
    return (await http.post(path, json={"messages": messages})).raise_for_status().json()


async def upload(http, workspace):
    text = ". ".join(sentence(CHANCE) for _ in range(110_000))[: 5 * 2**20 - 1000]
    path, files = f"{workspace}/sessions/big/messages/upload", {"file": ("a.txt", text)}
    (await http.post(path, files=files, data={"peer_id": "ana"})).raise_for_status()
    await asyncio.sleep(3)
    await http.delete(f"{workspace}/sessions/big")


async def wipe(http, workspace):
    """A minute after a deletion, the home's Neo4j restarts. So no other load follows one sooner."""
    await post(http, workspace, "Hello", session="gone", configuration=QUIET)
    await http.delete(f"{workspace}/sessions/gone")
    await asyncio.sleep(WIPED_AFTER_SECONDS)


async def metadata(http, workspace):
    marks = {f"key{at}": [new_id()[:6] for _ in range(9)] for at in range(90)}
    await post(http, workspace, *["Hello"] * 100, metadata=marks, configuration=QUIET)


async def dump(http, workspace):
    await post(http, workspace, CHANCE.randbytes(8000).hex(" "), "x" * 24_000)


async def searches(http, workspace):
    async def one():
        with contextlib.suppress(httpx.TimeoutException):
            await http.post(f"{workspace}/search", json={"query": sentence(CHANCE, 4)}, timeout=5)

    await asyncio.gather(*(one() for _ in range(50)))


async def article(http, workspace):
    """It is read for minutes, so it comes last."""
    await post(http, workspace, " ".join(sentence(CHANCE) for _ in range(450)))
    await asyncio.sleep(5)


LOADS = {it.__name__: it for it in (metadata, dump, searches, upload, wipe, article)}


async def timed(work):
    began = time.monotonic()
    (await work).raise_for_status()
    return time.monotonic() - began


async def measure(http, workspace, load=None):
    """By call, its times until the `load` has ended, and then those of deriving a message."""
    asked = {"query": sentence(CHANCE, 4), "reasoning_level": "minimal"}
    calls = {
        "health": lambda: http.get(http.base_url.join("/health")),
        "search": lambda: http.post(f"{workspace}/search", json={"query": asked["query"]}),
        "chat": lambda: http.post(f"{workspace}/peers/ana/chat", json=asked),
    }
    times, loading = {name: [] for name in calls}, load and asyncio.ensure_future(load)

    async def repeat(name):
        while len(times[name]) < (3 if load else IDLE_CALLS) or (load and not loading.done()):
            times[name].append(await timed(calls[name]()))
            await asyncio.sleep(0.5)

    await asyncio.gather(*map(repeat, calls), *filter(None, [loading]))
    times["derive"] = []
    for _ in range(3):
        await post(http, workspace, f"I have {next(NUMBERS)} tanks of fish.", session=new_id())
        waiting = http.post(f"{workspace}/queue/wait", json={"timeout": 60})
        times["derive"].append(await timed(waiting))
    return times


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", default="http://127.0.0.1:8000")
    parser.add_argument("--loads", nargs="*", choices=LOADS, default=[*LOADS])
    options = parser.parse_args()
    async with httpx.AsyncClient(base_url=f"{options.url}/v3/workspaces/", timeout=None) as http:
        quiet, busy = new_id(), new_id()
        for workspace in quiet, busy:
            await post(http, workspace, *(sentence(CHANCE) for _ in range(60)), configuration=QUIET)
            await http.post(f"{workspace}/queue/wait", json={"timeout": 300})
        await measure(http, quiet)
        print("Seconds: median / worst")
        for name in ["idle", *options.loads]:
            times = await measure(http, quiet, LOADS[name](http, busy) if name in LOADS else None)
            shown = (f"{it} {median(its):.3f} / {max(its):.3f}" for it, its in times.items())
            print(f"{name:9}", *shown, sep="  ", flush=True)
        (await http.delete(f"{busy}/sessions/s")).raise_for_status()


if __name__ == "__main__":
    asyncio.run(main())
