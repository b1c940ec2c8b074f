"""Download Neo4j ahead of the first start. `ops/run` does that while it compiles."""

from contextlib import suppress

from graphmem.errors import GraphmemError
from graphmem.settings import load_settings

from . import jars

if __name__ == "__main__":
    with suppress(GraphmemError):  # The start tries again, and reports the cause.
        settings = load_settings()
        if not settings.neo4j_uri:
            jars.install(jars.locked_jars(), settings.cache, settings.maven_mirror)
