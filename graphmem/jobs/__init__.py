"""The leased queue in Neo4j and the worker that drains it."""
