"""The same steps on GraphmemStore and on LangGraph's own store. It runs beside LangGraph."""

import asyncio
import os

from langgraph.store.memory import InMemoryStore

from graphmem.adapters import Conversation
from graphmem.adapters.langgraph import GraphmemStore, tools
from graphmem.client import Client

memory = Client(os.environ["GRAPHMEM_URL"]).memory(os.environ["GRAPHMEM_WORKSPACE"])
BEN, CY = ("notes", "ben ü"), ("notes", "cy")


def shown(items):
    return sorted((it.namespace, it.key, it.value) for it in items)


def steps(store):
    yield store.list_namespaces(), store.get(BEN, "a"), store.search(BEN)
    store.put(BEN, "a", {"text": "I play chess.", "rank": 1})
    store.put(BEN, "b", {"text": "I sail a dinghy.", "rank": 2, "deep": [[[[[[{"a": None}]]]]]]})
    store.put(CY, "a", {"text": "I sail a yacht.", "rank": 3})
    store.put(("other",), "a", {"rank": 4}, index=False)
    store.put(BEN, "a", {"text": "I play go.", "rank": 5})
    yield asyncio.run(store.aget(BEN, "a")).value
    yield shown(store.search(("notes",)))
    yield shown(store.search((), filter={"rank": {"$gte": 4}}))
    yield store.list_namespaces(), store.list_namespaces(max_depth=1)
    yield store.list_namespaces(prefix=("*", "cy")), store.list_namespaces(suffix=("other",))
    store.delete(CY, "a")
    yield store.get(CY, "a"), store.search(CY)


store = GraphmemStore(memory)
for ours, theirs in zip(steps(store), steps(InMemoryStore()), strict=True):
    assert ours == theirs, (ours, theirs)
store.put(CY, "c", {"text": "I sail a dinghy too."})
found = store.search(BEN, query="dinghy")
assert (found[0].key, {it.namespace for it in found}) == ("b", {BEN}), found
assert found[0].score

recall, remember = tools(Conversation(memory, "dee"))
remember.invoke({"fact": "Dee collects stamps."})
assert "Dee collects stamps." in recall.invoke({"query": "stamps"})
assert "stamps" not in tools(Conversation(memory, "eli"))[0].invoke({"query": "stamps"})
