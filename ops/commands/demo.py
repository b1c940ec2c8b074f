"""`graphmem demo`."""

from functools import partial
from pathlib import Path

import click

from graphmem.settings import Settings

from ..system.browser import is_watched, open_in_browser
from ..system.instance import running_instance, server_address
from ..system.ports import free_port, is_free
from ..system.tasks import in_thread, run_until_signalled
from ..system.terminal import say
from .options import configure, home_option, port_option
from .up import stay_up


@click.command()
@home_option
@port_option
@click.option(
    "--keep/--no-keep",
    default=None,
    help="Stay up afterwards, as `graphmem up` does. Default: only at a terminal.",
)
@click.option("--no-open", is_flag=True, help="Do not open the explorer in a browser.")
def demo(home: Path | None, port: int | None, keep: bool | None, no_open: bool = False) -> None:
    """Play a conversation, then ask about it.

    Three people talk in a new workspace, the models derive what each has learned, and each answer
    is printed with its proof. Then the explorer opens on it. It uses the home's server if one is
    running, and otherwise starts one.
    """
    from ..server.server import serve

    settings = configure(home=home, port=port, worker=True)
    opens = not no_open and is_watched()
    if settings.url or running_instance(settings.home):
        return run_until_signalled(_play_on_running_server(settings, opens))
    if not port and not is_free(settings.port):
        settings = settings.model_copy(update={"port": free_port()})
    stays = is_watched() if keep is None else keep
    play = partial(_play_on_own_server, settings, stays, opens)
    return run_until_signalled(serve(settings, play, models_first=True))


async def _play(settings: Settings) -> str:
    """Returns the explorer's address for it."""
    from .demo_script import demo_script, play

    url, key = server_address(settings)
    return f"{url.rstrip('/')}/#/{await in_thread(partial(play, url, demo_script(), key))}"


async def _play_on_running_server(settings: Settings, opens: bool) -> None:
    address = await _play(settings)
    say(f"Explore it at {address}", "bold")
    if opens:
        open_in_browser(address, lingers=False)


async def _play_on_own_server(settings: Settings, stays: bool, opens: bool, url: str) -> None:
    address = await _play(settings)
    if stays:
        say("Ctrl-C stops the server.")
        await stay_up(settings, opens, address)
    say("The server stops now. `graphmem up` starts it again, with the demo in the explorer.")
