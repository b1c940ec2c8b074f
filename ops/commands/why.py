"""`graphmem why`."""

from pathlib import Path

import click

from ..system.terminal import console, echo_text
from .chain_tree import chain_tree
from .options import client_for, configure, home_option
from .workspace import show_json


@click.command()
@click.argument("conclusion", metavar="ID")
@click.option("--workspace", "-w", metavar="ID", help="Where to look. Default: all within reach.")
@click.option(
    "--format",
    "notation",
    type=click.Choice(["tree", "json", "mermaid", "dot", "graphml"]),
    default="tree",
    help="Default: tree.",
)
@home_option
def why(conclusion: str, workspace: str | None, notation: str, home: Path | None) -> None:
    """Show what a conclusion rests on, down to the messages.

    ID is in the address of the explorer's chain view, and in an answer's citations.
    """
    from graphmem.client.connection import workspace_path

    with client_for(configure(home=home)) as client:
        workspace = workspace or client.workspace_of(conclusion)
        if notation == "tree":
            console().print(chain_tree(client.memory(workspace).chain(conclusion).as_json))
        elif notation == "json":
            show_json(client.memory(workspace).chain(conclusion).as_json)
        else:
            echo_text(
                client.text(workspace_path(workspace, "conclusions", conclusion, "chain", notation))
            )
