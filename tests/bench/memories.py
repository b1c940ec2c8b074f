"""Memory systems behind one interface, each with its generating model at `url`.

Each gives two functions. `add` takes an owner and sessions, and returns when all work on them is
done. `search` takes an owner and a question, and gives (time, speaker, text) for each result.
"""

import asyncio
import contextlib
import json
import os
from datetime import datetime

import httpx

from graphmem.inference import catalogue, downloads
from graphmem.settings import load_settings
from tests.bench import longmemeval
from tests.support.database import neo4j_for_tests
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

    embedder = _embedder()
    width = json.loads((embedder / "config.json").read_text("utf-8"))["hidden_size"]
    llm = {"model": _model(url), "openai_base_url": url, "api_key": "none", "temperature": 0}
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


@contextlib.contextmanager
def graphiti(url, folder):
    os.environ["GRAPHITI_TELEMETRY_ENABLED"] = "false"
    from graphiti_core import Graphiti
    from graphiti_core.cross_encoder import OpenAIRerankerClient
    from graphiti_core.embedder import EmbedderClient
    from graphiti_core.llm_client import LLMConfig
    from graphiti_core.llm_client.openai_generic_client import OpenAIGenericClient
    from sentence_transformers import SentenceTransformer

    encoder = SentenceTransformer(str(_embedder()), model_kwargs={"dtype": "float32"})

    class Embedder(EmbedderClient):
        async def create(self, input_data):
            return encoder.encode(input_data).reshape(-1).tolist()

        async def create_batch(self, input_data_list):
            return encoder.encode(input_data_list).tolist()

    config = LLMConfig("none", _model(url), url, temperature=0)
    llm = OpenAIGenericClient(config)
    llm.client = llm.client.with_options(timeout=PATIENCE)
    with neo4j_for_tests(folder) as at, asyncio.Runner() as loop:
        # Its usual search never calls the reranker.
        memory = Graphiti(
            at.uri, at.user, at.password, llm, Embedder(), OpenAIRerankerClient(config)
        )
        loop.run(memory.build_indices_and_constraints())

        def add(owner, sessions):
            for when, turns in sessions:
                for it in turns:
                    said = f"{it['role']}: {it['content']}"
                    loop.run(memory.add_episode("turn", said, "a chat", when, group_id=owner))

        def search(owner, question):
            found = loop.run(memory.search(question, group_ids=[owner], num_results=RESULTS))
            return [(it.valid_at or it.reference_time, "memory", it.fact) for it in found]

        yield add, search
        loop.run(memory.close())


def _embedder():
    return downloads.fetch_first(catalogue.defaults("embed", "cpu"), load_settings().cache)[1]


def _model(url):
    return httpx.get(f"{url}/models").json()["data"][0]["id"]


SYSTEMS = {it.__name__: it for it in (plain, graphmem, mem0, graphiti)}
