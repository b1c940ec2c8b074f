"""Graph Data Science, on a server that has the plugin. Its client is not asynchronous."""

import asyncio
import logging
import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import neo4j

from graphmem.db.queries import query
from graphmem.domain.ids import new_id

if TYPE_CHECKING:
    from graphdatascience import GraphDataScience

log = logging.getLogger(__name__)

PREFIX = "graphmem-"
_ABANDONED_AFTER_MINUTES = 10


class Science:
    def __init__(self, driver: neo4j.Driver, database: str | None) -> None:
        self._driver = driver
        self._database = database
        self._connecting = threading.Lock()
        self._client: GraphDataScience | None = None
        self._has_plugin = True

    async def communities(
        self, vectors: Sequence[Sequence[float]], neighbours: int, least_cosine: float
    ) -> list[int] | None:
        """Louvain over each vector's nearest neighbours. None if the server cannot do it."""
        try:
            return await asyncio.to_thread(self._communities, vectors, neighbours, least_cosine)
        except Exception as error:
            log.warning("Louvain failed, so connected components take its place: %s", error)
            return None

    def close(self) -> None:
        self._driver.close()

    def _communities(
        self, vectors: Sequence[Sequence[float]], neighbours: int, least_cosine: float
    ) -> list[int] | None:
        if (gds := self._connected()) is None:
            return None
        name = PREFIX + new_id()
        # One thread and a seed make the same vectors give the same groups.
        quietly: dict[str, Any] = {"concurrency": 1, "log_progress": False}
        try:
            points, _ = gds.graph.project.cypher(
                query("science.project_vectors"), name=name, vectors=vectors
            )
            gds.knn.mutate(
                points,
                mutate_relationship_type="ALIKE",
                mutate_property="likeness",
                node_properties={"vector": "COSINE"},
                top_k=neighbours,
                similarity_cutoff=(1 + least_cosine) / 2,
                sample_rate=1.0,
                delta_threshold=0.0,
                random_joins=50,
                random_seed=1,
                **quietly,
            )
            table = gds.louvain.stream(points, relationship_weight_property="likeness", **quietly)
        finally:
            gds.graph.drop(name, fail_if_missing=False)
        return list(table.sort_values("nodeId")["communityId"].tolist())

    def _connected(self) -> "GraphDataScience | None":
        with self._connecting:
            if self._client is None and self._has_plugin:
                self._has_plugin = bool(self._run("science.has_plugin"))
            if self._client is None and self._has_plugin:
                from graphdatascience import GraphDataScience

                self._run("science.drop_abandoned", prefix=PREFIX, minutes=_ABANDONED_AFTER_MINUTES)
                self._client = GraphDataScience(
                    self._driver, database=self._database, arrow=False, show_progress=False
                )
            return self._client

    def _run(self, name: str, **parameters: object) -> list[neo4j.Record]:
        return self._driver.execute_query(query(name), parameters, database_=self._database).records
