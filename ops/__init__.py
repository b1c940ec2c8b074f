"""Running graphmem: the command line and the managed Neo4j."""
