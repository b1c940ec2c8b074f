"""Each assistant's payloads, through the hook, to a real server."""

import shutil
from functools import partial

import pytest
from honcho import Honcho

from graphmem.ops.assistants.delivery import deliver_to_own_server
from graphmem.ops.commands.up import stay_up
from graphmem.ops.system.instance import sole_instance
from graphmem.ops.system.tasks import in_background, in_thread
from graphmem.settings import Settings
from tests.ops.assistants.payloads import ASSISTANTS, ClaudeCode, Codex, Cursor

DECISION = "We decided to use pnpm instead of npm in this repo."


@pytest.fixture
def connected(hook, thinking_url, workspace):
    hook.flags += ["--workspace", workspace.id, "--url", thinking_url]
    return hook


async def listed(thinking, session, what, *fields):
    reply = await thinking.post(f"/sessions/{session.id}/{what}/list", json={})
    return [tuple(it[name] for name in fields) for it in reply.raise_for_status().json()["items"]]


@pytest.mark.parametrize("kind", ASSISTANTS)
async def test_a_decision_under_one_assistant_opens_the_others_in_that_repo_alone(
    connected, thinking, talk, drain, workspace, repo, kind
):
    session = kind(repo("shop"))
    await connected.play(
        session,
        session.prompt(DECISION),
        session.command("echo 'I live in Oslo.'", "I live in Oslo."),
        session.failed_command("pnpm test", "1 failed"),
        session.edit("package.json", "{}"),
        session.reply("I prefer yarn, but it is done."),
        session.end(),
    )
    await connected.delivered()
    await drain(workspace)
    assert await listed(thinking, session, "messages", "peer_id", "content") == [
        ("Ana", DECISION),
        (kind.name, "I prefer yarn, but it is done."),
    ]
    assert await listed(thinking, session, "events", "kind", "ok", "files") == [
        ("command", True, []),
        ("command", False, []),
        ("edit", True, ["package.json"]),
    ]
    [belief] = await talk.known()
    assert "pnpm instead of npm" in belief
    another_clone, blog = repo("shop", "another-clone"), repo("blog")
    for other in (it for it in ASSISTANTS if it is not kind):
        here, elsewhere = other(another_clone), other(blog)
        assert belief in await connected.play(here, here.start())
        assert await connected.play(elsewhere, elsewhere.start()) == ""
    assert connected.log == ""


async def test_injected_memory_is_given_once_and_not_learned_again(
    connected, thinking, talk, drain, workspace, repo
):
    shop = repo("shop")
    first, second = Cursor(shop), ClaudeCode(shop)
    await connected.play(first, first.prompt(DECISION))
    await connected.delivered()
    await drain(workspace)
    before = await talk.beliefs()
    memory = await connected.play(second, second.prompt("Should this script call npm or pnpm?"))
    assert before[0].content in memory
    await connected.play(second, second.reply(f"I remember this. {before[0].content}"))
    assert await connected.play(second, second.prompt(f"{memory}\nSo is it pnpm?")) == ""
    await connected.delivered()
    await drain(workspace)
    assert await talk.beliefs() == before
    assert (await listed(thinking, second, "messages", "content"))[-1] == ("So is it pnpm?",)
    assert connected.log == ""


async def test_with_the_server_down_events_wait_and_arrive_once_and_in_order(
    hook, thinking, thinking_url, workspace, repo, tmp_path
):
    hook.flags += ["--workspace", workspace.id]
    session = Codex(repo("shop"))
    payloads = [session.prompt("Try it again."), session.command("make", "built")]
    payloads += [session.reply("It builds."), session.prompt("Try it again.")]
    assert await hook.play(session, *payloads) == ""
    await hook.until(lambda: len(hook.waiting()) == 4)
    copies = [shutil.copy(it, tmp_path) for it in hook.waiting()]

    with sole_instance(hook.home, thinking_url, ""):
        async with in_background(stay_up(Settings(home=hook.home), False, thinking_url)):
            await hook.delivered()
        # As if the server's answer had been lost on its way.
        for copy in copies:
            shutil.copy(copy, hook.home / "spool/own")
        await in_thread(partial(deliver_to_own_server, hook.home))

    assert not hook.waiting()
    said = await listed(thinking, session, "messages", "content")
    assert said == [("Try it again.",), ("It builds.",), ("Try it again.",)]
    assert await listed(thinking, session, "events", "command") == [("make",)]


async def test_what_honcho_s_sdk_stores_in_the_repo_reaches_an_assistant(
    connected, thinking_url, drain, workspace, repo
):
    def store():
        honcho = Honcho(base_url=thinking_url, workspace_id=workspace.id)
        session = honcho.session("review", metadata={"venue": {"repo": "example.org/acme/shop"}})
        session.add_messages(honcho.peer("Ana").message(DECISION))

    await in_thread(store)
    await drain(workspace)
    session = Codex(repo("shop"))
    assert "pnpm instead of npm" in await connected.play(session, session.start())


async def test_events_wait_for_a_broken_settings_file_and_then_go_where_it_says(hook, double, repo):
    session, settings = Codex(repo("shop")), hook.home / "graphmem.toml"
    hook.home.mkdir(exist_ok=True)
    settings.write_text(f'url = "{double.url}"\npeer = "ana')
    await hook.play(session, session.prompt("First."))
    assert hook.waiting() == []
    settings.write_text(f'url = "{double.url}"\npeer = "ana"')
    await hook.play(session, session.prompt("Second."))
    await hook.delivered()
    assert [it["content"] for it in double.captured] == ["First.", "Second."]


async def test_only_what_the_user_typed_is_stored_as_theirs(hook, double, repo):
    hook.flags += ["--url", double.url]
    claude, codex = ClaudeCode(repo("shop")), Codex(repo("blog"))
    for source in ("system", "loop_wakeup", "schedule_wakeup", "poll_event"):
        await hook.play(claude, claude.prompt("Check the build.") | {"source": source})
    await hook.play(claude, claude.prompt("[SYSTEM NOTIFICATION] A monitor expired."))
    hidden = codex.prompt("Suggest a title."), codex.reply("A title")
    await hook.play(codex, *(it | {"transcript_path": None} for it in hidden))
    await hook.play(claude, claude.prompt("Typed.") | {"source": "user"})
    await hook.delivered()
    assert [it["content"] for it in double.captured] == ["Typed."]


async def test_cursor_is_briefed_after_the_first_tool_call_of_the_turn(hook, double, repo):
    hook.flags += ["--url", double.url]
    double.briefing = lambda body: {"text": f"On {body['query']}", "ids": []}
    session = Cursor(repo("shop"))
    assert await hook.play(session, session.prompt("pnpm")) == ""
    assert await hook.play(session, session.command("ls", "")) == "On pnpm"
    assert await hook.play(session, session.command("ls", "")) == ""
    ended = session.prompt("yarn"), session.reply("Done."), session.command("ls", "")
    assert await hook.play(session, *ended) == ""


async def test_capture_is_switched_for_one_repo(hook, double, repo, graphmem):
    hook.flags += ["--url", double.url]
    shop, blog = Codex(repo("shop")), Codex(repo("blog"))
    assert (
        "off in example.org/acme/shop" in graphmem("capture", "off", "--folder", shop.folder).output
    )
    await hook.play(shop, shop.prompt("Unheard."))
    await hook.play(blog, blog.prompt("First."))
    graphmem("capture", "on", "--folder", shop.folder)
    await hook.play(shop, shop.prompt("Second."))
    await hook.delivered()
    assert [it["content"] for it in double.captured] == ["First.", "Second."]
