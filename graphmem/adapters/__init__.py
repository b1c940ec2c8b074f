"""Memory inside agent frameworks. Each module imports only its own framework."""

from graphmem.adapters.conversation import Conversation

__all__ = ["Conversation"]
