"""Where a search enters the graph: the vector and full-text indexes, seen through a lens."""

from dataclasses import asdict, dataclass, field, replace
from typing import Literal

from graphmem.language.words import content_words
from graphmem.records import Json, Lens
from graphmem.store.graph import Transaction
from graphmem.store.queries import query

MAX_QUERY_WORDS = 64
_LONGEST_WORD = 100
# Below 100 the quantised vector index misses true neighbours.
_BREADTHS = (100, 1000, 10_000)

Kind = Literal["messages", "observations"]


@dataclass(frozen=True)
class Probe:
    """A query in the forms that the indexes take. There is no vector while the models load.

    `condition` and `values` are a compiled filter on messages.
    """

    text: str
    lens: Lens
    about: list[str] | None
    model: str | None = None
    vector: list[float] | None = None
    condition: str = "true"
    values: Json = field(default_factory=dict)

    @property
    def parameters(self) -> Json:
        own = {"about": self.about, "model": self.model, "vector": self.vector}
        return asdict(self.lens) | own | self.values


def lucene(workspace: str, text: str) -> str | None:
    """Only runs of letters and digits are kept, each in quotes, so no text is read as syntax."""
    kept = [word for word in dict.fromkeys(content_words(text)) if len(word) <= _LONGEST_WORD]
    quoted = " ".join(f'"{word}"' for word in kept[:MAX_QUERY_WORDS])
    return f"+workspace:{workspace} +content:({quoted})" if quoted else None


async def within_readers_sessions(tx: Transaction, probe: Probe) -> Probe:
    """The same probe, in a form that lets the index do most of the lens's work."""
    if probe.lens.reader is None:
        return probe
    rows = await tx.run("recall.sessions_of_reader", **asdict(probe.lens))
    return replace(probe, lens=replace(probe.lens, sessions=tuple(row["id"] for row in rows)))


async def find(tx: Transaction, probe: Probe, kind: Kind, limit: int) -> list[str]:
    """The ids of up to `limit` visible nodes from each index."""
    if kind == "messages":
        probe = await within_readers_sessions(tx, probe)
        narrowing = "" if probe.lens.sessions is None else query("recall.in_sessions")
    else:
        narrowing = "" if probe.about is None else query("recall.about_peers")
    words = lucene(probe.lens.workspace, probe.text)
    found = []
    for index in ["meaning"] * bool(probe.vector) + ["words"] * bool(words):
        search = query(f"recall.{kind}_by_{index}", narrowing=narrowing, filter=probe.condition)
        found += await _widening(tx, search, probe.parameters | {"words": words, "limit": limit})
    return list(dict.fromkeys(found))


async def _widening(tx: Transaction, search: str, parameters: Json) -> list[str]:
    for breadth in _BREADTHS:
        [row] = await tx.run_text(search, parameters | {"breadth": breadth})
        if len(row["ids"]) >= parameters["limit"] or row["hits"] < breadth:
            break
    return list(row["ids"])
