"""Searching a home's files."""

from contextlib import suppress


def holding(home, word):
    """The files that have the word, in any case."""
    found = []
    for file in (it for it in home.rglob("*") if it.is_file() and not it.is_symlink()):
        with suppress(FileNotFoundError):
            found += [str(file.relative_to(home))] * (word.encode() in file.read_bytes().lower())
    return found
