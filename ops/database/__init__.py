"""The Neo4j that graphmem fetches, starts and stops for its user."""
