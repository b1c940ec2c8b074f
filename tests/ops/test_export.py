import asyncio

from graphmem.ops.importing.graphs import check


async def test_an_export_goes_to_a_file_or_a_pipe(
    graphmem, house, thinking_url, monkeypatch, tmp_path
):
    async def export(*arguments):
        return await asyncio.to_thread(graphmem, "export", "-w", house.workspace.id, *arguments)

    monkeypatch.setenv("GRAPHMEM_URL", thinking_url)
    long = {"peer_id": "ana", "content": "蜂 " * 3000 + "<b>end</b>"}
    await house.call("POST", "/sessions/quiet/messages", {"messages": [long]})
    file, prose = tmp_path / "out" / "memory.jsonl", tmp_path / "memory.md"
    await export(file)
    await export(prose)
    assert check(file).header.workspace == house.workspace.id
    assert file.stat().st_mode & 0o777 == 0o600
    assert "蜂 " * 3000 + r"\<b>end" in prose.read_text("utf-8")

    refused = await export(file, "--peer", "nobody")
    assert (refused.exit_code, "nobody" in refused.output) == (1, True)
    assert [*file.parent.iterdir()] == [file]
    assert (await export()).stdout_bytes == file.read_bytes()
