"""Which beliefs an assistant must respect, as told by the embedding model.

Limits such as an allergy lie in one direction of its space, and passing events in the other.
A request seldom has a word in common with its limits, so examples lead from one to the other.
"""

import asyncio
import contextlib
import tomllib
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np

from graphmem.domain.beliefs import Conclusion
from graphmem.domain.ids import fingerprint
from graphmem.engine import Engine
from graphmem.inference.interfaces import Embedder, Urgency
from graphmem.policy.card_labels import UNRANKED
from graphmem.recall.nearest import EMBEDDING_SECONDS, closest
from graphmem.store.beliefs.held import Pair
from graphmem.text.credentials import redacted

# Against closeness to the query, each in standard deviations of the examples.
_BEING_A_LIMIT, _SUITING_THE_AREA = 2.5, 1.5


@dataclass(frozen=True)
class _Examples:
    """For each area, `requests` has the mean of its requests, and `bearing` that of its limits."""

    limits: np.ndarray
    passing: np.ndarray
    requests: np.ndarray
    bearing: np.ndarray

    def direction(self, query: list[float] | None) -> list[float]:
        found = _BEING_A_LIMIT * self._scaled(self.limits.mean(axis=0) - self.passing.mean(axis=0))
        if query:
            asked = np.array(query) - self.requests.mean(axis=0)
            found += self._scaled(asked) + _SUITING_THE_AREA * self._scaled(self._limits_of(asked))
        return [*map(float, found / np.linalg.norm(found))]

    def _limits_of(self, asked: np.ndarray) -> np.ndarray:
        areas = self.requests - self.requests.mean(axis=0)
        likeness = areas @ asked / np.maximum(np.linalg.norm(areas, axis=1), 1e-9)
        shares = np.exp((likeness - likeness.max()) / (likeness.std() or 1))
        return np.asarray(shares @ (self.bearing - self.bearing.mean(axis=0)))

    def _scaled(self, vector: np.ndarray) -> np.ndarray:
        spread = np.concatenate([self.limits @ vector, self.passing @ vector]).std()
        return np.asarray(vector / (spread or 1))


_EXAMPLES: WeakKeyDictionary[Embedder, asyncio.Task[_Examples]] = WeakKeyDictionary()


async def weightiest(engine: Engine, pair: Pair, query: str | None, limit: int) -> list[Conclusion]:
    """With a `query`, those that also bear on it. Without the model, they go as on a card."""
    if embedder := engine.models and engine.models.embedder:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(EMBEDDING_SECONDS):
                examples = await examples_for(embedder, engine.settings.cache)
                asked = await embedder.embed_query(redacted(query)) if query else None
            return await closest(
                engine.graph, pair, embedder.name, examples.direction(asked), limit
            )
    return await pair.first(engine.graph, "most_telling", limit, unranked=UNRANKED)


async def examples_for(embedder: Embedder, cache: Path) -> _Examples:
    """Embedded once, even if the request that began it does not wait."""
    task = _EXAMPLES.get(embedder)
    if task is None or (task.done() and (task.cancelled() or task.exception())):
        task = _EXAMPLES[embedder] = asyncio.create_task(_embedded(embedder, cache))
    return await asyncio.shield(task)


async def _embedded(embedder: Embedder, cache: Path) -> _Examples:
    given = tomllib.loads(files("graphmem.models").joinpath("importance.toml").read_text("utf-8"))
    areas = given["areas"].values()
    limits = [*given["limits"], *(it for area in areas for it in area["limits"])]
    texts = [*limits, *given["passing"], *(it for area in areas for it in area["requests"])]
    vectors = dict(zip(texts, await _vectors(embedder, texts, cache), strict=True))

    def of(some: list[str]) -> np.ndarray:
        return np.array([vectors[it] for it in some])

    means = (
        np.array([of(it[part]).mean(axis=0) for it in areas]) for part in ("requests", "limits")
    )
    return _Examples(of(limits), of(given["passing"]), *means)


async def _vectors(embedder: Embedder, texts: list[str], cache: Path) -> np.ndarray:
    """They take a CPU ten seconds, so they are kept."""
    width = len(await embedder.embed_query(texts[0]))
    saved = cache / "examples" / f"{fingerprint(embedder.name, width, texts)}.npy"
    with contextlib.suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(saved))
    vectors = np.array(await embedder.embed_passages(texts, Urgency.LOOKUP), dtype=np.float32)
    with contextlib.suppress(OSError):  # A read-only cache only costs time.
        saved.parent.mkdir(parents=True, exist_ok=True)
        np.save(saved, vectors)
    return vectors
