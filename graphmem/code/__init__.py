"""A repository's files and symbols, and the remarks that name them."""
