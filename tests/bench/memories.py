"""Memory systems behind one interface, each with its generating model at `url`.

Each gives two functions. `add` takes an owner and sessions, and returns when all work on them is
done. `search` takes an owner and a question, and gives (time, speaker, text) for each result.
"""

import contextlib
import json
import os
from datetime import datetime

import httpx

from graphmem.inference import catalogue, downloads
from graphmem.settings import load_settings
from tests.bench import longmemeval
from tests.support.processes import running_server

RESULTS, PATIENCE = 10, 3600


@contextlib.contextmanager
def plain(_url, _folder):
    """No memory: a search gives all that was said."""
    said = {}

    def search(owner, _question):
        return [(at, it["role"], it["content"]) for at, turns in said[owner] for it in turns]

    yield said.__setitem__, search


@contextlib.contextmanager
def graphmem(url, folder):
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


SYSTEMS = {it.__name__: it for it in (plain, graphmem, mem0)}
