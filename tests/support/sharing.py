"""How the test processes share one Neo4j, whose start and query plans cost too much to repeat."""

import fcntl
import json
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from pathlib import Path

from graphmem.store.graph import Connection
from tests.support.database import neo4j_for_tests

_turn = None


def common_folder(config):
    """None if there is only one process."""
    return Path(config.option.basetemp).parent if hasattr(config, "workerinput") else None


@contextmanager
def locked(file, exclusively=True):
    with file.open("a") as opened:
        fcntl.flock(opened, fcntl.LOCK_EX if exclusively else fcntl.LOCK_SH)
        yield


@contextmanager
def shared_neo4j(folder, home):
    """The first to ask starts it in `home`, and stops it once the others have done with it."""
    note, starting, in_use = folder / "neo4j.json", folder / "starting", folder / "in-use"

    def wait_for_the_others():
        with locked(starting):
            note.unlink()
        with locked(in_use):
            pass

    with ExitStack() as stack:
        with locked(starting):
            if note.exists():
                stack.enter_context(locked(in_use, exclusively=False))
            else:
                note.write_text(json.dumps(asdict(stack.enter_context(neo4j_for_tests(home)))))
                stack.callback(wait_for_the_others)
            connection = Connection(**json.loads(note.read_text()))
        yield connection


def uses_neo4j(item):
    return "connection" in item.fixturenames


def runs_alone(item):
    """Once there is a key, every request needs one."""
    return uses_neo4j(item) and bool(
        "mint" in item.fixturenames or item.get_closest_marker("alone")
    )


@contextmanager
def turn_of(item, following):
    """Tests that run alone keep the lock between them, since they may share a real server."""
    global _turn
    folder = common_folder(item.config)
    if _turn is None and folder and uses_neo4j(item):
        _turn = ExitStack()
        _turn.enter_context(locked(folder / "turn", exclusively=runs_alone(item)))
    try:
        yield
    finally:
        if _turn and not (following and runs_alone(item) and runs_alone(following)):
            _turn.close()
            _turn = None


def turn_and_group(item):
    """One process starts with the tests that run alone, and one with those that need no Neo4j.

    The real models come last, since they want both cores.
    """
    if not uses_neo4j(item):
        return 1, "without-neo4j"
    if runs_alone(item):
        return (4, "real-models") if item.get_closest_marker("real_models") else (0, "alone")
    # Whoever plays the demo runs the jobs of every workspace of that name.
    if {"demo", "chromium"} & {*item.fixturenames}:
        return 2, "demo"
    return 3, f"{item.path.parent.name}-{item.path.stem}"
