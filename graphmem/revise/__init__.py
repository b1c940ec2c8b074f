"""Finding the observations that a new one replaces, denies or disputes."""
