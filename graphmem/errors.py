"""Failures that graphmem can explain. Each message names the cause and, where it can, the cure."""


class GraphmemError(Exception):
    """The base of every error that is meant to be shown to a user as it is."""


class NotFoundError(GraphmemError):
    """The thing named does not exist."""


class InvalidInputError(GraphmemError):
    """The request can never succeed as written."""


class ConflictError(GraphmemError):
    """The request clashes with what is stored."""


class LimitError(GraphmemError):
    """The request would pass a stated limit on what is stored."""


class UnavailableError(GraphmemError):
    """Neo4j or a model cannot serve now; the same request may work later."""


class ModelError(GraphmemError):
    """A model could not be fetched or loaded, or its reply was unusable."""


class ModelTimeoutError(ModelError):
    """A model took longer than it may."""


class SetupError(GraphmemError):
    """graphmem cannot start as configured."""


class AccessError(GraphmemError):
    """The request has no valid key, or its key does not reach that far."""


class TooLargeError(GraphmemError):
    """A file is larger than the stated limit."""


class UnsupportedTypeError(GraphmemError):
    """A file is of a type that cannot be read."""


class DeliveryError(GraphmemError):
    """A webhook's receiver was not reached, or did not accept the event."""
