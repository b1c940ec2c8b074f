"""The people, places, things and topics that memory mentions."""

from dataclasses import replace
from typing import Self

from litestar import Router, delete, get, post
from litestar.params import FromPath, JSONBody
from pydantic import BaseModel

from graphmem.domain.beliefs import Entity
from graphmem.domain.ids import Id
from graphmem.domain.relations import EntityRelation, RelatedEntity
from graphmem.store.beliefs import relations
from graphmem.store.messages import entities
from graphmem.text.mentions import EntityKind

from ..http.dependencies import TheGraph, ThePaging, TheWorkspace
from ..http.fields import ExactBody, Filtered, PageOut, paged
from ..http.paths import WORKSPACE
from ..http.reach import Reach, reads, writes
from ..schemas.lens import LensOptions
from ..schemas.objects import ConclusionOut


class Merge(ExactBody):
    into: Id


class Alias(BaseModel):
    id: str
    name: str


class EntityOut(BaseModel):
    id: str
    name: str
    kind: EntityKind
    peer_id: str | None
    merged_into: str | None
    aliases: list[Alias]
    mentions: int

    @classmethod
    def of(cls, entity: Entity) -> Self:
        return cls(peer_id=entity.peer, **vars(entity))


class RelationsIn(LensOptions):
    """With a `peer_id`, only the relations that start from that peer."""

    observer: Id
    peer_id: Id | None = None
    include_ended: bool = False


class RelationOut(BaseModel):
    """Its `conclusion` says when it held, and leads to its proof."""

    source: RelatedEntity
    type: str
    role: str | None
    target: RelatedEntity
    conclusion: ConclusionOut

    @classmethod
    def of(cls, found: EntityRelation) -> Self:
        return cls.model_validate(vars(found) | {"conclusion": ConclusionOut.of(found.conclusion)})


@post("/relations", status_code=200, opt=reads(Reach.WORKSPACE))
async def list_relations(
    graph: TheGraph, named: TheWorkspace, data: JSONBody[RelationsIn]
) -> list[RelationOut]:
    """The newest 1,000 that the observer believes in. Dreams find them."""
    lens = data.applied((await named.or_empty()).lens(data.observer))
    of = [data.peer_id] if data.peer_id else None
    found = await relations.held(graph, replace(lens, with_ended=data.include_ended), of)
    return [RelationOut.of(it) for it in found]


@post("/list", status_code=200, opt=reads(Reach.WORKSPACE))
async def list_entities(
    graph: TheGraph, named: TheWorkspace, paging: ThePaging, data: JSONBody[Filtered]
) -> PageOut[EntityOut]:
    """An alias is listed only under what it is merged into."""
    page = await entities.page(graph, await named.or_empty(), data.filters, paging)
    return paged(page, EntityOut.of)


@get("/{entity_id:str}", opt=reads(Reach.WORKSPACE))
async def get_entity(graph: TheGraph, named: TheWorkspace, entity_id: FromPath[str]) -> EntityOut:
    return EntityOut.of(await entities.get(graph, await named.existing(), entity_id))


@post("/{entity_id:str}/merge", status_code=200, opt=writes(Reach.WORKSPACE))
async def merge_entity(
    graph: TheGraph, named: TheWorkspace, entity_id: FromPath[str], data: JSONBody[Merge]
) -> EntityOut:
    """It becomes an alias of `into`, which is the reply."""
    return EntityOut.of(await entities.merge(graph, await named.existing(), entity_id, data.into))


@delete("/{entity_id:str}/merge", status_code=200, opt=writes(Reach.WORKSPACE))
async def unmerge_entity(
    graph: TheGraph, named: TheWorkspace, entity_id: FromPath[str]
) -> EntityOut:
    """It stands alone again, with its own mentions and aliases."""
    return EntityOut.of(await entities.unmerge(graph, await named.existing(), entity_id))


router = Router(
    f"{WORKSPACE}/entities",
    route_handlers=[list_relations, list_entities, get_entity, merge_entity, unmerge_entity],
    tags=["entities"],
)
