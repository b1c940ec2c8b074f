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

from tests.bench.longmemeval import load, sessions_of
from tests.bench.plain_call import load_llm
from tests.bench.reading import noted_plainly


def sample(file, size, seed):
    """Each has a heading, a workspace and its sessions. A question with no answer needs no fact.

    With the seed 0, the questions and their workspaces are those of the `longmemeval` benchmark.
    """
    items = json.loads(file.read_text("utf-8"))
    shuffled = random.Random(seed).sample([*enumerate(items)], len(items))
    if isinstance(items[0], list):
        now = datetime.now(UTC)
        return [(f"filler {at}", f"filler-{at}", [(now, it)]) for at, it in shuffled[:size]]
    return [
        (
            f"{it['question_type']}: {it['question']} [{it['answer']}]",
            f"{file.stem}-{it['question_id']}",
            sessions_of(it, []),
        )
        for _, it in shuffled
        if not it["question_id"].endswith("_abs") and "assistant" not in it["question_type"]
    ][:size]


def learned(http, workspace, sessions):
    load(http, workspace, sessions, derive=True)
    path = f"{workspace}/conclusions/list?size=100&reverse=true"
    listed = http.post(path, json={"filters": {"include_ended": True}})
    return [it["content"] for it in listed.raise_for_status().json()["items"]]


def learned_plainly(llm, sessions):
    found = []
    for at, turns in sessions:
        said = [("writer", it["content"]) for it in turns if it["role"] == "user"]
        found += noted_plainly(llm, {"writer": "User", "at": at, "turns": said}) if said else []
    return [it["content"] for it in found]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--url", default="http://127.0.0.1:8000")
    parser.add_argument("--sample", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--plain", action="store_true")
    options = parser.parse_args()
    http = httpx.Client(base_url=f"{options.url}/v3/workspaces/", timeout=None)
    llm, began, written = load_llm(context=8192) if options.plain else None, time.monotonic(), 0
    chosen = sample(options.file, options.sample, options.seed)
    for at, (heading, workspace, sessions) in enumerate(chosen, 1):
        written += sum(it["role"] == "user" for _, turns in sessions for it in turns)
        found = learned_plainly(llm, sessions) if llm else learned(http, workspace, sessions)
        print(f"{at}. {heading}", *found, sep="\n    ", flush=True)
    print(f"{written} messages, {(time.monotonic() - began) / written:.1f} s each")


if __name__ == "__main__":
    main()
