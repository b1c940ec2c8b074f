"""What the commands share: options that override settings, and reading those settings."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from graphmem.settings import Settings, load_settings

from ..system.instance import server_address
from ..system.terminal import set_up_output

if TYPE_CHECKING:
    from graphmem.client import Client

home_option = click.option(
    "--home",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="The folder that holds the graph and graphmem.toml.",
)
port_option = click.option(
    "--port", type=click.IntRange(1, 65535), metavar="N", help="The port to serve on (8000)."
)


def configure(**flags: Any) -> Settings:
    settings = load_settings(**flags)
    set_up_output(settings.log_level, settings.log_format == "json")
    return settings


def client_for(settings: Settings) -> "Client":
    from graphmem.client import Client

    return Client(*server_address(settings))


agent_option = click.option(
    "--profile",
    type=click.Choice(["assistant", "coding", "orchestrator"]),
    default="coding",
    help="What MCP's tools may read. Default: coding. With assistant, personal memory too.",
)
