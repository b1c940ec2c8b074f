"""What a coding assistant's session leaves behind: prompts, replies and tool calls."""
