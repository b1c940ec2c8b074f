"""`graphmem capture`."""

from pathlib import Path

import click

from graphmem.identity import login_peer

from ..assistants.places import pause_file
from ..assistants.repos import repo_of
from ..system.files import write_private
from ..system.terminal import say
from .options import configure, home_option
from .workspace import json_option, show_json


@click.command()
@click.argument("state", type=click.Choice(["on", "off"]), required=False)
@click.option(
    "--folder",
    type=click.Path(exists=True, path_type=Path),
    default=".",
    metavar="DIR",
    help="A folder of the repo. Default: the current one.",
)
@json_option
@home_option
def capture(state: str | None, folder: Path, as_json: bool, home: Path | None) -> None:
    """Show or switch whether coding assistants' sessions in this repo are stored.

    While it is off, assistants are still told what is remembered.
    """
    settings, repo = configure(home=home), repo_of(folder)
    paused = pause_file(settings.home, repo)
    if state == "off":
        write_private(paused, repo.name)
    elif state == "on":
        paused.unlink(missing_ok=True)
    if not as_json:
        return say(f"Capture is {'off' if paused.exists() else 'on'} in {repo.name}.")
    whose = {"workspace": settings.workspace, "peer": settings.peer or login_peer()}
    return show_json({"capture": not paused.exists(), "repo": repo.name} | whose)
