"""Time a running server's reading of messages: one at a time, as a backlog, and on a busy machine.

    python -m tests.bench.backlog LOCOMO_FILE [--url URL] [--messages 8] [--busy 1 2]

Each way reads the same messages, in a workspace of its own. A first round is not timed, because it
has the model read its prompts. A busy program spins on one core.
"""

import argparse
import contextlib
import subprocess
import sys
import time
from pathlib import Path

import httpx

from graphmem.domain.ids import new_id
from tests.bench import locomo
from tests.bench.revision import drain
from tests.support.filling import QUIET


def read(http, batches):
    """The seconds that a message took, and the number of observations."""
    workspace = f"backlog-{new_id()}"
    http.put(workspace, json={"configuration": QUIET}).raise_for_status()
    began = time.monotonic()
    for batch in batches:
        body = {"messages": [it.body for it in batch]}
        http.post(f"{workspace}/sessions/s/messages", json=body).raise_for_status()
        drain(http, workspace)
    seconds = (time.monotonic() - began) / sum(map(len, batches))
    return seconds, http.post(f"{workspace}/conclusions/list", json={}).json()["total"]


@contextlib.contextmanager
def busy_programs(count):
    with contextlib.ExitStack() as stack:
        for _ in range(count):
            spinning = subprocess.Popen([sys.executable, "-c", "while True: pass"])
            stack.enter_context(spinning)
            stack.callback(spinning.kill)
        yield


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--url", default="http://127.0.0.1:8000")
    parser.add_argument("--messages", type=int, default=8)
    parser.add_argument("--busy", type=int, nargs="*", default=[1, 2], help="programs beside it")
    options = parser.parse_args()
    http = httpx.Client(base_url=f"{options.url}/v3/workspaces/", timeout=None)
    turns = locomo.read(options.file)[0][: options.messages]
    read(http, [turns])
    ways = [("One at a time", [[it] for it in turns], 0), ("A backlog", [turns], 0)]
    ways += [(f"A backlog, beside {it} busy programs", [turns], it) for it in options.busy]
    for title, batches, busy in ways:
        with busy_programs(busy):
            seconds, learned = read(http, batches)
        print(f"{title:<40}{seconds:6.1f} s a message, {learned} observations", flush=True)


if __name__ == "__main__":
    main()
