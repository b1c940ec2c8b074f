"""Reading a source as rows, whatever its format."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from graphmem.domain.import_rows import ImportRow
from graphmem.errors import InvalidInputError

from . import (
    chatgpt,
    claude,
    claude_code,
    codex,
    detection,
    discord,
    documents,
    mem0,
    messenger,
    notes,
    openbrain,
    openclaw,
    plain,
    slack,
    telegram,
    whatsapp,
)
from .bundles import files_in
from .cleanup import tidied
from .entries import SourceEntry
from .options import ImportOptions
from .texts import File

__all__ = ["ImportOptions", "detect", "read"]

_URL = re.compile(r"https?://", re.IGNORECASE)
_OF_CONVERSATIONS = {"chatgpt": chatgpt.rows_of, "claude": claude.rows_of}
_OF_ONE_FILE = {"mem0": mem0.read, "openbrain": openbrain.read}
_OF_FILES: dict[str, Callable[[list[File], ImportOptions], Iterator[ImportRow]]] = {
    "claude-code": claude_code.read,
    "codex": codex.read,
    "openclaw": openclaw.read,
    "markdown": notes.read,
    "whatsapp": whatsapp.read,
    "telegram": telegram.read,
    "slack": slack.read,
    "discord": discord.read,
    "messenger": messenger.read,
}


def detect(source: str, options: ImportOptions) -> str:
    """`source` is a file, a folder, a zip, or the address of a Honcho server."""
    if _URL.match(source):
        return "honcho"
    with files_in(source) as files:
        return detection.format_of_all(source, files, options)


def read(source: str, format: str, options: ImportOptions) -> Iterator[ImportRow]:
    """In the order to import them in. Nothing is opened until the first row is asked for."""
    return tidied(_rows(source, format, options))


def _rows(source: str, format: str, options: ImportOptions) -> Iterator[ImportRow]:
    if format == "honcho":
        from . import honcho  # Only this reader needs httpx, which is slow to load.

        yield from honcho.read(source, options)
        return
    if _URL.match(source):
        raise InvalidInputError(f"Only Honcho is read from an address. Download {source} first.")
    with files_in(source) as every:
        if not (files := detection.chosen(every, format, options)):
            raise InvalidInputError(f"{source} holds no file in the format {format}.")
        if format in _OF_FILES:
            yield from _OF_FILES[format](files, options)
        elif format in _OF_CONVERSATIONS:
            for entry in _conversations(files, options):
                yield from _OF_CONVERSATIONS[format](entry, options)
        elif len(files) == 1:
            yield from _OF_ONE_FILE.get(format, plain.read)(files[0], options)
        else:
            raise InvalidInputError(f"{source} holds several files. Give the one to import.")


def _conversations(files: list[File], options: ImportOptions) -> Iterator[SourceEntry]:
    for file in files:
        label = f"{file.name}, " if len(files) > 1 else ""
        for entry in documents.objects(file, ["conversations"], options.encoding):
            yield replace(entry, place=label + entry.place)
