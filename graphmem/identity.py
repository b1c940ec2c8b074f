"""Who and where a client is, when it has not been told. Hooks import this, so it stays light."""

import getpass
import hashlib
import re

_LONGEST_ID = 512
_FOREIGN = re.compile(r"[^a-zA-Z0-9_-]+")


def as_id(name: str) -> str:
    """A name that is no id gets a hash as well, so that two names stay two."""
    if name and len(name) <= _LONGEST_ID and not _FOREIGN.search(name):
        return name
    return f"{_FOREIGN.sub('-', name).strip('-')[:100]}-{short_hash(name)}".lstrip("-")


def short_hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:8]


def login_peer() -> str:
    try:
        return as_id(getpass.getuser())
    except (KeyError, OSError):
        return "user"
