"""Imports: rows from another system, in batches that can be rolled back."""

from typing import Annotated, Any, Self

from litestar import Router, delete, get, post
from litestar.params import FromPath, JSONBody
from pydantic import BaseModel, Field, ValidationError, model_validator

from graphmem.domain.deletions import Forgotten
from graphmem.domain.ids import Id
from graphmem.domain.import_rows import ImportRow, RowType
from graphmem.domain.types import Json, Level
from graphmem.store.transfer import import_batches, import_rows, rollback
from graphmem.store.transfer.import_batches import ImportBatch, Origin
from graphmem.store.transfer.import_intake import KeyedRow, RowOutcome
from graphmem.store.transfer.import_rows import Heading
from graphmem.transfer.imports import checks

from ..http.dependencies import TheEngine, TheGraph, ThePaging, TheWorkspace
from ..http.fields import WITHOUT_NUL, Body, LocalTime, Metadata, PageOut, paged
from ..http.paths import WORKSPACE
from ..http.reach import Reach, reads, writes
from ..schemas.configuration import Configuration, PeerConfiguration, stored
from ..schemas.dry_run import DRY_RUN, IsDryRun
from .members import MAX_PEERS_PER_REQUEST, MemberConfiguration

Label = Annotated[str, Field(min_length=1, max_length=1_000), WITHOUT_NUL]


class RowIn(Body):
    """`premises` are the keys of earlier facts. See docs/reference/import-formats.md."""

    key: Id
    type: RowType
    place: Label
    content: Annotated[str, WITHOUT_NUL] = ""
    peer: Id | None = None
    about: Id | None = None
    session: Id | None = None
    created_at: LocalTime | None = None
    metadata: Metadata = Field(default_factory=dict)
    configuration: Json = Field(default_factory=dict)
    members: dict[Id, MemberConfiguration] = Field(
        default_factory=dict, max_length=MAX_PEERS_PER_REQUEST
    )
    left: list[Id] = Field(default_factory=list, max_length=MAX_PEERS_PER_REQUEST)
    private: bool = False
    derived: bool = True
    visiting: bool = False
    level: Level = "explicit"
    premises: list[Id] = Field(default_factory=list, max_length=1_000)
    source_id: Label | None = None
    keeps_id: bool = False

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        shape = PeerConfiguration if self.type == "peer" else Configuration
        self.configuration = stored(shape.model_validate(self.configuration)) or {}
        if problem := checks.problem_with(self.keyed().row):
            raise ValueError(problem)
        return self

    def keyed(self) -> KeyedRow:
        fields: Json = self.model_dump(exclude={"key", "visiting"}) | {
            "premises": tuple(self.premises),
            "left": tuple(self.left),
        }
        return KeyedRow(self.key, ImportRow(**fields), self.visiting)


class Rows(Body):
    """`expected` is how many rows the whole batch is to be sent."""

    source: Label
    format: Label
    expected: Annotated[int, Field(ge=0)] | None = None
    rows: Annotated[list[Any], Field(max_length=100)]


class Outcomes(BaseModel):
    """One for each row, in order."""

    outcomes: list[RowOutcome]


def _checked(given: Any) -> KeyedRow | RowOutcome:
    try:
        return RowIn.model_validate(given).keyed()
    except ValidationError as error:
        fault = error.errors()[0]
        reason = fault["msg"].removeprefix("Value error, ")
        return RowOutcome("refused", ": ".join([*map(str, fault["loc"][:1]), reason]))


@post("/imports/{import_id:str}/rows", status_code=200, opt=writes(Reach.WORKSPACE))
async def add_rows(
    engine: TheEngine, named: TheWorkspace, import_id: FromPath[str], data: JSONBody[Rows]
) -> Outcomes:
    """A bad row is refused with its reason, and the others are added."""
    checked = [*map(_checked, data.rows)]
    rows = [it for it in checked if isinstance(it, KeyedRow)]
    heading = Heading(data.source, data.format, data.expected)
    by_key = await import_rows.add(engine.graph, await named.ensured(), import_id, heading, rows)
    engine.announce_jobs()
    return Outcomes(outcomes=[by_key[it.key] if isinstance(it, KeyedRow) else it for it in checked])


@post("/imports/list", status_code=200, opt=reads(Reach.WORKSPACE))
async def list_imports(
    graph: TheGraph, named: TheWorkspace, paging: ThePaging
) -> PageOut[ImportBatch]:
    return paged(
        await import_batches.page(graph, await named.or_empty(), paging), lambda batch: batch
    )


@get("/imports/{import_id:str}", opt=reads(Reach.WORKSPACE))
async def get_import(graph: TheGraph, named: TheWorkspace, import_id: FromPath[str]) -> ImportBatch:
    return await import_batches.get(graph, await named.existing(), import_id)


@delete(
    "/imports/{import_id:str}", status_code=200, opt=writes(Reach.WORKSPACE), dependencies=DRY_RUN
)
async def roll_back_import(
    engine: TheEngine, named: TheWorkspace, import_id: FromPath[str], is_dry_run: IsDryRun
) -> Forgotten:
    """A job erases its rows and all that rests on them. Its `state` is then `rolled_back`."""
    counts = await rollback.request(engine.graph, await named.existing(), import_id, is_dry_run)
    engine.announce_jobs()
    return counts


@get("/origins/{subject_id:str}", opt=reads(Reach.WORKSPACE))
async def get_origin(graph: TheGraph, named: TheWorkspace, subject_id: FromPath[str]) -> Origin:
    """Where an imported message or conclusion came from."""
    return await import_batches.origin(graph, await named.existing(), subject_id)


router = Router(
    WORKSPACE,
    route_handlers=[add_rows, list_imports, get_import, roll_back_import, get_origin],
    tags=["imports"],
)
