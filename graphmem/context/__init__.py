"""What an agent puts in its prompt: representations, cards and a session's context."""
