"""Falling back, timing out and counting, over mock endpoints and scripted local models."""

import contextlib
from dataclasses import replace

import pytest

from graphmem.errors import ModelError
from graphmem.inference import loader, usage
from graphmem.inference.authorship import Author
from graphmem.inference.hardware import Hardware
from graphmem.inference.interfaces import Models, Task
from graphmem.inference.prompts import Prompt
from graphmem.inference.router import REST_SECONDS, Router, RouteStop
from graphmem.inference.routers import local_context, routers
from graphmem.settings import Settings
from graphmem.settings.profiles import load_profile
from tests.support.endpoints import mock_endpoint

SCHEMA = {"type": "object", "properties": {"fact": {"type": "string"}}, "required": ["fact"]}
TASK = Task(Prompt("v", "Restate.", ()), "I like tea", SCHEMA, 50)
GOOD = '{"fact": "served"}'


class Local:
    """Its fact is its name."""

    def __init__(self, name, fails=False):
        if name == "missing":
            raise ModelError("There is no such model.")
        self.name, self.fails = name or "default", fails

    async def generate(self, task):
        if self.fails:
            raise RuntimeError("It fell over.")
        return {"fact": self.name}


@pytest.fixture
def endpoint():
    with contextlib.ExitStack() as stack:
        yield lambda *given, **more: stack.enter_context(mock_endpoint(*given, **more))


def derive(*targets, **settings):
    return routers(Settings(routes={"derive": targets}, **settings), Local)["derive"]


def at(server, **more):
    return {"url": server.url, "model": "remote", **more}


def counts(router, *names):
    return [tuple(row[name] for name in names) for row in router.usage()]


@pytest.mark.parametrize("fault", [{"status": 500}, {"content": "Sure!"}, {"hangs": True}])
async def test_a_failure_goes_to_the_next_target_which_signs_the_reply(endpoint, fault):
    hangs = "hangs" in fault
    router = derive(at(endpoint(**fault), timeout=0.05 if hangs else 30), "spare")
    author = Author(router)
    assert (author.name, router.profile) == ("remote", load_profile("medium"))
    assert await author.generate(TASK) == {"fact": "spare"}
    assert (author.name, router.profile) == ("spare", load_profile("small"))
    assert counts(router, "calls", "failures", "timeouts", "fallbacks") == [
        (1, 1, hangs, 0),
        (1, 0, 0, 1),
    ]


async def test_a_target_that_failed_rests_unless_it_is_the_last_hope():
    first, second, now = Local("first", fails=True), Local("second"), [0]
    router = Router("derive", [RouteStop(first), RouteStop(second, 2)], lambda: now[0])
    await router.generate(TASK)
    first.fails = False
    assert await router.generate(TASK) == {"fact": "second"}
    now[0] += REST_SECONDS
    assert await router.generate(TASK) == {"fact": "first"}

    first.fails = True
    await router.generate(TASK)
    first.fails, second.fails = False, True
    assert await router.generate(TASK) == {"fact": "first"}


async def test_when_all_fail_the_error_names_each_and_no_secret(endpoint, caplog):
    a, b, unlisted = endpoint(status=500), endpoint(status=401), endpoint(GOOD)
    with_password = {"url": a.url.replace("//", "//me:secret@"), "model": "m"}
    router = derive(with_password, at(b, api_key="secret"), llm_url=unlisted.url)
    with pytest.raises(ModelError, match=r"for derive failed.*HTTP 500.*HTTP 401") as caught:
        await router.generate(TASK)
    assert "secret" not in f"{caught.value} {router.usage()} {caplog.text}"
    assert unlisted.requests == []


async def test_each_endpoint_gets_only_its_own_key(endpoint, monkeypatch):
    monkeypatch.setenv("SECOND_KEY", "two\n")
    a, b, c = endpoint(status=503), endpoint(status=503), endpoint(GOOD)
    router = derive(at(a, api_key="one"), at(b, api_key_env="SECOND_KEY"), at(c), llm_api_key="x")
    assert await router.generate(TASK) == {"fact": "served"}
    assert [it.requests[0][1] for it in (a, b, c)] == ["Bearer one", "Bearer two", None]


