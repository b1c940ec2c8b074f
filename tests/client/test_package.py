"""graphmem-client, built and installed outside the checkout."""

import json

from tests.support.programs import environment, run


async def test_it_is_small_and_its_hook_and_commands_work(
    client_wheel, thinking_url, workspace, drain, tmp_path
):
    programs = await environment(tmp_path / "env", client_wheel)
    assert sum(it.stat().st_size for it in programs.parent.glob("lib/**/*")) < 30e6
    place = {"GRAPHMEM_URL": thinking_url, "GRAPHMEM_WORKSPACE": workspace.id, "HOME": tmp_path}
    place |= {"GRAPHMEM_PEER": "ana", "GRAPHMEM_HOME": tmp_path / "home", "CODEX_HOME": ""}

    def graphmem(*words, **more):
        return run(programs / "graphmem", *words, env=place, cwd=tmp_path, **more)

    def hook(event, **fields):
        payload = json.dumps({"hook_event_name": event, "cwd": str(tmp_path)} | fields)
        return run(programs / "graphmem-hook", "codex", "--wait", 60, env=place, given=payload)

    assert "extra [mcp]" in await graphmem("connect", "codex")
    await hook("UserPromptSubmit", session_id="a", prompt="We decided to use pnpm in this repo.")
    messages = f"/v3/workspaces/{workspace.id}/sessions/a/messages/list"
    while not json.loads(await graphmem("api", "POST", messages, "{}"))["items"]:
        assert not (tmp_path / "home/hooks.log").exists()
    await drain(workspace)
    assert "pnpm" in await hook("SessionStart", session_id="b")
    assert "pnpm" in await graphmem("ask", "-w", workspace.id, "-p", "ana", "We use what?")
    assert "Only graphmem-client is installed" in await graphmem("up", status=[1])
    assert "extra [index]" in await graphmem("index", tmp_path, status=[1])


async def test_its_extras_have_what_their_commands_import(client_wheel, tmp_path):
    programs = await environment(tmp_path / "env", f"{client_wheel}[import,index,mcp]")
    modules = "api.mcp.stdio ops.codebase.upload ops.importing.graphs ops.importing.plans"
    modules += " ops.importing.upload ops.importing.formats.sources ops.diagnostics.canary"
    imports = ", ".join(f"graphmem.{it}" for it in modules.split())
    await run(programs / "python", "-c", f"import {imports}", cwd=tmp_path)
