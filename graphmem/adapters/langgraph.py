"""LangGraph: a store whose items graphmem learns from, and tools.

A namespace is a session, and an item is a message in it. So replacing or deleting an item takes
with it what was learned from it.
"""

import asyncio
import json
import operator
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from typing import Any

from langchain_core.tools import BaseTool, tool
from langgraph.store.base import (
    BaseStore,
    GetOp,
    ListNamespacesOp,
    MatchCondition,
    Op,
    PutOp,
    SearchItem,
    SearchOp,
    get_text_at_path,
)

from graphmem.adapters.conversation import Conversation
from graphmem.client import Memory
from graphmem.client.connection import Json, workspace_path
from graphmem.domain.pieces import LONGEST_CONTENT
from graphmem.errors import InvalidInputError
from graphmem.identity import as_id

Namespace = tuple[str, ...]

_MARK = "langgraph"
_MOST_FOUND, _MOST_SESSIONS = 100, 1000
_COMPARISONS = {f"${it}": getattr(operator, it) for it in ("eq", "ne", "gt", "lt")}
_COMPARISONS |= {"$gte": operator.ge, "$lte": operator.le}


def tools(conversation: Conversation) -> list[BaseTool]:
    return [tool(function) for function in conversation.tools()]


class GraphmemStore(BaseStore):
    """`peer` says whose words a namespace holds. By default, each namespace has its own peer."""

    def __init__(self, memory: Memory, peer: Callable[[Namespace], str] | None = None) -> None:
        self._memory, self._peer = memory, peer or _session_of

    def batch(self, ops: Iterable[Op]) -> list[Any]:
        return [self._perform(op) for op in ops]

    async def abatch(self, ops: Iterable[Op]) -> list[Any]:
        return await asyncio.to_thread(self.batch, [*ops])

    def _perform(self, op: Op) -> Any:
        if isinstance(op, GetOp):
            return next(map(_item, self._messages(op.namespace, op.key)[-1:]), None)
        if isinstance(op, PutOp):
            return self._put(op)
        return self._search(op) if isinstance(op, SearchOp) else self._namespaces(op)

    def _put(self, op: PutOp) -> None:
        session, former = _session_of(op.namespace), self._messages(op.namespace, op.key)
        if op.value is not None:
            self._call("sessions", body={"id": session, "metadata": {_MARK: [*op.namespace]}})
            mark = {"namespace": [*op.namespace], "key": op.key, "value": json.dumps(op.value)}
            if former:
                mark["created_at"] = _item(former[0]).created_at.isoformat()
            message = {"peer_id": as_id(self._peer(op.namespace)), "content": _text(op)}
            body = {"messages": [message | {"metadata": {_MARK: mark}}]}
            self._call("sessions", session, "messages", body=body)
        for old in former:
            self._memory.forget_message(session, old["id"])

    def _search(self, op: SearchOp) -> list[SearchItem]:
        spaces = [
            it for it in self._spaces() if it[: len(op.namespace_prefix)] == op.namespace_prefix
        ]
        if op.query and len(spaces) > _MOST_SESSIONS:
            raise InvalidInputError(f"A search may span {_MOST_SESSIONS:,} namespaces.")
        found: Iterable[Json] = (it for space in spaces for it in self._messages(space))
        if op.query and spaces:
            sessions = {"session_id": [*map(_session_of, spaces)]}
            body = {"query": op.query, "limit": _MOST_FOUND, "filters": sessions, "explain": True}
            found = self._call("search", body=body)
        items = (it for it in map(_item, found) if _fits(it.value, op.filter or {}))
        return [*items][op.offset :][: op.limit]

    def _namespaces(self, op: ListNamespacesOp) -> list[Namespace]:
        fitting = (
            it for it in self._spaces() if all(_matches(it, c) for c in op.match_conditions or ())
        )
        used = {it[: op.max_depth] for it in fitting if self._messages(it)}
        return sorted(used)[op.offset :][: op.limit]

    def _spaces(self) -> list[Namespace]:
        marks = (it["metadata"].get(_MARK) for it in self._items("sessions", filters={}))
        return [tuple(it) for it in marks if it]

    def _messages(self, namespace: Namespace, key: str | None = None) -> list[Json]:
        filters = {} if key is None else {"metadata": {_MARK: {"key": key}}}
        return [*self._items("sessions", _session_of(namespace), "messages", filters=filters)]

    def _items(self, *parts: str, filters: Json) -> Iterator[Json]:
        path = workspace_path(self._memory.workspace, *parts, "list")
        return self._memory.connection.items("POST", path, {"filters": filters})

    def _call(self, *parts: str, body: Json) -> Any:
        return self._memory.connection.call(
            "POST", workspace_path(self._memory.workspace, *parts), body
        )


def _session_of(namespace: Namespace) -> str:
    """LangGraph allows no dot in a namespace's parts, so two namespaces stay two."""
    return as_id(".".join(("store", *namespace)))


def _text(op: PutOp) -> str:
    """What is read and searched: the fields that `index` names, or else all the value's text."""
    if op.index is False:
        return ""
    named = (text for path in op.index or () for text in get_text_at_path(op.value, path))
    return "\n".join(named if op.index else _strings(op.value))[:LONGEST_CONTENT]


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)


def _item(message: Json) -> SearchItem:
    mark, written = message["metadata"][_MARK], message["created_at"]
    first, last = map(datetime.fromisoformat, (mark.get("created_at", written), written))
    value = json.loads(mark["value"])
    return SearchItem(
        tuple(mark["namespace"]), mark["key"], value, first, last, message.get("score")
    )


def _fits(value: Any, wanted: Any) -> bool:
    if not isinstance(wanted, dict):
        return bool(value == wanted)
    if wanted and wanted.keys() <= _COMPARISONS.keys():
        try:
            return all(_COMPARISONS[name](value, it) for name, it in wanted.items())
        except TypeError:
            return False
    return isinstance(value, dict) and all(_fits(value.get(k), it) for k, it in wanted.items())


def _matches(namespace: Namespace, condition: MatchCondition) -> bool:
    size = len(condition.path)
    part = (
        namespace[:size] if condition.match_type == "prefix" else namespace[len(namespace) - size :]
    )
    return len(part) == size and all(
        b in ("*", a) for a, b in zip(part, condition.path, strict=True)
    )
