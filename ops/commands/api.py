"""`graphmem api`."""

import json
import sys
from pathlib import Path

import click

from graphmem.errors import InvalidInputError

from .options import client_for, configure, home_option
from .workspace import show_json

_METHODS = click.Choice(["GET", "POST", "PUT", "DELETE"], case_sensitive=False)


@click.command()
@click.argument("method", type=_METHODS, metavar="METHOD")
@click.argument("path")
@click.argument("body", required=False)
@home_option
def api(method: str, path: str, body: str | None, home: Path | None) -> None:
    """Call any route with your server's address and key, and print the reply.

    PATH starts with a slash. BODY is JSON, or - to read it from standard input.
    """
    from httpx import URL

    if not path.startswith("/") or path.startswith("//"):
        raise InvalidInputError("PATH must start with one slash, as in /v3/whoami.")
    try:
        given = body and json.loads(sys.stdin.buffer.read() if body == "-" else body)
    except ValueError as error:
        raise InvalidInputError(f"BODY is not JSON: {error}") from error
    query = URL(path).params
    with client_for(configure(home=home)) as client:
        show_json(client.request(method, path, given, {it: query.get_list(it) for it in query}))
