"""Time writes and reads as one workspace grows, and while the worker derives.

    python -m tests.bench.scale --home DIR [--sizes 10000 100000] [--runs 60]

It starts `graphmem up` on DIR, without the reranker. Each message has one observation with two
observers. Their words and vectors are made up, and they are written straight into Neo4j. A home
that is filled already is measured as it is.
"""

import argparse
import asyncio
import random
import time
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from statistics import median, quantiles

import numpy as np
import psutil

from graphmem.jobs.indexing import LAYOUT
from graphmem.ops.database.access import read_access
from graphmem.records import DEFAULT_ORGANIZATION, MemberSettings
from graphmem.store import sessions, workspaces
from graphmem.store.connecting import open_graph
from graphmem.store.metadata import properties
from tests.support.jobs import cypher
from tests.support.processes import running_server

NAME, SESSION_LENGTH, PAIRS, WIDTH = "scale", 200, 10, 384
START = datetime(2020, 1, 1, tzinfo=UTC)
SYLLABLES = [a + b for a in "bdfgklmnprstvz" for b in "aeiou"]
WORDS = random.Random(0).sample(
    [a + b + c for a in SYLLABLES for b in SYLLABLES for c in "kmt"], 8000
)
# As in real text, a few words are in many messages, and vectors lie near a space of few dimensions.
RARITY = np.cumsum(1 / np.arange(20, len(WORDS) + 20)).tolist()
BASIS = np.random.default_rng(0).normal(size=(24, WIDTH))
QUIET = {"summary": {"enabled": False}, "dream": {"enabled": False}}

FILL = """
MATCH (s:Session {workspace: $workspace, id: $session})
SET s.last_seq = size($rows)
WITH s, [(p:Peer)-[:MEMBER_OF]->(s) | p] AS members
UNWIND $rows AS row
WITH s, members, row, [p IN members WHERE p.id = row.peer][0] AS author,
  [p IN members | p.id] AS names
CREATE (author)-[:SENT]->(m:Message)-[:IN_SESSION]->(s)
SET m = $blank, m += row {.id, .seq, .peer, .created_at}, m += $shared, m.session = s.id,
  m.content = 'I like ' + row.words, m.token_count = 24, m.received_at = datetime(),
  m.observers = names, m.outcome = 'derived', m.unlearned = []
CREATE (author)<-[:ABOUT]-(o:Observation:Explicit)
  -[:DERIVED_FROM {start: 0, end: size(m.content), context: false, observers: names}]->(m)
SET o = $shared, o += {
  id: row.id, content: row.peer + ' likes ' + row.words, about: row.peer, stated_by: row.peer,
  level: 'explicit', attribution: 'self', confidence: 1.0, kind: 'attribute', clock: 'attribute',
  card_label: 'ATTRIBUTE', card_rank: 3, compared: true, created_at: datetime()
}
FOREACH (p IN members | CREATE (p)-[:OBSERVES {
  id: row.id + p.id, since: row.created_at, recorded_at: datetime(), session: s.id, position: 0,
  times_derived: 1, dreamed: true
}]->(o))
WITH m, o, row
CALL db.create.setNodeVectorProperty(m, 'embedding', row.vector)
CALL db.create.setNodeVectorProperty(o, 'embedding', row.vector)
WITH collect(m) AS run
UNWIND range(1, size(run) - 1) AS index
WITH run[index - 1] AS before, run[index] AS after
CREATE (before)-[:NEXT]->(after)
"""
DROP_JOBS = "MATCH (j:Job {state: 'pending'}) DETACH DELETE j"


def sentence(chance, length=8):
    return " ".join(chance.choices(WORDS, cum_weights=RARITY, k=length)) + "."


