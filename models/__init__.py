"""The model catalogue and the prompts. Data only."""
