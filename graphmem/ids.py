"""Identifiers that the server chooses."""

import hashlib
import json
import secrets
import string
from typing import Any

_ALPHABET = string.ascii_letters + string.digits


def new_id() -> str:
    return "".join(secrets.choice(_ALPHABET) for _ in range(21))


def new_workspace_uid() -> str:
    """One lower-case word that ends in a digit, so that the full-text analyser leaves it whole."""
    return f"w{secrets.token_hex(10)}0"


def fingerprint(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:32]
