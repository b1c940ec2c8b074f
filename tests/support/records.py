"""Every node and edge of a database, read without the product's own queries."""

import hashlib
import json

_NODES = "MATCH (n) RETURN elementId(n) AS key, labels(n) AS labels, properties(n) AS fields"
_EDGES = (
    "MATCH (a)-[r]->(b) "
    "RETURN type(r) AS type, elementId(a) AS start, elementId(b) AS end, properties(r) AS fields"
)


async def every_record(graph):
    """As lines like an export's. A node's `id` is Neo4j's own, less the database's name."""
    nodes, edges = [(await graph.driver.execute_query(it)).records for it in (_NODES, _EDGES)]
    records = [
        {"node": ":".join(sorted(labels)), "id": _own(key), "properties": _plain(fields)}
        for key, labels, fields in nodes
    ]
    return records + [
        {"edge": kind, "from": _own(start), "to": _own(end), "properties": _plain(fields)}
        for kind, start, end, fields in edges
    ]


def _own(element_id):
    return element_id.rpartition(":")[2]


def _plain(fields):
    plain = json.loads(json.dumps(fields, sort_keys=True, default=str))
    if "embedding" in plain:
        plain["embedding"] = hashlib.sha256(str(plain["embedding"]).encode()).hexdigest()[:16]
    return plain
