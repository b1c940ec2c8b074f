"""Paths as they are sent: posix, and relative to the root, which is the empty path."""

import posixpath


def join(*parts: str) -> str:
    path = posixpath.normpath(posixpath.join(*parts))
    return "" if path == "." else path


def within(path: str, part: str) -> bool:
    return part in ("", path) or path.startswith(f"{part}/")


def folders_above(path: str) -> list[str]:
    """Nearest first, and the root last."""
    parts = path.split("/")
    return ["/".join(parts[:end]) for end in reversed(range(len(parts)))]
