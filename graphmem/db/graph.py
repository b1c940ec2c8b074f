"""The one seam to Neo4j. What fails for a passing reason is tried again."""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field, fields
from functools import lru_cache, partial
from typing import Any, TypeVar

import neo4j
from neo4j.exceptions import ClientError, DatabaseError, DriverError, Neo4jError, TransientError

from graphmem.db import as_heard, names
from graphmem.db.gate import Gate
from graphmem.db.queries import query
from graphmem.db.science import Science
from graphmem.db.shared_stays import common_stays
from graphmem.db.values import as_written, native
from graphmem.domain import venues
from graphmem.domain.lens import Lens
from graphmem.domain.rules import BOUND
from graphmem.errors import LimitError, UnavailableError

T = TypeVar("T")
Row = dict[str, Any]

RETRY_SECONDS = 10
_replanning = ContextVar("replanning", default="default")
_BROKEN_STORE = re.compile(r"Transaction(?:Commit|Start)Failed|TransactionLogError|No space left")
# The driver spends more on each record than on its values. records.bundled puts all rows in one.
_BUNDLE = "bundled_rows"
_PARAMETER = re.compile(r"\$(\w+)")
# Neo4j would take a missing one for null, which to a lens means no limit.
_OF_A_LENS = {*(it.name for it in fields(Lens)), "unbounded", "plain", "ageing"}


@dataclass(frozen=True)
class Neo4jAddress:
    """Unless it `reads_anywhere`, a cluster's writer does the reads too."""

    uri: str
    user: str
    password: str = field(repr=False)
    database: str | None = None
    reads_anywhere: bool = False


class Plans:
    """While they are frozen, Neo4j keeps this process's plans however its statistics change."""

    are_frozen = False


class _Unprinted(Row):
    """The driver formats every parameter for its log, even when that is off."""

    def __repr__(self) -> str:
        return "{...}"


class Transaction:
    def __init__(self, transaction: neo4j.AsyncManagedTransaction | neo4j.AsyncSession) -> None:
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
        replanning = "skip" if Plans.are_frozen else _replanning.get()
        prepared, wanted = _prepared(text, replanning)
        if missing := wanted & _OF_A_LENS - parameters.keys():
            raise TypeError(f"A query lacks these parts of its lens: {sorted(missing)}")
        given = _Unprinted({it: parameters[it] for it in wanted if it in parameters})
        rows = await self._send(prepared, given)
        if query("records.retold") in text and (retold := [*as_heard.marked(rows)]):
            ids, lens = [belief for _, belief in retold], _without_ended(parameters)
            heard = await self.run("conclusions.as_heard", ids=ids, **lens)
            as_heard.put_in(retold, {row["id"]: row["heard"] for row in heard})
        if query("records.wording") in text and (wordings := [*names.nameless(rows)]):
            names.put_in(wordings, await self.names(parameters, [peer for _, peer in wordings]))
        return rows

    async def names(self, lens: Mapping[str, Any], peers: list[str]) -> dict[str, str]:
        """What each last called itself, as far as the lens knows."""
        rows = await self.run("names.of_peers", ids=sorted({*peers}), **_without_ended(lens))
        return {row["peer"]: row["name"] for row in rows}

    async def together(self, *reads: Callable[[], Awaitable[T]]) -> list[T]:
        """At the same time, where that is possible."""
        return [await read() for read in reads]

    async def _send(self, text: str, given: Row) -> list[Row]:
        result = await self._transaction.run(text, given=given)
        keys = result.keys()
        if list(keys) == [_BUNDLE]:
            return [native(row) async for record in result for row in record[0]]
        return [dict(zip(keys, map(native, it), strict=True)) async for it in result]

    async def _overruled_for(self, parameters: Mapping[str, Any]) -> list[str]:
        """Here for the same reason. As a subquery, it would be planned anew for every read."""
        parts = [*(parameters.get("venue") or ()), *filter(None, [parameters.get("thread")])]
        if not parts:
            return []
        lens = _without_ended(parameters)
        if (key := repr(lens)) not in self._overruled:
            wanted = {"spots": [*map(venues.spot, parts)], "bound": BOUND, "overruled": []}
            rows = await self.run("policy.overruled", **lens, **wanted)
            self._overruled[key] = [row["id"] for row in rows]
        return self._overruled[key]


class _Apart(Transaction):
    """Each query commits by itself, which takes one round trip in place of three.

    Reads lose nothing by that: inside a transaction, too, they see whatever is committed.
    """

    def __init__(self, open_session: Callable[[], neo4j.AsyncSession], at_writer: bool) -> None:
        self._open_session, self._at_writer = open_session, at_writer
        self._overruled = {}

    async def together(self, *reads: Callable[[], Awaitable[T]]) -> list[T]:
        return await asyncio.gather(*(read() for read in reads))

    async def _send(self, text: str, given: Row) -> list[Row]:
        try:
            async with self._open_session() as session:
                return await Transaction(session)._send(text, given)
        except (DriverError, Neo4jError) as error:
            if not error.is_retryable():
                raise
        async with self._open_session() as session:
            execute = session.execute_write if self._at_writer else session.execute_read
            return await execute(lambda tx: Transaction(tx)._send(text, given))


