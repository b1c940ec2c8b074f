"""Telling a source's format, and reading it as rows."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from graphmem.errors import InvalidInputError
from graphmem.importing.rows import Row

from . import cells, chatgpt, claude, claude_code, documents, mem0, openbrain, plain
from .bundles import files_in
from .entries import Entry, folded
from .options import Options
from .texts import File, beginning
from .tidying import tidied

__all__ = ["FORMATS", "Options", "detect", "read"]

FORMATS = (
    "honcho",
    "mem0",
    "openbrain",
    "chatgpt",
    "claude",
    "claude-code",
    "json",
    "jsonl",
    "csv",
    "graphmem",
)

_URL = re.compile(r"https?://", re.IGNORECASE)
_OWN = re.compile(r'\{[^\n]*"format"\s*:\s*"graphmem"')
_CHATS = {"chatgpt": chatgpt.rows_of, "claude": claude.rows_of}
_OF_ONE_FILE = {"mem0": mem0.read, "openbrain": openbrain.read}
_ENTRIES_TO_TELL = 20
_ONLY_MEM0 = frozenset(["userid", "agentid", "runid", "hash", "categories"])
_SPEAKERS = frozenset(
    it for name in ("peer", "about", "session", "role") for it in plain.NAMES[name]
)


def detect(source: str, options: Options) -> str:
    """`source` is a file, a folder, a zip, or the address of a Honcho server."""
    if _URL.match(source):
        return "honcho"
    with files_in(source) as files:
        if len(files) == 1:
            return _format_of(files[0], options)
        known = (*_CHATS, "claude-code")
        if found := next(
            (it for file in files if (it := _format_of(file, options)) in known), None
        ):
            return found
    raise _several(source)


def read(source: str, format: str, options: Options) -> Iterator[Row]:
    """In the order to import them in. Nothing is opened until the first row is asked for."""
    if format not in FORMATS or format == "graphmem":
        raise InvalidInputError(f"{format!r} is not one of {', '.join(FORMATS[:-1])}.")
    return tidied(_rows(source, format, options))


def _rows(source: str, format: str, options: Options) -> Iterator[Row]:
    if format == "honcho":
        from . import honcho  # Only this reader needs httpx, which is slow to load.

        yield from honcho.read(source, options)
        return
    if _URL.match(source):
        raise InvalidInputError(f"Only Honcho is read from an address. Download {source} first.")
    with files_in(source) as files:
        if format == "claude-code":
            yield from claude_code.read(files, options)
        elif format in _CHATS:
            for entry in _conversations(files, options):
                yield from _CHATS[format](entry, options)
        elif len(files) == 1:
            yield from _OF_ONE_FILE.get(format, plain.read)(files[0], options)
        else:
            raise _several(source)


def _conversations(files: list[File], options: Options) -> Iterator[Entry]:
    for file in files:
        label = f"{file.name}, " if len(files) > 1 else ""
        for entry in documents.objects(file, ["conversations"], options.encoding):
            yield replace(entry, place=label + entry.place)


def _format_of(file: File, options: Options) -> str:
    head = beginning(file, options.encoding)
    if not head:
        return "jsonl" if cells.is_json(file, head) else "csv"
    layout = "csv"
    if cells.is_json(file, head):
        layout = "jsonl" if documents.is_json_lines(file, head) else "json"
        if _OWN.match(head) and documents.first_line(head).get("format") == "graphmem":
            return "graphmem"
        if layout == "jsonl" and claude_code.first_turn(file, options):
            return "claude-code"
    # A file that cannot be read says why when it is.
    with suppress(InvalidInputError):
        names = cells.renamed(plain.NAMES, options)
        for entry in islice(cells.entries_of(file, names, options), _ENTRIES_TO_TELL):
            if maker := _maker_of(entry):
                return maker
    return layout


def _maker_of(entry: Entry) -> str | None:
    if isinstance(entry.fields.get("mapping"), dict) and "content" not in entry.fields:
        return "chatgpt"
    if entry.fields.keys() & {"chat_messages", *claude.MEMORY_FIELDS}:
        return "claude"
    if claude_code.is_turn(entry.fields):
        return "claude-code"
    names = {*map(folded, entry.fields)}
    if "memory" in names and names & _ONLY_MEM0:
        return "mem0"
    is_stock = names >= {"id", "metadata", "createdat"} and names & {"updatedat", "embedding"}
    is_thought = "contentfingerprint" in names or (is_stock and not names & _SPEAKERS - {"userid"})
    return "openbrain" if "content" in names and is_thought else None


def _several(source: str) -> InvalidInputError:
    return InvalidInputError(
        f"{source} holds several files, and is no ChatGPT or Claude export and no folder of "
        "Claude Code transcripts. Give the path of the one file to import."
    )
