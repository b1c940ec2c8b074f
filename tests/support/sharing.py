"""A plugin by which the test processes share one Neo4j, whose start and query plans cost too much
to repeat.

A process holds locks only for a test, or for a run of tests that need the same ones. It must never
wait for another process while it does, so it keeps the server until its session ends.
"""

import fcntl
import json
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

SHARED, EXCLUSIVE = fcntl.LOCK_SH, fcntl.LOCK_EX
_SERVERS = {"shared_server", "demo", "url"}
_for_the_session, _for_the_turn, _held = ExitStack(), ExitStack(), {}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    items.sort(key=turn_and_group)
    for item in items:
        item.add_marker(pytest.mark.xdist_group(turn_and_group(item)[1]))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_protocol(item, nextitem):
    """Like tests keep an exclusive lock between them, since they may share a real server."""
    locks, folder = locks_of(item), common_folder(item.config)
    if not _held:
        _held.update(locks)
        for name, how in locks.items() if folder else ():
            _for_the_turn.enter_context(locked(folder / name, how))
    try:
        return (yield)
    finally:
        if not (EXCLUSIVE in locks.values() and nextitem and locks_of(nextitem) == locks):
            _end_turn()


@pytest.hookimpl(trylast=True)
def pytest_sessionfinish():
    _end_turn()
    _for_the_session.close()


def shared(folder, server):
    """What the context manager `server` gives, as JSON. Only the first process to ask enters it,
    and it leaves when all have finished."""
    note, starting, in_use = folder / "server.json", folder / "starting", folder / "in-use"

    def wait_for_the_others():
        with locked(starting, EXCLUSIVE):
            note.unlink()
        with locked(in_use, EXCLUSIVE):
            pass

    with locked(starting, EXCLUSIVE):
        if note.exists():
            _for_the_session.enter_context(locked(in_use, SHARED))
        else:
            note.write_text(json.dumps(_for_the_session.enter_context(server), default=vars))
            _for_the_session.callback(wait_for_the_others)
        return json.loads(note.read_text())


def common_folder(config):
    """None if there is only one process."""
    return Path(config.option.basetemp).parent if hasattr(config, "workerinput") else None


def locks_of(item):
    """In the order in which they are taken. Once there is a key, every request needs one."""
    if "connection" not in item.fixturenames:
        return {}
    if item.get_closest_marker("alone"):
        return {"graph": EXCLUSIVE}
    if "mint" in item.fixturenames:
        return {"graph": SHARED, "keys": EXCLUSIVE}
    if _SERVERS & {*item.fixturenames} or item.get_closest_marker("served"):
        return {"graph": SHARED, "keys": SHARED}
    return {"graph": SHARED}


def keys_may_appear():
    return _held == {"graph": SHARED}


def turn_and_group(item):
    """One process starts with the tests that hold others up, and one with those they cannot.

    The real models come last, since they want both cores.
    """
    locks, of_file = locks_of(item), f"{item.path.parent.name}-{item.path.stem}"
    if item.get_closest_marker("drops_plans"):
        return -1, "exclusive"
    if locks.get("graph") == EXCLUSIVE:
        return (6, "real-models") if item.get_closest_marker("real_models") else (0, "exclusive")
    if locks.get("keys") == EXCLUSIVE:
        return 1, "exclusive"
    if not locks:
        return 2, "without-neo4j"
    if "keys" not in locks:
        return 3, f"unserved-{of_file}"
    # Whoever plays the demo runs the jobs of every workspace of that name.
    return (4, "demo") if {"demo", "chromium"} & {*item.fixturenames} else (5, of_file)


@contextmanager
def locked(file, how):
    with file.open("a") as opened:
        fcntl.flock(opened, how)
        yield


def _end_turn():
    _held.clear()
    _for_the_turn.close()
