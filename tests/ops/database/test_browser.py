"""Neo4j Browser, its saved queries and its style."""

import re
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

import httpx
import pytest
from playwright.async_api import expect

from graphmem.ops.database import browser
from graphmem.ops.database.access import Access
from graphmem.store.deletion.containers import IN_WORKSPACE
from graphmem.store.reports.saved_queries import saved_queries

# Words that each query's result has on the demo, and then words that it must not have.
SHOWS = {
    "why": ("My sister is Leila", "Lisbon"),
    "depends": ("Ben's sister runs a bakery", "Lisbon"),
    "who-knows": ("'Ben'", "'Cy'"),
    "beliefs": ("Lisbon", "Madrid"),
    "changes": ("Ana lives in Madrid", "York"),
    "contradictions": ("I was born in York", "Lisbon"),
    "out-of-date": ("Cy", "Ben"),
    "difference": ("Lisbon", "greyhound"),
    "as-of": ("Madrid", "Lisbon"),
    "dreamt": ("Ben's sister is Leila", "York"),
    "hearsay": ("peanuts", "York"),
    "entity": ("sister", "Lisbon"),
    "world": ("Leila", "Lisbon"),
    "session": ("only a question", "Paris"),
}
# As a user would, who had played the demo before.
RENAMING = """
const saved = localStorage.getItem("neo4j.documents");
if (saved) localStorage.setItem("neo4j.documents", saved.replaceAll("'demo'", "'%s'"));
"""


def on_the_demo(text, demo):
    return text.replace("'demo' AS workspace", f"'{demo.workspace}' AS workspace")


@pytest.mark.parametrize("name", saved_queries())
async def test_a_saved_query_answers_its_question_on_the_demo(graph, demo, name):
    text = on_the_demo(saved_queries()[name].text, demo)
    result = await graph.driver.execute_query(text, routing_="r")
    shown = re.sub(
        r"'(?:stated_by|observers|wording)': (?:\[.*?\]|'.*?')",
        "",
        str([it.data() for it in result.records]),
    )
    wanted, unwanted = SHOWS[name]
    assert wanted in shown
    assert unwanted not in shown


@pytest.mark.parametrize("name", saved_queries())
async def test_the_api_runs_it_with_parameters(demo, name):
    saved = saved_queries()[name]
    values = {key: it for it, key in re.findall(r"'(\w+)' AS (\w+)", saved.text.splitlines()[1])}
    values["moment"] = (datetime.now(UTC) - timedelta(days=7)).isoformat()
    body = {"parameters": {key: values[key] for key in saved.parameters}}
    async with httpx.AsyncClient(base_url=f"{demo.url}/v3/workspaces/", timeout=60) as http:
        reply = await http.post(f"{demo.workspace}/queries/{name}", json=body)
    assert SHOWS[name][0] in str(reply.json()["rows"])
    assert "embedding" not in reply.text


async def test_each_label_has_a_colour_and_a_caption_that_its_nodes_have(graph, demo):
    style = browser.style()
    labels = (await graph.driver.execute_query("CALL db.labels()")).records
    for label in {*IN_WORKSPACE, *(row[0] for row in labels)}:
        rule = style[f"node.{label}"]
        assert re.fullmatch(r"#[0-9a-f]{6}", rule["color"])
        found = await graph.driver.execute_query(f"MATCH (n:{label}) RETURN keys(n) LIMIT 20")
        assert not found.records or any(rule["caption"][1:-1] in it[0] for it in found.records), (
            label
        )


async def test_after_signing_in_a_saved_query_draws_a_chain(graph, connection, demo, chromium):
    setting = "SHOW SETTINGS 'server.http.advertised_address' YIELD value"
    http_port = int((await graph.driver.execute_query(setting)).records[0][0].rpartition(":")[2])
    access = Access(urlsplit(connection.uri).port, http_port, connection.password)
    if not connection.database:
        pytest.skip("A container's Browser is not the one that graphmem furnishes.")
    page, reached = await chromium.new_page(viewport={"width": 1280, "height": 900}), []
    page.on("response", lambda reply: reached.append(httpx.URL(reply.url).host))
    page.on(
        "requestfailed", lambda it: it.failure == "csp" or reached.append(httpx.URL(it.url).host)
    )
    await page.add_init_script(RENAMING % demo.workspace)
    await page.goto(access.browser_url)
    await page.get_by_test_id("password").fill(access.password)
    await page.get_by_test_id("connect").click()
    await expect(page.get_by_text("You are connected")).to_be_visible(timeout=60_000)

    await page.get_by_test_id("navigationFavorites").click()
    await page.get_by_text("graphmem", exact=True).click()
    await page.get_by_text("Why is this believed?").click()
    await page.get_by_test_id("editor-Run").click()
    circles = page.locator("g.node circle.b-outline")
    await expect(circles).to_have_count(5, timeout=60_000)
    fills = await circles.evaluate_all("all => all.map(it => it.getAttribute('fill'))")
    style = browser.style()
    assert {*fills} == {style[f"node.{it}"]["color"] for it in ("Deductive", "Explicit", "Message")}
    assert set(reached) - {""} == {"127.0.0.1"}
    await page.close()


def test_the_command_lists_the_queries_and_keeps_to_its_own_neo4j(graphmem, monkeypatch):
    assert "why             Why is this believed?" in graphmem("browser", "--list").output
    assert graphmem("browser", "nothing").exit_code == 2
    monkeypatch.setenv("GRAPHMEM_NEO4J_URI", "bolt://127.0.0.1:1")
    assert "server's own Browser" in graphmem("browser").output
