"""Choosing, fetching and running models."""
