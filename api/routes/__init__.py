"""Routes by feature. A handler parses, calls the engine and returns."""
