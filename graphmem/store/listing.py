"""Filtered, paged lists of any kind of node."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from graphmem.records import Json, Page, Paging
from graphmem.store.filters import METADATA, Field, Fields, compile_filter
from graphmem.store.graph import Graph, Transaction
from graphmem.store.metadata import decoded
from graphmem.store.queries import query

T = TypeVar("T")

CREATED_AT = Field("n.created_at", "time")
WORKSPACE_ID = Field("$workspace_id")
NAMED_FIELDS = {"id": Field("n.id"), "created_at": CREATED_AT, "metadata": METADATA}


@dataclass(frozen=True)
class Listing(Generic[T]):
    """`matching` names the query that finds the nodes. `ending` in its file returns a page.

    With `paged`, that query does both for the page, and `matching` only counts.
    """

    matching: str
    fields: Fields
    record: Callable[..., T]
    newest_first: bool = False
    ending: str = "page"
    paged: str | None = None

    async def page(
        self, graph: Graph, filters: Json | None, paging: Paging, **parameters: Any
    ) -> Page[T]:
        condition, values = compile_filter(filters, self.fields)
        matching = query(self.matching, filter=condition)
        order = "DESC" if paging.reverse != self.newest_first else "ASC"
        ending = query(f"{self.matching.partition('.')[0]}.{self.ending}", order=order)
        paged = query(self.paged, filter=condition, order=order) if self.paged else None
        values |= parameters | {"skip": (paging.page - 1) * paging.size, "limit": paging.size}

        async def work(tx: Transaction) -> Page[T]:
            [counted] = await tx.run_text(f"{matching}\n{query('filters.count')}", values)
            # The first page is read even if it is empty, so that a rehearsal plans its query.
            beyond = values["skip"] >= max(counted["total"], 1)
            rows = [] if beyond else await tx.run_text(paged or f"{matching}\n{ending}", values)
            items = [self.record(**decoded(row["item"])) for row in rows]
            return Page(items, counted["total"], paging)

        return await graph.reading(work)
