"""Opening a file as a stream of text, be it plain, gzipped or inside a zip."""

import codecs
import gzip
import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TextIO, cast

from graphmem.errors import InvalidInputError

File = Path | zipfile.Path

_CHUNK = 2**20
_GZIP = b"\x1f\x8b"
# Signs that a text is not Windows-1252, as which almost any bytes would decode.
_NOT_WESTERN = re.compile(
    rb"[\x80-\xff]{4}|[\x81\x8d\x8f\x90\x9d]"  # Another script.
    rb"|[\xc3-\xc5][\x80-\xbf]|\xe2[\x80-\xbf]{2}"  # UTF-8 with a fault elsewhere.
    rb"|[A-Za-z][\x82-\x84\x86-\x8a\x8e\x9f\xb3\xb9\xbf][a-z]"  # DOS, old Macs, Central Europe.
)


@contextmanager
def opened(file: File, encoding: str | None) -> Iterator[TextIO]:
    """Every kind of line ending reads as a line feed."""
    with _bytes(file) as raw:
        name = _checked(encoding) if encoding else _encoding_of(raw, file)
        raw.seek(0)
        try:
            with io.TextIOWrapper(raw, name) as text:
                yield text
        except UnicodeError as error:
            raise InvalidInputError(
                f"{file.name} is damaged, or is not {name.removesuffix('-sig')} text. "
                "Name its encoding with --encoding, or save it as UTF-8."
            ) from error


def beginning(file: File, encoding: str | None) -> str:
    """Enough to tell its format by, which ASCII alone does."""
    with _bytes(file) as raw:
        head = raw.read(_CHUNK)
    name = _checked(encoding) if encoding else json.detect_encoding(head)
    return head.decode(name, "replace").lstrip("\ufeff \t\r\n")


@contextmanager
def _bytes(file: File) -> Iterator[IO[bytes]]:
    try:
        with file.open("rb") as raw:
            is_packed = raw.read(2) == _GZIP
            raw.seek(0)
            yield cast("IO[bytes]", gzip.GzipFile(fileobj=raw)) if is_packed else raw
    except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile) as error:
        raise InvalidInputError(
            f"{file.name} is cut off or damaged ({error}). Download or copy it again."
        ) from error
    except OSError as error:
        raise InvalidInputError(f"{file} cannot be read: {error.strerror or error}.") from error


def _checked(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except LookupError:
        raise InvalidInputError(
            f"--encoding: {encoding!r} is not known. Give a name such as utf-8 or cp1251."
        ) from None
    return "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding


def _encoding_of(raw: IO[bytes], file: File) -> str:
    """By its mark or zero bytes, else UTF-8, else Windows-1252. The whole file has to agree."""
    if (marked := json.detect_encoding(raw.read(4))) != "utf-8":
        return marked
    try:
        for _ in codecs.iterdecode(_chunks(raw), "utf-8"):
            pass
    except UnicodeDecodeError as error:
        if not any(map(_NOT_WESTERN.search, _chunks(raw))):
            return "cp1252"
        near = error.object[max(0, error.start - 20) : error.end + 10].decode(errors="replace")
        raise InvalidInputError(
            f"{file.name} is neither UTF-8 nor Windows-1252 text, near {near!r}. Name its "
            "encoding with --encoding, such as cp1251 or shift_jis, or save it as UTF-8."
        ) from None
    return "utf-8"


def _chunks(raw: IO[bytes]) -> Iterator[bytes]:
    raw.seek(0)
    while chunk := raw.read(_CHUNK):
        yield chunk
