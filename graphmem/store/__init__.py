"""Reads and writes of the graph, one module per kind of node."""
