"""Time-outs of generating models."""

from graphmem.errors import ModelError


class ModelTimeoutError(ModelError):
    """A model took longer than it may."""
