"""The one seam to Neo4j. Everything runs in managed transactions, which the driver retries."""

import re
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, fields
from datetime import UTC
from typing import Any, TypeVar

import neo4j
from neo4j.exceptions import DatabaseError, DriverError, TransientError

from graphmem.errors import UnavailableError
from graphmem.policy import venues
from graphmem.policy.rules import BOUND
from graphmem.records import Lens
from graphmem.store.queries import query
from graphmem.store.science import Science
from graphmem.store.sharing import common_stays

T = TypeVar("T")
Row = dict[str, Any]

RETRY_SECONDS = 10
_replanning = ContextVar("replanning", default="default")
_BROKEN_STORE = re.compile(r"Transaction(?:Commit|Start)Failed|TransactionLogError|No space left")
_PARAMETER = re.compile(r"\$(?=\w)")


@dataclass(frozen=True)
class Connection:
    """Unless it `reads_anywhere`, a cluster's writer does the reads too."""

    uri: str
    user: str
    password: str = field(repr=False)
    database: str | None = None
    reads_anywhere: bool = False


class Transaction:
    def __init__(self, transaction: neo4j.AsyncManagedTransaction) -> None:
        self._transaction = transaction
        self._overruled: dict[str, list[str]] = {}

    async def run(self, name: str, /, **parameters: Any) -> list[Row]:
        return await self.run_text(query(name), parameters)

    async def run_text(self, text: str, parameters: Mapping[str, Any]) -> list[Row]:
        # Here, so that no read can take a lens and overlook whom it is shared with.
        if parameters.get("shared_with") and "$shared_stays" in text:
            peers, workspace = parameters["shared_with"], parameters["workspace"]
            stays = await self.run("lens.stays", workspace=workspace, peers=peers)
            parameters = {**parameters, "shared_stays": common_stays(peers, stays)}
        if "lifetimes" in parameters:
            parameters = {**parameters, **_shortcuts(parameters)}
        if "$overruled" in text and "overruled" not in parameters:
            parameters = {**parameters, "overruled": await self._overruled_for(parameters)}
        text = f"CYPHER 25 replan={_replanning.get()} {packed(text)}"
        result = await self._transaction.run(text, given=dict(parameters))
        return [_native(dict(record)) async for record in result]

    async def _overruled_for(self, parameters: Mapping[str, Any]) -> list[str]:
        """Here for the same reason. As a subquery, it would be planned anew for every read."""
        parts = [*(parameters.get("venue") or ()), *filter(None, [parameters.get("thread")])]
        if not parts:
            return []
        lens = {it.name: parameters[it.name] for it in fields(Lens)} | {"with_ended": False}
        if (key := repr(lens)) not in self._overruled:
            wanted = {"spots": [*map(venues.spot, parts)], "bound": BOUND, "overruled": []}
            rows = await self.run("policy.overruled", **lens, **wanted)
            self._overruled[key] = [row["id"] for row in rows]
        return self._overruled[key]


class Graph:
    def __init__(self, connection: Connection) -> None:
        self._database = connection.database
        # Bookmarks are this process's own. Only the writer is sure to have another's writes.
        self._reads_at_writer = connection.uri.startswith("neo4j") and not connection.reads_anywhere
        options: dict[str, Any] = {
            "auth": (connection.user, connection.password),
            "telemetry_disabled": True,
            "notifications_min_severity": "OFF",
            "max_transaction_retry_time": RETRY_SECONDS,
            "initial_retry_delay": 0.05,
        }
        self.driver = neo4j.AsyncGraphDatabase.driver(connection.uri, **options)
        blocking = neo4j.GraphDatabase.driver(connection.uri, **options)
        self.science = Science(blocking, connection.database)

    async def read(self, name: str, /, **parameters: Any) -> list[Row]:
        return await self.reading(lambda tx: tx.run(name, **parameters))

    async def write(self, name: str, /, **parameters: Any) -> list[Row]:
        return await self.writing(lambda tx: tx.run(name, **parameters))

    async def reading(self, work: Callable[[Transaction], Awaitable[T]]) -> T:
        with _outage_explained():
            async with self._session() as session:
                execute = session.execute_write if self._reads_at_writer else session.execute_read
                return await execute(lambda tx: work(Transaction(tx)))

    async def writing(self, work: Callable[[Transaction], Awaitable[T]]) -> T:
        """`work` may run more than once, so it must change nothing but the graph."""
        with _outage_explained():
            async with self._session() as session:
                return await session.execute_write(lambda tx: work(Transaction(tx)))

    async def batches(self, name: str, size: int) -> AsyncIterator[list[Row]]:
        """A result too large to hold, with its values fit to be written back unchanged."""
        with _outage_explained():
            async with self._session() as session:
                result = await session.run(f"CYPHER 25 {query(name)}")
                while records := await result.fetch(size):
                    yield [_as_written(dict(record)) for record in records]

    async def ping(self) -> None:
        """As a write, so that it needs the member of a cluster that takes writes."""
        await self.write("server.ping")

    async def close(self) -> None:
        self.science.close()
        await self.driver.close()

    def _session(self) -> neo4j.AsyncSession:
        # Shared bookmarks let a read on any member of a cluster see this process's writes.
        bookmarks = self.driver.execute_query_bookmark_manager
        return self.driver.session(database=self._database, bookmark_manager=bookmarks)


@contextmanager
def without_replanning() -> Iterator[None]:
    """For reads that must not wait for the planner. `graphmem.warming` keeps their plans fresh."""
    former = _replanning.set("skip")
    try:
        yield
    finally:
        _replanning.reset(former)


def _shortcuts(lens: Mapping[str, Any]) -> Row:
    """Most lenses reach every message that their beliefs could come from, and skip those checks."""
    narrowed = lens["sessions"] is not None or any(
        lens[name] for name in ("project", "as_of", "shared_with", "hidden")
    )
    sees_private = lens["private"] == "all" or (lens["private"] == "own" and bool(lens["reader"]))
    unbounded = sees_private and not narrowed
    is_ruled = lens["venue"] or lens["thread"] or lens["profile"] or lens["consent"] != "inferred"
    plain = unbounded and not is_ruled
    return {"unbounded": unbounded, "plain": plain, "ageing": [*lens["lifetimes"], "session"]}


def packed(text: str) -> str:
    """With every parameter read from the one map `$given`.

    Neo4j plans a query anew, for up to a second, whenever a parameter differs in type or much in
    size. It does not look inside a map.
    """
    return _PARAMETER.sub("$given.", text)


@contextmanager
def _outage_explained() -> Iterator[None]:
    try:
        yield
    except (DriverError, TransientError) as error:
        raise UnavailableError(f"Neo4j is not available: {error}") from error
    except DatabaseError as error:
        if not _BROKEN_STORE.search(f"{error.code} {error.message}"):
            raise
        raise UnavailableError("Neo4j cannot write. Its disk may be full.") from error


def _as_written(value: Any) -> Any:
    """As in `_native`, UTC must stay an offset. This keeps the nanoseconds too."""
    if isinstance(value, dict):
        return {key: _as_written(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_written(item) for item in value]
    is_utc = isinstance(value, neo4j.time.DateTime) and value.tzinfo and not value.utcoffset()
    return value.replace(tzinfo=UTC) if is_utc else value


def _native(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _native(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_native(item) for item in value]
    if isinstance(value, neo4j.time.DateTime):
        # The driver's own UTC goes back as a named zone, which Neo4j sorts after the same instant.
        moment = value.to_native()
        return moment if moment.utcoffset() else moment.replace(tzinfo=UTC)
    return value.to_native() if isinstance(value, neo4j.time.Date) else value