class Graph:
    def __init__(self, connection: Neo4jAddress) -> None:
        self._database = connection.database
        # Bookmarks are this process's own. Only the writer is sure to have another's writes.
        is_routed = connection.uri.startswith("neo4j")
        self._reads_at_writer = is_routed and not connection.reads_anywhere
        options: dict[str, Any] = {
            "auth": (connection.user, connection.password),
            "telemetry_disabled": True,
            "notifications_min_severity": "OFF",
            "max_transaction_retry_time": RETRY_SECONDS,
            "initial_retry_delay": 0.05,
        }
        self.driver = neo4j.AsyncGraphDatabase.driver(connection.uri, **options)
        # Bookmarks let any member of a cluster see this process's writes. One server needs none,
        # and with them every read would wait for another workspace's large commit.
        self._bookmarks = self.driver.execute_query_bookmark_manager if is_routed else None
        blocking = neo4j.GraphDatabase.driver(connection.uri, **options)
        self.science = Science(blocking, connection.database)
        self.gate = Gate()

    async def read(self, name: str, /, **parameters: Any) -> list[Row]:
        return await self.reading(lambda tx: tx.run(name, **parameters))

    async def write(self, name: str, /, **parameters: Any) -> list[Row]:
        return await self.writing(lambda tx: tx.run(name, **parameters))

    async def reading(self, work: Callable[[Transaction], Awaitable[T]]) -> T:
        async with self._admitted():
            return await work(self._apart(self._reads_at_writer))

    async def read_within(self, seconds: float, text: str, parameters: Row) -> list[Row]:
        """With the driver's own values, such as paths."""
        limited = neo4j.Query(f"CYPHER 25 {text}", timeout=seconds)
        async with self._admitted(), self._session(neo4j.READ_ACCESS) as session:
            try:
                return [dict(it) async for it in await session.run(limited, parameters)]
            except ClientError as error:
                if "TransactionTimedOut" not in str(error.code):
                    raise
                raise LimitError(f"The query took more than {seconds:g} seconds.") from error

    async def write_repeatably(self, name: str, /, **parameters: Any) -> list[Row]:
        """Quicker than `write`, but it may be committed twice."""
        async with self._admitted():
            return await self._apart(at_writer=True).run(name, **parameters)

    async def writing(self, work: Callable[[Transaction], Awaitable[T]]) -> T:
        """`work` may run more than once, so it must change nothing but the graph."""
        async with self._admitted(), self._session() as session:
            return await session.execute_write(lambda tx: work(Transaction(tx)))

    async def write_in_parts(self, text: str) -> None:
        """A statement that commits its own transactions. It must be safe to run again."""
        async with self._admitted(), self._session() as session:
            await Transaction(session).run_text(text, {})

    async def batches(self, name: str, size: int) -> AsyncIterator[list[Row]]:
        """A result too large to hold, with its values fit to be written back unchanged."""
        async with self._admitted(), self._session() as session:
            result = await session.run(f"CYPHER 25 {query(name)}")
            while records := await result.fetch(size):
                yield [as_written(dict(record)) for record in records]

    async def ping(self) -> None:
        """As a write, so that it needs the member of a cluster that takes writes."""
        await self.write("server.ping")

    async def touch(self) -> None:
        """A real write, which a store that has failed refuses."""
        await self.write("server.touch")

    async def size(self) -> int:
        return int((await self.read("server.size"))[0]["nodes"])

    async def await_indexes(self) -> None:
        """Neo4j rebuilds a missing index as it starts. One that has failed is not waited for."""
        with suppress(ClientError, UnavailableError):
            await self.read("server.await_indexes")

    async def close(self) -> None:
        self.science.close()
        await self.driver.close()

    @asynccontextmanager
    async def _admitted(self) -> AsyncIterator[None]:
        async with self.gate.entered():
            with _outage_explained():
                yield

    def _apart(self, at_writer: bool) -> _Apart:
        mode = neo4j.WRITE_ACCESS if at_writer else neo4j.READ_ACCESS
        return _Apart(partial(self._session, mode), at_writer)

    def _session(self, mode: str = neo4j.WRITE_ACCESS) -> neo4j.AsyncSession:
        return self.driver.session(
            database=self._database, bookmark_manager=self._bookmarks, default_access_mode=mode
        )


@contextmanager
def without_replanning() -> Iterator[None]:
    """For reads that must not wait for the planner. The worker keeps their plans fresh."""
    former = _replanning.set("skip")
    try:
        yield
    finally:
        _replanning.reset(former)


def _without_ended(parameters: Mapping[str, Any]) -> Row:
    return {it.name: parameters[it.name] for it in fields(Lens)} | {"with_ended": False}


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
    return _PARAMETER.sub(r"$given.\1", text)


@lru_cache(maxsize=1024)
def _prepared(text: str, replanning: str) -> tuple[str, frozenset[str]]:
    """With the names of its parameters. Others, such as a vector, are not worth sending."""
    return f"CYPHER 25 replan={replanning} {packed(text)}", frozenset(_PARAMETER.findall(text))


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
