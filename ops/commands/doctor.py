"""`graphmem doctor`."""

from pathlib import Path

import click

from graphmem.errors import SetupError

from ..terminal import console, plain
from .options import configure, home_option, port_option

_STYLES = {"ok": "green", "note": "yellow", "problem": "bold red"}
_VERDICT_WIDTH, _SUBJECT_WIDTH = 9, 11


@click.command()
@home_option
@port_option
def doctor(home: Path | None, port: int | None) -> None:
    """Check that this machine can run graphmem.

    Changes nothing. Exits with 1 if something would stop `graphmem up` or its models.
    """
    from ..checks import examine

    problems = []
    for finding in examine(configure(home=home, port=port)):
        verdict = plain(finding.verdict.ljust(_VERDICT_WIDTH), _STYLES[finding.verdict])
        subject = plain(finding.subject.ljust(_SUBJECT_WIDTH), "bold")
        text = plain(finding.text.replace("\n", "\n" + " " * (_VERDICT_WIDTH + _SUBJECT_WIDTH)))
        console().print(verdict, subject, text, sep="", soft_wrap=True)
        if finding.verdict == "problem":
            problems.append(finding.subject)
    if problems:
        raise SetupError(f"graphmem cannot run as it is set up. See: {', '.join(problems)}.")
