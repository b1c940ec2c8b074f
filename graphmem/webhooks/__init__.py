"""Events, and their delivery to the addresses that a workspace has registered."""
