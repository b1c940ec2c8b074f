"""Importing what `graphmem export` wrote."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from graphmem.client import Client
from graphmem.client.connection import workspace_path
from graphmem.errors import InvalidInputError
from graphmem.transfer.exports.parser import parsed
from graphmem.transfer.exports.validation import Checked, Checker

from ..system.batches import batches

_MOST_LINES = 1000
# Quoted again in a request, this many stay within the limit on a body.
_MOST_CHARACTERS = 1_000_000


def import_graph(
    client: Client,
    path: Path,
    workspace: str | None,
    report: Callable[[int, int], object] = lambda done, total: None,
) -> dict[str, Any]:
    """Into `workspace`, or else one of the export's own name. Nothing is sent unless it is whole.

    Of the file's `nodes` and `edges`, this run `added` some, and `skipped` those that an earlier
    one had. `queued` messages wait for derivation. `report` is told how many lines are in.
    """
    found = check(path)
    name, total = workspace or found.header.workspace, found.end.nodes + found.end.edges
    route = workspace_path(name, "graph")

    def send(position: int, lines: list[str]) -> Any:
        body = {"digest": found.digest, "position": position, "lines": lines}
        return client.call("POST", route, body)

    # The header alone, which begins the import or learns how far it has come.
    reply = send(0, [next(_lines(path))[1]])
    skipped = total if reply["position"] is None else reply["position"] - 1
    while (position := reply["position"]) is not None:
        rest = (text for _, text in islice(_lines(path), position, None))
        for lines in batches(rest, _MOST_LINES, len, _MOST_CHARACTERS):
            reply, position = send(position, lines), position + len(lines)
            report(min(position - 1, total), total)
            if reply["position"] != position:
                break
        else:
            raise InvalidInputError(f"{path} changed while it was being imported.")
    counts = {"added": total - skipped, "skipped": skipped, "queued": reply["queued"]}
    return {"workspace": name, **vars(found.end), **counts}


def check(path: Path) -> Checked:
    checker = Checker()
    for number, text in _lines(path):
        with _naming(f"{path}, line {number}"):
            checker.take(parsed(text))
    with _naming(str(path)):
        return checker.result()


@contextmanager
def _naming(place: str) -> Iterator[None]:
    try:
        yield
    except InvalidInputError as error:
        raise InvalidInputError(f"{place}: {error}") from None


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    """Those that are not blank, with their numbers. PowerShell's `>` writes UTF-16."""
    try:
        with path.open("rb") as start:
            encoding = json.detect_encoding(start.read(4))
        with path.open(encoding=encoding) as file:
            yield from ((number, text) for number, text in enumerate(file, 1) if text.strip())
    except UnicodeError as error:
        raise InvalidInputError(
            f"{path} is cut off, or is not UTF-8 text. Export it again, or save it as UTF-8."
        ) from error
    except OSError as error:
        raise InvalidInputError(f"Cannot read {path}: {error.strerror}.") from error
