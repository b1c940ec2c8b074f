"""What a payload leaves out, from the end of the session's transcript.

No assistant promises the format, so lines that are not understood are passed over.
"""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from .dialects import Json
from .fields import as_list, as_object, text_at

_TAIL_BYTES = 2**20
_FRAME = re.compile(r"((?:[A-Z][^\n]{0,80}\n){1,6}?)(?:Final output|Output):\n?")
_EXIT_CODE = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d{1,10})$", re.MULTILINE)


def last_reply(path: str) -> tuple[str, str]:
    """Its text, and the line that holds it. Both are empty if the user's side spoke last."""
    for line in _newest_first(path):
        entry = as_object(line)
        message = as_object(entry.get("message") or entry.get("payload"))
        role = None if entry.get("isSidechain") else message.get("role") or entry.get("role")
        if role == "user":
            break
        if role == "assistant" and (text := _words(message)):
            return text, line.decode(errors="replace")
    return "", ""


def recorded_exit_code(path: str, call: str) -> int | None:
    """Codex tells a hook what a command printed, but only its transcript how it ended."""
    wanted = call.encode()
    for line in _newest_first(path) if call else ():
        record = as_object(as_object(line).get("payload")) if wanted in line else {}
        record = as_object(record.get("item")) or record
        if call in (record.get("id"), record.get("call_id")):
            code = record.get("exit_code", unframed(text_at(record, "output"))[0])
            if type(code) is int:
                return code
    return None


def unframed(output: str) -> tuple[int | None, str]:
    """The exit code and the output proper, where Codex has put a header above it."""
    frame = _FRAME.match(output)
    code = _EXIT_CODE.search(frame[1]) if frame else None
    return (int(code[1]), output[frame.end() :]) if frame and code else (None, output)


def _words(message: Json) -> str:
    blocks = map(as_object, as_list(message.get("content")))
    texts = [text_at(it, "text") for it in blocks if it.get("type") in ("text", "output_text")]
    return text_at(message, "content") or "\n\n".join(filter(None, texts))


def _newest_first(path: str) -> Iterator[bytes]:
    try:
        if Path(path).is_file():
            with Path(path).open("rb") as file:
                file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL_BYTES))
                yield from reversed(file.read(_TAIL_BYTES).splitlines())
    except OSError:
        return
