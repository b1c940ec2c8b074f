"""Making nodes findable: by vectors, passages and entities. Doing it twice does no harm."""

import asyncio
from dataclasses import dataclass
from functools import partial

from graphmem.db.graph import Graph, Transaction
from graphmem.domain.times import local
from graphmem.domain.types import Json
from graphmem.engine import Engine
from graphmem.inference.interfaces import Embedder, Urgency
from graphmem.queue import jobs
from graphmem.queue.jobs import Job, Result
from graphmem.store.messages import code_links, entities
from graphmem.store.search import vectors
from graphmem.store.search.vectors import LAYOUT
from graphmem.store.tenancy import peers
from graphmem.text.claims import REPORTED
from graphmem.text.dates import spelled
from graphmem.text.mentions import CAPITALISED, Mention, common_in, named_in
from graphmem.text.names import Person, display_name
from graphmem.text.passages import passages

_BATCH = 64
# Well past what an embedding model reads; the rest would only be tokenised and thrown away.
_CHARACTERS = 4000
_LABELS = {"observations": "Observation", "messages": "Message", "summaries": "Summary"}


async def embed(engine: Engine, job: Job) -> None:
    embedder = (await engine.loaded_models()).embedder
    wanted = {"messages": job.messages} | job.details
    urgency = Urgency.INDEXING
    if wanted.pop("in_bulk", False):
        urgency = Urgency.BACKGROUND  # Or no workspace's message would be read meanwhile.
        engine.turns.mark_long(job)
    for kind, ids in wanted.items():
        indexer = _Indexer(engine.graph, embedder, job.workspace, _LABELS[kind], urgency)
        for start in range(0, len(ids), _BATCH):
            await indexer.index(ids=ids[start : start + _BATCH])


async def reembed(engine: Engine, job: Job) -> Result:
    """Replace what another model or layout made. What was never revised then can be."""
    embedder = (await engine.loaded_models()).embedder
    for label in _LABELS.values():
        indexer = _Indexer(engine.graph, embedder, job.workspace, label, Urgency.BACKGROUND)
        after = ""
        while items := await indexer.index(after=after, limit=_BATCH):
            after = items[-1]["id"]
    return partial(jobs.add, jobs=[jobs.new("revise", job.workspace)])


@dataclass(frozen=True)
class _Indexer:
    graph: Graph
    embedder: Embedder
    workspace: str
    label: str
    urgency: Urgency

    async def index(self, **wanted: object) -> list[Json]:
        """Index the nodes that are `wanted`, and return them."""
        place = {"workspace": self.workspace, "model": self.embedder.name, "layout": LAYOUT}
        items = await vectors.to_index(self.graph, self.label, place | wanted)
        made, parts = await self._vectors(items), await self._passages(items)
        mentioned = await self._mentioned(items)

        async def store(tx: Transaction) -> None:
            found = [
                {"id": it["id"], "vector": made.get(it["id"]), "read": _words_of(it)}
                for it in items
            ]
            intact = await vectors.put(tx, self.label, place, found, parts)
            still = {node: its for node, its in mentioned.items() if node in intact}
            await entities.mention(tx, self.workspace, self.label, still)
            await code_links.link(
                tx, self.workspace, self.label, [it for it in items if it["id"] in intact]
            )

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

    async def _mentioned(self, items: list[Json]) -> dict[str, list[Mention]]:
        said = [item for item in items if item["content"]]
        names = await asyncio.to_thread(lambda: [CAPITALISED.findall(it["content"]) for it in said])
        written = " ".join(dict.fromkeys(name for its in names for name in its))
        subjects = sorted({item["about"] for item in said if item["about"]})
        people = []
        if written or subjects:
            people = await peers.possibly_named(self.graph, self.workspace, written, subjects)
        return await asyncio.to_thread(lambda: {it["id"]: _mentions(it, people) for it in said})


def _words_of(item: Json) -> object:
    return item["lines"] if item["content"] is None else item["content"]


def _mentions(item: Json, people: list[Person]) -> list[Mention]:
    about = next((person for person in people if person.id == item["about"]), None)
    text = item["content"]
    if about:  # A contradiction quotes its two sides.
        text = "“".join(REPORTED.sub("", part) for part in text.split("“"))
    return named_in(text, people, item["about"]) + (common_in(text, about) if about else [])


def _as_read(item: Json, text: str) -> str:
    """A message's text is embedded with who said it and when."""
    if item["peer"]:
        speaker = display_name(item["peer"], item["name"])
        said_on = local(item["created_at"], item["utc_offset"]).date()
        text = f"{speaker} ({spelled(said_on)}): {text}"
    return text[:_CHARACTERS]
