"""The `graphmem` command. Commands import what is slow only once they run."""

import contextlib
import os
import sys
import threading
from importlib.util import find_spec
from typing import Any

import click

from graphmem import __version__
from graphmem.errors import GraphmemError

from .commands import (
    api,
    ask,
    beliefs,
    canary,
    capture,
    connect,
    export,
    files,
    forget,
    import_,
    imports,
    index,
    keys,
    mcp,
    policy,
    rederive,
    skills,
    status,
    why,
)
from .system.terminal import console, harmless

# `graphmem-client` has the same command, without the server and with fewer packages.
_HAS_SERVER = find_spec("graphmem.engine") is not None


def _server_commands() -> list[click.Command]:
    if not _HAS_SERVER:
        return []
    from .commands import backup, browser, demo, doctor, down, models, reindex, scrub, up, worker

    return [
        backup.backup,
        backup.restore,
        browser.browser,
        demo.demo,
        doctor.doctor,
        down.down,
        models.models,
        reindex.reindex,
        scrub.scrub,
        up.up,
        worker.worker,
    ]


class _ExplainingGroup(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except GraphmemError as error:
            raise click.ClickException(harmless(str(error))) from error
        except (ModuleNotFoundError, click.NoSuchCommand) as error:
            if _HAS_SERVER:
                raise
            cure = "Only graphmem-client is installed, without the server."
            if (name := ctx.invoked_subcommand) in ("import", "index", "mcp"):
                cure = f"Install graphmem-client again, with its extra [{name}]."
            raise click.ClickException(f"{str(error).rstrip('.')}. {cure}") from error


@click.group(
    "graphmem",
    cls=_ExplainingGroup,
    commands=[
        api.api,
        ask.ask,
        beliefs.beliefs,
        beliefs.canon,
        canary.canary,
        capture.capture,
        connect.connect,
        connect.disconnect,
        export.export,
        files.cat,
        files.grep,
        files.ls,
        forget.forget,
        import_.import_,
        imports.imports,
        index.index,
        keys.keys,
        mcp.mcp,
        policy.audit,
        policy.peer,
        policy.policy,
        policy.review,
        rederive.rederive,
        skills.skills,
        status.status,
        why.why,
        *_server_commands(),
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="graphmem")
def cli() -> None:
    """Memory for AI agents, kept as a reasoning graph in Neo4j.

    Start with `graphmem demo`.
    """


def main() -> None:
    try:
        cli(prog_name="graphmem")
    except SystemExit as ending:
        if threading.active_count() > 1:
            _exit_at_once(int(ending.code or 0))
        raise


def _exit_at_once(code: int) -> None:
    """Python's own exit would wait for a download, or crash under a model that is loading."""
    with contextlib.suppress(OSError):
        console(stderr=True).show_cursor()
        sys.stdout.flush()
        sys.stderr.flush()
    os._exit(code)
