"""Rolling summaries, made of lines that each rest on known messages."""
