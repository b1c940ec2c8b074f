import pytest
from playwright.async_api import expect

# The first reads wait for Neo4j to plan them, on cores that other tests are using too.
expect.set_options(timeout=120_000)


@pytest.fixture
async def page(chromium):
    """Any error in its console, and any request to another host, fails the test."""
    context = await chromium.new_context(viewport={"width": 1280, "height": 800})
    opened = await context.new_page()
    opened.set_default_timeout(120_000)
    opened.faults = faults = []
    opened.on(
        "console",
        lambda it: it.type in ("error", "warning") and faults.append(f"{it.text} {it.location}"),
    )
    opened.on("pageerror", lambda error: faults.append(error.message))
    opened.on("request", lambda it: "//127.0.0.1:" in it.url or faults.append(it.url))
    yield opened
    await context.close()
    assert faults == []


@pytest.fixture
def visit(page, thinking_url, workspace):
    return lambda place: page.goto(f"{thinking_url}/#/{workspace.id}/{place}")


@pytest.fixture
def visit_demo(page, demo):
    return lambda place: page.goto(f"{demo.url}/#/{demo.workspace}/{place}")
