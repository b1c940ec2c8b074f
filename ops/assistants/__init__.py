"""Connecting coding assistants: their config files, and the hooks that those run."""
