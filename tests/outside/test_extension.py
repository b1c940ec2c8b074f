"""The editor extension, packaged and run by code-server in Chromium. It needs Node.js 22."""

import asyncio
import json
import os
import shutil
import signal
from pathlib import Path

import pytest
from playwright.async_api import expect

from graphmem.ops.assistants.connectors import installed
from graphmem.ops.assistants.repos import repo_of
from graphmem.ops.system.ports import accepts_connections, free_port
from tests.support.programs import ROOT, npm_install, run

expect.set_options(timeout=40_000)


@pytest.fixture
async def editor(chromium, thinking_url, workspace, tmp_path):
    unbuilt = shutil.ignore_patterns("node_modules", "dist")
    source = shutil.copytree(ROOT / "clients/vscode", tmp_path / "source", ignore=unbuilt)
    await npm_install(source)
    await run("npm", "run", "package", cwd=source)
    (settings := tmp_path / "data/Machine/settings.json").parent.mkdir(parents=True)
    settings.write_text(json.dumps({"graphmem.command": str(installed("graphmem"))}))
    (tmp_path / "shop").mkdir()
    place = {"HOME": str(tmp_path), "GRAPHMEM_HOME": str(tmp_path / "home")}
    place |= {
        "GRAPHMEM_URL": thinking_url,
        "GRAPHMEM_WORKSPACE": workspace.id,
        "GRAPHMEM_PEER": "ana",
    }
    program, port = Path(shutil.which("code-server")), free_port()
    # With its own Node.js, and no marketplace.
    place |= {"PATH": f"{program.parent}:{os.environ['PATH']}", "EXTENSIONS_GALLERY": "{}"}
    command = [
        program,
        "--user-data-dir",
        tmp_path / "data",
        "--extensions-dir",
        tmp_path / "added",
    ]
    await run(*command, "--install-extension", source / "graphmem.vsix", env=place)
    command += ["--auth", "none", "--bind-addr", f"127.0.0.1:{port}", "--disable-workspace-trust"]
    command += ["--disable-telemetry", "--disable-update-check"]
    server = await asyncio.create_subprocess_exec(
        *command, env=os.environ | place, start_new_session=True
    )
    page = await chromium.new_page()
    try:
        while not accepts_connections(port):
            await asyncio.sleep(0.2)
        await page.goto(f"http://127.0.0.1:{port}/?folder={tmp_path / 'shop'}")
        yield page
    finally:
        await page.close()
        os.killpg(server.pid, signal.SIGKILL)
        await server.wait()


async def test_a_repositorys_memory_is_shown_searched_corrected_and_forgotten(
    editor, house, tmp_path
):
    def row(text):
        return editor.get_by_role("treeitem").filter(has_text=text)

    async def answer(text):
        await editor.locator(".quick-input-box input").fill(text)
        await editor.keyboard.press("Enter")

    async def press(button, text):
        await row(text).hover()
        await row(text).get_by_role("button", name=button).click()

    await house.open("here", repo=repo_of(tmp_path / "shop").name)
    await house.open("elsewhere", repo="blog")
    await house.say("here", "We decided to use pnpm in this repo.")
    await house.say("elsewhere", "We decided to use yarn in this repo.")
    status = editor.locator(".statusbar-item", has_text="graphmem")
    await expect(status).to_contain_text("ready, capture on")
    await editor.get_by_role("tab", name="graphmem").click()
    await row("pnpm").click()
    await expect(row("“We decided to use pnpm in this repo.”")).to_contain_text("ana")
    await expect(row("yarn")).to_have_count(0)
    await editor.screenshot(path=tmp_path / "why.png")

    await row("pnpm").first.click()
    await press("Correct", "pnpm")
    await answer("We use <b>bun</b> in this repo.")
    await expect(row("<b>bun</b>")).to_be_visible()

    await editor.get_by_role("button", name="Search Memory").click()
    await answer("bun")
    await expect(editor.locator(".sidebar")).to_contain_text("Search: bun", ignore_case=True)
    await press("Forget", "<b>bun</b>")
    await editor.get_by_role("dialog").get_by_role("button", name="Forget").click()
    await expect(row("bun")).to_have_count(0)
    assert await house.beliefs(observer_id="ana", words="bun") == []

    await status.click()
    await expect(status).to_contain_text("capture off")
    assert len([*tmp_path.glob("home/paused/*")]) == 1
