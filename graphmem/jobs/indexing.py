"""Making nodes findable: by vectors, passages and entities. Doing it twice does no harm."""

import asyncio
from dataclasses import dataclass

from graphmem.engine import Engine
from graphmem.inference.interfaces import Embedder, Urgency
from graphmem.jobs.queue import Job
from graphmem.language.dates import spelled
from graphmem.language.entities import names_in, without_peers
from graphmem.language.names import display_name
from graphmem.language.passages import passages
from graphmem.records import Json
from graphmem.store import entities, peers
from graphmem.store.graph import Graph, Transaction
from graphmem.store.queries import query

# Raising it has every workspace indexed again. 2 added passages, entities and summaries.
LAYOUT = 2
_BATCH = 64
# Well past what an embedding model reads; the rest would only be tokenised and thrown away.
_CHARACTERS = 4000
_LABELS = {"observations": "Observation", "messages": "Message", "summaries": "Summary"}


async def embed(engine: Engine, job: Job) -> None:
    embedder = (await engine.loaded_models()).embedder
    for kind, ids in ({"messages": job.messages} | job.details).items():
        indexer = _Indexer(engine.graph, embedder, job.workspace, _LABELS[kind], Urgency.INDEXING)
        for start in range(0, len(ids), _BATCH):
            await indexer.index("vectors.named", ids=ids[start : start + _BATCH])


async def reembed(engine: Engine, job: Job) -> None:
    """Replace what another model, or an earlier layout, made."""
    embedder = (await engine.loaded_models()).embedder
    for label in _LABELS.values():
        indexer = _Indexer(engine.graph, embedder, job.workspace, label, Urgency.BACKGROUND)
        after = ""
        while items := await indexer.index("vectors.stale", after=after, limit=_BATCH):
            after = items[-1]["id"]


@dataclass(frozen=True)
class _Indexer:
    graph: Graph
    embedder: Embedder
    workspace: str
    label: str
    urgency: Urgency

    async def index(self, finding: str, **wanted: object) -> list[Json]:
        """Index the nodes that the query `finding` gives, and return them."""
        place = {"workspace": self.workspace, "model": self.embedder.name, "layout": LAYOUT}
        find = query(finding, label=self.label)
        rows = await self.graph.reading(lambda tx: tx.run_text(find, place | wanted))
        items = [row["item"] for row in rows]
        vectors, parts = await self._vectors(items), await self._passages(items)
        mentioned = await self._mentioned(items)

        async def store(tx: Transaction) -> None:
            found = [{"id": item["id"], "vector": vectors.get(item["id"])} for item in items]
            await tx.run_text(query("vectors.set_all", label=self.label), place | {"items": found})
            if parts:
                await tx.run("vectors.set_passages", messages=parts, **place)
            await entities.link(tx, self.workspace, self.label, mentioned)

        if items:
            await self.graph.writing(store)
        return items

    async def _vectors(self, items: list[Json]) -> dict[str, list[float]]:
        bare = {
            item["id"]: _as_read(item, item["content"] or "\n".join(item["lines"] or []))
            for item in items
            if not item["has_vector"]
        }
        vectors = await self.embedder.embed_passages([*bare.values()], self.urgency) if bare else []
        return dict(zip(bare, vectors, strict=True))

    async def _passages(self, items: list[Json]) -> list[Json]:
        found = []
        for item in items if self.label == "Message" else []:
            if spans := passages(item["content"]):
                texts = [_as_read(item, item["content"][start:end]) for start, end in spans]
                vectors = await self.embedder.embed_passages(texts, self.urgency)
                parts = [
                    {"start": start, "end": end, "vector": vector}
                    for (start, end), vector in zip(spans, vectors, strict=True)
                ]
                found.append({"id": item["id"], "passages": parts})
        return found

    async def _mentioned(self, items: list[Json]) -> dict[str, dict[str, str]]:
        texts = {item["id"]: item["content"] for item in items if item["content"]}
        found = await asyncio.to_thread(lambda: {node: names_in(it) for node, it in texts.items()})
        if not (keys := " ".join(key for names in found.values() for key in names)):
            return {}
        people = await peers.possibly_named(self.graph, self.workspace, keys, [])
        return {node: without_peers(names, people) for node, names in found.items()}


def _as_read(item: Json, text: str) -> str:
    """A message's text is embedded with who said it and when."""
    if item["peer"]:
        speaker = display_name(item["peer"], item["name"])
        text = f"{speaker} ({spelled(item['created_at'].date())}): {text}"
    return text[:_CHARACTERS]
