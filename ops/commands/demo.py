"""`graphmem demo`."""

from functools import partial
from pathlib import Path

import click

from graphmem.settings import Settings

from ..instance import running_instance, server_address
from ..ports import free_port, is_free
from ..tasks import in_thread, run_until_signalled
from ..terminal import say
from .options import configure, home_option, port_option
from .up import stay_up


@click.command()
@home_option
@port_option
@click.option("--keep", is_flag=True, help="Stay up afterwards, as `graphmem up` does.")
def demo(home: Path | None, port: int | None, keep: bool) -> None:
    """Play a conversation, then ask about it.

    Three people talk in a new workspace, the models derive what each has learned, and each answer
    is printed with its proof. It uses the home's server if one is running, and otherwise starts
    one.
    """
    from ..serving import serve

    settings = configure(home=home, port=port, worker=True)
    if settings.url or running_instance(settings.home):
        return run_until_signalled(_play(settings))
    if not port and not is_free(settings.port):
        settings = settings.model_copy(update={"port": free_port()})
    play = partial(_play_on_own_server, settings, keep)
    return run_until_signalled(serve(settings, play, models_first=True))


async def _play(settings: Settings) -> None:
    from ..playing import demo_script, play

    url, key = server_address(settings)
    await in_thread(partial(play, url, demo_script(), key))


async def _play_on_own_server(settings: Settings, keep: bool, url: str) -> None:
    await _play(settings)
    if keep:
        await stay_up(settings, opens_browser=False, url=url)
    say("The graph is kept. `graphmem up` serves it, and `graphmem ask` takes your own questions.")
