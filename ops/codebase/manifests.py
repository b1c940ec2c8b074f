"""Reading the files that say where a project keeps its modules."""

import json
import logging
import re
import tomllib
from pathlib import Path
from typing import Any

log = logging.getLogger(__name__)

# Strings are matched so that what is inside them is passed over.
_STRING = r'("(?:[^"\\\n]|\\.)*")'
_COMMENT = re.compile(rf"{_STRING}|//.*|/\*[\s\S]*?\*/")
_LAST_COMMA = re.compile(rf"{_STRING}|,(?=\s*[\]}}])")


def read_manifest(root: Path, path: str) -> object:
    """A broken one is as good as none, since it only makes imports resolve better."""
    try:
        source = (root / path).read_text("utf-8-sig", "replace")
        return tomllib.loads(source) if path.endswith(".toml") else _json_with_comments(source)
    except (OSError, ValueError, RecursionError) as error:
        log.warning("Imports are resolved without %s, which cannot be read: %s", path, error)
        return None


def _json_with_comments(source: str) -> object:
    """A tsconfig.json may have comments and trailing commas."""
    without_comments = _COMMENT.sub(lambda match: match[1] or "\n" * match[0].count("\n"), source)
    return json.loads(_LAST_COMMA.sub(r"\1", without_comments))


def table(manifest: object, *keys: str) -> dict[str, Any]:
    """The table under `keys`, or an empty one if anything else is there."""
    for key in keys:
        manifest = manifest.get(key) if isinstance(manifest, dict) else None
    return manifest if isinstance(manifest, dict) else {}


def strings(value: object) -> list[str]:
    """Of a setting that is one string or a list of them."""
    values = value if isinstance(value, list) else [value]
    return [each for each in values if isinstance(each, str)]
