"""Watch the memory of all processes while an agent posts, reads and asks without a pause.

    python -m tests.bench.soak FILE... --home DIR [--minutes 30]

It starts `graphmem up` on DIR, and plays LoCoMo files as fast as they are derived. Memory is the
proportional set size, so it counts mapped files once. The workspaces are those of the search and
chat benchmarks.
"""

import argparse
import time
from pathlib import Path

import psutil

from tests.bench import locomo
from tests.support.processes import own_settings, running_server

MESSAGES_BETWEEN_CHATS = 20


def gigabytes(server):
    own = psutil.Process(server.process.pid)
    parts = {"server": own.memory_full_info().pss / 1e9, "Neo4j": 0, "llama.cpp": 0}
    for child in own.children(recursive=True):
        name = "Neo4j" if child.name() == "java" else "llama.cpp"
        parts[name] += child.memory_full_info().pss / 1e9
    return parts | {"all": sum(parts.values())}


def play(http, files):
    """Yields after each message. When the files end, they are played again in new workspaces."""
    for lap in range(1000):
        for file in files:
            turns, questions = locomo.read(file)
            workspace = f"/v3/workspaces/locomo-{file.stem}-derived{lap or ''}"
            for number, turn in enumerate(turns):
                session, peer = f"{workspace}/sessions/{turn.session}", turn.speaker
                asked = {"query": questions[number % len(questions)]["question"]}
                http.post(f"{session}/messages", json={"messages": [turn.body]}).raise_for_status()
                view = {"tokens": 2000, "peer_target": peer, "search_query": turn.text}
                http.get(f"{session}/context", params=view).raise_for_status()
                http.post(f"{workspace}/search", json=asked).raise_for_status()
                if number % MESSAGES_BETWEEN_CHATS == 0:
                    http.post(f"{workspace}/peers/{peer}/chat", json=asked).raise_for_status()
                http.post(f"{workspace}/queue/wait", json={"timeout": 60}).raise_for_status()
                yield


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--home", type=Path, required=True)
    parser.add_argument("--minutes", type=int, default=30)
    options = parser.parse_args()
    with running_server(options.home, own_settings()) as server:
        server.wait_until_ready()
        began, minute = time.monotonic(), 0
        for posted, _ in enumerate(play(server.http, options.files), 1):
            if time.monotonic() - began >= 60 * minute:
                sizes = ", ".join(f"{name} {it:.2f}" for name, it in gigabytes(server).items())
                print(f"Minute {minute}, {posted} messages: {sizes} GB", flush=True)
                if (minute := minute + 1) > options.minutes:
                    break


if __name__ == "__main__":
    main()
