"""Reading a repository's files, symbols and imports."""
