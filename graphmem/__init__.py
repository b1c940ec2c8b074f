"""Memory for AI agents, kept as a reasoning graph in Neo4j."""

__version__ = "0.1.0"
