"""Finding the evidence that a reader may see for a question."""
