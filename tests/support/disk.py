"""Searching a home's files."""

import os
from contextlib import suppress
from pathlib import Path


def holding(home, word):
    """The files that have the word, in any case."""
    found = []
    # Unlike rglob, os.walk passes over a folder that a wipe removes meanwhile.
    paths = (Path(folder, name) for folder, _, names in os.walk(home) for name in names)
    for file in (it for it in paths if it.is_file() and not it.is_symlink()):
        with suppress(FileNotFoundError):
            found += [str(file.relative_to(home))] * (word.encode() in file.read_bytes().lower())
    return found
