"""Bringing rows in from other systems, in batches that can be rolled back."""
