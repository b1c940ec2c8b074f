"""Installing and running other programs, while the test's own server goes on serving."""

import asyncio
import os
import sys
from asyncio.subprocess import DEVNULL, PIPE
from pathlib import Path

ROOT = Path(__file__).parents[2]


async def run(*words, cwd=None, env=None, status=(0,), given=None):
    """What it printed."""
    process = await asyncio.create_subprocess_exec(
        *map(str, words),
        cwd=cwd,
        env=os.environ | {name: str(it) for name, it in (env or {}).items()},
        stdin=DEVNULL if given is None else PIPE,
        stdout=PIPE,
        stderr=PIPE,
    )
    try:
        printed = b"".join(await process.communicate(given and given.encode())).decode()
    finally:
        if process.returncode is None:
            process.kill()
    assert process.returncode in status, (process.returncode, printed)
    return printed


async def environment(folder, *packages):
    """A new Python environment with only these. Returns its folder of programs."""
    uv, elsewhere = os.getenv("UV", "uv"), folder.parent
    await run(uv, "venv", "--python", sys.executable, folder, cwd=elsewhere)
    await run(uv, "pip", "install", "--python", folder, *packages, cwd=elsewhere)
    return folder / "bin"


async def npm_install(folder, *packages):
    folder.mkdir(exist_ok=True)
    if not (folder / "package.json").exists():
        (folder / "package.json").write_text("{}")
    quietly = ("--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund")
    await run("npm", "install", *quietly, *packages, cwd=folder)
    return folder / "node_modules/.bin"
