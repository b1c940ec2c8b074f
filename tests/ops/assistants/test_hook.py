import json
import subprocess
import sys
import threading

import pytest

from graphmem.ops.assistants import briefing
from graphmem.ops.assistants.options import read_options
from graphmem.ops.assistants.places import folder_of, is_for_another_hook, repo_for
from tests.ops.assistants.payloads import ClaudeCode, Codex, Cursor


def loaded_by(*modules):
    imports = "; ".join(f"import graphmem.ops.assistants.{it}" for it in modules)
    code = f"import sys; before = set(sys.modules); {imports}; print(*set(sys.modules) - before)"
    return set(subprocess.check_output([sys.executable, "-c", code], text=True).split())


def test_it_imports_only_the_standard_library_and_little_of_that():
    loaded = loaded_by("hook", "briefing", "delivery")
    assert {it.partition(".")[0] for it in loaded} - sys.stdlib_module_names == {"graphmem"}
    assert not loaded & {"argparse", "asyncio", "dataclasses", "http.client", "logging", "ssl"}
    assert "socket" not in loaded_by("hook")


@pytest.mark.parametrize("payload", [b"", b"\xff not JSON", b'{"hook_event_name": ["Stop"]}'])
async def test_a_bad_payload_is_logged_and_the_assistant_goes_on(hook, payload):
    assert await hook.run("codex", payload) == {}
    assert "The payload is no JSON object" in hook.log


async def test_bad_arguments_do_not_block_a_prompt(hook, tmp_path):
    assert await hook.run("cursor", Cursor(tmp_path).prompt("Hi"), "--what") == {"continue": True}
    assert "Usage" in hook.log


async def test_with_no_room_for_a_spool_an_event_is_sent_directly(hook, double, tmp_path):
    hook.home.write_text("A file is in the way.")
    await hook.run("codex", Codex(tmp_path).reply("Done."), "--url", double.url)
    await hook.until(lambda: double.captured)
    assert double.captured[0]["content"] == "Done."


async def test_a_capture_does_not_wait_for_the_server(hook, double, repo):
    released, session = threading.Event(), ClaudeCode(repo("shop"))
    double.status = lambda path, body: released.wait(30) and 201
    hook.flags += ["--url", double.url]
    await hook.play(session, session.command("ls", ""), session.reply("Done."))
    assert not double.captured
    released.set()
    await hook.delivered()
    assert [it["type"] for it in double.captured] == ["tool", "reply"]
    assert double.bodies[0]["venue"] == {"repo": "example.org/acme/shop"}


async def test_a_session_is_told_nothing_twice_until_it_is_compacted(hook, double, repo):
    session = Cursor(repo("shop"))
    double.briefing = lambda body: {"text": "Memory.", "ids": [f"id{len(double.asked)}"]}
    hook.flags += ["--url", double.url]
    await hook.play(session, session.start())
    call = session.command("ls", "")
    assert await hook.run("cursor", session.prompt("Add a test.")) == {"continue": True}
    assert await hook.run("cursor", call) == {"additional_context": "Memory."}
    await hook.play(session, session.event("preCompact"), session.prompt("a" * 5_000), call)
    asked = [(it["tokens"], it["exclude"], len(it.get("query", ""))) for it in double.asked]
    assert asked == [(600, [], 0), (250, ["id1"], 11), (250, [], 4_000)]
    await hook.delivered()


@pytest.mark.parametrize("assistant", [ClaudeCode, Cursor])
async def test_only_a_command_that_failed_asks_for_a_lesson(hook, double, repo, assistant):
    session = assistant(repo("shop"))
    double.briefing = lambda body: {"text": "A lesson.", "ids": ["call"]}
    hook.flags += ["--url", double.url]
    failed = session.failed_command("make", "make: cc: No such file")
    assert await hook.play(session, session.command("make", "No errors"), failed) == "A lesson."
    await hook.play(session, failed)
    assert [(it["exclude"], "query" in it) for it in double.asked] == [
        ([], False),
        (["call"], False),
    ]
    assert "No such file" in double.asked[0]["error"]
    await hook.delivered()


def test_a_briefing_is_given_up_on_and_can_be_turned_off(double):
    released = threading.Event()
    double.briefing = lambda body: released.wait(30) and {}
    options = read_options(["codex", "--url", double.url, "--start-tokens", "0", "--wait", "0.01"])
    assert briefing.brief(options, "shop", "s", {}) == ""
    assert not double.asked
    with pytest.raises(TimeoutError):
        briefing.brief(options, "shop", "s", {"query": "Add a test."})
    released.set()


def test_a_bad_id_or_settings_file_is_logged(hook):
    hook.home.mkdir()
    (hook.home / "graphmem.toml").write_text("port = ")
    options = read_options(["codex", "--home", str(hook.home), "--workspace", "work."])
    assert f"Used {options.workspace} for work." in hook.log
    assert "graphmem.toml is mended: Invalid value" in hook.log


def acts(payload, *arguments):
    options = read_options([str(it) for it in arguments])
    return not is_for_another_hook(payload, options, folder_of(payload, options))


def test_of_the_hooks_that_run_for_one_event_only_one_acts(graphmem, repo):
    shop, blog = repo("shop"), repo("blog")
    graphmem("connect", "codex", "--project", shop)
    assert acts(Codex(shop / "src").start(), "codex", "--project", shop)
    assert not acts(Codex(shop / "src").start(), "codex")
    assert not acts(Cursor(shop).start() | {"hook_event_name": "SessionStart"}, "claude-code")
    (shop / ".codex").rename(blog / ".codex")
    assert acts(Codex(blog).start(), "codex")


def test_outside_git_a_session_stays_where_it_began(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(tmp_path / "notes"))
    options = read_options(["claude-code"])
    assert repo_for(tmp_path / "notes/drafts", options).root == tmp_path / "notes"
    assert repo_for(repo("shop") / "src", options).name == "example.org/acme/shop"


async def test_a_session_s_name_cannot_leave_its_place(hook, double, tmp_path):
    paths = []
    double.status = lambda path, body: paths.append(path) or 201
    payload = json.dumps(Codex(tmp_path, "../a b").end()).encode("utf-8-sig")
    await hook.run("codex", payload, "--url", double.url)
    await hook.delivered()
    assert paths[0].startswith("/v3/workspaces/default/sessions/a-b-")
