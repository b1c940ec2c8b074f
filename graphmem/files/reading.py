"""From an uploaded file to its text."""

import codecs
import json
import re
from email.message import EmailMessage
from pathlib import PurePath

from graphmem.errors import InvalidInputError, TooLargeError, UnsupportedTypeError
from graphmem.files import pdf

MAX_BYTES = 5 * 2**20

# UTF-32 comes first, because its little-endian mark begins with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_UNSPECIFIED = ("", "application/octet-stream")
_TYPE_OF_SUFFIX = {
    ".pdf": "application/pdf",
    ".json": "application/json",
    **dict.fromkeys([".txt", ".md", ".csv", ".log"], "text/plain"),
}
_ESCAPES = re.compile(r"\\\\|(?:\\u(?!00[0-7])[0-9a-fA-F]{4})+")
_CONTROLS = dict.fromkeys({*range(32)} - {*b"\t\n\v\f\r\x1b"})


def too_large() -> TooLargeError:
    return TooLargeError(f"file: it may hold {MAX_BYTES // 2**20} MiB.")


async def text_of(data: bytes, content_type: str, filename: str) -> str:
    if len(data) > MAX_BYTES:
        raise too_large()
    kind = content_type.partition(";")[0].strip().lower()
    if kind in _UNSPECIFIED:
        kind = _TYPE_OF_SUFFIX.get(PurePath(filename).suffix.lower(), kind)
    if kind == "application/pdf":
        return (await pdf.text_of(data)).replace("\0", "")
    if kind != "application/json" and not kind.startswith("text/"):
        raise UnsupportedTypeError(
            f"file: {kind or 'a file with no type'} cannot be read. "
            "Send text/*, application/json or application/pdf."
        )
    text = decoded(data, _charset(content_type))
    if kind == "application/json" and text.strip():
        _check_json(text)
        return _ESCAPES.sub(_as_written, text)
    return text


def decoded(data: bytes, charset: str | None = None) -> str:
    """By its byte order mark, else its zero bytes, else `charset`, else UTF-8 or Windows-1252.

    charset-normalizer is not used, because it rejects short texts in Windows-1252 and UTF-16.
    """
    marked = next((name for mark, name in _MARKS.items() if data.startswith(mark)), None)
    if certain := marked or _wide_encoding(data):
        text = _strictly(data, certain)
        if text is None:
            raise InvalidInputError(
                f"file: it begins as {certain} text, but is cut off or damaged."
            )
    else:
        text = (charset and _strictly(data, charset)) or _strictly(data, "utf-8") or _narrow(data)
    if len(text) - len(text.translate(_CONTROLS)) > max(len(text) // 20, 2):
        raise InvalidInputError("file: it holds binary data, not text.")
    return text.replace("\0", "")


def _wide_encoding(data: bytes) -> str | None:
    """With no mark, UTF-16 shows by its zero bytes: spaces and Latin letters all have one."""
    even, odd = data[0::2].count(0), data[1::2].count(0)
    if min(even, odd) > len(data) // 5 and len(data) % 4 == 0:
        return "utf-32-be" if data[0] == 0 else "utf-32-le"
    if max(even, odd) <= max(len(data) // 40, 1, 4 * min(even, odd)):
        return None
    return "utf-16-be" if even > odd else "utf-16-le"


def _strictly(data: bytes, encoding: str) -> str | None:
    try:
        text = data.decode(encoding)
        text.encode()  # Some codecs let a lone surrogate through.
    except (LookupError, ValueError):
        return None
    return text


def _narrow(data: bytes) -> str:
    """Windows-1252, unless it is UTF-8 with a fault, which that would turn into nonsense."""
    loose = data.decode("utf-8", "replace")
    faults = loose.count("\ufffd")
    if sum(not character.isascii() for character in loose) - faults > faults:
        raise InvalidInputError("file: it is UTF-8 text, but is cut off or damaged.")
    return data.decode("cp1252", "replace")


def _charset(content_type: str) -> str | None:
    header = EmailMessage()
    header["content-type"] = " ".join(content_type.split())
    name = header.get_content_charset()
    # As on the web, these labels mean Windows-1252 when the bytes are not UTF-8.
    return None if name in ("us-ascii", "ascii", "iso-8859-1", "latin1", "latin-1") else name


def _check_json(text: str) -> None:
    try:
        json.loads(text, parse_int=str, parse_float=str)
    except RecursionError:
        raise InvalidInputError("file: its JSON is nested too deep.") from None
    except ValueError as error:
        raise InvalidInputError(f"file: it is not valid JSON: {error}") from None


def _as_written(escapes: re.Match[str]) -> str:
    """Many programs escape every letter beyond ASCII, and no search would find such a word."""
    letters = str(json.loads(f'"{escapes[0]}"'))
    return escapes[0] if re.search(r"[\0-\x7f\ud800-\udfff]", letters) else letters
