"""graphmem beside Mem0, on the same LongMemEval conversations and with one model at an endpoint.

    uv run --with 'mem0ai[nlp]' --with fastembed \\
        python -m tests.bench.peers FILE --llm-url URL --out DIR [--sample N]

Each takes in a question's sessions and is searched for the question. The ten best results go to the
same answering prompt, so graphmem's own chat is not used. Both embed with graphmem's default model.
The endpoint needs a context of 12,288 tokens for Mem0. DIR keeps the results, so a run that was
stopped goes on from there.
"""

import argparse
import contextlib
import json
import os
import tempfile
import time
from collections import Counter
from datetime import datetime
from pathlib import Path
from statistics import median

import httpx

from graphmem.domain.ids import new_id
from graphmem.inference import catalogue, downloads
from graphmem.settings import load_settings
from tests.bench import judge, longmemeval
from tests.bench.logs import Log
from tests.bench.meter import metered
from tests.bench.plain_answer import PlainAnswerer, endpoint
from tests.support.processes import running_server

RESULTS, PATIENCE = 10, 3600


@contextlib.contextmanager
def graphmem(url, folder):
    """Each system gives two functions. A search's results are (time, speaker, text)."""
    variables = {"GRAPHMEM_LLM_URL": url, "GRAPHMEM_DREAM_HOURS": "0"}
    with running_server(folder, variables) as server:
        server.wait_until_ready()
        http = httpx.Client(base_url=f"{server.url}/v3/workspaces/", timeout=None)

        def search(owner, question):
            found = http.post(f"{owner}/recall", json={"query": question, "limit": RESULTS})
            return [
                (
                    datetime.fromisoformat(it["created_at"]),
                    it.get("peer_id", "memory"),
                    it["content"],
                )
                for it in found.raise_for_status().json()["items"]
            ]

        yield lambda owner, sessions: longmemeval.load(http, owner, sessions, derive=True), search


@contextlib.contextmanager
def mem0(url, folder):
    os.environ |= {"MEM0_TELEMETRY": "False", "MEM0_DIR": str(folder)}
    from mem0 import Memory

    embedder = downloads.fetch_first(catalogue.defaults("embed", "cpu"), load_settings().cache)[1]
    width = json.loads((embedder / "config.json").read_text("utf-8"))["hidden_size"]
    model = httpx.get(f"{url}/models").json()["data"][0]["id"]
    llm = {"model": model, "openai_base_url": url, "api_key": "none", "temperature": 0}
    encoder = {"model": str(embedder), "model_kwargs": {"model_kwargs": {"dtype": "float32"}}}
    store = {"path": str(folder / "vectors"), "embedding_model_dims": width}
    memory = Memory.from_config(
        {
            "llm": {"provider": "openai", "config": llm},
            "embedder": {"provider": "huggingface", "config": encoder},
            "vector_store": {"provider": "qdrant", "config": store},
            "history_db_path": str(folder / "history.db"),
        }
    )
    memory.llm.client = memory.llm.client.with_options(timeout=PATIENCE)

    def add(owner, sessions):
        for at, turns in sessions:
            said = [{"role": it["role"], "content": it["content"]} for it in turns]
            # Its open-source edition takes no time with a message, so its model is told the date.
            dated = {"prompt": f"This was said on {at:%d %B %Y}.", "metadata": {"at": str(at)}}
            for start in range(0, len(said), 2):
                memory.add(said[start : start + 2], user_id=owner, **dated)

    def search(owner, question):
        found = memory.search(question, top_k=RESULTS, filters={"user_id": owner})["results"]
        return [
            (datetime.fromisoformat(it["metadata"]["at"]), "memory", it["memory"]) for it in found
        ]

    yield add, search


SYSTEMS = {it.__name__: it for it in (graphmem, mem0)}


def measure(system, meter, answerer, item):
    (add, search), owner, sessions = system, new_id(), longmemeval.sessions_of(item, [])
    meter.spent.clear()
    began = time.monotonic()
    add(owner, sessions)
    added, spent = time.monotonic(), dict(meter.spent)
    found = search(owner, item["question"])
    searched, today = time.monotonic() - added, longmemeval.moment(item["question_date"])
    spent |= {"seconds": added - began, "messages": sum(len(its) for _, its in sessions)}
    reply = answerer.answer(sorted(found), item["question"], today)
    return reply | {"search": searched, "spent": spent}


def report(name, results, verdicts):
    spent = Counter()
    for _, entry in results:
        spent.update(entry["spent"])
    messages = spent.pop("messages")
    longmemeval.report(name, results, verdicts, show=False)
    each = ", ".join(
        f"{it.replace('_', ' ')} {total / messages:.1f}" for it, total in spent.items()
    )
    print(f"  for each of {messages} messages: {each}")
    print(f"  median search {median(entry['search'] for _, entry in results):.3f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--llm-url", required=True)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--sample", type=int, default=20)
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=[*SYSTEMS])
    judge.add_options(parser)
    options = parser.parse_args()
    items = longmemeval.shuffled(options.file)[: options.sample]
    options.out.mkdir(parents=True, exist_ok=True)
    log = Log(options.out / "replies.jsonl")
    answerer = PlainAnswerer(endpoint(options.llm_url, None, None))
    for name in options.systems:
        if missing := [it for it in items if (name, it["question_id"]) not in log]:
            with (
                tempfile.TemporaryDirectory() as folder,
                metered(options.llm_url) as meter,
                SYSTEMS[name](meter.url, Path(folder)) as system,
            ):
                for item in missing:
                    log[name, item["question_id"]] = measure(system, meter, answerer, item)
        results = [(it, log[name, it["question_id"]]) for it in items]
        marker = options.judge_url and judge.Judge(options, log)
        report(name, results, longmemeval.judged(marker, results) if marker else {})


if __name__ == "__main__":
    main()
