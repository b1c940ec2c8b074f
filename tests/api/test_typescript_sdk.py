"""Honcho's own TypeScript SDK, unmodified. npm installs it for the test."""

import asyncio
import shutil
import subprocess
from asyncio.subprocess import PIPE
from pathlib import Path

import pytest


@pytest.mark.skipif(not shutil.which("npm"), reason="It needs Node.js and npm.")
async def test_the_main_flow(thinking_url, workspace, drain, tmp_path):
    folder = shutil.copytree(Path(__file__).with_name("typescript"), tmp_path / "flow")
    install = ["npm", "install", "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund"]
    await asyncio.to_thread(subprocess.run, install, cwd=folder, check=True, timeout=300)

    node = await asyncio.create_subprocess_exec(
        "node", "flow.mjs", thinking_url, workspace.id, cwd=folder, stdin=PIPE, stdout=PIPE
    )
    assert await node.stdout.readline() == b"posted\n"
    await drain(workspace)
    await node.communicate(b"derived\n")
    assert node.returncode == 0
