"""Derive the first sessions of a LoCoMo file on a running server, and list the result to be read.

    python -m tests.bench.derivation FILE [--sessions 3] [--url URL] [--questions] [--plain]

Coverage and speed are computed. Whether an observation is supported, empty or about the wrong
person takes a reader.
"""

import argparse
import time
from pathlib import Path

import httpx
from honcho import Honcho

from tests.bench import locomo, plain_call


def list_observations(http, turns, ids):
    covered = count = 0
    for turn in turns:
        outcome = http.get(f"sessions/{turn.session}/messages/{ids[turn.id]}/outcome").json()
        covered += turn.cited and bool(outcome["conclusion_ids"])
        if turn.cited and not outcome["conclusion_ids"]:
            print(f"missed {turn.id} {turn.speaker}: {turn.text}")
        for conclusion in outcome["conclusion_ids"]:
            chain = http.get(f"conclusions/{conclusion}/chain").json()
            count += 1
            root = next(node for node in chain["nodes"] if node["id"] == conclusion)
            print(f"{count}. {turn.id} about {root['observed_id']}: {root['content']}")
            print(f"     {turn.speaker}:", " | ".join(edge["quote"] for edge in chain["edges"]))
    cited = sum(turn.cited for turn in turns)
    print(f"{count} observations; {covered} of {cited} cited turns gave one.")


def list_answers(http, turns, questions):
    """Each question whose evidence was posted, put to the peer who gave that evidence."""
    speakers = {turn.id: turn.speaker for turn in turns}
    for item in questions:
        if item["evidence"] and set(item["evidence"]) <= speakers.keys():
            began = time.monotonic()
            path = f"peers/{speakers[item['evidence'][0]]}/chat"
            reply = http.post(path, json={"query": item["question"]}).json()
            expected = "not known" if item["category"] == 5 else item["answer"]
            print(f"{item['question']} [{expected}] {time.monotonic() - began:.1f} s")
            print(f"     {reply['content']}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--sessions", type=int, default=3)
    parser.add_argument("--url", default="http://127.0.0.1:8000")
    parser.add_argument("--questions", action="store_true")
    parser.add_argument("--plain", action="store_true", help="then time the plain call")
    options = parser.parse_args()
    turns, questions = locomo.read(options.file, options.sessions)
    workspace = f"locomo-{options.file.stem}-{int(time.time())}"
    http = httpx.Client(base_url=f"{options.url}/v3/workspaces/{workspace}/", timeout=None)
    began = time.monotonic()
    ids = locomo.post(Honcho(base_url=options.url, workspace_id=workspace), turns)
    while not http.post("queue/wait", json={"timeout": 60}).json()["drained"]:
        pass
    seconds = (time.monotonic() - began) / len(turns)
    list_observations(http, turns, ids)
    print(f"{workspace}: {len(turns)} messages, {seconds:.2f} s each.")
    if options.plain:
        plain = plain_call.seconds_a_message(turns)
        print(f"It took {plain:.2f} s a message, which is {plain / seconds:.1f} times as long.")
    if options.questions:
        list_answers(http, turns, questions)


if __name__ == "__main__":
    main()
