"""Embedding and entailment for a server that has no local model."""

import asyncio
from collections.abc import Sequence

import numpy as np

from graphmem.errors import ModelError
from graphmem.inference.interfaces import Generator, Urgency
from graphmem.inference.tasks import check
from graphmem.inference.tasks.calls import caller

_BATCH, _RETRIES, _SECONDS = 64, 2, 60
_VERDICT_TOKENS = 20
_MOST_DIMENSIONS = 4096  # Of Neo4j's vector indexes.


class EndpointEmbedder:
    def __init__(self, url: str, model: str | None, api_key: str | None) -> None:
        from graphmem.inference.remote import Remote  # Slow to import.

        if not model:
            raise ModelError("With embed_url, set embed_model to a model of that endpoint.")
        self.name, self._remote = model, Remote(url, api_key)

    async def embed_query(self, text: str) -> list[float]:
        return (await self.embed_passages([text], Urgency.LOOKUP))[0]

    async def embed_passages(self, texts: Sequence[str], urgency: Urgency) -> list[list[float]]:
        client = self._remote.client.with_options(max_retries=_RETRIES, timeout=_SECONDS)
        vectors: list[list[float]] = []
        for start in range(0, len(texts), _BATCH):
            batch = [it or " " for it in texts[start : start + _BATCH]]
            with self._remote.explaining(" ".join(batch)):
                reply = await client.embeddings.create(
                    model=self.name, input=batch, encoding_format="float"
                )
            rows = np.array(
                [it.embedding for it in getattr(reply, "data", None) or []], dtype=float
            )
            if rows.ndim != 2 or len(rows) != len(batch) or rows.shape[1] > _MOST_DIMENSIONS:
                wanted = f"one vector of up to {_MOST_DIMENSIONS:,} numbers for each text"
                raise ModelError(f"{self._remote.url} did not reply with {wanted}.")
            vectors += (rows / np.linalg.norm(rows, axis=1, keepdims=True)).tolist()
        return vectors


class GeneratorVerifier:
    """The generating model checks each claim, in place of an entailment model."""

    def __init__(self, generator: Generator) -> None:
        self.name, self._generator = generator.name, generator

    async def entailment(self, pairs: Sequence[tuple[str, str]], urgency: Urgency) -> list[float]:
        call = caller(self._generator, _VERDICT_TOKENS, urgency)
        return [*map(float, await asyncio.gather(*(check.follows(call, *it) for it in pairs)))]
