"""Memory for a program that only knows OpenAI's chat API."""
