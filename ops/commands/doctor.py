"""`graphmem doctor`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from graphmem.errors import SetupError
from graphmem.settings import Settings

from ..system.terminal import console, plain
from .options import client_for, configure, home_option, port_option

if TYPE_CHECKING:
    from ..diagnostics.checks import Diagnosis

_STYLES = {"ok": "green", "note": "yellow", "problem": "bold red"}
_VERDICT_WIDTH, _SUBJECT_WIDTH = 9, 11


@click.command()
@click.option("--graph", is_flag=True, help="Check the running server's graph instead.")
@click.option("--tasks", is_flag=True, help="Try each task on each generating model instead.")
@home_option
@port_option
def doctor(home: Path | None, port: int | None, graph: bool, tasks: bool) -> None:
    """Check that this machine can run graphmem.

    Changes nothing. Exits with 1 if something would stop `graphmem up` or its models. With
    --graph, it exits with 1 if any workspace within reach breaks one of the graph's rules.
    """
    from ..diagnostics.checks import examine
    from ..diagnostics.tasks import try_tasks

    settings, problems = configure(home=home, port=port), []
    for finding in (_of_the_graph if graph else try_tasks if tasks else examine)(settings):
        verdict = plain(finding.verdict.ljust(_VERDICT_WIDTH), _STYLES[finding.verdict])
        subject = plain(f"{finding.subject} ".ljust(_SUBJECT_WIDTH), "bold")
        text = plain(finding.text.replace("\n", "\n" + " " * (_VERDICT_WIDTH + _SUBJECT_WIDTH)))
        console().print(verdict, subject, text, sep="", soft_wrap=True)
        if finding.verdict == "problem":
            problems.append(finding.subject)
    if problems and graph:
        raise SetupError(f"The graph is not sound. See: {', '.join(dict.fromkeys(problems))}.")
    if problems:
        raise SetupError(f"graphmem cannot run as it is set up. See: {', '.join(problems)}.")


def _of_the_graph(settings: Settings) -> Iterator["Diagnosis"]:
    from graphmem.client.connection import workspace_path

    from ..diagnostics.checks import Diagnosis

    with client_for(settings) as client:
        own = client.call("GET", "/v3/whoami")["workspace_id"]
        for name in [own] if own else client.workspaces():
            checks = client.call("GET", workspace_path(name, "invariants"))
            for it in (broken := [check for check in checks if check["faults"]]):
                text = f"{it['rule']} {it['faults']:,} break this: {' '.join(it['examples'])}"
                yield Diagnosis(subject=name, verdict="problem", text=text)
            if not broken:
                yield Diagnosis(subject=name, verdict="ok", text=f"All {len(checks)} rules hold.")
