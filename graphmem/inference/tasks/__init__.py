"""What graphmem asks of a generating model. A task is one prompt, one schema and one function."""
