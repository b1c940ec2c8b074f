"""Identifiers: the form of those that clients choose, and those that the server makes."""

import hashlib
import json
import secrets
import string
from typing import Annotated, Any

from pydantic import Field

ID_PATTERN, MAX_ID_LENGTH = r"^[a-zA-Z0-9_-]+$", 512
Id = Annotated[str, Field(pattern=ID_PATTERN, min_length=1, max_length=MAX_ID_LENGTH)]

_ALPHABET = string.ascii_letters + string.digits
_LENGTH = 21


def new_id() -> str:
    """From one draw: each is a call into the system."""
    number, letters = secrets.randbelow(len(_ALPHABET) ** _LENGTH), []
    for _ in range(_LENGTH):
        number, place = divmod(number, len(_ALPHABET))
        letters.append(_ALPHABET[place])
    return "".join(letters)


def new_workspace_uid() -> str:
    """One lower-case word that ends in a digit, so that the full-text analyser leaves it whole."""
    return f"w{secrets.token_hex(10)}0"


def fingerprint(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:32]
