"""The objects in a JSON or JSON Lines file, one at a time."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import ijson

from graphmem.domain.types import Json
from graphmem.errors import InvalidInputError

from .entries import SourceEntry, folded, shown
from .texts import File, beginning, opened

_CHUNK = 2**16
_BREAK = re.compile(r"[\r\n]+")
_SURROGATES = re.compile(r"\\(?i:\\|ud[89ab]..\\ud[c-f]..|(ud[89a-f][0-9a-f]{2}))")


def is_json_lines(file: File, head: str) -> bool:
    """By its name, unless it is laid out as one document, or else by a whole object on line one."""
    first, *rest = _BREAK.split(head.strip(), maxsplit=1)
    if file.name.lower().removesuffix(".gz").endswith((".jsonl", ".ndjson")):
        return first.strip() != "{" and not first.startswith("[")
    return bool(rest and first_line(head))


def first_line(head: str) -> Json:
    return _parsed("", _BREAK.split(head, maxsplit=1)[0]).fields


def objects(file: File, lists: Sequence[str], encoding: str | None) -> Iterator[SourceEntry]:
    """Those of an array, of the lines, or of an object's `lists`. Else the object itself."""
    head = beginning(file, encoding)
    if is_json_lines(file, head):
        yield from lines(file, encoding)
    elif head.startswith("["):
        yield from items(file, "", {}, encoding)
    elif head.startswith("{"):
        outer, found = _outline(file, lists, encoding)
        for name in found:
            yield from items(file, name, outer, encoding)
        if not found:
            yield SourceEntry("item 1", outer)
    else:
        seen = f"It begins {shown(head[:40])}" if head else "It is empty"
        raise InvalidInputError(f"{file.name} needs to be a JSON array or object. {seen}.")


def lines(file: File, encoding: str | None) -> Iterator[SourceEntry]:
    with opened(file, encoding) as text:
        for number, line in enumerate(text, 1):
            # Joined files have a byte order mark at each seam, and lines cut from an array a comma.
            if line := line.strip().strip("\ufeff\x1a,"):
                yield _parsed(f"line {number}", line)


def entry_of(place: str, value: object, outer: Json) -> SourceEntry:
    if isinstance(value, dict):
        return SourceEntry(place, value, outer)
    problem = f"{shown(value)} is not a JSON object. Write it as one, or remove it."
    return SourceEntry(place, problem=problem, text=str(value))


def _parsed(place: str, line: str) -> SourceEntry:
    try:
        value = json.loads(line, strict=False, parse_constant=lambda _: None)
    except (ValueError, RecursionError) as error:
        cause = re.sub(r"line 1 | \(char \d+\)", "", str(error))
        problem = f"{shown(line)} is not JSON ({cause}). Write one whole object on each line."
        return SourceEntry(place, problem=problem, text=line)
    return entry_of(place, value, {})


def items(file: File, name: str, outer: Json, encoding: str | None) -> Iterator[SourceEntry]:
    """Those of the array with this `name`, which may be a dotted path."""
    with _stream(file, encoding) as stream:
        found = ijson.items(stream, f"{name}.item".lstrip("."), use_float=True)
        for number, value in enumerate(found, 1):
            yield entry_of(f"{name} item {number}".lstrip(), value, outer)


def _outline(file: File, lists: Sequence[str], encoding: str | None) -> tuple[Json, list[str]]:
    """An object without its long lists, and the names of those."""
    builder, found = ijson.ObjectBuilder(), []
    with _stream(file, encoding) as stream:
        events = ijson.parse(stream, use_float=True)
        for prefix, event, value in events:
            if event == "start_array" and "." not in prefix and folded(prefix) in lists:
                found.append(prefix)
                next(it for it in events if it[0] == prefix and it[1] == "end_array")
            else:
                builder.event(event, value)
    return builder.value, sorted(found, key=lambda name: lists.index(folded(name)))


@contextmanager
def _stream(file: File, encoding: str | None) -> Iterator[Any]:
    """UTF-8 for the parser, a line at a time so that an error can name its line."""
    line = 0

    def chunks() -> Iterator[bytes]:
        nonlocal line
        is_new = True
        while chunk := text.readline(_CHUNK):
            # An escape must not be cut in two.
            while "\\" in chunk[-6:] and chunk[-1] != "\n" and (more := text.readline(6)):
                chunk += more
            line += is_new
            is_new = chunk.endswith("\n")
            yield _SURROGATES.sub(_whole, chunk).encode()

    with opened(file, encoding) as text:
        try:
            yield ijson.from_iter(chunks())
        except ijson.JSONError as error:
            said = error.args[0] if error.args else ""
            said = said.decode(errors="replace") if isinstance(said, bytes) else str(said)
            cause = " ".join(said.partition("(right here)")[0].split())
            raise InvalidInputError(
                f"{file.name}, line {line}: it is cut off or is not valid JSON ({cause}). "
                "Correct it there, or export it again."
            ) from None


def _whole(escape: re.Match[str]) -> str:
    """Half of an emoji, which chat exports do hold, would stop the parser."""
    return r"\ufffd" if escape[1] else escape[0]