async def test_neither_a_proxy_nor_a_redirect_takes_the_text_elsewhere(endpoint, monkeypatch):
    elsewhere = endpoint(GOOD)
    moved = endpoint(status=307, headers={"Location": elsewhere.url})
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    for name in ("http_proxy", "all_proxy"):
        monkeypatch.setenv(name, elsewhere.url)
    with pytest.raises(ModelError, match="HTTP 307"):
        await derive(at(moved)).generate(TASK)
    assert elsewhere.requests == []


async def test_tokens_are_the_endpoints_own_count_or_else_an_estimate(endpoint):
    server = endpoint(GOOD, usage={"prompt_tokens": 100, "completion_tokens": 10})
    router = derive(at(server))
    await router.generate(TASK)
    await router.generate(TASK)
    assert counts(router, "tokens_in", "tokens_out") == [(200, 20)]
    server.usage = None
    await router.generate(TASK)
    [(read, written)] = counts(router, "tokens_in", "tokens_out")
    assert (200 < read < 220, 20 < written < 30) == (True, True)


def test_a_target_that_does_not_load_matters_only_if_it_is_alone(endpoint, caplog):
    server = endpoint()
    keyless, odd = at(server, api_key_env="NO_SUCH_KEY"), at(server, api_key="sec\nret")
    assert counts(derive("missing", keyless, odd, "spare"), "position", "model") == [(4, "spare")]
    assert "NO_SUCH_KEY" in caplog.text
    assert "sec" not in caplog.text
    with pytest.raises(ModelError, match=r"routes\.derive loaded\. There is no such model"):
        derive("missing")


def test_what_a_program_replaces_in_its_models_holds_for_the_roles_that_inherit():
    found, mine = routers(Settings(), Local), Local("mine")
    models = Models(found["derive"], found["chat"], None, None, routes=found)
    assert (models.dreamer, models.answerer_at("max")) == (found["dream"], found["chat_max"])
    models = replace(models, deriver=mine, answerer=mine)
    assert (models.dreamer, models.answerer_at("max")) == (mine, mine)


def test_a_profile_is_the_targets_own_or_the_setting_or_what_suits_the_hardware():
    settings = Settings(routes={"chat_max": {"model": "big", "profile": "large"}})
    usual, on_gpu = routers(settings, Local), routers(settings, Local, on_gpu=True)
    chosen = routers(Settings(llm_profile="large"), Local)
    found = [usual["chat_low"], on_gpu["chat_low"], usual["chat_max"], chosen["chat_low"]]
    names = ["small", "medium", "large", "large"]
    assert [router.profile for router in found] == [*map(load_profile, names)]
    assert local_context(settings, on_gpu=False) == load_profile("large").context


def test_a_file_is_loaded_once_by_all_its_names(tmp_path, monkeypatch):
    file, link, loads = tmp_path / "a.gguf", tmp_path / "b.gguf", []
    file.touch()
    link.symlink_to(file)
    monkeypatch.setattr(loader, "IsolatedLlama", lambda name, *_: loads.append(name))
    routes = {"dream": {"model": str(link), "timeout": 5}, "summarise": str(file)}
    settings = Settings(cache=tmp_path, llm_model=str(file), routes=routes)
    found = routers(settings, loader.local_loader(settings, Hardware(2, 16), None))
    assert loads == [str(file)]
    assert {router.name for router in found.values()} == {str(file)}


def test_a_label_cannot_break_out_of_its_metric():
    lines = list(usage.as_metrics(Router("dream", [RouteStop(Local('C:\\a"b\n'))]).usage()))
    labels = r'role="dream",position="1",model="C:\\a\"b\n",url=""'
    assert lines[1] == f"graphmem_model_calls_total{{{labels}}} 0"
