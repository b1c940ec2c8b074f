"""What the commands that govern a workspace share."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click
from rich.table import Column, Table

from graphmem.domain.types import Json

from ..system.terminal import console, plain
from .options import client_for, configure, home_option

if TYPE_CHECKING:
    from graphmem.client import Client, Memory

Command = TypeVar("Command", bound=Callable[..., Any])
Body = Callable[..., None]

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
usual_workspace_option = click.option(
    "--workspace", "-w", metavar="ID", help="Default: the `workspace` setting."
)
_named_workspace_option = click.option(
    "--workspace", "-w", required=True, metavar="ID", help="The workspace."
)


def venue_option(explanation: str) -> Callable[[Command], Command]:
    def parsed(_: click.Context, __: click.Parameter, given: Sequence[str]) -> Json:
        if bad := [part for part in given if not part.partition("=")[2]]:
            raise click.BadParameter(f"{bad[0]!r} is not LEVEL=NAME, as in channel=deploy.")
        return dict(part.split("=", 1) for part in given)

    return click.option(
        "--venue", metavar="LEVEL=NAME", multiple=True, callback=parsed, help=explanation
    )


profile_option = click.option(
    "--profile",
    type=click.Choice(["assistant", "coding", "orchestrator"]),
    help="Only what that kind of agent gets.",
)


class RemoteWorkspace:
    """One workspace of the server."""

    def __init__(self, client: "Client", workspace: str) -> None:
        self.client, self.workspace = client, workspace

    def path(self, *parts: str) -> str:
        from graphmem.client.connection import workspace_path

        return workspace_path(self.workspace, *parts)

    def call(self, method: str, *parts: str, body: Json | None = None) -> Any:
        return self.client.call(method, self.path(*parts), body)

    def listed(self, *parts: str, body: Json | None = None) -> list[Json]:
        self.call("GET", "policy")  # A list in a workspace that does not exist is only empty.
        return list(self.client.items("POST", self.path(*parts, "list"), body))


@contextmanager
def _opened(workspace: str | None, home: Path | None) -> Iterator[RemoteWorkspace]:
    """With no `workspace`, that of the settings."""
    settings = configure(home=home)
    with client_for(settings) as client:
        yield RemoteWorkspace(client, settings.workspace if workspace is None else workspace)


@contextmanager
def opened_memory(workspace: str | None, home: Path | None) -> Iterator["Memory"]:
    settings = configure(home=home, workspace=workspace)
    with client_for(settings) as client:
        yield client.memory(settings.workspace)


def _passing(
    workspace_option: Callable[[Body], Body],
    opener: Callable[[str | None, Path | None], AbstractContextManager[object]],
) -> Callable[[Body], Body]:
    """Adds --workspace and --home to a command, whose first argument is then what they open."""

    def decorate(command: Body) -> Body:
        @wraps(command)
        def run(workspace: str | None, home: Path | None, **given: Any) -> None:
            with opener(workspace, home) as opened:
                command(opened, **given)

        return workspace_option(home_option(run))

    return decorate


in_a_workspace = _passing(_named_workspace_option, _opened)
in_the_usual_workspace = _passing(usual_workspace_option, _opened)
with_memory = _passing(usual_workspace_option, opened_memory)


def show_json(found: object) -> None:
    click.echo(json.dumps(found, indent=2))


def show(
    found: list[Json],
    as_json: bool,
    titles: Sequence[str],
    row: Callable[[Json], Iterable[str]],
    if_empty: str = "There are none.",
) -> None:
    """The first column is never cut, so that an id can be copied from it."""
    if as_json:
        return show_json(found)
    columns = [Column(title, overflow="fold") for title in titles[1:]]
    table = Table(Column(titles[0], no_wrap=True), *columns, box=None, pad_edge=False)
    for item in found:
        table.add_row(*map(plain, row(item)))
    return console().print(table if found else if_empty)


def where(venue: Json | None) -> str:
    return " ".join(f"{level}={name}" for level, name in (venue or {}).items()) or "everywhere"
