"""List what is learned from LongMemEval's turns, through the API of a running server, to be read.

    python -m tests.bench.observations longmemeval/evidence.json --sample 100 [--plain]
    python -m tests.bench.observations longmemeval/fillers.json --sample 20 [--plain]

Whether the fact that an answer needs is there, and what is junk or false, takes a reader. With
`--plain`, the server's model gets each session's user turns in one plain prompt.
"""

import argparse
import json
import random
import time
from datetime import UTC, datetime
from pathlib import Path

import httpx

from graphmem.ids import new_id
from tests.bench.longmemeval import load, sessions_of
from tests.bench.plain_call import load_llm
from tests.bench.reading import noted_plainly


def sample(file, size, seed):
    """Each has a heading and its sessions. A question with no answer needs no fact."""
    items = json.loads(file.read_text("utf-8"))
    if isinstance(items[0], list):
        found = [(f"filler {at}", [(datetime.now(UTC), it)]) for at, it in enumerate(items)]
    else:
        found = [
            (f"{it['question_type']}: {it['question']} [{it['answer']}]", sessions_of(it, []))
            for it in items
            if not it["question_id"].endswith("_abs") and "assistant" not in it["question_type"]
        ]
    return random.Random(seed).sample(found, len(found))[:size]


def learned(http, sessions):
    workspace = f"observations-{new_id()}"
    load(http, workspace, sessions, derive=True)
    path = f"{workspace}/conclusions/list?size=100&reverse=true"
    listed = http.post(path, json={"include_ended": True})
    return [it["content"] for it in listed.raise_for_status().json()["items"]]


def learned_plainly(llm, sessions):
    found = []
    for at, turns in sessions:
        said = [("writer", it["content"]) for it in turns if it["role"] == "user"]
        found += noted_plainly(llm, {"writer": "User", "at": at, "turns": said})[0] if said else []
    return [it["content"] for it in found]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--url", default="http://127.0.0.1:8000")
    parser.add_argument("--sample", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--plain", action="store_true")
    options = parser.parse_args()
    http = httpx.Client(base_url=f"{options.url}/v3/workspaces/", timeout=None)
    llm, began, written = load_llm(context=8192) if options.plain else None, time.monotonic(), 0
    for at, (heading, sessions) in enumerate(sample(options.file, options.sample, options.seed), 1):
        written += sum(it["role"] == "user" for _, turns in sessions for it in turns)
        found = learned_plainly(llm, sessions) if llm else learned(http, sessions)
        print(f"{at}. {heading}", *found, sep="\n    ", flush=True)
    print(f"{written} messages, {(time.monotonic() - began) / written:.1f} s each")


if __name__ == "__main__":
    main()
