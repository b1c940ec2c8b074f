"""Time writes and reads as one workspace grows, and while the worker derives.

    python -m tests.bench.scale --home DIR [--sizes 10000 100000] [--runs 200]

It starts `graphmem up` on DIR, which must be new. The first fifth of the runs warm up, and do not
count.
"""

import argparse
import asyncio
import random
import re
import time
from collections import Counter, defaultdict
from functools import partial
from itertools import count, pairwise
from pathlib import Path
from statistics import median, quantiles

import psutil

from graphmem.db.startup import open_graph
from graphmem.domain.tenancy import DEFAULT_ORGANIZATION
from graphmem.ops.database.access import read_access
from graphmem.store.tenancy import workspaces
from tests.support.filling import QUIET, add_chain, fill, sentence
from tests.support.jobs import cypher
from tests.support.plans import HOT_QUERIES, scans
from tests.support.processes import running_server

SMALL, IDLE_PERCENT = 1000, 20
DROP_JOBS = "MATCH (j:Job {state: 'pending'}) DETACH DELETE j"


def works(call):
    chance, numbers = random.Random(1), count()
    of_user = {"peer_target": "user0", "peer_perspective": "agent0", "tokens": 2000}

    def asked(**more):
        return {"query": sentence(chance, 4), **more}

    def message():
        off = {"reasoning": {"enabled": False}}
        return {
            "peer_id": "user0",
            "content": f"{next(numbers)} {sentence(chance)}",
            "configuration": off,
        }

    return {
        "A card": lambda: call("GET", "/peers/agent0/card", target="user0"),
        "A representation": lambda: call(
            "POST", "/peers/agent0/representation", {"target": "user0"}
        ),
        "A session's context": lambda: call("GET", "/sessions/s0/context", **of_user),
        "Search": lambda: call("POST", "/search", asked()),
        "Recall": lambda: call("POST", "/recall", asked(observer="agent0")),
        "Search, not reranked": lambda: call("POST", "/search", asked(without=["rerank"])),
        "Recall, not reranked": lambda: call(
            "POST", "/recall", asked(observer="agent0", without=["rerank"])
        ),
        "Context with a query": lambda: call(
            "GET", "/peers/agent0/context", target="user0", search_query=sentence(chance, 4)
        ),
        "Nearest conclusions": lambda: call(
            "POST",
            "/conclusions/query",
            asked(filters={"observer_id": "agent0", "observed_id": "user0"}),
        ),
        "A chain of five levels": lambda: call("GET", "/conclusions/c5/chain"),
        "Posting one": lambda: call("POST", "/sessions/live/messages", {"messages": [message()]}),
        "Posting 100": lambda: call(
            "POST", "/sessions/bulk/messages", {"messages": [message() for _ in range(100)]}
        ),
    }


def wait_until_idle(server):
    """After so fast a fill, Neo4j goes on merging its vector indexes for minutes."""
    [java] = (it for it in psutil.Process(server.process.pid).children() if it.name() == "java")
    while java.cpu_percent(interval=3) > IDLE_PERCENT:
        pass


def measure(call, runs, rests=True):
    """The median and the 95th percentile of each work, in milliseconds.

    Reads take turns, so that a slow minute slows all alike. If it `rests`, the worker has finished
    with one message before the next is posted. Batches follow each other at once.
    """
    timed, times = works(call), defaultdict(list)

    def time_of(name):
        began = time.perf_counter()
        timed[name]()
        times[name].append((time.perf_counter() - began) * 1000)

    for name in [it for it in timed if not it.startswith("Posting")] * runs:
        time_of(name)
    for _ in range(runs):
        time_of("Posting one")
        if rests:
            call("POST", "/queue/wait", {"timeout": 60})
    for _ in range(runs // 8):
        time_of("Posting 100")
    counted = {name: its[len(its) // 5 :] for name, its in times.items()}
    return {
        name: (median(its), quantiles(its, n=20, method="inclusive")[-1])
        for name, its in counted.items()
    }


def report(title, figures, against=None):
    print(f"\n{title:<28}{'median':>8}{'p95':>8}  ms", flush=True)
    for name, (usual, slow) in figures.items():
        ratios = (
            f"{usual / against[name][0]:8.1f}x{slow / against[name][1]:6.1f}x" if against else ""
        )
        print(f"{name:<28}{usual:8.1f}{slow:8.1f}{ratios}", flush=True)


def answers(call):
    """What a tenant finds, without the ids and scores."""
    chance, found = random.Random(2), []
    for query in (sentence(chance, 4) for _ in range(20)):
        searched = call("POST", "/search", {"query": query})
        recalled = call("POST", "/recall", {"query": query, "observer": "agent0"})["items"]
        found += [[it["content"] for it in hits] for hits in (searched, recalled)]
        found.append(call("GET", "/peers/agent0/context", target="user0", search_query=query))
    return found


async def run(server, arguments):
    def call_in(name, method, path, body=None, **query):
        reply = server.http.request(method, f"/v3/workspaces/{name}{path}", json=body, params=query)
        return reply.raise_for_status().json()

    async def grow(name, first, last):
        call_in(name, "PUT", "", {"configuration": QUIET})
        await fill(
            graph, await workspaces.get(graph, DEFAULT_ORGANIZATION, name), model, first, last
        )

    model = server.http.get("/ready").json()["models"]["embed"]
    graph = await open_graph(read_access(server.home).connection())
    call, small = partial(call_in, "large"), partial(call_in, "small")
    await grow("small", 0, SMALL)
    alone, figures = answers(small), None
    for first, last in pairwise([0, *arguments.sizes]):
        began = time.monotonic()
        await grow("large", first, last)
        wait_until_idle(server)
        print(f"\nFilled in {time.monotonic() - began:.0f} s.")
        add_chain(call)
        call("POST", "/queue/wait", {"timeout": 120})
        smaller, figures = figures, measure(call, arguments.runs)
        report(f"{last:,} messages", figures, smaller)
        await cypher(graph, DROP_JOBS)
    print("\nQueries that scan:", [name for name in HOT_QUERIES if await scans(graph, name)])
    same = sum(one == other for one, other in zip(alone, answers(small), strict=True))
    print(f"\nA tenant of {SMALL:,} messages gets {same} of {len(alone)} results as when alone.")

    for number in range(10):
        said = [f"I bought {n + 100 * number} stamps in Porto." for n in range(100)]
        batch = {"messages": [{"peer_id": "ana", "content": it} for it in said]}
        call_in("busy", "POST", "/sessions/s/messages", batch)
    report("The same, while deriving", measure(call, arguments.runs // 2, rests=False), figures)
    status = call_in("busy", "GET", "/queue/status")
    assert status["pending_work_units"], "The worker ran out of work."
    await cypher(graph, DROP_JOBS)
    await graph.close()


def megabytes_on_disk(home):
    sizes = Counter()
    for file in (home / "neo4j/data/databases/neo4j").rglob("*"):
        index = re.search(r"schema/index/([a-z]+)", file.as_posix())
        sizes[f"{index[1]} indexes" if index else "records"] += file.stat().st_size
    return {name: round(size / 1e6) for name, size in sizes.most_common()}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--home", type=Path, required=True)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--runs", type=int, default=200)
    arguments = parser.parse_args()
    with running_server(arguments.home) as server:
        server.wait_until_ready()
        asyncio.run(run(server, arguments))
    print("\nOn disk, in MB:", megabytes_on_disk(arguments.home))


if __name__ == "__main__":
    main()