async def fill(graph, workspace, model, first, last):
    shared = {"workspace": workspace.uid, "embedding_model": model, "layout": LAYOUT}
    for number in range(first // SESSION_LENGTH, last // SESSION_LENGTH):
        chance, name = random.Random(number), f"s{number}"
        pair = [f"user{number % PAIRS}", f"agent{number % PAIRS}"]
        members = dict.fromkeys(pair, MemberSettings(observe_others=True))
        stored, _ = await sessions.save(graph, workspace, name, members=members)
        if stored.last_seq:
            continue
        vectors = np.random.default_rng(number).normal(size=(SESSION_LENGTH, len(BASIS))) @ BASIS
        rows = [
            {"id": f"{name}m{seq}", "seq": seq, "peer": pair[seq % 2], "words": sentence(chance)}
            | {"created_at": START + timedelta(hours=number, seconds=seq), "vector": it.tolist()}
            for seq, it in enumerate(vectors, 1)
        ]
        given = {"workspace": workspace.uid, "session": name, "blank": properties({})}
        await cypher(graph, FILL, rows=rows, shared=shared, **given)


def add_chain(call):
    fact = {"type": "fact", "place": "here", "peer": "user0", "keeps_id": True}
    rows = [
        fact
        | {"key": f"c{depth}", "source_id": f"c{depth}", "content": f"Step {depth} holds."}
        | ({"level": "deductive", "premises": [f"c{depth - 1}"]} if depth else {})
        for depth in range(6)
    ]
    call("POST", "/imports/chain/rows", {"source": "bench", "format": "json", "rows": rows})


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
        "Context with a query": lambda: call(
            "GET", "/peers/agent0/context", target="user0", search_query=sentence(chance, 4)
        ),
        "A chain of five levels": lambda: call("GET", "/conclusions/c5/chain"),
        "Posting one": lambda: call("POST", "/sessions/live/messages", {"messages": [message()]}),
        "Posting 100": lambda: call(
            "POST", "/sessions/bulk/messages", {"messages": [message() for _ in range(100)]}
        ),
    }


def measure(title, call, runs):
    print(f"\n{title:<28}{'median':>8}{'p95':>8}  ms", flush=True)
    for name, work in works(call).items():
        times = []
        for _ in range(5 + (runs // 3 if name == "Posting 100" else runs)):
            began = time.perf_counter()
            work()
            times.append((time.perf_counter() - began) * 1000)
        slow = quantiles(times[5:], n=20, method="inclusive")[-1]
        print(f"{name:<28}{median(times[5:]):8.0f}{slow:8.0f}", flush=True)


def memory_of(server):
    own = psutil.Process(server.process.pid)
    return sum(it.memory_full_info().pss for it in (own, *own.children(recursive=True))) / 1e9


async def run(server, arguments):
    def call(method, path, body=None, name=NAME, **query):
        reply = server.http.request(method, f"/v3/workspaces/{name}{path}", json=body, params=query)
        return reply.raise_for_status().json()

    model = server.http.get("/ready").json()["models"]["embed"]
    graph = await open_graph(read_access(server.home).connection())
    call("PUT", "", {"configuration": QUIET})
    workspace = await workspaces.get(graph, DEFAULT_ORGANIZATION, NAME)
    for first, last in zip([0, *arguments.sizes], arguments.sizes, strict=False):
        began = time.monotonic()
        await fill(graph, workspace, model, first, last)
        print(f"\nFilled to {last:,} in {time.monotonic() - began:.0f} s")
        add_chain(call)
        call("POST", "/queue/wait", {"timeout": 120})
        measure(f"{last:,} messages", call, arguments.runs)
        await cypher(graph, DROP_JOBS)
    for number in range(3):
        said = [f"I bought {n + 100 * number} stamps in Porto." for n in range(100)]
        batch = {"messages": [{"peer_id": "ana", "content": it} for it in said]}
        call("POST", "/sessions/s/messages", batch, name="busy")
    measure("The same, while deriving", call, arguments.runs // 2)
    print(f"\nMemory of all processes: {memory_of(server):.1f} GB")
    await cypher(graph, DROP_JOBS)
    await graph.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--home", type=Path, required=True)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--runs", type=int, default=60)
    arguments = parser.parse_args()
    with running_server(arguments.home, {"GRAPHMEM_RERANK": "false"}) as server:
        server.wait_until_ready()
        asyncio.run(run(server, arguments))
    stored = sum(it.stat().st_size for it in arguments.home.rglob("databases/**/*") if it.is_file())
    print(f"The store and its indexes: {stored / 1e9:.2f} GB")


if __name__ == "__main__":
    main()
